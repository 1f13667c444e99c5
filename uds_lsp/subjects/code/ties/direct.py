"""The ties that are written down, in a document or in the code. Finding them takes no call graph."""

from collections.abc import Collection, Iterator

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.turns import checkpoint
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.citing import Citing
from uds_lsp.subjects.code.ties.facts import Remark, RemarkFacts
from uds_lsp.subjects.code.ties.in_documents import InDocuments
from uds_lsp.subjects.code.ties.paths import Paths
from uds_lsp.subjects.code.ties.stated import Stated
from uds_lsp.subjects.code.ties.tie import Kind, Tie, document_of
from uds_lsp.subjects.graph.facts import GraphFacts, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.requirements import specs
from uds_lsp.workspace.roles import Form


class DirectTies:
    """It holds for one version of the project, and reads a file when it is first asked about it."""

    def __init__(self, project: Project, also: Collection[str] = ()) -> None:
        """Documents may `also` name these files, which are deleted or of a kind that is not indexed."""
        self.project, self.graph = project, Graph.of(project)
        self._written = InDocuments(project, also) if also else InDocuments.of(project)
        self._in_code: dict[str, list[Tie]] = {}
        # Tests repeat the names of their specs and requirements hundreds of times.
        self._named: dict[tuple[str, str], Node | None] = {}
        self._stated = Stated(project)

    @property
    def paths(self) -> Paths:
        return self._written.paths

    @property
    def sources(self) -> list[str]:
        """The project's own source files, in order."""
        return self._written.sources

    @property
    def documents(self) -> dict[str, Node]:
        """Each file that speaks for a spec, a decision or another document with an id, with that one."""
        return self._written.documents

    @cached_property
    def named(self) -> dict[str, list[Tie]]:
        """The ties from the paths in documents, by the file that they name."""
        return self._written.named()

    def in_code(self, path: str) -> list[Tie]:
        """Return the ties from a source file's own markers, comments and names of tests."""
        if path not in self._in_code:
            checkpoint()
            file = self.project.files.get(path)
            remarks = self.project.facts(RemarkFacts, file) if file and file.place.form is Form.CODE else None
            self._in_code[path] = self.from_facts(path, self.graph.files.get(path), remarks)
        return self._in_code[path]

    def from_facts(self, path: str, marked: GraphFacts | None, noted: RemarkFacts | None) -> list[Tie]:
        """Return the ties in one version of a source file, which need not be the present one."""
        ties = list(self._markers(path, marked)) if marked else []
        remarks = noted.remarks if noted else ()
        taken = {tie.offset for tie in ties}
        for remark in remarks:
            if not remark.local and remark.start not in taken and (node := self._named_by(remark, path)):
                ties.append(_tie_from(remark, node, path))
        if any(remark.local for remark in remarks):
            citing = Citing(
                self._stated, path, remarks, list(ties), lambda: {tie.document for tie in self.naming(path)}
            )
            ties += (_tie_from(remark, one.spec, path, one.local) for remark, one in citing.requirements())
        return ties

    def _markers(self, path: str, facts: GraphFacts) -> Iterator[Tie]:
        for mention in facts.relations() if facts.nodes else ():
            code = facts.nodes[mention.owner]
            if code.origin is Origin.CODE and (node := self.graph.target(path, mention)):
                yield Tie(node, path, code.id, Kind.MARKER, path, mention.start, 1.0, scope=code.extent)

    def _named_by(self, remark: Remark, path: str) -> Node | None:
        if (key := (remark.name, path)) not in self._named:
            found = specs.specs_named(self.project, remark.name, path)
            self._named[key] = found[0] if found and document_of(self.graph, found[0].path) else None
        return self._named[key]

    def naming(self, path: str) -> list[Tie]:
        """Return the ties from documents that name a file itself, and not just its folder."""
        return [tie for tie in self.named.get(path, ()) if tie.kind is not Kind.FOLDER]


def _tie_from(remark: Remark, node: Node, path: str, local: str = "") -> Tie:
    kind = Kind.TEST_NAME if remark.in_test_name else Kind.COMMENT
    return Tie(node, path, remark.owner, kind, path, remark.start, 0.9, local, remark.scope)
