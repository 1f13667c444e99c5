"""What an impact analysis starts from, and how the differences from a ref map to that."""

from typing import TYPE_CHECKING

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.tie import document_of
from uds_lsp.subjects.graph.facts import GraphFacts, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, form_of

if TYPE_CHECKING:
    from uds_lsp.subjects.code.impact.old_version import OldVersion
    from uds_lsp.subjects.graph.requirements.specs import Requirement


class ChangedCode(Struct):
    """A file that is no document of the graph, or some of the definitions in it."""

    path: str
    symbols: list[str] = []
    whole: bool = False  # Any of its definitions may have changed.
    old: "OldVersion | None" = None  # The ties that the file had count too.

    def add_symbol(self, symbol: str) -> None:
        if symbol and symbol not in self.symbols:
            self.symbols.append(symbol)

    def covers(self, symbol: str) -> bool:
        return self.whole or any(is_nested(symbol, own) for own in self.symbols)


class Changed(Struct):
    documents: list[Node] = []
    requirements: "list[Requirement]" = []
    files: dict[str, ChangedCode] = {}
    # The documents whose file was given. Unlike one that is asked about by id, they count as affected.
    edited: set[Node] = set()
    document_files: dict[str, Node] = {}  # Those files. A spec that is a folder has several.
    names: list[str] = []  # What the user asked for, as answers name it.
    unknown: list[str] = []  # A message for each target that means nothing.
    notes: list[str] = []

    def add_code(self, path: str, symbol: str = "") -> ChangedCode:
        """Add a definition or, without one, the whole file."""
        code = self.files.setdefault(path, ChangedCode(path))
        code.add_symbol(symbol)
        code.whole |= not symbol
        return code

    def add_document(self, node: Node, *, edited: bool) -> None:
        self.documents += [node] if node not in self.documents else []
        self.edited |= {node} if edited else set()

    def add_node(self, node: Node) -> str:
        """Add a node of the graph, and return its name."""
        if node.origin is Origin.CODE:
            self.add_code(node.path, node.title)
        else:
            self.add_document(node, edited=False)
        return node.id

    def add_file(self, project: Project, path: str) -> None:
        if node := document_of(Graph.of(project), path):
            self.add_document(node, edited=True)
            self.document_files[path] = node
        else:
            self.add_code(path)


def is_nested(one: str, other: str) -> bool:
    """Say whether two definitions of a file are the same, or one lies in the other."""
    return one == other or one.startswith(other + ".") or other.startswith(one + ".")


def add_changes_since(project: Project, ref: str, changed: Changed) -> None:
    from uds_lsp.subjects.code.calls.graph import CodeGraph
    from uds_lsp.subjects.code.impact.lines import add_differences
    from uds_lsp.workspace.since import changes_since

    since, workspace = changes_since(project.root, ref), project.workspace
    compared = (path for path, file in since.files.items() if file.deleted or form_of(path) is Form.CODE)
    old_texts = since.old_texts([path for path in compared if form_of(path) is not Form.OTHER])
    for path, file in since.files.items():
        old = workspace.with_text(path, old_texts[path]) if path in old_texts else None
        new = workspace.document(path) if old and path in project.files else None
        if file.deleted:
            add_deleted(project, path, old, changed)
        elif old and new:
            code = changed.files.get(path, ChangedCode(path))
            if add_differences(old, new, CodeGraph.of(project).program(path), code):
                changed.files[path] = code
        elif path in project.files or form_of(path) is Form.OTHER:  # The settings leave out any other.
            changed.add_file(project, path)


def add_deleted(project: Project, path: str, old: Document | None, changed: Changed) -> None:
    """Add a file that is gone. A document's id then means a stub, or the file that it has moved to."""
    from uds_lsp.subjects.code.impact.old_version import read_old
    from uds_lsp.subjects.graph.read import read_graph

    graph = Graph.of(project)
    facts = read_graph(old) if old and old.place.form is not Form.CODE else None
    node = _spoken_for(graph, path, facts) if facts else None
    if node and node.stub and node.origin is Origin.FOLDER:
        node = next((one for one in changed.documents if one.stub and one.id == node.id), node)
        # A folder's name means nothing once it is gone, so no relation leads to these files.
        naming = sorted(map(project.workspace.relative, graph.mentioned.get(node.keys[0], ())))
        if naming and node not in changed.documents:
            changed.notes.append(f"{node.id} is deleted, but is still named in {', '.join(naming)}.")
    if node:
        changed.add_document(node, edited=True)
        changed.document_files[path] = node
    else:
        changed.add_code(path).old = read_old(old) if old and old.place.form is Form.CODE else None


def _spoken_for(graph: Graph, path: str, facts: GraphFacts) -> Node | None:
    """Return what a deleted file declared, or else the spec in whose folder it lay."""
    id = next((node.id for node in facts.candidates if graph.is_id(node.id)), "")
    if not id and (head := graph.head_of(facts.folder)):
        return document_of(graph, head)
    name = id or next((node.id for node in facts.candidates if node.origin is Origin.FOLDER), "")
    if not name:
        return None
    if named := graph.named(name, path, 1):
        return graph.main_of(named[0])
    return graph.stub(id) if id else graph.named_stub(name)
