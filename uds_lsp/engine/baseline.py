"""`.uds/baseline.json`: the findings that a project has accepted for now. Later releases must open it."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.engine.fingerprints import Fingerprint
from uds_lsp.index.project import Project
from uds_lsp.syntax.text import Edit, with_line_ending
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.disk import signature
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import BASELINE_FILE

FORMAT = 1
NAME = BASELINE_FILE.replace(os.sep, "/")
_HEAD, _TAIL = f'{{"format": {FORMAT}, "findings": [', "null]}"  # After `null`, every entry can have a comma.
_CONFLICT_MARKER = r"(?m)^(?:<{7}|\|{7}|={7}|>{7}).*\n"
_SPARE_BLANK_LINES = 200

Baseline = Mapping[str, Sequence[Fingerprint]]  # By file, from the project's root.


class _Format(Struct):
    format: int


class _Stored(_Format):
    findings: list[Fingerprint | None]


class _NewerFormatError(UserError):
    pass


def baseline_of(project: Project) -> Baseline | None:
    """Return the project's baseline, or None if it has none. One that is broken is a failure of the check."""
    path = os.path.join(project.root, BASELINE_FILE)
    if not (path in project.workspace.buffers or os.path.lexists(path)):
        return None
    found = project.workspace.derived(path, _by_file)
    if isinstance(found, Mapping):
        return found
    if found or project.workspace.exists(path):
        project.failures[found or f"{NAME} cannot be read, so it hides nothing."] = None
    return None


class BaselineFile:
    """The baseline, opened in order to write it anew."""

    def __init__(self, project: Project, *, replacing: bool) -> None:
        """Read the entries, of both sides in a conflict. With `replacing`, a broken file has none."""
        self._path = os.path.join(project.root, BASELINE_FILE)
        if os.path.lexists(self._path) and signature(self._path) is None:
            raise UserError(f"{NAME} is not a plain file, so it is not written.")
        self._doc = project.workspace.read(self._path) if os.path.lexists(self._path) else None
        self._text = re.sub(_CONFLICT_MARKER, "", with_line_ending(self._doc.text)) if self._doc else ""
        self.exists = self._doc is not None
        self.entries: list[Fingerprint] = []
        try:
            self.entries = _entries(self._text) if self._doc else []
        except UserError as error:
            if isinstance(error, _NewerFormatError) or not replacing:
                raise

    def change_to(self, entries: Iterable[Fingerprint]) -> Change:
        """Return the change after which the file has just these entries. It is empty if it has them now."""
        doc, text = self._doc, _written(sorted(entries), self._text)
        if doc is None:
            return [FileChange(self._path, None, (Edit(0, 0, text),))]
        text = with_line_ending(text, doc.newline)
        return [] if text == doc.text else [FileChange(doc.path, doc.text, (Edit(0, len(doc.text), text),))]


def is_gone(project: Project, name: str) -> bool:
    """Say whether a file of the baseline was deleted, or is now left out by the settings."""
    return is_deleted(project, name) or project.is_excluded(_path(project, name))


def is_deleted(project: Project, name: str) -> bool:
    return not project.workspace.exists(_path(project, name))


def _path(project: Project, name: str) -> str:
    return os.path.join(project.root, name.replace("/", os.sep))


def by_file(entries: Iterable[Fingerprint]) -> Baseline:
    return {file: list(group) for file, group in groupby(sorted(entries), key=lambda entry: entry.file)}


def _by_file(doc: Document) -> Baseline | str:
    """Return the baseline, or the reason why it is unusable."""
    try:
        return by_file(_entries(doc.text))
    except UserError as error:
        return str(error)


def _entries(text: str) -> list[Fingerprint]:
    try:
        if msgspec.json.decode(text, type=_Format).format > FORMAT:
            raise _NewerFormatError(f"{NAME} was written by a newer uds-lsp. Upgrade this one.")
        return list(filter(None, msgspec.json.decode(text, type=_Stored).findings))
    except (msgspec.DecodeError, RecursionError) as error:
        if re.search(_CONFLICT_MARKER, text):
            advice = "Run `uds-lsp check --prune-baseline`, which keeps what either side still needs."
            raise UserError(f"{NAME} has a merge conflict. {advice}") from error
        advice = "Restore it, or run `uds-lsp check --write-baseline`."
        raise UserError(f"{NAME} is not a baseline: {error}. {advice}") from error


def _written(entries: list[Fingerprint], old: str) -> str:
    """Return the file's text: one line for each entry, in order, with blank lines between them.

    Git takes changes to adjacent lines for a conflict. So an entry that goes leaves the blank lines around
    it, and two branches can mend neighbouring findings. Only when those pile up are they closed up.
    """
    lines = [msgspec.json.encode(entry).decode() + "," for entry in entries]
    staying, blanks = Counter(lines), 0
    above: dict[str, list[int]] = {}  # For each line that stays, the number of blank lines above it.
    for line in old.split("\n"):
        if staying[line] or line == _TAIL:
            staying[line] -= 1
            above.setdefault(line, []).append(max(1, blanks))
            blanks = 0
        else:
            blanks += not line
    if not lines or sum(map(sum, above.values())) > 2 * len(lines) + _SPARE_BLANK_LINES:
        above = {}
    spaced = ("\n" * (above[line].pop(0) if above.get(line) else 1) + line for line in (*lines, _TAIL))
    return "\n".join([_HEAD, *spaced, ""])
