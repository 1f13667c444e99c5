from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.files.facts import SyntaxFacts
from uds_lsp.subjects.files.scope import is_ours
from uds_lsp.syntax.text import Span


@rule("file:unreadable", Severity.ERROR)
def unreadable(project: Project, file: File, syntax: SyntaxFacts | None) -> Iterator[Finding]:
    """A file is not UTF-8, is past a limit, or cannot be read.

    The limits are 10 MB for a file, and for YAML 100 levels of nesting and 1,500,000 lines, commas and
    list marks. Source code and other documents are reported too where they hold an id, since impact
    analysis and rename cannot see it.
    """
    cause = project.text_facts(file).unreadable
    too_deep = [problem for problem in syntax.problems if problem.past_limit] if syntax else []
    if (cause or too_deep) and is_ours(project, file):
        if cause:
            yield Finding(Span(0, 0), cause)
        yield from (Finding(problem.span, problem.message) for problem in too_deep)
