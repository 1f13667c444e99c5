"""What the index keeps of a file as evidence of a tie."""

from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span


class Setting(IntEnum):
    """Where in a document a path stands, which says how far it can be trusted."""

    PROSE = 0
    EXAMPLE = 1  # After words such as "for example".
    LINK = 2  # A link's destination, which the link rules look after.
    FENCE = 3
    TREE = 4  # In a drawing of folders, where the line holds only the path's last name.
    ASIDE = 5  # A script that is only to be run, a file that is left alone, or a line of a pasted log.


class NamedPath(Struct, frozen=True, array_like=True, gc=False):
    path: str  # With forward slashes, and without the wildcards at a folder's end.
    start: int
    end: int
    setting: Setting = Setting.PROSE
    symbol: str = ""  # What follows in `path:Class.method`.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class PathFacts(Facts, frozen=True):
    """The paths that a document names."""

    paths: tuple[NamedPath, ...]

    def offsets(self) -> Iterator[int]:
        return (named.start for named in self.paths)


class SymbolFacts(Facts, frozen=True):
    """The names in a document that could be a function's or a class's, each with its first offset."""

    in_prose: dict[str, int]
    in_fences: dict[str, int]


class Remark(Struct, frozen=True, array_like=True, gc=False):
    """A place in a comment or in a test's name that may name a document or a requirement."""

    name: str  # A document's id or path. It is empty before a bare local id.
    local: str  # A requirement's local id, or "" where the whole document is meant.
    start: int
    in_test_name: bool
    owner: str  # The definition that it stands in or on, or "" for the module.
    scope: Span  # That definition, or the whole file.
    passage: int = 0  # Where its paragraph of a comment, or its title, starts.
    near: str = ""  # For a local id, the text around it.


class RemarkFacts(Facts, frozen=True):
    remarks: tuple[Remark, ...]

    def offsets(self) -> Iterator[int]:
        return (remark.start for remark in self.remarks)
