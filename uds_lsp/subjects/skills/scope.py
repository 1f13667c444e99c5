"""Which skills we answer for, and the fix that several rules share."""

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fix, Safety
from uds_lsp.subjects.adopter.ownership import is_own
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.syntax.yaml.write import scalar
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.roles import Form, Role


def is_authored(project: Project, file: File) -> bool:
    """Say whether a file is written in this project, and is not a copy that an installer put here."""
    place = file.place
    return place.role is not Role.INSTALLED or (place.form is Form.MARKDOWN and is_own(project, file))


def quoting(project: Project, path: str, span: Span, safety: Safety) -> Fix:
    def plan() -> Change:
        doc = project.workspace.read(path)
        lines = doc.text[span.start : span.end].replace("\r", "\n").split("\n")
        text = " ".join(line.strip() for line in lines if line.strip())
        return edited(doc, [Edit(span.start, span.end, scalar(text, quote='"'))])

    return Fix("Put the value in quotes", safety, plan)
