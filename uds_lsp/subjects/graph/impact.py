"""Impact analysis: what a change to one artifact or function may affect. Every front end gives this shape."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.artifacts import Artifact, artifact
from uds_lsp.subjects.graph.edges import edges_of, replacements
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph, identity, same_node
from uds_lsp.subjects.graph.lookup import unreadable_with
from uds_lsp.subjects.graph.relations import IMPACTS, IMPLEMENTS, WORDING

_NAMED = 20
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


class Impact(Struct, frozen=True, rename="camel"):
    node_id: str
    max_hops: int
    mode: str  # "degraded" where the files were read for this one query, else "service".
    nodes: list[Artifact]
    decisions: list[Decision]
    unreadable: list[Unreadable] | UnsetType = UNSET


def unreadable_around(project: Project, nodes: Iterable[Node] | None) -> list[Unreadable]:
    """Return the files that cannot be read and hold the id of one of these nodes, or with None any id."""
    if not (salvaged := Graph.of(project).salvaged):
        return []
    groups = salvaged.values() if nodes is None else (node.keys for node in nodes)
    return [Unreadable(*one) for one in unreadable_with(project, {key for keys in groups for key in keys})]


def walk(graph: Graph, start: Node, max_hops: int) -> list[tuple[Node, Artifact]]:
    """Go breadth first along every edge, both ways, sorted by hops, confidence and id."""
    frontier = origins(graph, start)
    seen = set(map(identity, frontier))
    found: list[tuple[Node, Artifact]] = []
    for hops in range(1, max_hops + 1):
        level = []
        for node in frontier:
            # We follow RELATED once: beyond that it reaches everything.
            for edge in edges_of(graph, node, related=hops == 1):
                if (key := identity(edge.other)) not in seen:
                    seen.add(key)
                    step = artifact(
                        graph, edge.other, hops=hops, from_=node.id, edge=edge.kind, direction=edge.direction
                    )
                    level.append((edge.other, step))
        level.sort(key=lambda pair: (-pair[0].confidence, pair[0].id, pair[0].path))
        found += level
        frontier = [node for node, _ in level]
    return found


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


def decisions_on(graph: Graph, start: Node, max_hops: int) -> list[Decision]:
    specs = [start]
    if start.origin is Origin.CODE:
        specs = [
            edge.other
            for node in origins(graph, start)
            for edge in edges_of(graph, node)
            if edge.kind == IMPLEMENTS
        ]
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


def as_tree(result: Impact, start: Node, mentioning: Sequence[str]) -> str:
    """Return the chain as plain text. An empty one names the files that are `mentioning` its start."""
    children: dict[tuple[object, object], list[Artifact]] = {}
    for step in result.nodes:
        children.setdefault(("" if step.hops == 1 else step.from_, step.hops), []).append(step)
    title = "(stub)" if start.stub else "" if start.origin is Origin.CODE else start.title
    lines = [f"{result.node_id}  {title}".rstrip()]

    def draw(steps: list[Artifact], lead: str, hops: int) -> None:
        for number, step in enumerate(steps, 1):
            last = number == len(steps)
            code = step.kind in ids.CODE_KINDS
            notes = (
                ["stub"] if step.stub else [f"confidence {step.confidence:g}"] if step.confidence < 1 else []
            )
            notes += [f"through {step.from_}"] if step.hops == 1 and step.from_ != result.node_id else []
            words = (WORDING[str(step.edge)][step.direction == "in"], step.id, "" if code else step.title)
            note = f" ({', '.join(notes)})" if notes else ""
            lines.append(f"{lead}{'└─' if last else '├─'} {words[0]} {words[1]}  {words[2]}".rstrip() + note)
            draw(children.pop((step.id, hops + 1), []), lead + ("   " if last else "│  "), hops + 1)

    draw(children.get(("", 1), []), "", 1)
    unreadable = result.unreadable or ()
    lines += (one.warning for one in unreadable)
    if mentioning:
        names = ", ".join(mentioning[:_NAMED]) + ", …" * (len(mentioning) > _NAMED)
        lines.append(f"It has no relations, but is mentioned in {count(len(mentioning), 'file')}: {names}")
    return "\n".join(lines if len(lines) > 1 else [*lines, "Nothing is linked to it."]) + "\n"
