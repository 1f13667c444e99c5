"""`uds-lsp impact`"""

import re
from typing import Annotated

from msgspec import UNSET
from msgspec.structs import replace

from uds_lsp.base.wording import count
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.artifacts import pointer_to
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.impact import DEFAULT_HOPS, Impact, as_tree, decisions_on, unreadable_around, walk
from uds_lsp.subjects.graph.lookup import mentioning
from uds_lsp.subjects.graph.operations.common import TARGET, Hops, start_of
from uds_lsp.subjects.graph.relations import WORDING

_NAMED = 8  # In an editor's one-line summary.


class ImpactQuery(Arguments, frozen=True):
    target: Annotated[
        str,
        argument(
            TARGET,
            longest=1000,
            positional=True,
            tool_name="nodeId",
            required=[Caller.COMMAND, Caller.SERVICE],
        ),
    ] = ""
    max_hops: Hops = DEFAULT_HOPS
    locations: Annotated[bool, argument(only=[Caller.EDITOR])] = False
    offset: Offset = 0


@operation(
    "Show what a change to an id, a file or a function may affect",
    command="impact",
    tool="impact_analysis",
    editor_command="uds.showImpact",
    request="uds/impact",
)
def impact(call: Call, asked: ImpactQuery) -> Outcome[Impact]:
    """What a change to an artifact, a file or a function may affect: the chain from code through specs
    to decisions. Nodes come nearest first. `decisions` holds those that bear on the spec, and the ones
    that supersede them."""
    graph, start = Graph.of(call.project), start_of(call, asked.target)
    reached = walk(graph, start, asked.max_hops)
    nodes = [
        replace(step, location=pointer_to(node), wording=WORDING[str(step.edge)][step.direction == "in"])
        if asked.locations
        else step
        for node, step in reached[asked.offset :]
    ]
    unreadable = unreadable_around(call.project, [start, *(node for node, _ in reached)])
    mode = "degraded" if call.caller is Caller.COMMAND else "service"
    decisions = decisions_on(graph, start, asked.max_hops)
    result = Impact(start.id, asked.max_hops, mode, nodes, decisions, unreadable or UNSET)
    names = ", ".join(step.id for step in nodes[:_NAMED]) + (", …" if len(nodes) > _NAMED else "")
    return Outcome(
        result,
        lambda: as_tree(result, start, [] if reached else _pointing_at(call.project, start)),
        report=f"impact-{re.sub(r'[^A-Za-z0-9-]+', '_', start.id)[-80:]}.txt",
        summary=f"{start.id} reaches {count(len(nodes), 'node')}" + (f": {names}" if names else ""),
    )


def _pointing_at(project: Project, node: Node) -> list[str]:
    """Return the other files that mention a node or link to its document, neither of which makes an edge."""
    from uds_lsp.subjects.graph.moves import may_link_to
    from uds_lsp.workspace.links import links

    workspace = project.workspace
    documents = (workspace.document(path) for path in may_link_to(project, [node.path] * (not node.stub)))
    linking = (
        workspace.relative(doc.path)
        for doc in documents
        if doc and doc.path != node.path and any(link.path == node.path for link in links(doc, project.root))
    )
    return sorted({*mentioning(project, node), *linking})
