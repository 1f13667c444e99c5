"""What impact analysis reaches from one node, as a picture."""

from itertools import pairwise

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.impact.answer import Analysis, code_node
from uds_lsp.subjects.code.impact.changed import Changed
from uds_lsp.subjects.code.ties.tie import Kind
from uds_lsp.subjects.graph.export import Arc, Picture, nodes_around, picture
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph, identity
from uds_lsp.subjects.graph.relations import IMPLEMENTS


def picture_around(project: Project, start: Node, max_hops: int) -> tuple[list[Node], Picture]:
    """Return the nodes and the picture: the graph's edges, the ties, and the calls that lead to those."""
    graph, changed = Graph.of(project), Changed()
    changed.add_node(start)
    analysis = Analysis(project, changed, max_hops)
    found = [*nodes_around(graph, start, max_hops), *(node for node, _ in analysis.rows)]
    arcs = set()
    for reach in analysis.reaches:
        chain = [start, *(code_node(analysis.ties, one.path, one.name) for one in reach.callers)]
        found += chain
        arcs |= {Arc(caller.id, callee.id, "CALLS") for callee, caller in pairwise(chain)}
        if reach.callers or reach.ties[0].kind is not Kind.MARKER:  # The graph has a marker's edge itself.
            arcs.add(Arc(chain[-1].id, reach.document.id, IMPLEMENTS))
    tied = (row for node, row in analysis.rows if node.origin is Origin.CODE and row.from_ == start.id)
    arcs |= {Arc(row.id, start.id, IMPLEMENTS) for row in tied}
    unique: dict[object, Node] = {}
    for node in found:
        unique.setdefault(node.id if node.origin is Origin.CODE else identity(node), node)
    drawn = picture(graph, nodes := list(unique.values()))
    return nodes, Picture(drawn.nodes, sorted({*drawn.edges, *arcs}))
