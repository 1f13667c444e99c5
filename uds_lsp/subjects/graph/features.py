"""The graph's editor features."""

from collections.abc import Iterator
from functools import partial

from uds_lsp.index.features import Action, Features, Renameable
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.graph import authoring, completion, ids, landmarks, navigation
from uds_lsp.subjects.graph.edges import is_superseded
from uds_lsp.subjects.graph.folder_moves import follow_folders
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import node_at
from uds_lsp.subjects.graph.moves import follow_moves
from uds_lsp.subjects.graph.rename import can_rename, rename
from uds_lsp.subjects.graph.requirements import listing
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form


def _actions(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    graph = Graph.of(project)
    own = graph.node_of(doc.path) if doc.place.form is not Form.CODE else None
    if own is None or own.path != doc.path or not project.workspace.owns(doc.path):
        return
    if own.kind == ids.DECISION and ids.is_id(own.id) and not is_superseded(graph, own):
        yield Action(
            f"Supersede {own.id} with a new decision",
            "refactor",
            partial(authoring.supersede, project, own),
            slow=True,
        )
    if doc.place.form is Form.MARKDOWN and not doc.yaml.problems and authoring.header_relations(project, doc):
        plan = partial(authoring.relations_to_frontmatter, project, doc)
        yield Action("Turn header-line relations into frontmatter", "refactor", plan)


def _renameable(project: Project, doc: Document, offset: int) -> Renameable | None:
    if (found := node_at(Graph.of(project), doc.path, offset)) is None:
        return None
    node, span = found

    def plan(name: str, move_files: bool) -> Change:
        return rename(project, node, name, doc.path, move_files=move_files, notify=True)

    return Renameable(span, node.id, plan, can_rename(node))


FEATURES = Features(
    hover=[navigation.hover],
    complete=[completion.complete],
    definition=[navigation.definition],
    references=[navigation.references],
    actions=[_actions],
    symbols=[navigation.symbols],
    moves=[follow_moves, follow_folders],
    implementations=[navigation.implementations],
    highlights=[navigation.highlights],
    links=[navigation.document_links],
    inlay_hints=[navigation.title_hints],
    search=[landmarks.search, listing.search],
    landmark=[landmarks.landmark_at],
    ties=[landmarks.ties],
    rename=[_renameable],
)
