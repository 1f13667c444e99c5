"""Read the YAML errors of the files that we may answer for."""

from uds_lsp.base.limits import MAX_FINDINGS_PER_FILE
from uds_lsp.subjects.files.facts import SyntaxFacts
from uds_lsp.subjects.graph.read import declares_id
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, Role


def read_syntax(doc: Document) -> SyntaxFacts | None:
    place = doc.place
    if place.role is Role.INSTALLED:
        wanted = place.under_skills and place.form is Form.MARKDOWN
    else:  # A project has much YAML that is none of ours, and some of it is large.
        wanted = place.role is not Role.OTHER or place.form is not Form.YAML or declares_id(doc)
    if not wanted or not (doc.yaml.problems or doc.yaml.unportable):
        return None
    return SyntaxFacts(tuple(doc.yaml.problems[: MAX_FINDINGS_PER_FILE + 1]), tuple(doc.yaml.unportable))
