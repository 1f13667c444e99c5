"""What a source file held before a change."""

from msgspec import Struct

from uds_lsp.subjects.code.calls.read import program_in
from uds_lsp.subjects.code.ties.facts import RemarkFacts
from uds_lsp.subjects.code.ties.read_code import read_remarks
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.graph.read import read_graph
from uds_lsp.syntax.source.program import Program
from uds_lsp.workspace.document import Document


class OldVersion(Struct, frozen=True):
    program: Program
    marked: GraphFacts | None
    noted: RemarkFacts | None


def read_old(doc: Document) -> OldVersion:
    """Read all of it at once, since only the last file's syntax tree is kept."""
    return OldVersion(program_in(doc), read_graph(doc), read_remarks(doc))
