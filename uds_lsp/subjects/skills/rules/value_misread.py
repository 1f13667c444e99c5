from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Safety, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.scope import quoting, skill_rule
from uds_lsp.syntax.text import Span


@skill_rule("skill:value-misread", Severity.WARN)
def value_misread(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's value is valid YAML, but not what was meant.

    ```yaml
    description: Use when ticket #12 is open   # ends after "ticket"
    argument-hint: [city]                      # is a list
    ```

    **Fix.** Quotes the value: safe for the list, unsafe for the `#`.
    """
    for value in skill.misread:
        if value.cut_at is None:
            fix = quoting(project, file.path, value.span, Safety.SAFE)
            yield Finding(
                value.span, f"YAML reads this `{value.key}` as a list, not as text. Put it in quotes.", (fix,)
            )
        else:
            fix = quoting(project, file.path, value.span, Safety.UNSAFE)
            message = (
                f"YAML reads this as a comment, so the {value.key} ends before it. Put the value in quotes."
            )
            yield Finding(Span(value.cut_at, value.span.end), message, (fix,))
