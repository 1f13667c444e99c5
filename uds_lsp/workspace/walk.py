"""Listing a project's files under git's ignore rules. Symbolic links are not followed."""

import os
import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.limits import MAX_FILES
from uds_lsp.workspace.disk import Signature, signature_from
from uds_lsp.workspace.roles import MEMORY_FOLDER, SETTINGS_FILE, is_indexed
from uds_lsp.workspace.roots import Root, starts_project

_NEVER = (".git", "node_modules/", "site-packages/", ".venv/", "__pycache__/")


class Listing(Struct):
    files: dict[str, Signature] = {}
    folders: set[str] = set()
    unindexed: set[str] = set()  # Images and the like, which a link may lead to.
    nested_projects: list[str] = []
    truncated: bool = False

    def changes_since(self, known: dict[str, Signature]) -> tuple[set[str], set[str]]:
        """Return the files that differ from an earlier listing, and those of them that are now ignored."""
        changed = {path for path, _ in self.files.items() ^ known.items()}
        return changed, set(filter(os.path.isfile, changed - self.files.keys()))


def walk(
    root: Root,
    exclude: Sequence[str],
    listing: Listing,
    *,
    wanted: Callable[[str], bool] | None = None,
    git_ignores: bool = True,
    tracked: Collection[str] = (),
) -> None:
    """Add a root's files to `listing`; with a filter, just the `wanted` ones.

    The `tracked` files are listed whatever git's ignore rules say, since those do not apply to them.
    """
    if root.depth == 0:
        return
    nested: set[str] = set()
    overrides = [f"!{pattern}" for pattern in (*_NEVER, *exclude)]

    def visit(top: str, ignoring: bool, keep: Callable[[str], bool] | None) -> None:
        for path in _entries(top, overrides, root.depth, ignoring, keep):
            if nested and os.path.dirname(path) in nested:
                nested.add(path)
                continue
            try:
                info = os.lstat(path)
            except OSError:
                continue
            if stat.S_ISREG(info.st_mode):
                if is_indexed(path[len(top) :]):
                    listing.files[path] = signature_from(path, info)
                    if len(listing.files) > MAX_FILES:
                        listing.truncated = True
                        return
                else:
                    listing.unindexed.add(path)
            elif stat.S_ISDIR(info.st_mode) and (root.depth is None or path == top):
                if path != top and starts_project(path):
                    nested.add(path)
                    listing.nested_projects.append(path)
                else:
                    listing.folders.add(path)

    known = set(listing.folders)
    visit(root.path, git_ignores, wanted)
    # A memory store and the settings are often kept out of git, and count all the same.
    stores = [f"{folder}{os.sep}{MEMORY_FOLDER}" for folder in listing.folders - known]
    kept = {store for store in stores if os.path.isdir(store)}
    if os.path.isfile(settings := os.path.join(root.path, SETTINGS_FILE)):
        kept.add(os.path.dirname(settings))
    if (kept or tracked) and git_ignores and root.depth is None and not listing.truncated:
        special = filter_for(tracked, kept)
        visit(root.path, False, lambda path: special(path) and (wanted is None or wanted(path)))


def filter_for(paths: Collection[str], tops: Collection[str] = ()) -> Callable[[str], bool]:
    """Return a filter for `walk` that lets it reach these paths, and everything below these `tops`."""
    way, below = _with_folders([*paths, *tops]), tuple(top + os.sep for top in tops)
    return lambda path: path in way or path.startswith(below)


def _entries(
    top: str, overrides: list[str], depth: int | None, ignoring: bool, keep: Callable[[str], bool] | None
) -> Iterator[str]:
    from pathlib import Path  # A check of one file lists nothing.

    import rignore

    walker = rignore.walk(
        Path(top),
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=ignoring and not starts_project(top),
        read_git_ignore=ignoring,
        read_global_git_ignore=ignoring,
        read_git_exclude=ignoring,
        require_git=False,
        overrides=overrides,
        max_depth=depth,
        should_exclude_entry=None if keep is None else lambda path: not keep(str(path)),
    )
    while True:
        # A folder that we may not list or that went away, or a name that is not UTF-8.
        with suppress(OSError, ValueError):
            yield from map(str, walker)
            return


def _with_folders(paths: Collection[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        while path not in found:
            found.add(path)
            path = os.path.dirname(path)
    return found
