"""Where an install goes."""

import os

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.layout import COMMANDS_FOLDERS, DEFAULT_SKILLS, STANDARDS, below, slot_of
from uds_lsp.subjects.adopter.manifests import upstream
from uds_lsp.subjects.adopter.record import record_of, unfinished_in
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import SKILLS_FOLDERS, Role, place_of
from uds_lsp.workspace.roots import holds_home, root_of, starts_project
from uds_lsp.workspace.spelling import real_path
from uds_lsp.workspace.writes import inside

# What `uds` puts beside a tool's skills. Such a folder is no project, and tools look for no skill in it.
_BESIDE_SKILLS = {"agents", "workflows", "rules", *(folder.partition("/")[2] for folder in COMMANDS_FOLDERS)}


class Target(Struct, frozen=True):
    root: str
    only: str = ""  # The one skills folder that was named; else the whole project is meant.


def target_at(path: str) -> Target:
    """Return what an absolute path names: a tool's skills folder, the folder around one, or a project."""
    root = real_path(path)
    if disk.lexists(path) and not disk.isdir(path):
        raise UserError(f"{path} is not a folder.")
    is_repository = os.path.basename(path) == ".github" and starts_project(path)  # An organisation's own.
    for folder in () if is_repository else SKILLS_FOLDERS:
        tool, _, name = folder.rpartition("/")
        for spelled in (path, os.path.join(path, name)):
            if spelled.endswith(ending := below(os.sep, folder)):
                return Target(real_path(spelled.removesuffix(ending) or os.sep), folder)
        beside = os.path.basename(path) in _BESIDE_SKILLS and not starts_project(path)
        if beside and os.path.dirname(path).endswith(below(os.sep, tool)):
            raise UserError(f"{path} is not a folder for skills. That tool's is {folder}.")
    if (
        not starts_project(root)
        and place_of(os.path.join(root, "SKILL.md"), root_of(root).base).role is Role.INSTALLED
    ):
        raise UserError(f"{path} is inside an install. Name the project's folder, or a skills folder.")
    if holds_home(root):
        raise UserError(f"{path} is not a project: it holds the home folder. Name a project's folder.")
    return Target(root)


def skills_folders(workspace: Workspace, target: Target) -> list[str]:
    """Return the skills folders to fill: the one named, those that hold an install, or Claude Code's."""
    ours = record_of(workspace, target.root).folders | unfinished_in(workspace, target.root).folders
    used = [
        folder
        for folder in SKILLS_FOLDERS
        if disk.isdir(below(target.root, folder))
        and (folder in ours or upstream(workspace, target.root, folder))
    ]
    chosen = [target.only] if target.only else used or [DEFAULT_SKILLS]
    return list(dict.fromkeys(real_folder(target.root, folder) for folder in chosen))


def real_folder(root: str, folder: str) -> str:
    """Return where a folder leads. It may link to another tool's skills, but never to canonical files."""
    real = inside(root, below(root, folder))
    if disk.lexists(real) and not disk.isdir(real):
        raise UserError(f"{folder} is not a folder, so nothing was installed.")
    probe = os.path.join(real, "probe")
    place = place_of(probe, root)
    if place.role is Role.INSTALLED and place.tree == root and place.under_skills == (folder != STANDARDS):
        slot = slot_of(probe, place)
        if slot.name == "probe":
            return slot.folder
    raise UserError(f"{folder} is a link to {relative(real, root)}, whose files are not copies to replace.")
