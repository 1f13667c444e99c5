"""Where an install goes, and in which locale."""

import os

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten
from uds_lsp.subjects.adopter.layout import AGENTS, DEFAULT_SKILLS, STANDARDS, below, slot_of
from uds_lsp.subjects.adopter.manifests import upstream
from uds_lsp.subjects.adopter.originals import ENGLISH
from uds_lsp.subjects.adopter.record import record_of
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Role, is_locale, place_of
from uds_lsp.workspace.roots import holds_home, root_of, starts_project
from uds_lsp.workspace.writes import inside

SETTINGS = ".uds/install.yaml"


class Target(Struct, frozen=True):
    root: str
    only: str = ""  # The one skills folder that was named; else the whole project is meant.


def target_at(path: str) -> Target:
    """An absolute path names a tool's skills folder, the folder that holds one, or else a project."""
    if os.path.lexists(path) and not os.path.isdir(path):
        raise UserError(f"{path} is not a folder.")
    is_repository = os.path.basename(path) == ".github" and starts_project(path)  # An organisation's own.
    for folder in () if is_repository else AGENTS:
        for spelled in (path, os.path.join(path, folder.partition("/")[2])):
            if spelled.endswith(below(os.sep, folder)):
                return Target(os.path.realpath(os.path.dirname(os.path.dirname(spelled))), folder)
    root = os.path.realpath(path)
    if (
        not starts_project(root)
        and place_of(os.path.join(root, "SKILL.md"), root_of(root).base).role is Role.INSTALLED
    ):
        raise UserError(f"{path} is inside an install. Name the project's folder, or a skills folder.")
    if holds_home(root):
        raise UserError(f"{path} is not a project: it holds the home folder. Name a project's folder.")
    return Target(root)


def skills_folders(workspace: Workspace, target: Target) -> list[str]:
    """Those that hold an install already, or else Claude Code's."""
    record = record_of(workspace, target.root)
    used = [
        folder
        for folder in AGENTS
        if os.path.isdir(below(target.root, folder))
        and (folder in record.folders or upstream(workspace, target.root, folder))
    ]
    chosen = [target.only] if target.only else used or [DEFAULT_SKILLS]
    return list(dict.fromkeys(real_folder(target.root, folder) for folder in chosen))


def real_folder(root: str, folder: str) -> str:
    """Follow a link to another tool's skills folder, but never one to the canonical files."""
    real = inside(root, below(root, folder))
    if os.path.lexists(real) and not os.path.isdir(real):
        raise UserError(f"{folder} is not a folder, so nothing was installed.")
    probe = os.path.join(real, "probe")
    place = place_of(probe, root)
    if place.role is Role.INSTALLED and place.tree == root and place.under_skills == (folder != STANDARDS):
        slot = slot_of(probe, place)
        if slot.name == "probe":
            return slot.folder
    raise UserError(f"{folder} is a link to {relative(real, root)}, whose files are not copies to replace.")


def wanted_locale(workspace: Workspace, tree: str, option: str | None = None) -> str:
    """The option, then the project's settings, then the environment, then English."""
    if option is not None:
        return _tag(option, "--locale")
    if os.path.lexists(path := below(tree, SETTINGS)):
        doc = workspace.read(path)
        if doc.yaml.problems:
            raise UserError(f"{SETTINGS}: {doc.yaml.problems[0].message}")
        if (node := doc.header.get("locale")) and (node.text or node.items):
            return _tag(node.text or doc.text[node.start : node.end], SETTINGS)
    return _tag(os.environ.get("UDS_LOCALE", "").strip() or ENGLISH, "UDS_LOCALE")


def _tag(written: str, source: str) -> str:
    """In BCP 47's own letter case. A POSIX name such as `zh_TW.UTF-8` serves too."""
    tag = written.strip().partition(".")[0].replace("_", "-")
    if not is_locale(tag):
        raise UserError(f"{source}: {shorten(written)!r} is not a language tag, such as en, ja or zh-TW.")
    language, *rest = tag.lower().split("-")
    cased = ({2: part.upper(), 4: part.capitalize()}.get(len(part), part) for part in rest)
    return "-".join([language, *cased])
