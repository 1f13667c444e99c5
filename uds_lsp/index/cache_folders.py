"""Where a project's cached values lie. A checkout at a new path starts from those of the most similar one.

Each value proves by itself that it still holds, so a poor choice here costs time and nothing else.
"""

import os
import re
import time
import zlib
from contextlib import suppress

import msgspec
from msgspec import Struct

from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.disk import UnreadableError, cache_folder, names_in, read_bytes, signature

_OWNER_FILE = "owner"
_OURS = r"(?:new-)?[0-9a-f]{16}(?:-[0-9a-f]{16}\.sqlite.*)?"
_KEPT_DAYS = 30


class _Owner(Struct, frozen=True):
    """The checkout that a folder was made for."""

    root: bytes
    sizes: dict[bytes, int]  # By the name of each entry at its top, with 0 for a folder.

    def likeness(self, other: "_Owner") -> tuple[float, bool]:
        """Return what to rank by. It starts with 0 if the two have few names in common."""
        names = self.sizes.keys() | other.sizes.keys()
        shared, same = self.sizes.keys() & other.sizes.keys(), self.sizes.items() & other.sizes.items()
        share = (len(shared) + len(same)) / len(names) if len(shared) * 2 >= len(names) > 0 else 0
        return share, os.path.basename(self.root) == os.path.basename(other.root)


def short_name(text: str) -> str:
    """Return a file name that stands for a text."""
    data = os.fsencode(text)
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def folder_of(root: str) -> str:
    """Return the folder of a project's cached values. The first call makes it, if it can.

    With no `root` it has those that all projects share. That one is seldom written, so it is never pruned.
    """
    folder = os.path.join(cache_folder(), "projects", short_name(root) if root else "shared")
    if not os.path.isdir(folder):
        with suppress(OSError), unconsulted():
            _make(folder, root)
    return folder


def prune(top: str) -> None:
    """Delete the files and folders with a `short_name` that have not been written for a month."""
    for name in names_in(top):
        path = os.path.join(top, name)
        with suppress(OSError):
            if re.fullmatch(_OURS, name) and os.lstat(path).st_mtime < time.time() - _KEPT_DAYS * 86400:
                _delete(path)


def _make(folder: str, root: str) -> None:
    top = os.path.dirname(folder)
    sizes = {os.fsencode(name): _size(os.path.join(root, name)) for name in names_in(root)}
    owner = _Owner(os.fsencode(root), sizes)
    os.makedirs(top, mode=0o700, exist_ok=True)
    similar = _most_similar(top, owner)
    # Another process must find the folder whole or not at all.
    draft = os.path.join(top, f"new-{os.urandom(8).hex()}")
    os.mkdir(draft, 0o700)
    try:
        if similar:
            _copy(similar[0], draft)
        with open(os.path.join(draft, _OWNER_FILE), "wb", opener=_for_owner) as file:
            file.write(msgspec.msgpack.encode(owner))
        os.rename(draft, folder)
    except OSError:
        _delete(draft)
        raise
    with suppress(OSError), open(os.path.join(cache_folder(), ".gitignore"), "xb", opener=_for_owner) as file:
        file.write(b"*\n")  # Some CI systems cache only what lies inside the checkout.
    if similar and not os.path.exists(similar[1].root):
        _delete(similar[0])  # Or a cache would grow with each run whose checkout has a path of its own.
    prune(top)


def _most_similar(top: str, wanted: _Owner) -> tuple[str, _Owner] | None:
    """Return the folder of the checkout that is most like this one. Of equals, the last written wins."""
    owners, ranks = {}, {}
    for name in names_in(top):
        folder = os.path.join(top, name)
        path = os.path.join(folder, _OWNER_FILE)
        with suppress(OSError, UnreadableError, msgspec.DecodeError):
            if re.fullmatch("[0-9a-f]{16}", name) and not os.path.islink(folder) and signature(path):
                owners[folder] = msgspec.msgpack.decode(read_bytes(path), type=_Owner)
                ranks[folder] = *wanted.likeness(owners[folder]), os.lstat(folder).st_mtime
    best = max(ranks, key=ranks.__getitem__, default="")
    return (best, owners[best]) if best and ranks[best][0] else None


def _copy(source: str, target: str) -> None:
    for name in names_in(source):
        if signature(path := os.path.join(source, name)):
            with (
                suppress(OSError),
                open(path, "rb") as old,
                open(os.path.join(target, name), "wb", opener=_for_owner) as new,
            ):
                new.write(old.read())


def _delete(path: str) -> None:
    if os.path.islink(path) or not os.path.isdir(path):
        os.unlink(path)
    else:
        import shutil

        shutil.rmtree(path, ignore_errors=True)


def _size(path: str) -> int:
    found = signature(path)
    return found[2] if found else 0


def _for_owner(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
