"""SQLite files in the user's cache folder. Losing one costs time and nothing else."""

import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from uds_lsp.index.cache_folders import folder_of, prune, short_name
from uds_lsp.index.versions import saved_bytes
from uds_lsp.workspace.disk import signature

T = TypeVar("T")
_WAIT_SECONDS = 5
_WRITES = slice(24, 28)  # Where SQLite's header counts the changes to a file.


class _DamagedError(Exception):
    pass


def database_name(root: str, name: str) -> str:
    """Return the name of one of a project's databases. It may have been filled in another checkout."""
    return os.path.join(folder_of(root), short_name(name))


def with_database(name: str | None, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Return what `work` makes of the database with a `database_name`, which is created if need be.

    With no name, or if the file is damaged, locked or cannot be written, it works on an empty one in memory.
    """
    if name is not None:
        path = f"{name}-{short_name(schema)}.sqlite"
        try:
            if signature(path) is None:
                prune(os.path.dirname(path))
                _discard(path)  # A link would lead our writes elsewhere.
            with closing(_connect(path)) as database:
                _check_seal(database, path)
                found = _run(database, schema, work)
                if database.total_changes:
                    _seal(path, _state(database, path))
                return found
        except _DamagedError:
            _discard(path)
        except (OSError, sqlite3.DatabaseError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_BUSY) != sqlite3.SQLITE_BUSY:
                _discard(path)
    with closing(_connect(":memory:")) as database:
        return _run(database, schema, work)


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)


def _run(database: sqlite3.Connection, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    database.execute("PRAGMA synchronous = OFF")
    if not database.execute("PRAGMA user_version").fetchone()[0]:
        database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = 1; COMMIT")
    return work(database)


def _check_seal(database: sqlite3.Connection, path: str) -> None:
    """Refuse a file that has been damaged since we left it, or that has SQL of its own to run.

    SQLite has no checksums, so a seal beside the file has one, with the file's signature to spare reading it.
    """
    current = signature(path)
    sealed = (signature(f"{path}.seal") and saved_bytes(f"{path}.seal")) or b""
    if not (current and current[2]) or sealed.partition(b"\n")[0] == str(current).encode():
        return
    state, known = _state(database, path), sealed.split(b"\n")
    if database.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
        is_sound = False
    elif state[1:2] == known[1:2]:
        is_sound = state[2:] == known[2:]
    else:  # A writer is still at work, or was stopped.
        is_sound = database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    if not is_sound:
        raise _DamagedError
    _seal(path, state)


def _state(database: sqlite3.Connection, path: str) -> list[bytes]:
    """Return a file's signature, how often it has been written, and its checksum."""
    before, data = signature(path), database.serialize()
    return [part.encode() for part in (str(before), data[_WRITES].hex(), str(zlib.crc32(data)))]


def _seal(path: str, state: list[bytes]) -> None:
    from uds_lsp.workspace.writes import replace_bytes

    with suppress(OSError):
        replace_bytes(f"{path}.seal", b"\n".join(state), durable=False)


def _discard(path: str) -> None:
    for one in (path, f"{path}.seal"):
        with suppress(OSError):
            os.unlink(one)
