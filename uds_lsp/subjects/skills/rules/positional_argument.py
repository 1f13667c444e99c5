from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import OF_THE_FILE, Finding, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import Tool, tool_of
from uds_lsp.subjects.skills.scope import skill_rule
from uds_lsp.workspace.roles import Role


@skill_rule("skill:positional-argument", Severity.INFO)
def positional_argument(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """Code in a skill holds `$1` or the like, which Claude Code replaces with an argument of the skill.

    A shell script or a query then reaches the model changed, whenever the skill is run with arguments.
    Only the first is marked. Variants, and skills with `argument-hint`, `arguments` or `$ARGUMENTS`, are
    exempt.
    """
    if skill.positional and file.place.role is not Role.VARIANT and tool_of(file) in (None, Tool.CLAUDE):
        message = (
            "When this skill is run with arguments, Claude Code puts one of them here, even in code. "
            "Move such code into a file under `references/` or `scripts/`."
        )
        yield Finding(skill.positional, message, fault=OF_THE_FILE)
