"""Which project a path belongs to. The editor and the command line decide it the same way."""

import os
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.layouts import tree_around
from uds_lsp.workspace.roles import ADR_DIR_FILE, MEMORY_FOLDER, SETTINGS_FILE, place_of

_SIGNS = (".uds", ".standards", ".uds-source-repo", ".project-context", MEMORY_FOLDER, ADR_DIR_FILE)


class Root(Struct, frozen=True):
    path: str
    depth: int | None = None  # How many levels to index: all, 1 beside a stray file, or 0.

    @property
    def base(self) -> str:
        """The folder that roles count from. A stray file has no project, so its whole path counts."""
        return self.path if self.depth is None else ""


def has_sign(folder: str) -> bool:
    """Say whether something in a folder shows that it is a project."""
    return starts_project(folder) or any(os.path.lexists(os.path.join(folder, sign)) for sign in _SIGNS)


def starts_project(folder: str) -> bool:
    return os.path.lexists(f"{folder}{os.sep}.git") or os.path.lexists(f"{folder}{os.sep}{SETTINGS_FILE}")


def holds_home(folder: str) -> bool:
    """Say whether this is the home folder or one above it, which is never one project."""
    return is_under(os.path.realpath(os.path.expanduser("~")), folder) or os.path.dirname(folder) == folder


def root_of(path: str, within: str | None = None) -> Root:
    """Return the project around a real path. `within` is the folder that the user has open or stands in."""
    is_folder = os.path.isdir(path)
    folder = path if is_folder else os.path.dirname(path)
    for candidate in _upward(folder):
        if starts_project(candidate):
            return Root(candidate)
    opened = within if within and is_under(path, within) and not holds_home(within) else None
    for candidate in _upward(opened or folder):
        if has_sign(candidate):
            return Root(candidate)
    start = opened or folder
    probe, outermost = os.path.join(path, "SKILL.md") if is_folder else path, [*_upward(folder)][-1:]
    if outermost and (tree := tree_around(probe, outermost[0])) and tree != start and is_under(start, tree):
        return Root(tree, None if opened or is_folder else 0)
    tree = place_of(probe, "").tree
    if tree and tree != start and is_under(start, tree) and not _only_lies_in_skills(start, tree):
        # Inside `locales/`, `skills/` and the like, the folder that holds those is the project.
        return Root(tree, 0 if holds_home(tree) or not (opened or is_folder) else None)
    if holds_home(start):
        return Root(start, 0)
    return Root(start, None if opened or is_folder else 1)


def root_around(path: str, here: str) -> Root:
    """Return the project of a path for a command that runs in the folder `here`."""
    root = root_of(path, here)
    if root.depth == 0 and os.path.isdir(path):
        if holds_home(path):
            raise UserError(f"{path} is not a project: it holds the home folder. Name a project's folder.")
        return Root(path)
    return root


def _only_lies_in_skills(folder: str, tree: str) -> bool:
    """Say whether a folder is below a `skills/` by chance: it is in no skill and in no locale."""
    names = os.path.relpath(folder, tree).split(os.sep)
    if "skills" not in names[:-1] or names[0] == "locales":
        return False
    folders = takewhile(lambda one: one != tree, _upward(folder))
    return not any(os.path.isfile(os.path.join(one, "SKILL.md")) for one in folders)


def _upward(folder: str) -> Iterator[str]:
    while not holds_home(folder):
        yield folder
        folder = os.path.dirname(folder)
