"""A change to files, as data. The editor and the command line apply the same one."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.syntax.text import Edit, apply_edits, edits_between
from uds_lsp.workspace.document import Document


class Binary(Struct, frozen=True):
    before: bytes | None  # None creates the file.
    after: bytes


class FileChange(Struct, frozen=True):
    path: str
    before: str | None  # The text that the edits were made for; None creates the file.
    edits: tuple[Edit, ...] = ()
    move_to: str | None = None  # After the edits.
    # The edits alter no meaning, so whatever was in step with the file before them is so after them.
    keeps_meaning: bool = False
    # It takes in text that later files of the change give up, so those wait until it is saved.
    safekeeps: bool = False
    binary: Binary | None = None  # In place of edits, for a file that is not text.
    executable: bool | None = None  # None leaves the mode as it is.

    @property
    def creates(self) -> bool:
        return (self.binary or self).before is None

    @property
    def after(self) -> str:
        return apply_edits(self.before or "", self.edits)


# At most one entry for a path. Files are written in this order, so put first what a kill must not lose.
Change = list[FileChange]
State = Literal["created", "changed", "deleted", "unchanged"]  # Of a file, after a change.


def edited(doc: Document, edits: Iterable[Edit]) -> Change:
    kept = tuple(edits)
    return [FileChange(doc.path, doc.text, kept)] if kept else []


def created(path: str, text: str) -> Change:
    return [FileChange(path, None, (Edit(0, 0, text),))]


def keeping_meaning(change: Change) -> Change:
    return [replace(file, keeps_meaning=True) for file in change]


def combined(*changes: Change) -> Change:
    """Return one change from several that were made for the same texts and do not overlap."""
    files: dict[str, FileChange] = {}
    for file in (file for change in changes for file in change):
        if known := files.get(file.path):
            edits = tuple(dict.fromkeys(known.edits + file.edits))
            file = replace(known, edits=edits, move_to=known.move_to or file.move_to)
        files[file.path] = file
    return list(files.values())


def undone(change: Change) -> Change:
    """Return the change that takes these edits back."""
    return [
        FileChange(file.path, file.after, tuple(edits_between(file.after, file.before or "")))
        for file in change
    ]
