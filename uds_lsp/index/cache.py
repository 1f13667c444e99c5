"""Facts kept between runs in the user's cache folder. Losing them costs time and nothing else."""

import os
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from uds_lsp.index.cache_folders import folder_of, short_name
from uds_lsp.index.facts import File
from uds_lsp.index.moving import Move
from uds_lsp.index.versions import code_version, digest, is_settled, saved_bytes
from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.disk import Signature, relative, signature

T = TypeVar("T")
_RECENT_SHARE = 20  # Once one file in this many is recent, all are written anew.


class CacheFile(Generic[T]):
    """One value of a project that is kept between runs.

    It may have been saved in another checkout. So it names files from the root and says which contents or
    commits it rests on, or else has the root in its `version`.
    """

    def __init__(self, root: str, name: str, kind: type[T], version: str = "") -> None:
        """A value that was saved under another `version`, or by other code, is not used."""
        self._path = os.path.join(folder_of(root), f"{name}.msgpack")
        self._kind = kind
        self._version = short_name(f"{code_version()} {name} {version}")

    @unconsulted()  # What is kept changes no answer.
    def load(self) -> T | None:
        if signature(self._path):
            with suppress(OSError, msgspec.DecodeError), open(self._path, "rb") as stream:
                header, body = stream.readline(), stream.read()
                if header == self._header(body):
                    return msgspec.msgpack.decode(body, type=self._kind)
        return None

    def save(self, value: T) -> None:
        from uds_lsp.workspace.writes import replace_bytes

        with suppress(OSError, UnicodeEncodeError):
            body = msgspec.msgpack.encode(value)
            replace_bytes(self._path, self._header(body) + body, durable=False)

    def load_or(self, make: Callable[[], T]) -> T:
        """Return the kept value, or else make it and keep it."""
        if (value := self.load()) is None:
            self.save(value := make())
        return value

    def _header(self, body: bytes) -> bytes:
        """Tie the value to the code that made it, and catch damage that would still decode."""
        return f"{self._version} {zlib.crc32(body):08x}\n".encode()


class _Kept(Struct, array_like=True):
    root: str = ""
    files: list[File] = []


class Cache:
    """Two files: all facts, and those read since, so that one edit does not rewrite the rest."""

    def __init__(self, root: str, bases: Iterable[str]) -> None:
        """`bases` are the folders that roles count from. Facts read under other ones are not used."""
        version = "\0".join(relative(base, root) if base else root for base in bases)
        self._root = root
        self._all_file, self._recent_file = (
            CacheFile(root, name, _Kept, version) for name in ("facts", "recent-facts")
        )
        self._recent: set[str] = set()
        self._opened_at = time.time_ns()
        self.renewed: set[str] = set()  # The files that `load` knew by their content, to be saved anew.

    def load(self, listed: Mapping[str, Signature]) -> dict[str, File]:
        """Return the listed files whose facts hold: by their signature, or failing that by their content."""
        found: dict[str, File] = {}
        self._take(self._recent_file, listed, found)
        self._recent = set(found)
        self._take(self._all_file, listed, found)
        return found

    def _take(
        self, source: CacheFile[_Kept], listed: Mapping[str, Signature], found: dict[str, File]
    ) -> None:
        kept = source.load() or _Kept()
        move, is_here = Move(kept.root, self._root), kept.root == self._root
        for file in kept.files:
            path = file.path if is_here else move.path(file.path)
            if path in found or (current := listed.get(path)) is None:
                continue
            if is_here and file.signature == current:
                found[path] = file
            elif renewed := _renewed(file, move, current):
                found[path] = renewed
                self.renewed.add(path)

    def save(self, files: Iterable[File], changed: Iterable[str]) -> None:
        """Keep the project's files, of which those at the `changed` paths have gained facts."""
        self._recent.update(changed)
        kept = [
            # With no times, the next run compares the content.
            file if is_settled(version, self._opened_at) else replace(file, signature=(0, 0, version[2], 0))
            for file in files
            if (version := file.signature) and file.cacheable and file.facts
        ]
        recent = [file for file in kept if file.path in self._recent]
        if len(recent) * _RECENT_SHARE > len(kept):
            self._all_file.save(_Kept(self._root, kept))
            recent, self._recent = [], set()
        self._recent_file.save(_Kept(self._root, recent))


def _renewed(file: File, move: Move, current: Signature) -> File | None:
    """Return a file with its present path and signature, or None if its text is not the one that was read."""
    if file.signature is None or file.signature[2] != current[2]:
        return None
    path, place = move.path(file.path), file.place
    text = saved_bytes(path)
    if text is None or digest(text) != file.digest or signature(path) != current:
        return None
    if path == file.path:
        return replace(file, signature=current)
    values = move.packed([bytes(one) for one in file.facts.values()], file.path, text)
    if values is None:
        return None
    place = replace(place, tree=move.path(place.tree), mirror=move.path(place.mirror))
    facts = dict(zip(file.facts, map(Raw, values), strict=True))
    return replace(file, path=path, place=place, signature=current, facts=facts)
