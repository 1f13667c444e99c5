"""What `uds-lsp install` has put into a project, and what it was putting there when it was stopped.

Every later release must open these files.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.adopter.layout import below
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace

RECORD = ".uds/installed.json"
JOURNAL = ".uds/installing.json"
FORMAT = 1
_DEEPEST_SKILL = 4  # As in `.codeium/windsurf/skills/plan`.


class Choices(Struct, dict=True, omit_defaults=True):
    """What an install was asked for, which the next one takes as its defaults."""

    format: int
    locale: str = ""
    standards: str = ""  # Which form of the standards.
    drifted: str = ""  # "canonical" if that file stands in for a variant that has drifted.
    skills: list[str] = []  # The skills that were chosen, if not all.


class Record(Choices):
    """The last install that finished."""

    files: dict[str, str] = {}  # A digest for each path from the project's root.
    executable: list[str] = []  # Those of the files that the tree had as programs.
    version: str = ""  # The one that the tree states.
    commit: str = ""  # The tree's, if it is a clone.

    @cached_property
    def folders(self) -> set[str]:
        """The folders that it has files in: `.standards`, skills folders and each skill's own."""
        return _folders(self.files)


class Unfinished(Choices):
    """The installs that began after the recorded one. Any of their files may or may not be in place."""

    files: dict[str, list[str]] = {}  # For each path, the digest of what each install was to write.
    saved: dict[str, str] = {}  # For each edited file, the log that was to take the edit.
    keeps_edits: bool = False

    @cached_property
    def folders(self) -> set[str]:
        return _folders(self.files)


C = TypeVar("C", bound=Choices)
_NO_RECORD, _NOTHING_UNFINISHED = Record(FORMAT), Unfinished(FORMAT)


def record_of(workspace: Workspace, tree: str) -> Record:
    """Return the tree's record, or an empty one if it has none that we can use."""
    return workspace.derived(below(tree, RECORD), _usable_record) or _NO_RECORD


def unfinished_in(workspace: Workspace, tree: str) -> Unfinished:
    """Return what the tree's journal holds, which is nothing unless an install was stopped."""
    return workspace.derived(below(tree, JOURNAL), _usable_journal) or _NOTHING_UNFINISHED


def opened(workspace: Workspace, name: str, kind: type[C]) -> tuple[Document | None, C]:
    """Return the record or the journal in order to write it anew. Raise a UserError if it is unusable."""
    path = below(workspace.root, name)
    if not disk.lexists(path):
        return None, kind(FORMAT)
    doc = workspace.read(path)
    return doc, _decoded(doc, name, kind)


def _decoded(doc: Document, name: str, kind: type[C]) -> C:
    advice = "Mend it, or delete it to start afresh."
    try:
        if msgspec.json.decode(doc.text, type=_Format).format > FORMAT:
            raise UserError(f"{name} was written by a newer uds-lsp. Upgrade this one.")
        return msgspec.json.decode(doc.text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{name} is not an install record: {error}. {advice}") from error


class _Format(Struct):
    format: int


def _usable_record(doc: Document) -> Record | None:
    with suppress(UserError):
        return _decoded(doc, RECORD, Record)
    return None


def _usable_journal(doc: Document) -> Unfinished | None:
    with suppress(UserError):
        return _decoded(doc, JOURNAL, Unfinished)
    return None


def _folders(keys: Iterable[str]) -> set[str]:
    return {"/".join(key.split("/")[:depth]) for key in keys for depth in range(1, _DEEPEST_SKILL + 1)}
