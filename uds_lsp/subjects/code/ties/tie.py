"""A tie between a document and code, and the documents that can have one."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.syntax.text import Span

_NOT_DOCUMENTS = (Origin.MEMORY, Origin.STANDARD, Origin.CODE)


class Kind(StrEnum):
    MARKER = "marker"
    COMMENT = "comment"
    TEST_NAME = "test-name"
    PATH = "path"
    SYMBOL = "symbol"
    NAME = "name"
    FOLDER = "folder"
    TEST_CALL = "test-call"
    TEST_IMPORT = "test-import"

    @property
    def is_from_test(self) -> bool:
        """Whether a test passes the tie on, so that nobody wrote it down."""
        return self in (Kind.TEST_CALL, Kind.TEST_IMPORT)


class Tie(Struct, frozen=True, gc=False):
    document: Node
    path: str  # The code.
    symbol: str  # A definition in it, or "" for the whole file.
    kind: Kind
    found_in: str  # The file that holds the evidence.
    offset: int
    weight: float  # How much this evidence says, up to 1.
    local: str = ""  # The requirement that the code cites.
    scope: Span | None = None  # For evidence in the code, the stretch that it speaks for.

    def on(self, symbol: str, kind: Kind, weight: float) -> "Tie":
        return replace(self, symbol=symbol, kind=kind, weight=weight)


def document_of(graph: Graph, path: str) -> Node | None:
    """Return the document with an id that a file speaks for, unless that is a memory or a standard."""
    facts = graph.files.get(path)
    node = graph.node_of(path) if facts and not facts.nodes else None
    return (
        node if node and node.keys and node.origin not in _NOT_DOCUMENTS and graph.is_artifact(node) else None
    )
