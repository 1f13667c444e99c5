"""What the index keeps of a file for the graph."""

import re
from collections.abc import Iterator
from enum import StrEnum

import msgspec
from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.subjects.graph.requirements.facts import Citation
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.roles import Role


class Origin(StrEnum):
    """Where an id is declared."""

    FRONTMATTER = "frontmatter"
    NAME = "name"
    RECORD = "record"  # `0007-slug.md`, if its folder holds decision records.
    HEADING = "heading"
    HEADER = "header"
    FOLDER = "folder"  # `specs/001-login/spec.md`, if the file stands for its folder.
    STANDARD = "standard"
    MEMORY = "memory"
    CODE = "code"


class Node(Struct, array_like=True, gc=False, eq=False):
    """An artifact. The index holds one object for each, so identity tells them apart."""

    id: str
    path: str = ""  # Empty for a stub.
    origin: Origin = Origin.FRONTMATTER
    span: Span = Span(0, 0)  # The id where the text has it; else the first heading.
    title: str = ""
    status: str = ""
    confidence: float = 1.0
    kind: str = ""  # The index sets a document's from its prefix.
    stem: str = ""  # The file's name without its ending, which is an alias of the id.
    keys: tuple[str, ...] = ()  # `ids.key` of the id and of each alias.
    extent: Span | None = None  # For code and memories, the whole definition.

    @property
    def stub(self) -> bool:
        return not self.path

    @property
    def state(self) -> str:
        """The status in lower case, without an emoji or other marks before its first word."""
        status = self.status.lower()
        return status if not status or status[0].isalpha() else re.sub(r"^(?::\w+:|[\W_])+", "", status)

    @property
    def superseded(self) -> bool:
        return self.state.startswith(("superseded", "superceded", "已取代", "被取代", "已被"))


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """A place that names an artifact."""

    name: str  # An id, perhaps with the rest of a file's stem. It is as written, but `ADR 7` gets its hyphen.
    start: int
    end: int
    # A relation field, WIKI, BODY_WIKI or DELTA; "" for a plain mention, which makes no edge.
    field: str = ""
    owner: int = 0  # For a file with several nodes, the index of the one that it speaks for.
    link: str = ""  # A Markdown link's target, which then decides what is meant.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


# Translations and installed copies mention artifacts, but declare none and make no edge.
COPIES = (Role.VARIANT, Role.INSTALLED)

WIKI = "wiki-link"
BODY_WIKI = "wiki-link in the body"
DELTA = "delta"  # An OpenSpec change names a spec by the path of its delta.


class GraphFacts(Facts, frozen=True):
    # A document's possible identities, best first. Which one holds depends on the prefixes in use.
    candidates: tuple[Node, ...] = ()
    nodes: tuple[Node, ...] = ()  # Those of code and memory files, which may have many.
    mentions: dict[str, list[Mention]] = msgspec.field(default_factory=dict)  # By `ids.key`.
    confidence: Span | None = None  # Of a value that is out of range.
    # `words_in_links` and `Scanner.linked`, joined by "/": enough to tell that no link leads to a file.
    linked: str = ""
    replacing: tuple[str, ...] = ()  # The keys that it names under `supersedes` or `superseded_by`.
    records_folder: str = ""  # What an `.adr-dir` file names.

    salvaged: tuple[str, ...] = ()  # Of a file that is not UTF-8: the keys of the ids that it seems to hold.
    # Of a file that a layout may count to a spec: the spec's folder, and `Member.rank`.
    folder: str = ""
    rank: int = 0
    cited: tuple[Citation, ...] = ()  # The citations whose spec is certain, and so can be checked.

    def relations(self) -> list[Mention]:
        """Return the mentions that make an edge."""
        return [mention for group in self.mentions.values() for mention in group if mention.field]

    def offsets(self) -> Iterator[int]:
        for node in (*self.candidates, *self.nodes):
            yield node.span.start
        for mentions in self.mentions.values():
            for mention in mentions:
                yield mention.start
