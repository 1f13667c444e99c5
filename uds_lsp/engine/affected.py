"""The files that a change affects: those with a finding that they did not have before it.

No rule says what it depends on. A file's findings are worked out again in the project as it was, unless
they consulted nothing that has changed.
"""

import os
import sys
from collections.abc import Collection

from uds_lsp.base.lazy import cached_property
from uds_lsp.engine.checking import checker, findings_by_file, judge, read_for_rules
from uds_lsp.engine.fingerprints import Fingerprint, compare, fingerprints, first_sentence
from uds_lsp.engine.renames import earlier_names
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity
from uds_lsp.workspace.consulting import consulting
from uds_lsp.workspace.earlier import EarlierWorkspace
from uds_lsp.workspace.files import BASELINE_FILE
from uds_lsp.workspace.roles import SETTINGS_FILE, is_indexed
from uds_lsp.workspace.since import changes_since


class Changes:
    """What has become of a project's findings since a ref."""

    def __init__(self, project: Project, ref: str, only: Collection[str] | None, *, baseline: bool) -> None:
        self._project, self._only, self._baseline = project, only, baseline
        self._since = changes_since(project.root, ref)
        changed = self._since.files
        self._for_all = {os.path.join(project.root, name) for name in (SETTINGS_FILE, BASELINE_FILE)}
        self._consulted: set[object] = set()
        self._deleted = {gone for path, file in changed.items() if file.deleted for gone in _gone_with(path)}

    def among(self, paths: list[str]) -> list[str]:
        """Return those of these files that have changed or are affected."""
        project, changed = self._project, self._since.files
        if not changed:
            return []
        read_for_rules(project, paths, self._only)
        judged, touched = judge(project, self._only, baseline=self._baseline), self._touched
        everywhere = not self._for_all.isdisjoint(changed)
        chosen, doubtful = {path for path in paths if path in changed}, {}
        for path in paths:
            with consulting() as consulted:
                found = judged(path).new
            if not found:
                continue
            self._consulted |= consulted
            # A rule may look at the disk itself, where what was deleted cannot be put back.
            if not self._deleted.isdisjoint(consulted):
                chosen.add(path)
            # What is not a path is a table or the listing, which any change may reach.
            elif path not in chosen and (
                everywhere or any(one in touched or not isinstance(one, str | None) for one in consulted)
            ):
                doubtful[path] = found
        if doubtful:
            read_for_rules(self._earlier, doubtful, self._only)
            before = judge(self._earlier, self._only, baseline=self._baseline)
            chosen.update(path for path, now in doubtful.items() if _told(now) - _told(before(path).new))
        return sorted(chosen)

    def new_among(self, path: str, found: list[Finding]) -> list[Finding]:
        """Return those of a file's findings that it did not have at the ref. `among` must come first."""
        changed = self._since.files.get(path)
        old = self._earlier_paths.get(path) if found and changed and not changed.old_blob else path
        if not found or old is None:
            return found
        had = checker(self._earlier, self._only)(old, sys.maxsize)
        now = checker(self._project, self._only)(path, sys.maxsize)
        # All are matched, since one that the baseline hides must not leave its match to another.
        new: set[tuple[object, ...]] = set()
        unmatched: list[Fingerprint] = []
        for severity in Severity:  # The gravest first: a finding that has become graver is new.
            unmatched += fingerprints(self._earlier, old, [one for one in had if one.severity is severity])
            compared = compare(
                self._project, path, [one for one in now if one.severity is severity], unmatched
            )
            new, unmatched = new | _told(compared.new), list(compared.mended)
        return [finding for finding in found if _told([finding]) <= new]

    @cached_property
    def _earlier_paths(self) -> dict[str, str]:
        """The path that each renamed file with findings had at the ref."""
        changed = [file for file in self._since.files.values() if is_indexed(file.path)]
        if not (deleted := [file.path for file in changed if file.deleted]):
            return {}

        def by_name(project: Project, paths: list[str]) -> dict[str, list[Fingerprint]]:
            found = findings_by_file(project, paths, self._only)
            return {
                self._project.workspace.relative(one): fingerprints(project, one, found[one]) for one in found
            }

        added = [file.path for file in changed if not file.old_blob]
        paths = {self._project.workspace.relative(path): path for path in (*deleted, *added)}
        names = earlier_names(by_name(self._earlier, deleted), by_name(self._project, added))
        return {paths[new]: paths[old] for new, old in names.items()}

    @cached_property
    def _touched(self) -> set[str]:
        """The changed files, and the folders that hold them."""
        found: set[str] = set()
        for path in self._since.files:
            while path not in found:
                found.add(path)
                path = os.path.dirname(path)
        return found

    @cached_property
    def _earlier(self) -> Project:
        """The project as it was. Its unchanged files come from the cache."""
        now, changed = self._project, self._since.files
        now.save_cache()
        read = [path for path in changed if is_indexed(path) or path in self._for_all | self._consulted]
        texts = dict.fromkeys(self._deleted, "") | self._since.old_texts(read)
        new = {path for path, file in changed.items() if not file.old_blob}
        project = Project(now.workspace.extent, now.subjects)
        project.workspace = EarlierWorkspace(now.workspace.extent, texts, new)
        for path in filter(is_indexed, texts):
            if not project.workspace.is_excluded(path):
                project.set_text(path, texts[path])
        return project


def _told(found: list[Finding]) -> set[tuple[object, ...]]:
    """Return what each finding says and where, to compare within one text."""
    return {(one.rule, one.severity, one.span, first_sentence(one.message)) for one in found}


def _gone_with(path: str) -> list[str]:
    """Return a deleted file, and the folders that went with it."""
    return [] if os.path.lexists(path) else [path, *_gone_with(os.path.dirname(path))]
