from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Safety, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import LONGEST_NAME, Tool, is_valid_name, named, tool_of
from uds_lsp.subjects.skills.scope import folder_name, quoting, skill_rule
from uds_lsp.workspace.roles import Role

_RESERVED = ("claude", "anthropic")


@skill_rule("skill:name", Severity.WARN)
def name(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's name is not text of 1 to 64 lower-case letters, digits and single inner hyphens.

    It is an error where the name is a list or a map, and in the folder of a tool that then skips the
    skill: Copilot's, and for a long name also Codex's. A name with `claude` or `anthropic` in it is an
    info, since claude.ai refuses it. The name may be absent, for the tools then take the folder's. Only
    Copilot asks for one, so that is reported in its folder alone.

    **Fix.** Quotes a name that YAML reads as a number or the like (safe).
    """
    field, tool = skill.field("name"), tool_of(file)
    if field is None:
        if tool is Tool.COPILOT and skill.fields:
            yield Finding(skill.top, f"Copilot requires a `name`. Add `name: {shorten(folder_name(file))}`.")
    elif field.reads_as:
        is_scalar = bool(field.text)
        fixes = (
            (quoting(project, file.path, field.span, Safety.SAFE),) if is_scalar and field.quotable else ()
        )
        message = f"YAML reads this name as {field.reads_as}, and Claude Code, Codex and Copilot need text."
        yield Finding(field.span, message, fixes, grade=None if is_scalar else Severity.ERROR)
    elif not is_valid_name(field.text):
        skipping = (Tool.CODEX, Tool.COPILOT) if len(field.text) > LONGEST_NAME else (Tool.COPILOT,)
        message = (
            "A skill's name is 1 to 64 lower-case letters, digits and single hyphens, like `plan-trip`. "
            f"This one does not load in {named(skipping)}."
        )
        yield Finding(field.span, message, grade=Severity.ERROR if tool in skipping else None)
    elif file.place.role is not Role.VARIANT and (words := [one for one in _RESERVED if one in field.text]):
        message = f"claude.ai and the Claude API refuse the upload of a skill with `{words[0]}` in its name."
        yield Finding(field.span, message, grade=Severity.INFO)
