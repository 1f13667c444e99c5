"""The walk along the graph's edges that impact analysis and the drawings share."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.artifacts import Artifact, artifact
from uds_lsp.subjects.graph.edges import Edge, edges_of, replacements
from uds_lsp.subjects.graph.facts import COPIES, Node, Origin
from uds_lsp.subjects.graph.graph import Graph, identity, same_node
from uds_lsp.subjects.graph.lookup import unreadable_with
from uds_lsp.subjects.graph.relations import IMPACTS

DEFAULT_HOPS, MAX_HOPS = 3, 10


class Decision(Struct, frozen=True):
    id: str
    title: str
    via: Literal["direct", "supersedes"]


class Unreadable(Struct, frozen=True):
    """A file that holds an id of the answer, and whose ties are therefore missing from it."""

    path: str
    cause: str

    @property
    def warning(self) -> str:
        return f"{self.path} may be linked too, but was not read. {self.cause}"


def unreadable_around(project: Project, nodes: Iterable[Node] | None) -> list[Unreadable]:
    """Return the files that cannot be read and hold the id of one of these nodes, or with None any id.

    Variants and installed copies are left out, since they make no edge.
    """
    if not (salvaged := Graph.of(project).salvaged):
        return []
    groups = salvaged.values() if nodes is None else (node.keys for node in nodes)
    found = unreadable_with(project, {key for keys in groups for key in keys}, passed=COPIES)
    return [Unreadable(*one) for one in found]


class Step(Struct, frozen=True, gc=False):
    """One edge of a walk."""

    source: Node
    edge: Edge
    hops: int


def walk(graph: Graph, start: Node, max_hops: int) -> list[tuple[Node, Artifact]]:
    """Return what the edges lead to from one node, each also as answers give it."""
    frontier = origins(graph, start)
    steps = steps_from(graph, frontier, set(map(identity, frontier)), range(1, max_hops + 1))
    return [(step.edge.other, artifact_at(graph, step)) for step in steps]


def steps_from(graph: Graph, frontier: list[Node], seen: set[object], levels: range) -> list[Step]:
    """Go breadth first along every edge, both ways, sorted by hops, confidence and id.

    `seen` holds the identities of the nodes to pass over, and gains those that are reached.
    """
    found: list[Step] = []
    for hops in levels:
        level = []
        for node in frontier:
            # We follow RELATED once: beyond that it reaches everything.
            for edge in edges_of(graph, node, related=hops == 1):
                if (key := identity(edge.other)) not in seen:
                    seen.add(key)
                    level.append(Step(node, edge, hops))
        level.sort(key=lambda step: (-step.edge.other.confidence, step.edge.other.id, step.edge.other.path))
        found += level
        frontier = [step.edge.other for step in level]
    return found


def artifact_at(graph: Graph, step: Step) -> Artifact:
    edge = step.edge
    return artifact(
        graph, edge.other, hops=step.hops, from_=step.source.id, edge=edge.kind, direction=edge.direction
    )


def origins(graph: Graph, start: Node) -> list[Node]:
    """Return where a walk starts: a function with its class and module, or those with what is in them."""
    if start.origin is not Origin.CODE:
        return [start]

    def nested(inner: Node, outer: Node) -> bool:
        return outer.kind == "module" or inner.id.startswith(outer.id + ".")

    nodes = graph.nodes.get(start.path, ())
    return [
        start,
        *(node for node in nodes if node.id != start.id and (nested(start, node) or nested(node, start))),
    ]


def decisions_on(graph: Graph, specs: Iterable[Node], max_hops: int) -> list[Decision]:
    """Return the decisions that impact these specs, and then those that supersede them."""
    edges = (edge for spec in specs for edge in edges_of(graph, spec, related=False))
    level = [edge.other for edge in edges if edge.kind == IMPACTS and edge.direction == "in"]
    found: dict[object, Decision] = {}
    for step in range(max_hops + 1):
        fresh = {identity(node): node for node in level if identity(node) not in found}
        level = []
        for key, node in sorted(fresh.items(), key=lambda pair: (-pair[1].confidence, pair[1].id)):
            if node.kind in (ids.DECISION, ids.DOCUMENT):
                found[key] = Decision(node.id, node.title, "supersedes" if step else "direct")
                level += (new for new, old in replacements(graph, node) if same_node(old, node))
    return list(found.values())
