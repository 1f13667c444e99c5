from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Related, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import is_valid_name
from uds_lsp.subjects.skills.names import namesakes
from uds_lsp.subjects.skills.scope import folder_name, is_sample, skill_rule
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@skill_rule("skill:duplicate-name", Severity.WARN)
def duplicate_name(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """Two skills below one `skills` folder have the same name.

    A skill without a `name` has that of its folder. Skills of different plugins, tools or locales are
    not loaded together, so they may share a name, and so may templates and test fixtures.
    """
    # A variant has its canonical file's name, and a name that is not valid must change anyway.
    if file.place.role is Role.VARIANT or (skill.text("name") and not is_valid_name(skill.text("name"))):
        return
    paths = namesakes(project, file, skill)
    others = [other for other in map(project.file, paths) if other and not is_sample(project, other)]
    if not others or is_sample(project, file):
        return
    name = shorten(skill.text("name") or folder_name(file))
    more = f" and {len(others) - 1} more" if len(others) > 1 else ""
    message = (
        f"The name `{name}` is also that of {project.workspace.relative(others[0].path)}{more}. Claude Code, "
        "Codex and Copilot call a skill by its name, so only one of them can be reached. Rename one."
    )
    related = tuple(
        Related(Location(other.path, _name_span(facts)), "The other skill of this name")
        for other in others[:10]
        if (facts := project.facts(SkillFacts, other))
    )
    yield Finding(_name_span(skill), message, related=related)


def _name_span(skill: SkillFacts) -> Span:
    field = skill.field("name")
    return field.span if field else skill.top
