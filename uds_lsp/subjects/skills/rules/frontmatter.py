from collections.abc import Iterator
from functools import partial

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity
from uds_lsp.subjects.skills.facts import Framing, Misframed, SkillFacts
from uds_lsp.subjects.skills.loaders import Tool, graded, tool_of
from uds_lsp.subjects.skills.scope import skill_rule
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.disk import has_bom

_UNSEEN = "so Claude Code, Codex and Copilot do not see the frontmatter."
_MESSAGES = {
    Framing.BLANK_ABOVE: f"A blank line stands above this `---`, {_UNSEEN} Make it the first line.",
    Framing.TEXT_ABOVE: f"This stands above the first `---`, {_UNSEEN} Make that the first line.",
    Framing.OPENER: f"This first line is not exactly `---`, {_UNSEEN}",
    Framing.INVISIBLE: f"This line holds an invisible character beside its `---`, {_UNSEEN}",
    Framing.CLOSER: f"This closing line is not exactly `---`, {_UNSEEN}",
    Framing.EARLY_CLOSER: "Codex ends the frontmatter at this `---`, although it is inside a value.",
}
_FIXES = {
    Framing.BLANK_ABOVE: ("Remove the lines above the frontmatter", Safety.SAFE),
    Framing.TEXT_ABOVE: ("Move this below the frontmatter", Safety.UNSAFE),
    Framing.OPENER: ("Open the frontmatter with ---", Safety.UNSAFE),
    Framing.INVISIBLE: ("Remove the invisible characters", Safety.SAFE),
    Framing.CLOSER: ("Close the frontmatter with ---", Safety.UNSAFE),
}


@skill_rule("skill:frontmatter", Severity.ERROR)
def frontmatter(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's frontmatter is not where the tools look for it.

    It must start on the first line, with no comment, title or blank line above it, and lie between two
    lines of exactly `---`. YAML's own closer, `...`, does not count. Codex alone also stops at an indented
    `---` inside a value, which is an info outside its folder, and at a byte order mark, which is reported
    only there.

    **Fix.** Removes blank lines and invisible characters (safe). Moves other text below it, or mends the
    dashes (unsafe).
    """
    for one in skill.misframed:
        fixes = (Fix(*_FIXES[one.fault], partial(_plan, project, file, one)),) if one.edits else ()
        grade = graded(file, Severity.ERROR, Tool.CODEX) if one.fault is Framing.EARLY_CLOSER else None
        yield Finding(one.span, _MESSAGES[one.fault], fixes, grade=grade)
    if tool_of(file) is Tool.CODEX and disk.isfile(file.path) and has_bom(file.path):
        yield Finding(skill.top, "Codex skips a skill that starts with a byte order mark. Save it without.")


def _plan(project: Project, file: File, misframed: Misframed) -> Change:
    return edited(project.workspace.read(file.path), misframed.edits)
