"""The graph, whole or around one node, as data, Mermaid or DOT."""

import re

import msgspec
from msgspec import UNSET, Struct, UnsetType

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import shorten
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.artifacts import Artifact, with_status
from uds_lsp.subjects.graph.edges import edge_made_by, stated_by
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph, identity
from uds_lsp.subjects.graph.impact import DEFAULT_HOPS, origins, walk
from uds_lsp.subjects.graph.relations import RELATED, WORDING

_MERMAID_MARK = compiled(r"[^\w .,/()-]|_")


class Arc(Struct, frozen=True, order=True, gc=False):
    from_: str = msgspec.field(name="from")
    to: str
    edge: str


class Picture(Struct, frozen=True):
    nodes: list[
        Artifact
    ]  # Where documents share an id, all but the first have their path in brackets after it.
    edges: list[Arc]
    focus: str | UnsetType | None = UNSET  # For an editor: the id of the centre.


def nodes_around(graph: Graph, start: Node | None, max_hops: int = DEFAULT_HOPS) -> list[Node]:
    """Return `start` and what it reaches.

    With none, every document, and the stubs and code that have an edge.
    """
    if start:
        return [*origins(graph, start), *(node for node, _ in walk(graph, start, max_hops))]
    documents = list(graph.documents())
    declared = dict.fromkeys(filter(graph.is_artifact, documents))
    code = (node for nodes in graph.nodes.values() for node in nodes if node.origin is Origin.CODE)
    marked = [node for node in code if stated_by(graph, node)]
    pages = (node for node in documents if node not in declared)
    linked = [
        *(
            other
            for node in (*declared, *marked)
            for _, other in stated_by(graph, node)
            if other not in declared
        ),
        *(page for page in pages if any(other in declared for _, other in stated_by(graph, page))),
    ]
    # Of a stub's spellings, the one that sorts first stays.
    linked.sort(key=lambda node: node.id, reverse=True)
    unique = {identity(node): node for node in (*declared, *marked, *linked)}
    return sorted(unique.values(), key=lambda node: (node.id, node.path))


def picture(graph: Graph, nodes: list[Node]) -> Picture:
    names: dict[object, str] = {}
    vertices, used = [], set()
    for node in nodes:
        path = None if node.stub else graph.workspace.relative(node.path)
        name = names[identity(node)] = f"{node.id} ({path})" if node.id in used else node.id
        used.add(node.id)
        vertices.append(with_status(graph, node, id=name))
    ends: dict[str, set[tuple[str, str]]] = {name: set() for name in names.values()}
    for node in nodes:
        own = names[identity(node)]
        for field, other in stated_by(graph, node):
            if far := names.get(identity(other)):
                kind, direction = edge_made_by(field, node.kind, other.kind, True)
                if direction == "out" or (direction == "both" and own < far):
                    ends[own].add((far, kind))
                else:
                    ends[far].add((own, kind))
    return Picture(vertices, [Arc(start, *end) for start in sorted(ends) for end in sorted(ends[start])])


def _wording(arc: Arc) -> str:
    """Return an edge in words. One that a higher subject adds reads as its kind."""
    return WORDING[arc.edge][0] if arc.edge in WORDING else arc.edge.lower().replace("_", " ")


def _label(vertex: Artifact) -> list[str]:
    title = "" if vertex.kind in ids.CODE_KINDS else shorten(vertex.title)
    return [shorten(vertex.id, 120), *([title] if title else [])]


def as_mermaid(picture: Picture) -> str:
    def text(words: str) -> str:  # Entities keep quotes, markup and Mermaid's own marks as text.
        return _MERMAID_MARK.sub(lambda found: f"#{ord(found[0])};", words)

    numbers = {vertex.id: f"n{number}" for number, vertex in enumerate(picture.nodes)}
    lines = ["flowchart LR"]
    for vertex in picture.nodes:
        shape = (
            "{{%s}}" if vertex.kind == ids.DECISION else "([%s])" if vertex.kind in ids.CODE_KINDS else "[%s]"
        )
        style = ":::stub" if vertex.stub else ":::superseded" if vertex.superseded else ""
        label = '"' + "<br>".join(map(text, _label(vertex))) + '"'
        lines.append(f"  {numbers[vertex.id]}{shape % label}{style}")
    for arc in picture.edges:
        line = "-.-" if arc.edge == RELATED else f"-->|{_wording(arc)}|"
        lines.append(f"  {numbers[arc.from_]} {line} {numbers[arc.to]}")
    return "\n".join([*lines, "  classDef stub stroke-dasharray:4", "  classDef superseded opacity:0.5", ""])


def as_dot(picture: Picture) -> str:
    def quoted(*lines: str) -> str:
        return (
            '"' + "\\n".join(re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") for line in lines) + '"'
        )

    lines = ["digraph uds {", "  rankdir=LR;"]
    for vertex in picture.nodes:
        shape = (
            "hexagon"
            if vertex.kind == ids.DECISION
            else "ellipse"
            if vertex.kind in ids.CODE_KINDS
            else "box"
        )
        style = (
            ", style=dashed" if vertex.stub else ", color=gray, fontcolor=gray" if vertex.superseded else ""
        )
        lines.append(f"  {quoted(vertex.id)} [label={quoted(*_label(vertex))}, shape={shape}{style}];")
    for arc in picture.edges:
        style = "dir=none, style=dotted" if arc.edge == RELATED else f"label={quoted(_wording(arc))}"
        lines.append(f"  {quoted(arc.from_)} -> {quoted(arc.to)} [{style}];")
    return "\n".join([*lines, "}", ""])
