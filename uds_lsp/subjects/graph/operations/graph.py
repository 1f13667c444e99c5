"""`uds-lsp graph`"""

from typing import Annotated, Literal

from msgspec.structs import replace

from uds_lsp.base.wording import printable_line
from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.subjects.graph.artifacts import pointer_to
from uds_lsp.subjects.graph.export import Picture, as_dot, as_mermaid, nodes_around, picture
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.impact import DEFAULT_HOPS, unreadable_around
from uds_lsp.subjects.graph.lookup import target_name
from uds_lsp.subjects.graph.operations.common import TARGET, Hops, start_of


class GraphQuery(Arguments, frozen=True):
    target: Annotated[str, argument(f"{TARGET} Without one, the whole graph.", positional=True)] = ""
    max_hops: Hops = DEFAULT_HOPS
    format: Annotated[Literal["mermaid", "dot", "json"], argument(only=[Caller.COMMAND])] = "mermaid"
    whole: Annotated[bool, argument(only=[Caller.EDITOR])] = False


@operation("Print the knowledge graph as Mermaid, DOT or JSON", command="graph", request="uds/graph")
def draw(call: Call, asked: GraphQuery) -> Outcome[Picture]:
    project, graph = call.project, Graph.of(call.project)
    whole = asked.whole if call.caller is Caller.EDITOR else not asked.target
    start = None if whole else start_of(call, asked.target)
    nodes = nodes_around(graph, start, asked.max_hops)
    drawn = picture(graph, nodes)
    if call.caller is Caller.EDITOR:
        placed = [
            replace(one, location=pointer_to(node), target=target_name(project, node))
            for one, node in zip(drawn.nodes, nodes, strict=True)
        ]
        return Outcome(Picture(placed, drawn.edges, start.id if start else None))
    unread = [printable_line(one.warning) for one in unreadable_around(project, nodes if start else None)]
    return Outcome(drawn, lambda: (as_dot if asked.format == "dot" else as_mermaid)(drawn), warnings=unread)
