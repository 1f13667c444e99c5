"""Artifacts as an editor lists them: in a search, and in a call hierarchy along the edges."""

from collections.abc import Iterator
from heapq import nsmallest

from uds_lsp.index.features import Landmark, Tie
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import lookup
from uds_lsp.subjects.graph.edges import edges_of
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.impact import origins
from uds_lsp.subjects.graph.navigation import location_of, may_have_edges, symbol_kind
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document, Location

_MAX_LISTED = 100


def search(project: Project, query: str) -> Iterator[Landmark]:
    graph = Graph.of(project)
    for node in lookup.search(graph, query, _MAX_LISTED, graph.is_artifact):
        yield Landmark(node.id, node.title, symbol_kind(node), location_of(node), node.status)


def landmark_at(project: Project, doc: Document, offset: int) -> Landmark | None:
    node = lookup.node_around(project, doc, offset)
    if node is None or not may_have_edges(Graph.of(project), node):
        return None
    return _landmark(project, node, Location(doc.path, Span(offset, offset)), "")


def ties(project: Project, target: str, incoming: bool) -> Iterator[Tie]:
    """Yield the edges in one direction. Related artifacts appear in both."""
    graph, node = Graph.of(project), lookup.find(project, target)
    edges = [edge for origin in origins(graph, node) for edge in edges_of(graph, origin)]
    edges = [edge for edge in edges if edge.direction in ("in" if incoming else "out", "both")]
    for edge in nsmallest(_MAX_LISTED, edges, key=lambda edge: (-edge.other.confidence, edge.other.id)):
        # The protocol wants the ranges in the caller's file, whichever end declares the edge.
        caller = edge.other if incoming else node
        path = caller.path or edge.locations[0].path
        spans = [place.span for place in edge.locations if place.path == path] or [caller.span]
        yield Tie(_landmark(project, edge.other, edge.locations[0], edge.wording), path, spans)


def _landmark(project: Project, node: Node, named_at: Location, relation: str) -> Landmark:
    return Landmark(
        node.id,
        " · ".join(filter(None, (relation, "stub" if node.stub else node.title))),
        symbol_kind(node),
        named_at if node.stub else location_of(node),
        target=lookup.target_name(project, node),
    )
