"""`uds-lsp graph`"""

from collections import Counter
from collections.abc import Collection
from typing import Annotated, Literal

from msgspec.structs import replace

from uds_lsp.base.errors import NotFoundError
from uds_lsp.base.wording import count, printable_line
from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.subjects.graph.artifacts import pointer_to
from uds_lsp.subjects.graph.export import Picture, as_dot, as_mermaid, nodes_around, picture
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.impact import DEFAULT_HOPS, unreadable_around
from uds_lsp.subjects.graph.lookup import target_name
from uds_lsp.subjects.graph.operations.common import TARGET, Hops, start_of


class GraphQuery(Arguments, frozen=True):
    target: Annotated[str, argument(f"{TARGET} Without one, the whole graph.", positional=True)] = ""
    max_hops: Hops = DEFAULT_HOPS
    format: Annotated[Literal["mermaid", "dot", "json"], argument(only=[Caller.COMMAND])] = "mermaid"
    code: Annotated[bool, argument("Add functions and their calls.", only=[Caller.COMMAND])] = False
    whole: Annotated[bool, argument(only=[Caller.EDITOR])] = False


@operation("Print the knowledge graph as Mermaid, DOT or JSON", command="graph", request="uds/graph")
def draw(call: Call, asked: GraphQuery) -> Outcome[Picture]:
    if asked.code:
        return _draw_with_code(call, asked)
    project, graph = call.project, Graph.of(call.project)
    whole = asked.whole if call.caller is Caller.EDITOR else not asked.target
    start = None if whole else start_of(call, asked.target)
    if start:
        from uds_lsp.subjects.code.impact.drawing import picture_around

        nodes, drawn = picture_around(project, start, asked.max_hops)
    else:
        drawn = picture(graph, nodes := nodes_around(graph, None))
    if call.caller is Caller.EDITOR:
        placed = [
            replace(one, location=pointer_to(node), target=target_name(project, node))
            for one, node in zip(drawn.nodes, nodes, strict=True)
        ]
        return Outcome(Picture(placed, drawn.edges, start.id if start else None))
    return _printed(call, asked, drawn, nodes if start else None)


def _draw_with_code(call: Call, asked: GraphQuery) -> Outcome[Picture]:
    from uds_lsp.subjects.code.calls.graph import CodeGraph
    from uds_lsp.subjects.code.picture import symbols_named, with_all_code, with_code_around

    project = call.project
    graph, code = Graph.of(project), CodeGraph.of(project)
    if not asked.target:
        whole = _printed(call, asked, with_all_code(picture(graph, nodes_around(graph, None)), code), None)
        return replace(whole, warnings=[*whole.warnings, *_left_out(code.skipped.values())])
    starts = symbols_named(project, asked.target, call.folder)
    try:
        nodes = nodes_around(graph, start_of(call, asked.target), asked.max_hops)
    except NotFoundError:
        if not starts:
            raise
        nodes = []
    if not starts:  # An artifact brings the code that is marked as implementing it.
        marked = {node.id: node.path for node in nodes if node.origin is Origin.CODE}
        inside = (
            one for path in set(marked.values()) for one in (code.module(path), *code.definitions(path))
        )
        starts = [one for one in inside if code.id_of(one) in marked]
    return _printed(call, asked, with_code_around(picture(graph, nodes), code, starts, asked.max_hops), nodes)


def _left_out(reasons: Collection[str]) -> list[str]:
    counts = ", ".join(f"{number} {reason}" for reason, number in Counter(reasons).most_common())
    return [f"Left out {count(len(reasons), 'source file')}: {counts}."] if reasons else []


def _printed(call: Call, asked: GraphQuery, drawn: Picture, around: list[Node] | None) -> Outcome[Picture]:
    unread = [printable_line(one.warning) for one in unreadable_around(call.project, around)]
    return Outcome(drawn, lambda: (as_dot if asked.format == "dot" else as_mermaid)(drawn), warnings=unread)
