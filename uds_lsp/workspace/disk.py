"""Looking at one file or folder on disk. Each look is recorded as something that an answer rests on."""

import codecs
import os
import stat
import sys
from collections.abc import Callable

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.workspace.consulting import consult
from uds_lsp.workspace.shares import allow_share, is_on_other_share

if sys.platform == "win32":
    from uds_lsp.workspace import windows

# Modification time, change time, size and inode.
Signature = tuple[int, int, int, int]

TOO_LARGE = f"This file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB, so it is not checked."


class UnreadableError(UserError):
    pass


class NotTextError(UnreadableError):
    """The file has another encoding than UTF-8. `salvaged` is its ASCII, which most encodings share."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.salvaged = text.replace("\0", "")


def _consulting(test: Callable[[str], bool]) -> Callable[[str], bool]:
    def recorded(path: str) -> bool:
        consult(path)
        return not is_on_other_share(path) and test(path)

    return recorded


# Most of the paths that rules try are absent, and `access` says so without the cost of an exception.
exists = _consulting(lambda path: "\0" not in path and os.access(path, os.F_OK))
lexists = _consulting(os.path.lexists)
isdir = _consulting(os.path.isdir)
isfile = _consulting(os.path.isfile)
islink = _consulting(os.path.islink)


def signature(path: str) -> Signature | None:
    """Return a regular file's signature, or None for a link, a folder, a pipe or nothing."""
    consult(path)
    if is_on_other_share(path):
        return None
    try:
        info = os.lstat(path)
    except (OSError, ValueError):
        return None
    return signature_from(path, info) if stat.S_ISREG(info.st_mode) else None


def signature_from(path: str, info: os.stat_result) -> Signature:
    if sys.platform == "win32":
        changed = windows.change_time(path) or info.st_mtime_ns
        return info.st_mtime_ns, changed, info.st_size, hash(info.st_ino)  # ReFS has ids of 128 bits.
    return info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino


def read_bytes(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    consult(path)
    try:
        if os.stat(path).st_size > limit:
            raise UnreadableError(TOO_LARGE)
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise UnreadableError(f"This file cannot be read: {error.strerror}.") from error


def read_text(path: str) -> str:
    """Return the text of a regular file without its BOM, with its line ends as they are."""
    return decoded(read_bytes(path))


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"This file is not UTF-8 (see line {line}). Save it as UTF-8."
        raise NotTextError(message, error.object.decode("ascii", "replace")) from error


def check_text(text: str) -> None:
    """Refuse a text that is past the limit, or that only happened to decode as UTF-8."""
    if len(text) * 4 > MAX_FILE_BYTES and len(text.encode()) > MAX_FILE_BYTES:
        raise UnreadableError(TOO_LARGE)
    if "\0" in text[:64]:  # ASCII saved as UTF-16 without a BOM.
        raise NotTextError("This file is not UTF-8 text: it holds NUL bytes. Save it as UTF-8.", text)


def has_bom(path: str) -> bool:
    consult(path)
    with open(path, "rb") as file:
        return file.read(3) == codecs.BOM_UTF8


def names_in(folder: str) -> list[str]:
    """Return what a folder holds, in order, or nothing if it cannot be listed."""
    consult(os.path.join(folder, ""))
    try:
        return [] if is_on_other_share(folder) else sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """Return a path from `folder`, with forward slashes."""
    if path.startswith(folder + os.sep):
        path = path[len(folder) + 1 :]
    elif os.path.isabs(path) and os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]:
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def cache_folder() -> str:
    """Return a folder that is ours alone. The one that the user names may hold other things."""
    if named := os.environ.get("UDS_LSP_CACHE"):
        allow_share(folder := os.path.abspath(os.path.join(os.path.expanduser(named), "uds-lsp")))
        return folder
    import platformdirs

    return platformdirs.user_cache_dir("uds-lsp", appauthor=False)
