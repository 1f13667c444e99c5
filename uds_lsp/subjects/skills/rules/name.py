import re
from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.scope import is_authored
from uds_lsp.workspace.roles import Role

_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


@rule("skill:name", Severity.WARN, Role.CANONICAL, Role.VARIANT, Role.INSTALLED)
def name(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's name is not 1 to 64 lower-case letters, digits and single inner hyphens.

    The name may be absent, and need not equal the folder's.
    """
    if skill.name is None or (len(skill.name) <= 64 and _NAME.fullmatch(skill.name)):
        return
    if is_authored(project, file):
        yield Finding(
            skill.name_span,
            "A skill's name is 1 to 64 lower-case letters, digits and single hyphens, like `plan-trip`.",
        )
