"""The temporary files through which we write, and clearing those that a killed writer left."""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_PREFIX, _SUFFIX = ".uds-lsp-", ".tmp"
_LONGEST_WRITE_SECONDS = 600


def is_temporary(name: str) -> bool:
    return name.startswith(_PREFIX) and name.endswith(_SUFFIX)


def stage(
    path: str, data: bytes, *, durable: bool = True, executable: bool | None = None, permitted: int = 0o7777
) -> str:
    """Store a file's next content beside it, with its owner and permissions, and return where."""
    temporary = os.path.join(os.path.dirname(path), f"{_PREFIX}{os.urandom(6).hex()}{_SUFFIX}")
    old = os.stat(path) if os.path.exists(path) else None
    mode = (stat.S_IMODE(old.st_mode) if old else 0o666) & permitted
    if executable is not None:
        mode = mode | (mode & 0o444) >> 2 if executable else mode & ~0o111
    # Until it has the old file's group, it is ours alone.
    first_mode = 0o600 if old else mode
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if old:
            # Another group than the old file's gets no more than everyone had.
            os.chmod(temporary, mode if _give_owner(temporary, old) else mode & ~0o070 | (mode & 0o007) << 3)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    return temporary


def sweep(folder: str, *, older_than: float = 0) -> None:
    """Delete the temporary files in a folder. The caller knows that no live writer has one there."""
    with suppress(OSError):
        for name in filter(is_temporary, os.listdir(folder)):
            path = os.path.join(folder, name)
            with suppress(OSError):
                if not older_than or os.lstat(path).st_mtime < time.time() - older_than:
                    os.unlink(path)


@contextmanager
def sharing(folder: str) -> Iterator[None]:
    """Write in a folder where others may be writing too, and sweep it first if nobody is."""
    with ExitStack() as held:
        if not _sweep_and_share(folder, held):
            sweep(folder, older_than=_LONGEST_WRITE_SECONDS)
        yield


def _sweep_and_share(folder: str, held: ExitStack) -> bool:
    """Each writer holds a shared lock on the folder. Return False where there are no such locks."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            held.callback(os.close, handle)
            with suppress(BlockingIOError):
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                sweep(folder)
            fcntl.flock(handle, fcntl.LOCK_SH)
            return True
    return False


def _give_owner(path: str, old: os.stat_result) -> bool:
    """Give a file the old one's owner and group as far as we may, and say whether it has that group."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(path, owner, group)
    return os.stat(path).st_gid == old.st_gid
