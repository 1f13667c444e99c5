"""The personal store, `~/.memory`. It is a project of its own, so no project's tables or checks hold it.

Its files have the standard's ids. Everywhere else `MY-` stands for their `MEM-`.
"""

import os
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.index.subject import Subjects
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.schema import PERSONAL_PREFIX
from uds_lsp.subjects.memory.store.catalogue import Catalogue, with_catalogue_at
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import MEMORY_FOLDER
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.spelling import real_path

T = TypeVar("T")
VARIABLE = "UDS_LSP_PERSONAL"
# Where one of these is set, output may end in a log that others read.
_PUBLIC = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "PRE_COMMIT")
_DEPTH = 8
_STORED = compiled(r"(?<![\w/\\-])MEM-(?=\d{4}-\d)", re.IGNORECASE)  # Not in the name of a file.
_SHOWN = compiled(rf"\b{PERSONAL_PREFIX}(?=\d{{4}}-\d)", re.IGNORECASE)


def is_personal(id: str) -> bool:
    return bool(_SHOWN.match(id.strip()))


def as_shown(text: str) -> str:
    return _STORED.sub(PERSONAL_PREFIX, text)


def as_stored(text: str) -> str:
    return _SHOWN.sub("MEM-", text)


def why_closed() -> str:
    """Return why the personal store is neither read nor written here, or ""."""
    if os.environ.get(VARIABLE, "").lower() == "off":
        return f"{VARIABLE} is off"
    return next((f"{name} is set" for name in _PUBLIC if os.environ.get(name)), "")


def _folder() -> str:
    return real_path(os.path.expanduser(os.environ.get(VARIABLE) or os.path.join("~", MEMORY_FOLDER)))


def holds(path: str) -> bool:
    """Say whether a real path lies in the personal store, also where that is closed."""
    if MEMORY_FOLDER not in path:
        return False
    folders = (_folder(), os.path.realpath(os.path.expanduser(os.path.join("~", MEMORY_FOLDER))))
    return any(
        os.path.basename(folder) == MEMORY_FOLDER and disk.is_under(path, folder) for folder in folders
    )


def personal_root() -> Root:
    """Return the personal store as a project. With a depth, roles count from the whole path."""
    if cause := why_closed():
        raise UserError(f"The personal store is not used here, since {cause}.")
    if os.path.basename(folder := _folder()) != MEMORY_FOLDER:
        raise UserError(f"The personal store is not used, since {folder} is not named {MEMORY_FOLDER}.")
    return Root(folder, _DEPTH)


def is_readable() -> bool:
    return not why_closed() and disk.isdir(_folder())


class _PersonalCatalogue(Catalogue):
    @property
    def problems(self) -> list[str]:
        return [os.path.join(self.folder, one) for one in super().problems]

    def named(self, id: str) -> Iterable[Entry]:
        return super().named(as_stored(id)) if is_personal(id) else ()

    def decode(self, payload: bytes) -> Entry:
        entry = super().decode(payload)
        related = tuple(map(as_shown, entry.related))
        return replace(entry, id=PERSONAL_PREFIX + entry.id.upper().removeprefix("MEM-"), related=related)


@lru_cache(maxsize=1)
def _project(root: Root, subjects: Subjects) -> Project:
    return Project(root, subjects, None)


def with_personal(project: Project, work: Callable[[Catalogue], T]) -> tuple[list[T], list[str]]:
    """Return what `work` makes of the personal store, if one is read here, and what is wrong with it.

    A fault in it is only a warning, since the project's answer is whole without it.
    """
    if not is_readable():
        return [], []
    try:
        root = personal_root()
    except UserError as error:
        return [], [str(error)]

    def run(catalogue: Catalogue) -> tuple[list[T], list[str]]:
        return [work(catalogue)], catalogue.problems

    return with_catalogue_at(_project(root, project.subjects), root.path, run, _PersonalCatalogue)
