"""A project as the next commit has it, for hooks: the files that git does not track are not there."""

import os
from collections.abc import Collection

from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.git import in_repository, object_texts, run_git
from uds_lsp.workspace.roles import SETTINGS_FILE, is_indexed
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.walk import Listing

_SUBMODULE = b"160000"


class TrackedWorkspace(Workspace):
    """Texts still come from the disk, where pre-commit has put the staged ones."""

    def __init__(self, root: Root, named: Collection[str] = ()) -> None:
        """The `named` files are there whether or not git tracks them, and so are the settings."""
        self._named = {*named, os.path.join(root.path, SETTINGS_FILE)}
        super().__init__(root)

    def listing(self, only: Collection[str] | None = None, below: Collection[str] | None = None) -> Listing:
        listing = super().listing(only, below)
        listing.files = {path: found for path, found in listing.files.items() if not self._is_untracked(path)}
        return listing

    def resolve(self, path: str) -> str | None:
        real = super().resolve(path)
        return None if real and real not in self.buffers and self._is_untracked(real) else real

    def is_present(self, path: str) -> bool:
        return super().is_present(path) and not self._is_untracked(os.path.realpath(path))

    def _is_untracked(self, path: str) -> bool:
        files, submodules = self._index
        return (
            path not in files
            and path not in self._named
            and is_under(path, self.root)
            and not any(is_under(path, folder) for folder in submodules)
            and os.path.isfile(path)
        )

    @cached_property
    def _index(self) -> tuple[set[str], list[str]]:
        """The files in git's index, and the submodules, whose files it does not list."""
        _refuse_without_git(self.root)
        records = run_git(self.root, "ls-files", "-z", "--stage").split(b"\0")[:-1]
        paths = {_path(self.root, record.partition(b"\t")[2]): record for record in records}
        return set(paths), [path for path, record in paths.items() if record.startswith(_SUBMODULE)]


def staged_files(folder: str) -> dict[str, str]:
    """Return the old blob's id for each file of our kinds below a folder that the next commit changes."""
    _refuse_without_git(folder)
    options = ("--cached", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--relative", "-z")
    fields = run_git(folder, "diff", *options).split(b"\0")[:-1]
    pairs = zip(fields[::2], fields[1::2], strict=True)
    blobs = {_path(folder, name): record.split()[2].decode() for record, name in pairs}
    return {path: blob for path, blob in blobs.items() if is_indexed(path)}


def blob_texts(folder: str, blobs: dict[str, str]) -> dict[str, str]:
    """Return the text of each file's blob. That of a new file is empty."""
    texts = object_texts(folder, list(blobs.values()))
    return {path: next(texts, None) or "" for path in blobs}


def _path(folder: str, name: bytes) -> str:
    return os.path.normpath(os.path.join(folder, os.fsdecode(name)))


def _refuse_without_git(folder: str) -> None:
    if not in_repository(folder):
        raise UserError(f"{folder} is in no git repository, so it has no tracked files.")
