import os
from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import Tool, graded, is_valid_name
from uds_lsp.subjects.skills.scope import folder_name, is_sample, skill_rule
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.roles import Role


@skill_rule("skill:name-unlike-folder", Severity.INFO)
def name_unlike_folder(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's name differs from that of its folder.

    The Agent Skills specification wants the two alike. Claude Code and Codex accept any name, but Copilot
    skips the skill or, in newer releases, calls it by its folder. It is a warning in Copilot's folder.
    Variants, templates and a skill at the project's root are exempt.

    **Fix.** Gives the skill its folder's name, which changes the command that runs it (manual).
    """
    field, folder = skill.field("name"), folder_name(file)
    if field is None or field.text == folder or not is_valid_name(field.text):
        return  # `skill:name` reports a name that is wrong in any folder.
    if file.place.role is Role.VARIANT or os.path.dirname(file.path) == project.root:
        return
    if not is_sample(project, file):
        message = (
            f"This skill is named `{shorten(field.text)}` and its folder `{shorten(folder)}`. Copilot skips "
            "it or calls it by the folder's name. Make the two alike."
        )
        fix = Fix(f"Change the name to {shorten(folder)}", Safety.MANUAL, partial(_plan, project, file))
        yield Finding(
            field.span,
            message,
            (fix,) * is_valid_name(folder),
            grade=graded(file, Severity.WARN, Tool.COPILOT),
        )


def _plan(project: Project, file: File) -> Change:
    doc = project.workspace.read(file.path)
    return edited(doc, doc.editor().set({"name": folder_name(file)}).finish().edits)
