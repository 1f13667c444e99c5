"""Facts kept between runs in the user's cache folder. Losing them costs time and nothing else."""

import os
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import msgspec

from uds_lsp.index.facts import File
from uds_lsp.workspace.disk import cache_folder

_SECOND = 10**9
_KEPT_DAYS = 30
_RECENT_SHARE = 20  # Once one file in this many is recent, all are written anew.


class Cache:
    """Two files: all facts, and those read since, so that one edit does not rewrite the rest."""

    def __init__(self, root: str, bases: Iterable[str]) -> None:
        """`bases` are the folders that roles count from. Facts read under other ones are not used."""
        # Entries are keyed by absolute path, so two roots with one checksum only evict each other.
        stem = os.path.join(cache_folder(), "facts", f"{zlib.crc32(os.fsencode(root)):08x}")
        self._all_path, self._recent_path = f"{stem}.msgpack", f"{stem}-recent.msgpack"
        self._version = zlib.crc32(os.fsencode("\0".join(bases)), _code())
        self._recent: set[str] = set()
        self._opened_at = time.time_ns()

    def load(self) -> dict[str, File]:
        recent = self._load(self._recent_path)
        self._recent = set(recent)
        return self._load(self._all_path) | recent

    def save(self, files: Iterable[File], changed: Iterable[str]) -> None:
        """Keep the project's files, of which those at the `changed` paths have gained facts."""
        self._recent.update(changed)
        settled = [file for file in files if _settled(file, self._opened_at)]
        recent = [file for file in settled if file.path in self._recent]
        with suppress(OSError):
            if len(recent) * _RECENT_SHARE > len(settled):
                os.makedirs(os.path.dirname(self._all_path), mode=0o700, exist_ok=True)
                _prune(os.path.dirname(self._all_path))
                self._store(self._all_path, settled)
                recent, self._recent = [], set()
            self._store(self._recent_path, recent)

    def _load(self, path: str) -> dict[str, File]:
        with suppress(OSError, msgspec.DecodeError), open(path, "rb") as stream:
            header, body = stream.readline(), stream.read()
            if header == self._header(body):
                return {file.path: file for file in msgspec.msgpack.decode(body, type=list[File])}
        return {}

    def _store(self, path: str, files: list[File]) -> None:
        from uds_lsp.workspace.writes import replace_bytes

        body = msgspec.msgpack.encode(files)
        replace_bytes(path, self._header(body) + body, durable=False)

    def _header(self, body: bytes) -> bytes:
        """Tie the facts to the code that read them, and catch damage that would still decode."""
        return f"{self._version:08x} {zlib.crc32(body):08x}\n".encode()


def _settled(file: File, read_at: int) -> bool:
    """Say whether a change would show. A file written again within one tick keeps its signature."""
    if file.signature is None or not (file.cacheable and file.facts):
        return False
    modified, changed = file.signature[:2]
    tick = 2 * _SECOND if modified % _SECOND == changed % _SECOND == 0 else _SECOND // 50
    return changed + tick < read_at


@cache
def _code() -> int:
    code = 0
    for folder, folders, names in os.walk(os.path.dirname(os.path.dirname(__file__))):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            info = os.stat(os.path.join(folder, name))
            code = zlib.crc32(f"{name}{info.st_size}:{info.st_mtime_ns}".encode(), code)
    return code


def _prune(folder: str) -> None:
    for entry in os.scandir(folder):
        if entry.stat().st_mtime < time.time() - _KEPT_DAYS * 86400:
            os.unlink(entry.path)
