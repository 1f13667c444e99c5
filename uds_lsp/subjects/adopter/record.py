"""`.uds/installed.json`: what `uds-lsp install` put into a project. Every later release must open it."""

from functools import cached_property

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.layout import below
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace

RECORD = ".uds/installed.json"
FORMAT = 1


class Record(Struct, dict=True):
    format: int
    locale: str = ""
    standards: str = ""  # Which form of the standards was asked for.
    files: dict[str, str] = {}  # A digest for each path from the project's root.

    @cached_property
    def folders(self) -> set[str]:
        """Those that it has files in: `.standards`, skills folders and each skill's own."""
        return {"/".join(key.split("/")[:depth]) for key in self.files for depth in (1, 2, 3)}


_NONE = Record(FORMAT)


def record_of(workspace: Workspace, tree: str) -> Record:
    """An empty one where there is none that we can use."""
    return workspace.derived(below(tree, RECORD), _if_usable) or _NONE


def decode(doc: Document) -> Record:
    advice = "Mend it, or delete it to start afresh."
    try:
        if msgspec.json.decode(doc.text, type=_Format).format > FORMAT:
            raise UserError(f"{RECORD} was written by a newer uds-lsp. Upgrade this one.")
        return msgspec.json.decode(doc.text, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{RECORD} is not an install record: {error}. {advice}") from error


class _Format(Struct):
    format: int


def _if_usable(doc: Document) -> Record | None:
    try:
        return decode(doc)
    except UserError:
        return None
