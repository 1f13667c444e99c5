"""One path for each file. On macOS a file answers to any letter case and to both ways of writing `é`."""

import os
import sys
import unicodedata
from contextlib import suppress
from functools import lru_cache

from uds_lsp.workspace.shares import allow_share


def real_path(path: str) -> str:
    """Return a path from a user or a client with links resolved, and each name as its folder lists it."""
    allow_share(path)
    allow_share(real := os.path.realpath(path))  # A drive letter may stand for one.
    return real if os.name == "nt" else _as_listed(real)  # There `realpath` has done both.


def is_miscased(path: str) -> bool:
    """Say whether a path that exists does so only because macOS and Windows ignore letter case."""
    return sys.platform != "linux" and path != (real := real_path(path)) and path.lower() == real.lower()


def _as_listed(path: str) -> str:
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = _as_listed(folder)
    path = os.path.join(folder, name)
    # A folder that tells letter cases apart need not be listed.
    is_in_doubt = not name.isascii() or os.access(os.path.join(folder, name.swapcase()), os.F_OK)
    with suppress(OSError):
        if is_in_doubt and os.access(path, os.F_OK):
            return os.path.join(folder, _listed_name(folder, name, os.stat(folder).st_mtime_ns))
    return path


@lru_cache(maxsize=4096)
def _listed_name(folder: str, name: str, changed_at: int) -> str:
    names, wanted = os.listdir(folder), _folded(name)
    return name if name in names else next((one for one in names if _folded(one) == wanted), name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
