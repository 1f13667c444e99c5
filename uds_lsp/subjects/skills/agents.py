"""Which Markdown files define a tool's agents and commands."""

import os

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.evidence import Evidence, is_exempt
from uds_lsp.subjects.adopter.layout import possible_slot
from uds_lsp.workspace.roles import SKILLS_FOLDERS, Form

_FOLDERS = ("agents", "agent", "commands", "command")
_ENDINGS = (".agent.md", ".prompt.md", ".chatmode.md", ".instructions.md")  # Copilot's.
_TOOL_FOLDERS = {folder.split("/")[-2] for folder in SKILLS_FOLDERS} | {".kiro", ".factory", ".qwen"}
_SIGNS_OF_A_PLUGIN = ("skills", ".claude-plugin", ".codex-plugin", ".cursor-plugin", "plugin.json")


def is_agent_or_command(project: Project, file: File) -> bool:
    """Say whether a file is an agent or a command written in this project. A manual's `commands/` is none."""
    if file.place.form is not Form.MARKDOWN:
        return False
    *folders, name = project.workspace.relative(file.path).split("/")
    holders = (folders[:at] for at, folder in enumerate(folders) if folder.lower() in _FOLDERS)
    defines = name.lower().endswith(_ENDINGS) or any(_holds_them(project, above) for above in holders)
    return defines and not _is_installed(project, file)


def _holds_them(project: Project, folders: list[str]) -> bool:
    if not folders or folders[-1].lower() in _TOOL_FOLDERS or folders[-2:-1] == ["plugins"]:
        return True
    return any(
        project.workspace.has(os.path.join(project.root, *folders, sign)) for sign in _SIGNS_OF_A_PLUGIN
    )


def _is_installed(project: Project, file: File) -> bool:
    slot = possible_slot(file.path, file.place)
    if slot is None:
        return False
    known = Evidence(project, slot)
    manifest = known.upstream.project if known.upstream else {}
    commands = manifest.get("commands")
    # Early releases recorded no hash of a command, so there any may be theirs.
    unhashed = isinstance(commands, dict) and commands.get("installed") and not manifest.get("commandHashes")
    return is_exempt(slot.tree) or bool(known.digests or unhashed)
