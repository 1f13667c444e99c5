"""The one place that writes users' files."""

import codecs
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from uds_lsp.base.errors import UserError
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.disk import (
    UnreadableError,
    has_bom,
    is_under,
    read_bytes,
    read_text,
    relative,
    signature,
)


class ChangedError(UserError):
    """A file is not as it was read, and nothing has been written."""


@contextmanager
def staged(root: str, change: Change) -> Iterator[Callable[[], None]]:
    """Check a change and store each new content beside its file. Yield the function that puts them in place.

    So a refusal or a full disk changes nothing, and whoever must agree can be asked in between.
    """
    targets = [(file, _checked(root, file)) for file in change]
    temporaries: dict[str, str] = {}

    def put_in_place() -> None:
        # Staging and asking take time, and someone may have saved meanwhile.
        versions = [(signature(path), _checked(root, file))[0] for file, path in targets]
        for (file, path), version in zip(targets, versions, strict=True):
            if signature(path) != version:
                raise UserError(f"{relative(path, root)} has just been saved, so writing stopped. Try again.")
            with _naming(path, root):
                if path in temporaries:
                    os.replace(temporaries[path], path)
                    del temporaries[path]
                if file.move_to:
                    os.makedirs(os.path.dirname(file.move_to), exist_ok=True)
                    os.rename(path, file.move_to)

    try:
        for file, path in targets:
            with _naming(path, root):
                if (data := _content(file, path)) is not None:
                    temporaries[path] = _stage(path, data, executable=file.executable)
        yield put_in_place
    finally:
        for leftover in temporaries.values():
            with suppress(OSError):
                os.unlink(leftover)


def replace_bytes(path: str, data: bytes, *, durable: bool = True) -> None:
    """Write a file in one step: a reader, or a crash, sees the old content or the new."""
    os.replace(_stage(path, data, durable=durable), path)


def inside(root: str, path: str) -> str:
    """The real path of a file to write. Writing there keeps a symbolic link a link."""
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
    path, name = inside(root, file.path), relative(file.path, root)
    for new in ([file.path] if file.creates else []) + ([file.move_to] if file.move_to else []):
        if os.path.lexists(inside(root, new)):
            raise ChangedError(f"{relative(new, root)} already exists, so nothing was written.")
    if not file.creates:
        try:
            unchanged = (
                read_bytes(path) == file.binary.before if file.binary else read_text(path) == file.before
            )
        except UnreadableError as error:
            raise ChangedError(f"{name}: {error}") from error
        if not unchanged:
            raise ChangedError(f"{name} changed since it was read, so nothing was written. Try again.")
        if (file.edits or file.binary) and not os.stat(path).st_mode & 0o222:
            raise UserError(f"{name} is read-only, so nothing was written.")
    return path


def _stage(path: str, data: bytes, *, durable: bool = True, executable: bool | None = None) -> str:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".uds-lsp-{os.urandom(6).hex()}.tmp")
    old = os.stat(path) if os.path.exists(path) else None
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    if executable is not None:
        mode = mode | (mode & 0o444) >> 2 if executable else mode & ~0o111
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if old:
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(temporary, old.st_uid, old.st_gid)
            os.chmod(temporary, mode)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    return temporary
