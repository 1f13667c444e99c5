import os
from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import Tool, graded
from uds_lsp.subjects.skills.scope import skill_rule


@skill_rule("skill:file-name", Severity.INFO)
def file_name(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's file is spelled other than `SKILL.md`, such as `skill.md`.

    Codex compares the name letter by letter, so it is an error in its folder. Other tools may find the
    file on macOS and Windows and miss it on Linux.
    """
    name = os.path.basename(file.path)
    if name != "SKILL.md" and name.lower() == "skill.md":
        message = (
            f"Codex loads only a file named `SKILL.md`, and on Linux so do other tools. Rename `{name}`."
        )
        yield Finding(skill.top, message, grade=graded(file, Severity.ERROR, Tool.CODEX))
