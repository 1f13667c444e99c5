from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.scope import is_authored
from uds_lsp.workspace.roles import Role

_LONGEST = 1024


@rule("skill:description", Severity.ERROR, Role.CANONICAL, Role.VARIANT, Role.INSTALLED)
def description(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill has no description, or one of more than 1,024 characters.

    An AI tool picks a skill by its description, and refuses a longer one. Characters are counted, not
    bytes. Of installed skills, only the user's own are checked.
    """
    if skill.description_length > _LONGEST:
        message = f"This description has {skill.description_length:,} characters. Shorten it to {_LONGEST:,}."
    elif skill.description_length == 0 and file.place.role is not Role.VARIANT:
        message = "This skill has no `description`. Say what it does and when to use it."
    else:
        return
    if is_authored(project, file):
        yield Finding(skill.description_span, message)
