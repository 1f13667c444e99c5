"""A full-text index of the records in some files. It is kept between runs, and read only where asked."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct

from uds_lsp.index.cache import code_version, is_settled
from uds_lsp.index.search import ranking
from uds_lsp.index.search.databases import digest, with_database
from uds_lsp.index.search.model_choice import chosen_model
from uds_lsp.index.search.question import readings
from uds_lsp.index.search.vocabulary import TOKENIZER
from uds_lsp.index.search.words import indexed
from uds_lsp.workspace.disk import Signature

T = TypeVar("T")
_TABLES = {
    "files": "(path BLOB PRIMARY KEY, version TEXT, note BLOB)",
    "records": "(number INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB, digest BLOB, payload BLOB, gists BLOB)",
    "keys": "(key TEXT, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID",
}
_SCHEMA = ";".join(
    [
        *(f"CREATE TABLE IF NOT EXISTS {name} {columns}" for name, columns in _TABLES.items()),
        "CREATE INDEX IF NOT EXISTS records_by_path ON records (path)",
        "CREATE INDEX IF NOT EXISTS keys_by_number ON keys (number)",
        f"CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5({', '.join(ranking.WEIGHTS)}, "
        f"tokenize='{TOKENIZER}')",
    ]
)
_LISTED = "(SELECT value FROM json_each(?))"


class Record(Struct, frozen=True):
    """One thing to find. Its first four fields count in falling order."""

    title: str
    keywords: str
    body: str
    code: str
    gists: Sequence[str]  # Short texts that a model compares a question with.
    keys: Sequence[str] = ()  # To look it up by, exactly.
    payload: bytes = b""  # What the caller gets back.


class Contents(Struct, frozen=True):
    """What one file gives the index."""

    records: Sequence[Record] = ()
    note: bytes = b""  # What the caller wants to remember of the file as a whole.
    whole: bool = True  # False if reading it failed, so that it is read again.


class TextIndex:
    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database, self._name = database, name
        self.warnings: list[str] = []  # Why a model that the user has chosen took no part.

    def search(self, question: str, among: ranking.Among, *, meaning: bool = True) -> dict[int, float]:
        """Return the relevance of each record that reaches the floor, by its number.

        `among` picks the numbers that the caller wants. With `meaning`, the user's model has a say.
        """
        texts = readings(question)
        closeness = self._closeness(texts) if meaning and chosen_model() else None
        return ranking.relevances(self._database, texts, closeness, among)

    def payloads(self, numbers: Iterable[int] | None = None) -> dict[int, bytes]:
        """Return the payloads of some records, or of all, by their numbers."""
        select = "SELECT number, payload FROM records"
        if numbers is None:
            return dict(self._database.execute(select))
        return dict(self._database.execute(f"{select} WHERE number IN {_LISTED}", [json.dumps([*numbers])]))

    def paths(self, numbers: Iterable[int]) -> dict[int, str]:
        """Return the files of some records, by their numbers."""
        select = f"SELECT number, path FROM records WHERE number IN {_LISTED}"
        rows = self._database.execute(select, [json.dumps([*numbers])])
        return {number: os.fsdecode(path) for number, path in rows}

    def having(self, keys: Iterable[str]) -> list[int]:
        """Return the numbers of the records that have any of these keys."""
        select = f"SELECT DISTINCT number FROM keys WHERE key IN {_LISTED}"
        return [number for (number,) in self._database.execute(select, [json.dumps([*keys])])]

    def notes(self) -> dict[str, bytes]:
        """Return each file's note by its path, in the order of the paths."""
        rows = self._database.execute("SELECT path, note FROM files ORDER BY path")
        return {os.fsdecode(path): note for path, note in rows}

    def follow(self, files: Mapping[str, Signature | None], read: Callable[[str], Contents]) -> None:
        """Make the index true of these files, reading only those whose signature is new or unknown."""
        database, now, code = self._database, time.time_ns(), code_version()
        wanted = {
            os.fsencode(path): f"{code} {signature}" if signature and is_settled(signature, now) else ""
            for path, signature in files.items()
        }
        known = dict(database.execute("SELECT path, version FROM files"))
        changed = [path for path, version in wanted.items() if not version or known.get(path) != version]
        if not changed and known.keys() == wanted.keys():
            return
        contents = {path: read(os.fsdecode(path)) for path in changed}  # Others may search meanwhile.
        database.execute("BEGIN IMMEDIATE")
        for path in known.keys() - wanted.keys():
            self._replace(path, ())
            database.execute("DELETE FROM files WHERE path = ?", [path])
        for path, one in contents.items():
            self._replace(path, one.records)
            version = wanted[path] if one.whole else ""
            database.execute("REPLACE INTO files VALUES (?, ?, ?)", [path, version, one.note])
        database.execute("COMMIT")

    def _replace(self, path: bytes, records: Sequence[Record]) -> None:
        """Replace a file's records. Those whose text is as it was keep their place in the index."""
        run, old = self._database.execute, dict[bytes, list[int]]()
        for number, known in run("SELECT number, digest FROM records WHERE path = ?", [path]):
            old.setdefault(known, []).append(number)
        for record in records:
            texts = (record.title, record.keywords, record.body, record.code)
            mark = digest(msgspec.msgpack.encode((code_version(), texts, record.gists, record.keys)))
            if same := old.get(mark):
                run("UPDATE records SET payload = ? WHERE number = ?", [record.payload, same.pop()])
                continue
            row = [path, mark, record.payload, msgspec.msgpack.encode(record.gists)]
            number = run("INSERT INTO records VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            columns = ", ".join(ranking.WEIGHTS)
            run(
                f"INSERT INTO words (rowid, {columns}) VALUES (?, ?, ?, ?, ?)", [number, *map(indexed, texts)]
            )
            self._database.executemany(
                "REPLACE INTO keys VALUES (?, ?)", ((key, number) for key in record.keys)
            )
        gone = json.dumps([number for numbers in old.values() for number in numbers])
        for table, column in (("records", "number"), ("keys", "number"), ("words", "rowid")):
            run(f"DELETE FROM {table} WHERE {column} IN {_LISTED}", [gone])

    def _closeness(self, questions: Sequence[str]) -> dict[int, float] | None:
        from uds_lsp.index.search.model_choice import ModelError, loaded_model

        rows = self._database.execute("SELECT number, gists FROM records")
        gists = {number: msgspec.msgpack.decode(data) for number, data in rows}
        try:
            model = loaded_model()
            return model.closeness(self._name, questions, gists) if model and gists else None
        except ModelError as error:
            self.warnings.append(f"{error} This answer rests on words alone.")
            return None


def with_index(
    name: str,
    files: Mapping[str, Signature | None],
    read: Callable[[str], Contents],
    work: Callable[[TextIndex], T],
) -> T:
    """Return what `work` makes of the index with this name, once that is true of these files.

    A file without a signature is an editor's buffer. Other processes must not see that, so nothing is kept.
    """

    def run(database: sqlite3.Connection) -> T:
        index = TextIndex(database, name)
        index.follow(files, read)
        # No transaction is held, since a model may take minutes. A record's number is never used again, so
        # one that another process replaces meanwhile only drops out.
        return work(index)

    kept = bool(files) and all(files.values())
    return with_database(f"{name}\0{_SCHEMA}" if kept else None, _SCHEMA, run)
