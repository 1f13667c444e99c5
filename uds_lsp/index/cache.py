"""Facts kept between runs in the user's cache folder. Losing them costs time and nothing else."""

import os
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Generic, TypeVar

import msgspec

from uds_lsp.index.facts import File
from uds_lsp.workspace.disk import Signature, cache_folder

T = TypeVar("T")
_SECOND = 10**9
_KEPT_DAYS = 30
_RECENT_SHARE = 20  # Once one file in this many is recent, all are written anew.


class CacheFile(Generic[T]):
    """One value of a project that is kept between runs."""

    def __init__(self, root: str, name: str, kind: type[T], version: str = "") -> None:
        """A value that was saved under another `version`, or by other code, is not used."""
        # The version holds the root, so two roots with one checksum only evict each other.
        self._path = os.path.join(
            cache_folder(), "facts", f"{zlib.crc32(os.fsencode(root)):08x}{name}.msgpack"
        )
        self._kind = kind
        self._version = zlib.crc32(os.fsencode(f"{root}\0{version}"), code_version())

    def load(self) -> T | None:
        with suppress(OSError, msgspec.DecodeError), open(self._path, "rb") as stream:
            header, body = stream.readline(), stream.read()
            if header == self._header(body):
                return msgspec.msgpack.decode(body, type=self._kind)
        return None

    def save(self, value: T) -> None:
        from uds_lsp.workspace.writes import replace_bytes

        with suppress(OSError, UnicodeEncodeError):
            body = msgspec.msgpack.encode(value)
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            replace_bytes(self._path, self._header(body) + body, durable=False)

    def _header(self, body: bytes) -> bytes:
        """Tie the value to the code that made it, and catch damage that would still decode."""
        return f"{self._version:08x} {zlib.crc32(body):08x}\n".encode()


class Cache:
    """Two files: all facts, and those read since, so that one edit does not rewrite the rest."""

    def __init__(self, root: str, bases: Iterable[str]) -> None:
        """`bases` are the folders that roles count from. Facts read under other ones are not used."""
        version = "\0".join(bases)
        self._all_file, self._recent_file = (
            CacheFile(root, name, list[File], version) for name in ("", "-recent")
        )
        self._recent: set[str] = set()
        self._opened_at = time.time_ns()

    def load(self) -> dict[str, File]:
        recent = self._recent_file.load() or []
        self._recent = {file.path for file in recent}
        return {file.path: file for file in (self._all_file.load() or []) + recent}

    def save(self, files: Iterable[File], changed: Iterable[str]) -> None:
        """Keep the project's files, of which those at the `changed` paths have gained facts."""
        self._recent.update(changed)
        settled = [file for file in files if _settled(file, self._opened_at)]
        recent = [file for file in settled if file.path in self._recent]
        if len(recent) * _RECENT_SHARE > len(settled):
            with suppress(OSError):
                prune(os.path.join(cache_folder(), "facts"))
            self._all_file.save(settled)
            recent, self._recent = [], set()
        self._recent_file.save(recent)


def _settled(file: File, read_at: int) -> bool:
    """Say whether a file's facts may be kept."""
    if file.signature is None or not (file.cacheable and file.facts):
        return False
    return is_settled(file.signature, read_at)


def is_settled(signature: Signature, read_at: int) -> bool:
    """Say whether a change would show. A file written again within one tick keeps its signature."""
    modified, changed = signature[:2]
    tick = 2 * _SECOND if modified % _SECOND == changed % _SECOND == 0 else _SECOND // 50
    return changed + tick < read_at


@cache
def code_version() -> int:
    """Return a checksum that changes with any file of this program."""
    marks, folders = [], [os.path.dirname(os.path.dirname(__file__))]
    while folders:
        for entry in os.scandir(folders.pop()):
            if not entry.is_dir():
                marks.append(f"{entry.name}{(info := entry.stat()).st_size}:{info.st_mtime_ns}")
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return zlib.crc32("".join(sorted(marks)).encode())


def prune(folder: str) -> None:
    """Delete the files of a cache folder that have not been written for a month."""
    for entry in os.scandir(folder):
        if entry.stat().st_mtime < time.time() - _KEPT_DAYS * 86400:
            os.unlink(entry.path)
