"""Read the YAML errors of the files that we may answer for."""

from msgspec.structs import replace

from uds_lsp.base.limits import MAX_FINDINGS_PER_FILE
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.files.facts import SyntaxFacts
from uds_lsp.subjects.files.run_on import run_on_description
from uds_lsp.subjects.graph.declarations import declares_id
from uds_lsp.syntax.yaml.tree import Problem
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, Role

# The usual mistakes, which no version of YAML reads: text with a colon, and text after `[a word]`.
_NEVER_VALID = compiled(r"""\w[^\n#]*: |\[[^][\n"'#]*\] +[^\s#]""")


def read_syntax(doc: Document) -> SyntaxFacts | None:
    place = doc.place
    if place.role is Role.INSTALLED:
        wanted = place.under_skills and place.form is Form.MARKDOWN
    else:  # A project has much YAML that is none of ours, and some of it is large.
        wanted = place.role is not Role.OTHER or place.form is not Form.YAML or declares_id(doc)
    if not wanted or not (doc.yaml.problems or doc.yaml.unportable):
        return None
    problems = (_judged(doc, problem) for problem in doc.yaml.problems[: MAX_FINDINGS_PER_FILE + 1])
    is_much = place.form is Form.MARKDOWN and len(doc.yaml.problems) > 1
    return SyntaxFacts(
        tuple(problems), tuple(doc.yaml.unportable), run_on_description(doc) if is_much else None
    )


def _judged(doc: Document, problem: Problem) -> Problem:
    """Offer no quotes where YAML 1.2 reads the value as it stands, since they would change it."""
    if problem.unquoted is None or _NEVER_VALID.match(doc.text, problem.unquoted.start, problem.unquoted.end):
        return problem
    from uds_lsp.syntax.yaml.yaml12 import is_valid_value

    return replace(problem, unquoted=None) if is_valid_value(doc.text, problem.unquoted) else problem
