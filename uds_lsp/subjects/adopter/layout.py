"""Where installed files lie in a project, and what manifests call them."""

import os

from msgspec import Struct

from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.roles import STANDARDS_FOLDER, Place, Role, skills_folder_of

STANDARDS = STANDARDS_FOLDER
DEFAULT_SKILLS = ".claude/skills"
# Every folder into which a release of upstream's `uds` has put commands, with its name for the tool.
COMMANDS_FOLDERS = {
    ".claude/commands": "claude-code",
    ".cursor/commands": "cursor",
    ".gemini/commands": "gemini-cli",
    ".github/prompts": "copilot",
    ".opencode/command": "opencode",
    ".roo/commands": "roo-code",
}
_COMMANDS_MARKS = tuple({os.sep + folder.partition("/")[2] for folder in COMMANDS_FOLDERS})


class Slot(Struct, frozen=True, gc=False):
    """The place of one installed file."""

    tree: str  # The folder that holds `.standards/` and the tools' folders.
    folder: str  # `.standards`, or a tool's folder such as `.claude/skills` or `.cursor/commands`.
    name: str  # Below that folder, with forward slashes.

    @property
    def key(self) -> str:
        return f"{self.folder}/{self.name}"

    @property
    def path(self) -> str:
        return below(self.tree, self.key)

    @property
    def is_command(self) -> bool:
        return self.folder in COMMANDS_FOLDERS

    @property
    def skill(self) -> str:
        """The name of its skill's folder, or "" for a standard or a command."""
        return "" if self.folder == STANDARDS or self.is_command else self.name.partition("/")[0]

    @property
    def main(self) -> "Slot":
        """The slot of its skill's SKILL.md."""
        return Slot(self.tree, self.folder, f"{self.skill}/SKILL.md")


def slot_of(path: str, place: Place) -> Slot:
    """Return the slot of a file whose role is installed."""
    key = relative(path, place.tree)
    folder = skills_folder_of(key.split("/")) if place.under_skills else key.partition("/")[0]
    return Slot(place.tree, folder, key[len(folder) + 1 :])


def possible_slot(path: str, place: Place) -> Slot | None:
    """Return the slot of a file that lies where an installer puts files, or None if it lies elsewhere.

    A command has no role of its own, since most are the user's own documents.
    """
    if place.role is Role.INSTALLED:
        return slot_of(path, place)
    parent, _, name = path.rpartition(os.sep)
    if not parent.endswith(_COMMANDS_MARKS):
        return None
    tree = os.path.dirname(os.path.dirname(parent))
    folder = relative(parent, tree)
    return Slot(tree, folder, name) if folder in COMMANDS_FOLDERS else None


def below(folder: str, name: str) -> str:
    return os.path.join(folder, name.replace("/", os.sep))
