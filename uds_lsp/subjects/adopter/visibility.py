"""Who can see a file: git, and the machine's other users."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import rignore

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.layout import below
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under, relative
from uds_lsp.workspace.git import NoGitError, in_repository, run_git

# How far git is from committing a file's text. With the first, `git commit -a` does it.
_TRACKED, _UNTRACKED, _HIDDEN = range(3)
_STATES = {b"H": _TRACKED, b"M": _TRACKED, b"?": _UNTRACKED}
_EVERYONE, _NOBODY = "everyone", "nobody"  # Other readers are named by their group's number.
_ACCESS_LIST = "system.posix_acl_access"


def more_private_than(log: str, tree: str, paths: Collection[str]) -> set[str]:
    """Return the files whose text would be seen more widely in the log. All are real paths in the tree."""
    readers = _readers(log, stat.S_IROTH) if disk.exists(log) else _readers_of_new_file()
    closed = {path for path in paths if not _is_open_to(readers, path, tree)}
    if not in_repository(tree):
        return closed | _ignored_without_git(tree, paths)
    try:
        states, filters = _git_states(tree, [log, *paths]), _git_filters(tree, [log, *paths])
    except UserError:  # Without git's answer, any of them may be a secret.
        return set(paths)
    allowed = _TRACKED if states.get(log) == _TRACKED else _UNTRACKED
    return closed | {
        path for path in paths if states.get(path, _HIDDEN) > allowed or filters.get(path) != filters.get(log)
    }


def is_tracked(tree: str, path: str) -> bool:
    with suppress(NoGitError):
        return in_repository(tree) and bool(run_git(tree, "ls-files", "--", relative(path, tree)))
    return False


def is_ignored(tree: str, path: str) -> bool:
    """Say whether git would ignore a file, which need not exist yet."""
    name = os.fsencode(relative(path, tree)) + b"\0"
    with suppress(NoGitError):  # This command refuses the option that makes other commands' paths literal.
        command = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
        return in_repository(tree) and bool(run_git(tree, *command, stdin=name, may_refuse=True))
    return False


def ignored_in(tree: str, folders: Collection[str]) -> list[str]:
    """Return the files and folders that git ignores inside these folders, unless it ignores a whole one."""
    listed = b""
    if in_repository(tree):
        with suppress(NoGitError):
            options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
            # Git refuses where it ignores a folder above them.
            listed = run_git(tree, "ls-files", *options, "--", *folders, may_refuse=True)
    paths = [_path(tree, name) for name in listed.split(b"\0")[:-1]]
    tops = [top for folder in folders if (top := os.path.normpath(below(tree, folder))) not in paths]
    return [path for path in paths if any(is_under(path, top) for top in tops)]


def permitted_for_copy(tree: str, path: str) -> int:
    """Return the permission bits that a copy may have: none for those who cannot reach the tree's file."""
    real = Path(os.path.realpath(path))
    readers = real.stat().st_mode >> 2
    for folder in real.parents:
        if is_under(str(folder.parent), tree):
            readers &= folder.stat().st_mode
    return 0o7700 | (0o070 if readers & stat.S_IXGRP else 0) | (0o007 if readers & stat.S_IXOTH else 0)


def _git_states(tree: str, paths: Collection[str]) -> dict[str, int]:
    """Return how far git is from committing each file.

    Git lists no ignored file, and none in a nested repository. It marks those it is told to pass over.
    """
    tops = {relative(path, tree).partition("/")[0] for path in paths}
    listed = run_git(tree, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", "--", *tops)
    return {_path(tree, entry[2:]): _STATES.get(entry[:1], _HIDDEN) for entry in listed.split(b"\0")[:-1]}


def _git_filters(tree: str, paths: Collection[str]) -> dict[str, bytes]:
    """Return each file's filter. One such as git-crypt's keeps a tracked file's text out of every commit."""
    names = b"".join(os.fsencode(relative(path, tree)) + b"\0" for path in paths)
    fields = run_git(tree, "check-attr", "-z", "--stdin", "filter", stdin=names).split(b"\0")[:-1]
    return {_path(tree, name): value for name, value in zip(fields[::3], fields[2::3], strict=False)}


def _ignored_without_git(tree: str, paths: Collection[str]) -> set[str]:
    """Return the files that ignore rules name, in a folder that is no repository yet and may become one."""
    way = {*map(Path, paths), *(folder for path in paths for folder in Path(path).parents)}
    reached: set[str] = set()
    with suppress(OSError, ValueError):
        walker = rignore.walk(
            Path(tree),
            ignore_hidden=False,
            read_ignore_files=False,
            require_git=False,
            should_exclude_entry=lambda path: path not in way,
        )
        reached.update(map(str, walker))
    return set(paths) - reached


def _is_open_to(readers: str, path: str, tree: str) -> bool:
    """Say whether these readers can read a file, and pass through each folder on the way to it."""
    if readers == _NOBODY:
        return True
    folders = (str(folder) for folder in Path(path).parents if is_under(str(folder.parent), tree))
    with suppress(OSError):
        gates = {_readers(path, stat.S_IROTH), *(_readers(folder, stat.S_IXOTH) for folder in folders)}
        return gates <= {readers, _EVERYONE}
    return not disk.lexists(path)  # An editor's buffer alone has no permissions.


def _readers(path: str, others_bit: int) -> str:
    """Return who but its owner has one permission on a file."""
    info = os.stat(path)
    if info.st_mode & others_bit:
        return _EVERYONE
    if not info.st_mode & others_bit << 3:
        return _NOBODY
    with suppress(OSError):
        if hasattr(os, "listxattr") and _ACCESS_LIST in os.listxattr(path):
            return f"those whom {path} lists"
    return str(info.st_gid)


def _readers_of_new_file() -> str:
    mask = os.umask(0o077)  # It can be read only by setting it.
    os.umask(mask)
    return _NOBODY if mask & 0o044 == 0o044 else _EVERYONE


def _path(tree: str, name: bytes) -> str:
    return os.path.normpath(os.path.join(tree, os.fsdecode(name)))
