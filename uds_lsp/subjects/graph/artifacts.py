"""An artifact as every answer gives it."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from uds_lsp.index.operations import Pointer
from uds_lsp.subjects.graph.edges import Direction, is_superseded
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace.document import Location


class Artifact(Struct, frozen=True, kw_only=True, gc=False):
    """An answer leaves out the fields that it has nothing to say in."""

    id: str
    kind: str
    title: str
    status: str | UnsetType = UNSET
    path: str | None  # From the project's root; None for a stub.
    # How a walk along the edges came to it.
    hops: int | UnsetType = UNSET
    from_: str | UnsetType = msgspec.field(name="from", default=UNSET)
    edge: str | UnsetType = UNSET
    direction: Direction | UnsetType = UNSET  # As seen from `from`.
    confidence: float
    stub: bool
    superseded: bool | UnsetType = UNSET
    # Only an editor gets these three.
    location: Any = UNSET  # A `Pointer`, or None for a stub.
    wording: str | UnsetType = UNSET  # The edge in words, as seen from `from`.
    target: str | UnsetType = UNSET  # What to ask for to get this one.


def artifact(graph: Graph, node: Node, **more: Any) -> Artifact:
    return Artifact(
        id=more.pop("id", node.id),
        kind=node.kind,
        title=node.title,
        path=graph.workspace.relative(node.path) if node.path else None,
        confidence=node.confidence,
        stub=not node.path,
        **more,
    )


def with_status(graph: Graph, node: Node, **more: Any) -> Artifact:
    """Return the artifact with its status, and with whether it is superseded, which takes a search."""
    return artifact(graph, node, status=node.status, superseded=is_superseded(graph, node), **more)


def pointer_to(node: Node) -> Pointer | None:
    return None if node.stub else Pointer(Location(node.path, node.span))
