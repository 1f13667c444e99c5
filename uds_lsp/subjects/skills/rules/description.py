from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Safety, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import Tool, graded
from uds_lsp.subjects.skills.scope import quoting, skill_rule
from uds_lsp.workspace.roles import Role

_LONGEST = 1024
_LONGEST_LISTING = 1536  # Claude Code's, for `description` and `when_to_use` together.


@skill_rule("skill:description", Severity.ERROR)
def description(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's description is missing, is not text, or has more than 1,024 characters.

    An AI tool picks a skill by its description. Characters are counted, not bytes. Claude Code also cuts
    `description` and `when_to_use` together at 1,536, which is an info outside its folder. Of installed
    skills, this rule and the others for skills check only the user's own.

    **Fix.** Quotes a one-line value that YAML reads as something other than text (unsafe).
    """
    field = skill.field("description")
    if field and field.reads_as:
        fixes = (quoting(project, file.path, field.span, Safety.UNSAFE),) if field.quotable else ()
        message = (
            f"YAML reads this description as {field.reads_as}, and Claude Code, Codex and Copilot need text. "
            "Put it in quotes."
        )
        yield Finding(field.span, message, fixes)
    elif field is None or not field.text:
        # The rules for translations ask a variant for whatever its canonical file has.
        is_translated = file.place.role is Role.VARIANT and (
            file.place.carries_source or project.file(file.place.mirror)
        )
        # Where another finding names the cause, this one would mislead.
        if not is_translated and (field or not (skill.misframed or skill.description_unread)):
            message = (
                "This skill has no `description`, so Codex skips it and Copilot never picks it. "
                "Say what it does and when to use it."
            )
            yield Finding(field.key_span if field else skill.top, message)
    elif len(field.text) > _LONGEST:
        message = (
            f"This description has {len(field.text):,} characters. Shorten it to {_LONGEST:,}, which is "
            "the limit of the Agent Skills specification and of Copilot."
        )
        yield Finding(field.key_span, message)
    elif (more := skill.field("when_to_use")) and len(field.text + more.text) > _LONGEST_LISTING:
        message = (
            f"Claude Code cuts `description` and `when_to_use` off after {_LONGEST_LISTING:,} characters, "
            f"and these have {len(field.text + more.text):,}."
        )
        yield Finding(more.key_span, message, grade=graded(file, Severity.WARN, Tool.CLAUDE))
