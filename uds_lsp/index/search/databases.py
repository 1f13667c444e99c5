"""SQLite files in the user's cache folder. Losing one costs time and nothing else."""

import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from uds_lsp.index.cache import prune
from uds_lsp.workspace.disk import cache_folder

T = TypeVar("T")
_WAIT_SECONDS = 5


def digest(data: bytes) -> bytes:
    from hashlib import blake2b  # It takes milliseconds to import, and most searches write nothing.

    return blake2b(data, digest_size=12).digest()


def with_database(name: str | None, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Return what `work` makes of the database with this name, which is created if need be.

    With no name, or if the file is damaged, locked or cannot be written, it works on an empty one in memory.
    """
    if name is not None:
        folder, data = os.path.join(cache_folder(), "search"), os.fsencode(name)
        path = os.path.join(folder, f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}.sqlite")
        try:
            if not os.path.exists(path):
                os.makedirs(folder, mode=0o700, exist_ok=True)
                prune(folder)
            return _run(path, schema, work)
        except (OSError, sqlite3.DatabaseError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_BUSY) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    os.unlink(path)
    return _run(":memory:", schema, work)


def _run(path: str, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)) as database:
        database.execute("PRAGMA synchronous = OFF")
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = 1; COMMIT")
        return work(database)
