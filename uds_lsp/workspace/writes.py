"""The one place that writes users' files."""

import codecs
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.disk import (
    Signature,
    UnreadableError,
    has_bom,
    is_under,
    read_bytes,
    read_text,
    relative,
    signature,
)
from uds_lsp.workspace.guarded_changes import Copy, Deletion, Journal, Private
from uds_lsp.workspace.roles import IGNORE_FILE
from uds_lsp.workspace.temporaries import sharing, stage, sweep

if sys.platform == "win32":
    from uds_lsp.workspace import windows

_OWNER_ONLY = 0o600
_MANY_FILES, _WRITERS = 50, 8


class ChangedError(UserError):
    """A file is not as it was read, and a new plan can take that in."""


@contextmanager
def staged(root: str, change: Change) -> Iterator[Callable[[], None]]:
    """Check a change and store each new content beside its file. Yield the function that puts them in place.

    So a refusal or a full disk changes nothing, and whoever must agree can be asked in between. The caller
    holds the project's lock, so any temporary file that is there already is a killed writer's.
    """
    writing = _Writing(root, change)
    try:
        writing.stage()
        yield writing.put_in_place
    finally:
        writing.clear_up()


class _Writing:
    """One change on its way to the disk."""

    def __init__(self, root: str, change: Change) -> None:
        targets = [(file, _checked(root, file)) for file in change]
        self._root = root
        self._journals = [(file, path) for file, path in targets if isinstance(file, Journal)]
        self._targets = [(file, path) for file, path in targets if not isinstance(file, Journal)]
        self._temporaries: dict[str, str] = {}
        self._new_folders: list[str] = []
        self._new_journals: list[str] = []
        self._has_written = False

    def stage(self) -> None:
        folders = {os.path.dirname(path) for _, path in (*self._journals, *self._targets)}
        for folder in folders.union(*(file.unswept for file, _ in self._journals)):
            if is_under(os.path.realpath(folder), self._root):
                sweep(folder)
        # A journal is in place before anything else is staged, so that it accounts for the litter too.
        for journal, path in self._journals:
            self._stage(journal, path)
            with _naming(path, self._root):
                self._place(path, lasting=True)
            if journal.creates:
                self._new_journals.append(path)
        rewritten = {path: file for file, path in self._targets if not file.creates}
        if len(rewritten) > _MANY_FILES:  # Each waits for the disk, and they can do so together.
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(_WRITERS) as pool:
                list(pool.map(self._stage, rewritten.values(), rewritten))
        for file, path in self._targets:
            if path not in self._temporaries:
                self._stage(file, path)

    def put_in_place(self) -> None:
        if sys.platform == "win32":  # Or a file that some program holds would stop the change halfway.
            for file, path in self._targets:
                if not file.creates and (
                    path in self._temporaries or file.move_to or isinstance(file, Deletion)
                ):
                    with _naming(path, self._root):
                        windows.wait_until_free(path)
        # Staging and asking take time, and someone may have saved meanwhile.
        versions = [(signature(path), _checked(self._root, file))[0] for file, path in self._targets]
        for (file, path), version in zip(self._targets, versions, strict=True):
            with _naming(path, self._root):
                if not self._place_unless_saved(file, path, version):
                    # A journal lets the next plan go on from here.
                    refusal = ChangedError if self._journals else UserError
                    name = relative(path, self._root)
                    raise refusal(f"{name} has just been saved, so writing stopped. Try again.")
                self._has_written = True
                if file.move_to:
                    os.makedirs(os.path.dirname(file.move_to), exist_ok=True)
                    _alter(os.rename, path, file.move_to)
                if isinstance(file, Deletion):
                    self._delete(path)
        self._has_written = True
        for _, path in self._journals:
            with _naming(path, self._root):
                _alter(os.unlink, path)

    def clear_up(self) -> None:
        """Delete what was staged in vain, and leave no trace of a change that never began."""
        for path in (*self._temporaries.values(), *(() if self._has_written else self._new_journals)):
            with suppress(OSError):
                os.unlink(path)
        for folder in () if self._has_written else reversed(self._new_folders):
            with suppress(OSError):
                os.rmdir(folder)

    def _stage(self, file: FileChange, path: str) -> None:
        with _naming(path, self._root):
            if (data := _content(file, path)) is None:
                return
            self._make_folder(os.path.dirname(path))
            permitted = file.permitted if isinstance(file, Copy) else 0o7777
            if isinstance(file, Private):
                _hide(os.path.dirname(path))
                permitted = _OWNER_ONLY
            self._temporaries[path] = stage(path, data, executable=file.executable, permitted=permitted)

    def _delete(self, path: str) -> None:
        _alter(os.unlink, path)
        if (folder := os.path.dirname(path)) != self._root:
            with suppress(OSError):  # It holds other files.
                os.rmdir(folder)

    def _make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self._make_folder(os.path.dirname(folder))
            os.makedirs(folder, exist_ok=True)
            self._new_folders.append(folder)

    def _place_unless_saved(self, file: FileChange, path: str, version: Signature | None) -> bool:
        """Put a staged file in place, or return False if someone has saved it since our check."""
        # No system call compares and replaces at once, so the old file stays open to show a save in between.
        watched = version and path in self._temporaries and os.name != "nt"  # Windows replaces no open file.
        with open(path, "rb") if watched else nullcontext() as old:
            if signature(path) != version:
                return False
            self._place(path, lasting=file.safekeeps)
            if old and version and os.fstat(old.fileno()).st_mtime_ns != version[0]:
                _move_in(stage(path, old.read()), path)
                return False
        return True

    def _place(self, path: str, *, lasting: bool) -> None:
        """Put a staged file in place. If `lasting`, not even a power cut lets a later file overtake it."""
        if path in self._temporaries:
            _alter(os.replace, self._temporaries[path], path)
            del self._temporaries[path]
            if lasting:
                _sync_folder(os.path.dirname(path))


def check_writable(root: str, change: Change) -> None:
    """Raise the UserError with which writing a change would be refused, if it would be."""
    for file in change:
        _checked(root, file)


def replace_bytes(path: str, data: bytes, *, durable: bool = True) -> None:
    """Write one of our own files in one step, for its owner alone. A reader sees the old or the new."""
    folder, name = os.path.split(path)
    replace_files(folder, {name: data}, durable=durable)


def replace_files(folder: str, contents: Mapping[str, bytes], *, durable: bool = True) -> None:
    """Write files of one folder, by name, as `replace_bytes` does."""
    os.makedirs(folder, mode=0o700, exist_ok=True)
    with sharing(folder):
        for name, data in contents.items():
            path = os.path.join(folder, name)
            _move_in(stage(path, data, durable=durable, permitted=_OWNER_ONLY), path)


def is_hidden(folder: str) -> bool:
    """Say whether a folder is as we leave the one around a `Private` file."""
    ignore = os.path.join(folder, IGNORE_FILE)
    if signature(ignore) is None or read_bytes(ignore).strip() != b"*":
        return False
    return os.name == "nt" or not os.stat(folder).st_mode & 0o077


def inside(root: str, path: str) -> str:
    """Return the real path of a file to write. Writing there keeps a symbolic link a link."""
    real = os.path.realpath(path)
    if not is_under(real, root) or ".git" in relative(real, root).lower().split("/"):
        raise UserError(f"{relative(path, root)} lies outside the project, so it is not written.")
    return real


@contextmanager
def _naming(path: str, root: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{relative(path, root)} cannot be written: {error.strerror}.") from error


def _content(file: FileChange, path: str) -> bytes | None:
    """Return the bytes to write, or None for a file that only moves or is only checked."""
    if file.binary:
        return file.binary.after
    if not (file.edits or file.creates or file.executable is not None):
        return None
    return (codecs.BOM_UTF8 if not file.creates and has_bom(path) else b"") + file.after.encode()


def _checked(root: str, file: FileChange) -> str:
    """Return the real path of a file, unless it cannot be written or is not as it was read."""
    path, name = inside(root, file.path), relative(file.path, root)
    for new in ([file.path] if file.creates else []) + ([file.move_to] if file.move_to else []):
        if os.path.lexists(inside(root, new)):
            raise ChangedError(f"{relative(new, root)} already exists, so nothing was written.")
    if not file.creates:
        try:
            if file.binary:  # A report of a large project is past the limit of what we check.
                before = file.binary.before or b""
                unchanged = read_bytes(path, max(len(before), MAX_FILE_BYTES)) == before
            else:
                unchanged = read_text(path) == file.before
        except UnreadableError as error:
            raise ChangedError(f"{name}: {error}") from error
        if not unchanged:
            raise ChangedError(f"{name} changed since it was read, so nothing was written. Try again.")
        if (file.edits or file.binary or isinstance(file, Deletion)) and not os.stat(path).st_mode & 0o222:
            raise UserError(f"{name} is read-only, so nothing was written.")
    return path


def _hide(folder: str) -> None:
    """Close a folder to other users, and have git ignore all that it holds."""
    os.chmod(folder, 0o700)
    if not is_hidden(folder):
        ignore = os.path.join(folder, IGNORE_FILE)
        _move_in(stage(ignore, b"*\n"), ignore)


def _move_in(temporary: str, path: str) -> None:
    try:
        _alter(os.replace, temporary, path)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def _alter(step: Callable[..., None], *paths: str) -> None:
    """Replace, move or delete a file."""
    if sys.platform == "win32":
        windows.patiently(lambda: step(*paths))
    else:
        step(*paths)


def _sync_folder(folder: str) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
