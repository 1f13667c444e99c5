"""The evidence for a tie or an edge, as answers give it."""

from collections.abc import Iterable

from msgspec import UNSET, Struct, UnsetType

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.tie import Kind, Tie

RELATION = "relation"  # The kind for an edge between documents.
_WORDING = {
    RELATION: "relation",
    Kind.MARKER: "marker",
    Kind.COMMENT: "comment",
    Kind.TEST_NAME: "test's name",
    Kind.PATH: "file named",
    Kind.SYMBOL: "file and definition named",
    Kind.NAME: "definition named",
    Kind.FOLDER: "folder named",
    Kind.TEST_CALL: "called by its test",
    Kind.TEST_IMPORT: "imported by its test",
}


class Evidence(Struct, frozen=True, gc=False):
    kind: str
    path: str
    line: int  # From 1. It is 0 in a text that the file no longer has.
    requirement: str | UnsetType = UNSET

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else f"{self.path}, before the change"

    @property
    def wording(self) -> str:
        return _WORDING[self.kind]


def evidence_at(project: Project, kind: str, path: str, offset: int, requirement: str = "") -> Evidence:
    file = project.files.get(path) if offset >= 0 else None
    line = project.text_facts(file).lines.position(offset)[0] + 1 if file else 0
    return Evidence(str(kind), project.workspace.relative(path), line, requirement or UNSET)


def evidence_of(project: Project, tie: Tie) -> Evidence:
    requirement = f"{tie.document.id}:{tie.local}" if tie.local else ""
    return evidence_at(project, tie.kind, tie.found_in, tie.offset, requirement)


def strongest(ties: Iterable[Tie]) -> list[Tie]:
    """Return one tie for each kind of evidence in each file, the weightiest first."""
    best: dict[object, Tie] = {}
    for tie in sorted(ties, key=lambda tie: (-tie.weight, not tie.local, tie.found_in, tie.offset)):
        best.setdefault((tie.kind, tie.found_in), tie)
    return list(best.values())


def code_id(project: Project, path: str, symbol: str) -> str:
    name = project.workspace.relative(path)
    return f"{name}:{symbol}" if symbol else name
