"""Where installed files lie in a project, and what manifests call them."""

import os

from msgspec import Struct

from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.roles import Place

STANDARDS = ".standards"
DEFAULT_SKILLS = ".claude/skills"
# Each tool's skills folder, and upstream's name for the tool.
AGENTS = {
    DEFAULT_SKILLS: "claude-code",
    ".cursor/skills": "cursor",
    ".cline/skills": "cline",
    ".roo/skills": "roo-code",
    ".windsurf/skills": "windsurf",
    ".gemini/skills": "gemini-cli",
    ".agents/skills": "codex",
    ".github/skills": "copilot",
    ".opencode/skill": "opencode",
    ".opencode/skills": "opencode",
}


class Slot(Struct, frozen=True, gc=False):
    """The place of one installed file."""

    tree: str  # The folder that holds `.standards/` and the skills folders.
    folder: str  # `.standards`, or a skills folder such as `.claude/skills`.
    name: str  # Below that folder, with forward slashes.

    @property
    def key(self) -> str:
        return f"{self.folder}/{self.name}"

    @property
    def path(self) -> str:
        return below(self.tree, self.key)

    @property
    def skill(self) -> str:
        """The name of its skill's folder, or "" for a standard."""
        return "" if self.folder == STANDARDS else self.name.partition("/")[0]

    @property
    def main(self) -> "Slot":
        """The SKILL.md of its skill."""
        return Slot(self.tree, self.folder, f"{self.skill}/SKILL.md")


def slot_of(path: str, place: Place) -> Slot:
    """For a file whose role is installed."""
    *folder, name = relative(path, place.tree).split("/", 2 if place.under_skills else 1)
    return Slot(place.tree, "/".join(folder), name)


def below(folder: str, name: str) -> str:
    return os.path.join(folder, name.replace("/", os.sep))
