"""The findings of the last check of a whole project, which hold for as long as all that they rest on does.

A file is checked again if a file or a table that its rules consulted has changed. Anything rarer makes all
be checked again: a file that comes or goes, a commit, the settings, a lesson, the day, or a change to
something consulted that is not listed, such as a manifest or an ignored file.
"""

import os
import stat
import time
from collections.abc import Collection, Iterable
from functools import partial
from zlib import crc32

from msgspec import Struct
from msgspec.msgpack import Encoder

from uds_lsp.base.clock import today
from uds_lsp.base.limits import MAX_FINDINGS_PER_FILE
from uds_lsp.engine.checking import checker, read_for_rules
from uds_lsp.index.cache import CacheFile
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fault, Finding, Fix, Related, Safety, Severity
from uds_lsp.index.subject import imported
from uds_lsp.index.table import Table
from uds_lsp.index.versions import is_settled
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.consulting import UNWATCHED, consulting
from uds_lsp.workspace.disk import Signature, names_in, signature_from
from uds_lsp.workspace.roles import Role
from uds_lsp.workspace.shares import is_on_other_share

# What is made of these files is shared between rules, and so is not recorded for each file that uses it.
_FOR_ALL = (Role.MEMORY, Role.SETTINGS)
_encode = Encoder(order="deterministic").encode


class _Finding(Struct, array_like=True, gc=False):
    """A finding without the functions that plan its fixes."""

    span: Span
    message: str
    fixes: list[tuple[str, Safety, bool]]
    related: tuple[Related, ...]
    deprecated: bool
    suggests: bool
    fault: Fault
    rule: str
    severity: Severity


class _Entry(Struct, array_like=True, gc=False):
    version: Signature | None = None  # None where a change might not show.
    findings: list[_Finding] | None = None  # None where the file must be checked in any case.
    files: list[int] = []  # Those that the findings rest on, by their place among the entries.
    tables: list[str] = []


class _Last(Struct, array_like=True):
    entries: list[_Entry]  # One for each listed file, in the order of their paths.
    # For each table, a checksum of what it shows of each file, or None if it cannot tell.
    tables: dict[str, list[int] | None] = {}
    others: dict[str, str] = {}  # The state of each consulted path that is not a listed file.


class Remembered:
    """A `Checker` for a run that checks all of a project's files once."""

    def __init__(self, project: Project, only: Collection[str] | None) -> None:
        self._project, self._only, self._started = project, only, time.time_ns()
        self._check = checker(project, only)
        self._paths = sorted(project.files)
        self._numbers = {path: number for number, path in enumerate(self._paths)}
        self._file = CacheFile(
            project.root, "findings" if only is None else "some-findings", _Last, self._setting()
        )
        self._is_unsaved = False
        self._last = self._still_true(self._file.load()) or _Last([_Entry() for _ in self._paths])

    def unknown_among(self, paths: Iterable[str]) -> list[str]:
        """Return the files that the rules will have to run on."""
        return [path for path in paths if self._last.entries[self._numbers[path]].findings is None]

    def __call__(self, path: str, limit: int = MAX_FINDINGS_PER_FILE) -> list[Finding]:
        entry = self._last.entries[self._numbers[path]]
        if entry.findings is not None:
            return [self._restored(path, number, one) for number, one in enumerate(entry.findings)]
        with consulting() as consulted:
            found = self._check(path, limit)
        # A related place moves with the text of its file.
        self._note(entry, consulted | {one.location.path for finding in found for one in finding.related})
        # A lesson's findings may quote a credential, which only a report masks.
        is_kept = UNWATCHED not in consulted and self._project.known_file(path).place.role not in _FOR_ALL
        if is_kept and len(found) <= MAX_FINDINGS_PER_FILE:
            entry.findings, self._is_unsaved = list(map(_plain, found)), True
        return found

    def save(self) -> None:
        project, last = self._project, self._last
        if project.failures or not self._is_unsaved:
            return
        for path, entry in zip(self._paths, last.entries, strict=True):
            file = project.known_file(path)
            is_sure = file.signature and file.cacheable and is_settled(file.signature, self._started)
            entry.version = file.signature if is_sure else None
        for name in {name for entry in last.entries for name in entry.tables} - last.tables.keys():
            last.tables[name] = self._shown(name, self._paths)
        self._file.save(last)

    def _setting(self) -> str:
        """Return what all findings rest on. Those that were saved in another setting are not loaded."""
        project, listing = self._project, self._project.listing
        names = "\0".join([*self._paths, *sorted(listing.folders), *sorted(listing.unindexed)])
        places = _encode([project.known_file(path).place for path in self._paths])
        variables = sorted(pair for pair in os.environ.items() if pair[0].startswith("UDS_"))
        rules = [subject.rules for subject in project.subjects.all], sorted(self._only or ())
        parts = crc32(os.fsencode(names)), crc32(places), today(), variables, rules
        return repr((project.workspace.extent, project.workspace.settings, *parts))

    def _still_true(self, last: _Last | None) -> _Last | None:
        """Drop the findings that a change may have reached, or return None if that is all of them."""
        if last is None or any(self._state(path) != state for path, state in last.others.items()):
            return None
        files = map(self._project.known_file, self._paths)
        changed = {
            number: file
            for number, (file, entry) in enumerate(zip(files, last.entries, strict=True))
            if file.signature != entry.version
        }
        if not changed:
            return last
        if any(file.place.role in _FOR_ALL for file in changed.values()):
            return None
        paths = [file.path for file in changed.values()]
        read_for_rules(self._project, paths, self._only)  # Or each table would read them for itself.
        for name, shown in list(last.tables.items()):
            if not any(file.place.role in imported(name).roles for file in changed.values()):
                continue
            with consulting() as consulted:
                if shown is None or self._shown(name, paths) != [shown[number] for number in changed]:
                    del last.tables[name]
            self._note_others(last, consulted)
        for number, entry in enumerate(last.entries):
            is_reached = number in changed or not changed.keys().isdisjoint(entry.files)
            if is_reached or not all(map(last.tables.__contains__, entry.tables)):
                entry.findings = None
        self._is_unsaved = True
        return last

    def _note(self, entry: _Entry, consulted: set[object]) -> None:
        """Record what one file's findings rest on."""
        numbers = self._numbers
        entry.files = [numbers[one] for one in consulted if isinstance(one, str) and one in numbers]
        tables = (one for one in consulted if isinstance(one, type) and issubclass(one, Table))
        entry.tables = [f"{table.__module__}:{table.__name__}" for table in tables]
        self._note_others(self._last, consulted)

    def _note_others(self, last: _Last, consulted: set[object]) -> None:
        folders = self._project.listing.folders
        for one in consulted.difference(self._numbers):
            if isinstance(one, str) and one not in last.others and one not in folders:
                last.others[one] = self._state(one)

    def _shown(self, name: str, paths: list[str]) -> list[int] | None:
        table = self._project.table(imported(name))
        while table.work_ahead():  # Until then it shows only what this run's findings can rest on.
            pass
        try:
            return [crc32(_encode(table.outward(path))) for path in paths]
        except TypeError:  # It is a bare object, which stands for any change.
            return None

    def _state(self, path: str) -> str:
        """Return a text that differs after any change that a rule could see at a path."""
        if path.endswith(os.sep):
            return repr(names_in(path))
        if is_on_other_share(path):
            return ""
        try:
            info = os.lstat(path)
        except (OSError, ValueError):
            return ""
        if stat.S_ISLNK(info.st_mode):
            real = os.path.realpath(path)
            return real if os.path.islink(real) else f"{real} {self._state(real)}"
        if stat.S_ISDIR(info.st_mode):
            return f"folder {info.st_ino}"
        version = signature_from(path, info)
        return repr(version if is_settled(version, self._started) else self._started)

    def _restored(self, path: str, number: int, one: _Finding) -> Finding:
        """Return a finding whose fixes, if they are ever wanted, run the rules again."""
        fixes = tuple(
            Fix(title, safety, partial(self._plan, path, number, at), slow)
            for at, (title, safety, slow) in enumerate(one.fixes)
        )
        suggest = partial(self._suggestions, path, number) if one.suggests else None
        return Finding(
            one.span,
            one.message,
            fixes,
            one.related,
            one.deprecated,
            suggest,
            None,
            one.fault,
            one.rule,
            one.severity,
        )

    def _plan(self, path: str, number: int, fix: int) -> Change:
        return self._check(path)[number].fixes[fix].plan()

    def _suggestions(self, path: str, number: int) -> Iterable[Fix]:
        suggest = self._check(path)[number].suggest
        return suggest() if suggest else ()


def _plain(one: Finding) -> _Finding:
    fixes = [(fix.title, fix.safety, fix.slow) for fix in one.fixes]
    return _Finding(
        one.span,
        one.message,
        fixes,
        one.related,
        one.deprecated,
        bool(one.suggest),
        one.fault,
        one.rule,
        one.severity,
    )
