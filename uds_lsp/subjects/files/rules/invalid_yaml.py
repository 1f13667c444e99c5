from collections.abc import Iterator
from functools import partial

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.files.facts import SyntaxFacts
from uds_lsp.subjects.files.run_on import as_block
from uds_lsp.subjects.files.scope import is_ours
from uds_lsp.subjects.skills.agents import is_agent_or_command
from uds_lsp.subjects.skills.scope import is_skills_template, milder_in_sample, quoting
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.tree import Problem
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.roles import Genre


@rule("yaml:invalid", Severity.ERROR)
def invalid_yaml(project: Project, file: File, syntax: SyntaxFacts) -> Iterator[Finding]:
    """A YAML file or a frontmatter does not parse, or repeats a key.

    Tools skip such a skill, mostly without a word. The other keys are still checked. This rule and
    `file:unreadable` apply to files with a role, Markdown under `skills/` and graph documents. This one
    also applies to the agents and commands of a tool's folder or a plugin, and not to a skill's templates.

    ```yaml
    description: Plans trips. Use when: asked
    argument-hint: [from] [to]
    ```

    **Fix.** Quotes a value that is plainly text, and that YAML 1.2 cannot read as it stands (safe).
    Makes a `|` block of a description that goes on in lines with no indent (unsafe).
    """
    if _is_template(project, file):
        return
    if is_agent_or_command(project, file) or is_ours(project, file):
        yield from milder_in_sample(project, file, _findings(project, file, syntax))


def _findings(project: Project, file: File, syntax: SyntaxFacts) -> Iterator[Finding]:
    if span := syntax.run_on:
        message = (
            "This description goes on in lines with no indent, which YAML takes for keys. "
            "Make it a `|` block."
        )
        fix = Fix("Make the description a | block", Safety.UNSAFE, partial(_plan_block, project, file, span))
        yield Finding(span, message, (fix,))
        return
    for problem in syntax.problems:
        if not problem.past_limit:
            yield Finding(problem.span, problem.message, _fixes(project, file, problem))


def _plan_block(project: Project, file: File, span: Span) -> Change:
    doc = project.workspace.read(file.path)
    return edited(doc, [as_block(doc, span)])


def _is_template(project: Project, file: File) -> bool:
    """Say whether a file is a skill's template, whose frontmatter holds placeholders and is never loaded."""
    if file.place.genre is not Genre.OTHER or not file.place.under_skills:
        return False
    below = f"/{project.workspace.relative(file.path)}".rpartition("/skills/")[2]
    return is_skills_template(below.partition("/")[2])


def _fixes(project: Project, file: File, problem: Problem) -> tuple[Fix, ...]:
    if problem.unquoted is None:
        return ()
    return (quoting(project, file.path, problem.unquoted, Safety.SAFE),)
