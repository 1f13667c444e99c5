"""Writers of one project take turns, also across processes."""

import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from uds_lsp.base.errors import UserError
from uds_lsp.base.turns import waiting_for
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.writes import inside

_PATIENCE_SECONDS = 60
_RETRY_SECONDS = 0.01


@contextmanager
def project_lock(root: str) -> Iterator[None]:
    """Hold a project without leaving a file in it.

    Where the file system has no locks, writing goes on without one, since it still checks every file.
    """
    with ExitStack() as held:
        with suppress(OSError):
            if sys.platform == "win32":
                import platformdirs

                # Not in the cache folder, since each process may have its own.
                top = platformdirs.user_state_dir("uds-lsp", appauthor=False)
                name = f"{zlib.crc32(os.fsencode(root)):08x}"
                _wait(_file_lock(os.path.join(top, "locks", name), held), "the project")
            else:
                import fcntl

                folder = os.open(root, os.O_RDONLY)
                held.callback(os.close, folder)
                _wait(lambda: fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB), "the project")
        yield


@contextmanager
def store_lock(root: str, store: str) -> Iterator[None]:
    """Hold a memory store. The lock is a file in it, which works on shared and network drives too."""
    folder, name = os.path.join(store, ".lock"), relative(store, root)
    if inside(root, folder) != folder:
        raise UserError(f"{name} is or holds a symbolic link, which is not followed, so nothing was written.")
    with ExitStack() as held:
        try:
            _wait(_file_lock(os.path.join(folder, "store"), held), name)
            with open(inside(root, os.path.join(folder, ".gitignore")), "ab") as ignore:
                if not ignore.tell():
                    ignore.write(b"*\n")
        except OSError as error:
            raise UserError(f"{name} cannot be written: {error.strerror}.") from error
        yield


def _file_lock(path: str, held: ExitStack) -> Callable[[], None]:
    from filelock import FileLock, Timeout

    os.makedirs(os.path.dirname(path), exist_ok=True)
    lock = FileLock(path)

    def take() -> None:
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise BlockingIOError from error
        held.callback(lock.release)

    return take


def _wait(take: Callable[[], None], name: str) -> None:
    """Call `take` until it no longer raises BlockingIOError."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            return take()
        waiting_for(lambda: time.sleep(_RETRY_SECONDS))
    raise UserError(f"Another process has held {name} for {_PATIENCE_SECONDS} seconds. Try again.")
