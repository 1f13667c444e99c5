"""Edges, derived from the mentions when asked for. One declared from both ends is still one."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct

from uds_lsp.base.turns import checkpoint
from uds_lsp.subjects.graph.facts import BODY_WIKI, WIKI, Mention, Node
from uds_lsp.subjects.graph.graph import Graph, identity, same_node
from uds_lsp.subjects.graph.ids import DECISION, SPEC
from uds_lsp.subjects.graph.relations import RELATED, RELATED_STANDARDS, SUPERSEDING, WORDING, relation
from uds_lsp.workspace.document import Location

Direction = Literal["out", "in", "both"]
_REMEMBERED = 10_000
_NOT_IN_FORCE = ("proposed", "draft", "rejected", "withdrawn")


class Edge(Struct, gc=False):
    """As seen from one of its ends."""

    kind: str
    direction: Direction
    other: Node
    places: list[tuple[str, Mention]]  # Where it is declared.

    @property
    def wording(self) -> str:
        return WORDING[self.kind][self.direction == "in"]

    @property
    def locations(self) -> list[Location]:
        return [Location(path, mention.span) for path, mention in self.places]


def edges_of(graph: Graph, node: Node, *, related: bool = True) -> list[Edge]:
    """Return a node's edges, the RELATED ones last.

    Most edges are those, so leaving them out saves resolving them."""
    checkpoint()
    kept = graph.node_views.edges
    if node not in kept:
        if node not in graph.nodes.get(node.path, ()) or graph.main_of(node) is not node:
            return _edges(graph, node, related)
        if len(kept) > _REMEMBERED:
            kept.clear()
        kept[node] = {}
    known = kept[node]
    if related not in known:
        known[related] = _edges(graph, node, related)
    return known[related]


def _edges(graph: Graph, node: Node, related: bool) -> list[Edge]:
    edges: dict[object, Edge] = {}

    def add(path: str, mention: Mention, other: Node | None, own: bool) -> None:
        if other is None or other is node:
            return
        kind, direction = edge_made_by(mention.field, node.kind, other.kind, own)
        if related or kind != RELATED:
            key = (kind, direction, identity(other))
            if edge := edges.get(key):
                edge.places.append((path, mention))
            else:
                edges[key] = Edge(kind, direction, other, [(path, mention)])

    passed = ("",) if related else _unnamed_fields(node.kind, DECISION)
    for path, mentions in _speaking_for(graph, node):
        for mention in mentions:
            if mention.field not in passed:
                add(path, mention, graph.target(path, mention), True)
    passed = ("",) if related else _unnamed_fields(node.kind, SPEC)
    for path, mention in graph.mentions_of(node, passed):
        add(path, mention, graph.node_of(path, mention), False)
    return sorted(edges.values(), key=lambda edge: (edge.kind == RELATED, edge.kind, edge.direction))


def stated_by(graph: Graph, node: Node) -> list[tuple[str, Node]]:
    """Return the field and the target of each relation that a node itself states.

    Each edge is stated at one end or the other, so a view of many nodes needs no search for who names them.
    """
    known = graph.mention_views.stated
    if (found := known.get(node)) is None:
        checkpoint()
        found = [
            (mention.field, other)
            for path, mentions in _speaking_for(graph, node)
            for mention in mentions
            if mention.field and (other := graph.target(path, mention)) is not None and other is not node
        ]
        if found:  # Stubs are made anew for each question, and would pile up.
            known[node] = found
    return found


def _speaking_for(graph: Graph, node: Node) -> list[tuple[str, list[Mention]]]:
    """Return the files of a node, of its companions and of its parts, each with the node's mentions in it."""
    owned = [(member.path, _owned(graph, member)) for member in graph.family(node)]
    return owned + [(part, graph.mentions_in(part)) for part in graph.parts_of(node)]


def _unnamed_fields(kind: str, impacting_end: str) -> tuple[str, ...]:
    """Return the fields that make no edge but RELATED. At one end, a wiki-link makes IMPACTS."""
    return ("", "related", RELATED_STANDARDS, WIKI, *(() if kind == impacting_end else (BODY_WIKI,)))


@cache
def edge_made_by(field: str, kind: str, other_kind: str, own: bool) -> tuple[str, Direction]:
    """Return an edge's kind and direction. `own` says whether the node that we look from declares it."""
    meant = relation(field, kind, other_kind) if own else relation(field, other_kind, kind)
    return meant.edge, "both" if meant.edge == RELATED else "out" if own != meant.reverse else "in"


def _owned(graph: Graph, node: Node) -> list[Mention]:
    """Return the mentions that speak for a node. Those of a store or a source file are sorted out once."""
    nodes = graph.nodes.get(node.path, ())
    if len(nodes) < 2:
        return graph.mentions_in(node.path) if node in nodes else []
    owned = graph.mention_views.owned
    if node.path not in owned:
        owners = owned[node.path] = {}
        for mention in graph.mentions_in(node.path):
            owners.setdefault(nodes[mention.owner], []).append(mention)
    return owned[node.path].get(node, [])


def replacements(graph: Graph, node: Node) -> Iterator[tuple[Node, Node]]:
    """Yield the `SUPERSEDES` edges at a node, as (new, old). Many mentions do not slow it."""
    facts = graph.files.get(node.path)
    own_keys = dict.fromkeys(facts.replacing if facts else ())
    places = [(node.path, mention) for key in own_keys for mention in graph.mentions_under(key, node.path)]
    for key in filter(graph.replacing.__contains__, node.keys):
        if len(graph.declared.get(key, ())) > 1:
            naming = sorted(graph.meaning(key, node), key=lambda place: place[0])
        else:
            naming = [
                (path, one)
                for path in sorted(graph.replacing[key])
                for one in graph.mentions_under(key, path)
            ]
        places += [place for place in naming if place[0] != node.path]
    for path, mention in places:
        if mention.field in SUPERSEDING:
            own, other = graph.node_of(path, mention), graph.target(path, mention)
            if own and other and (own is node or same_node(other, node)):
                yield (own, other) if mention.field == "supersedes" else (other, own)


def successors(graph: Graph, node: Node) -> list[Node]:
    """Return what replaces a node. A proposal replaces nothing yet."""
    newer = (
        new for new, old in replacements(graph, node) if same_node(old, node) and not same_node(new, node)
    )
    in_force = (new for new in newer if node.superseded or not new.state.startswith(_NOT_IN_FORCE))
    return list({identity(new): new for new in in_force}.values())


def is_superseded(graph: Graph, node: Node) -> bool:
    return node.superseded or bool(successors(graph, node))
