"""The editor features for impact analysis and tracing."""

from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.features import Action, Command, Features, Lens
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.code import local_ids
from uds_lsp.subjects.code.moves import follow_moves
from uds_lsp.subjects.code.operations.impact import impact
from uds_lsp.subjects.code.operations.trace import trace
from uds_lsp.subjects.code.ties.ties import ties_of
from uds_lsp.subjects.code.tracing.text import in_brief
from uds_lsp.subjects.code.tracing.trace import trace_of
from uds_lsp.subjects.graph import navigation
from uds_lsp.subjects.graph.edges import edges_of
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import node_around, target_name
from uds_lsp.subjects.graph.requirements.specs import requirements_of
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_MAX_LENSES = 200


def _actions(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    graph = Graph.of(project)
    node = node_around(project, doc, span.start) or _function_around(graph, doc, span.start)
    if node and (navigation.may_have_edges(graph, node) or (node.origin is Origin.CODE and node.title)):
        name = shorten(node.title if node.origin is Origin.CODE and node.title else node.id)
        yield Action(f"Show the impact of {name}", "refactor", command=_impact_command(project, doc, node))


def _function_around(graph: Graph, doc: Document, offset: int) -> Node | None:
    """Return the definition at an offset of code with no marker. A project with no documents needs none."""
    if doc.place.form is not Form.CODE or not any(map(graph.is_artifact, graph.documents())):
        return None
    from uds_lsp.subjects.graph.code import code_node
    from uds_lsp.syntax.source import source_of

    return graph.placed(code_node(doc.path, source_of(doc.path, doc.text).owner(offset)))


def _impact_command(project: Project, doc: Document, node: Node) -> Command:
    return Command(impact, doc.path, (target_name(project, node),))


def _edge_lenses(project: Project, doc: Document) -> Iterator[Lens]:
    graph = Graph.of(project)
    for node in graph.nodes.get(doc.path, [])[:_MAX_LENSES]:
        main = graph.main_of(node)
        if edges_of(graph, main):
            yield Lens(node.span, navigation.edge_counts(graph, main), _impact_command(project, doc, main))


def _requirement_lenses(project: Project, doc: Document) -> Iterator[Lens]:
    spec = Graph.of(project).node_of(doc.path) if doc.place.form is Form.MARKDOWN else None
    stated = requirements_of(project, spec) if spec else []
    if spec and stated and stated[0].path == doc.path and ties_of(project).sources:
        traced, name = trace_of(project, [spec]).specs[0].requirements, target_name(project, spec)
        for one, row in zip(stated[:_MAX_LENSES], traced, strict=False):
            yield Lens(one.span, in_brief(row), Command(trace, doc.path, (f"{name}:{one.local}",)))


FEATURES = Features(
    hover=[local_ids.hover],
    complete=[local_ids.complete],
    definition=[local_ids.definition],
    references=[local_ids.references],
    implementations=[local_ids.implementations],
    highlights=[local_ids.highlights],
    rename=[local_ids.renameable],
    actions=[_actions],
    lenses=[_edge_lenses, _requirement_lenses],
    moves=[follow_moves],
)
