"""What a cached value rests on, told by content: a file's text, and the program that read it."""

import codecs
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import msgspec

from uds_lsp.index.cache_folders import prune, short_name
from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.disk import (
    Signature,
    UnreadableError,
    cache_folder,
    names_in,
    read_bytes,
    signature,
)

_SECOND = 10**9
_DIGEST_BYTES = 16
# How the names of the libraries start that have a say in what is cached.
LIBRARIES = (
    *("msgspec-", "opencc-", "pyromark-", "python_frontmatter-", "pyyaml-", "rapidfuzz-", "regex-"),
    *("ruamel", "tree_sitter"),
)


def digest(data: bytes) -> bytes:
    from hashlib import sha256  # It takes milliseconds to import, and a run from the cache needs none.

    return sha256(data).digest()[:_DIGEST_BYTES]


def text_digest(text: str) -> bytes:
    return digest(text.encode(errors="surrogatepass"))


def saved_bytes(path: str) -> bytes | None:
    """Return the bytes whose digest is that of a file's text, or None if it cannot be read."""
    with suppress(UnreadableError):
        return read_bytes(path).removeprefix(codecs.BOM_UTF8)
    return None


def is_settled(signature: Signature, read_at: int) -> bool:
    """Say whether a change would show. A file written again within one tick keeps its signature."""
    modified, changed = signature[:2]
    tick = 2 * _SECOND if modified % _SECOND == changed % _SECOND == 0 else _SECOND // 50
    return changed + tick < read_at


@cache
@unconsulted()
def code_version() -> str:
    """Return what changes with any file of this program, Python or a parser, but not with where they lie."""
    top = os.path.dirname(os.path.dirname(__file__))
    files, folders = {}, [top]
    while folders:
        for entry in os.scandir(folders.pop()):
            if not entry.is_dir():
                info = entry.stat()  # On Windows this costs nothing, and an install makes new files.
                files[entry.path] = info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    installed = (name.lower() for folder in sys.path for name in names_in(folder) if name.endswith("-info"))
    libraries = sorted({name for name in installed if name.startswith(LIBRARIES)})
    return short_name(f"{joint_digest(top, files)} {sys.platform} {sys.version_info[:2]} {libraries}")


def joint_digest(top: str, files: Mapping[str, Signature]) -> str:
    """Return one digest of the files at or below `top`. It is kept while their signatures last."""
    marks = msgspec.msgpack.encode(list(files.values())).hex()
    path = os.path.join(cache_folder(), "digests", short_name(top + marks))
    if signature(path) and len(known := saved_bytes(path) or b"") == _DIGEST_BYTES:
        return known.hex()
    from hashlib import sha256

    from uds_lsp.workspace.writes import replace_bytes

    whole, started = sha256(), time.time_ns()
    for name in sorted(files):
        whole.update(os.fsencode(f"{name[len(top) :]}\0{files[name][2]}\0"))
        with open(name, "rb", buffering=0) as file:
            while block := file.read(min(files[name][2], 2**20)):
                whole.update(block)
    found = whole.digest()[:_DIGEST_BYTES]
    if all(is_settled(one, started) for one in files.values()):
        with suppress(OSError):
            prune(os.path.dirname(path))
            replace_bytes(path, found, durable=False)
    return found.hex()
