from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Safety, Severity, rule
from uds_lsp.subjects.files.facts import SyntaxFacts
from uds_lsp.subjects.files.scope import is_ours
from uds_lsp.subjects.skills.scope import quoting


@rule("yaml:invalid", Severity.ERROR)
def invalid_yaml(project: Project, file: File, syntax: SyntaxFacts) -> Iterator[Finding]:
    """A YAML file or a frontmatter does not parse, or repeats a key.

    Tools skip such a skill, mostly without a word. The other keys are still checked. This rule and
    `file:unreadable` apply to files with a role, Markdown under `skills/` and graph documents.

    ```yaml
    description: Plans trips. Use when: asked
    argument-hint: [from] [to]
    ```

    **Fix.** Quotes a value that is plainly text (safe).
    """
    if is_ours(project, file):
        for problem in syntax.problems:
            if not problem.past_limit:
                fixes = (
                    (quoting(project, file.path, problem.unquoted, Safety.SAFE),) if problem.unquoted else ()
                )
                yield Finding(problem.span, problem.message, fixes)
