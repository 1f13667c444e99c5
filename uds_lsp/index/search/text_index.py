"""A full-text index of the records in some files. It is kept between runs, and read only where asked."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from uds_lsp.index.cache_folders import short_name
from uds_lsp.index.moving import Move
from uds_lsp.index.search import ranking
from uds_lsp.index.search.databases import database_name, with_database
from uds_lsp.index.search.model_choice import chosen_model
from uds_lsp.index.search.question import readings
from uds_lsp.index.search.senses import senses_of, topics_of
from uds_lsp.index.search.unasked import OCCASIONS
from uds_lsp.index.search.vocabulary import TOKENIZER
from uds_lsp.index.search.words import indexed
from uds_lsp.index.versions import code_version, digest, is_settled, saved_bytes
from uds_lsp.workspace.disk import Signature, relative, signature

T = TypeVar("T")
# How far a search goes: by words alone, with the user's model, or also through the well-known faults.
# The last two are `OCCASIONS`, which go by meaning but take stronger grounds. A like symptom is too weak for
# them, and embedding the symptoms may outlast a hook.
By = Literal["words", "meaning", "symptoms", "prompt", "output"]
_TABLES = {
    "files": "(path BLOB PRIMARY KEY, version TEXT, note BLOB, root BLOB, content BLOB)",
    "records": "(number INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB, digest BLOB, payload BLOB, gists BLOB)",
    "keys": "(key TEXT, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID",
    "topics": "(topic INTEGER, number INTEGER, strength REAL, PRIMARY KEY (topic, number)) WITHOUT ROWID",
}
_COLUMNS = ", ".join([*ranking.WEIGHTS, *ranking.SENSE_COLUMNS])
_SCHEMA = ";".join(
    [
        *(f"CREATE TABLE IF NOT EXISTS {name} {columns}" for name, columns in _TABLES.items()),
        "CREATE INDEX IF NOT EXISTS records_by_path ON records (path)",
        "CREATE INDEX IF NOT EXISTS keys_by_number ON keys (number)",
        "CREATE INDEX IF NOT EXISTS topics_by_number ON topics (number)",
        f"CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5({_COLUMNS}, tokenize='{TOKENIZER}')",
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
    def __init__(self, database: sqlite3.Connection, root: str, name: str) -> None:
        self._database, self._root, self._name = database, root, name
        self.warnings: list[str] = []  # Why a model that the user has chosen took no part.

    def search(self, question: str, among: ranking.Among, *, by: By = "meaning") -> dict[int, float]:
        """Return the relevance of each record that reaches the floor, by its number.

        `among` picks the numbers that the caller wants.
        """
        texts = readings(question)
        closeness = self._closeness(texts, by) if by != "words" and chosen_model() else None
        return ranking.relevances(self._database, texts, closeness, among, OCCASIONS.get(by))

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
        return {number: _absolute(path, self._root) for number, path in rows}

    def having(self, keys: Iterable[str]) -> list[int]:
        """Return the numbers of the records that have any of these keys."""
        select = f"SELECT DISTINCT number FROM keys WHERE key IN {_LISTED}"
        return [number for (number,) in self._database.execute(select, [json.dumps([*keys])])]

    def notes(self) -> dict[str, bytes]:
        """Return each file's note by its path, in the order of the paths."""
        rows = self._database.execute("SELECT path, note FROM files ORDER BY path")
        return {_absolute(path, self._root): note for path, note in rows}

    def follow(self, files: Mapping[str, Signature | None], read: Callable[[str], Contents]) -> None:
        """Make the index true of these files, reading only those whose content is new or unknown."""
        database, root, now = self._database, self._root, time.time_ns()
        here = f"{code_version()} {short_name(root)}"
        wanted = {
            os.fsencode(relative(path, root)): f"{here} {found}" if found and is_settled(found, now) else ""
            for path, found in files.items()
        }
        known = dict(database.execute("SELECT path, version FROM files"))
        changed = [path for path, version in wanted.items() if not version or known.get(path) != version]
        if not changed and known.keys() == wanted.keys():
            return
        # Others may search meanwhile.
        news = {path: self._reading(path, files[_absolute(path, root)], read) for path in changed}
        database.execute("BEGIN IMMEDIATE")
        for path in known.keys() - wanted.keys():
            self._replace(path, ())
            database.execute("DELETE FROM files WHERE path = ?", [path])
        for path, (content, one) in news.items():
            if one is None and self._carry_over(path, content, wanted[path]):
                continue
            one = one or read(_absolute(path, root))
            self._replace(path, one.records)
            version, content = (wanted[path], content) if one.whole else ("", b"")
            row = [path, version, one.note, os.fsencode(root), content]
            database.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", row)
        database.execute("COMMIT")

    def _reading(
        self, path: bytes, version: Signature | None, read: Callable[[str], Contents]
    ) -> tuple[bytes, Contents | None]:
        """Return the digest of a file, if that is certain, and its contents unless the index has them."""
        real, now = _absolute(path, self._root), time.time_ns()
        text = saved_bytes(real) if version and is_settled(version, now) else None
        content = b"" if text is None else digest(code_version().encode() + text)
        select = "SELECT 1 FROM files WHERE path = ? AND content = ?"
        if content and self._database.execute(select, [path, content]).fetchone():
            return content, None
        contents = read(real)
        return content if signature(real) == version else b"", contents

    def _carry_over(self, path: bytes, content: bytes, version: str) -> bool:
        """Keep the records of a file that has other times or lies in another checkout, if they can be."""
        run = self._database.execute
        row = run("SELECT root, note FROM files WHERE path = ? AND content = ?", [path, content]).fetchone()
        if row is None:  # Another process has just replaced them.
            return False
        old_root, note = os.fsdecode(row[0]), row[1]
        if old_root != self._root:
            payloads = dict(run("SELECT number, payload FROM records WHERE path = ?", [path]))
            text = saved_bytes(_absolute(path, self._root)) or b""
            values = Move(old_root, self._root).packed(
                [note, *payloads.values()], _absolute(path, old_root), text
            )
            if values is None:
                return False
            note, *moved = values
            update = "UPDATE records SET payload = ? WHERE number = ?"
            self._database.executemany(update, zip(moved, payloads, strict=True))
        update = "UPDATE files SET version = ?, note = ?, root = ? WHERE path = ?"
        run(update, [version, note, os.fsencode(self._root), path])
        return True

    def _replace(self, path: bytes, records: Sequence[Record]) -> None:
        """Replace a file's records. Those whose text is as it was keep their place in the index."""
        run, old = self._database.execute, dict[bytes, list[int]]()
        for number, known in run("SELECT number, digest FROM records WHERE path = ?", [path]):
            old.setdefault(known, []).append(number)
        added: list[tuple[int | None, Record]] = []
        for record in records:
            texts = (record.title, record.keywords, record.body, record.code)
            mark = digest(msgspec.msgpack.encode((code_version(), texts, record.gists, record.keys)))
            if same := old.get(mark):
                run("UPDATE records SET payload = ? WHERE number = ?", [record.payload, same.pop()])
                continue
            row = [path, mark, record.payload, msgspec.msgpack.encode(record.gists)]
            number = run("INSERT INTO records VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            added.append((number, record))
        if added:
            self._index(added)
        gone = json.dumps([number for numbers in old.values() for number in numbers])
        for table in ("records", "keys", "topics", "words"):
            run(f"DELETE FROM {table} WHERE {'rowid' if table == 'words' else 'number'} IN {_LISTED}", [gone])

    def _index(self, records: Sequence[tuple[int | None, Record]]) -> None:
        """Make some new records findable by their words, senses, topics and keys."""
        database = self._database
        senses = senses_of(
            [text for _, one in records for text in (f"{one.title}\n{one.keywords}", one.body)]
        )
        for (number, record), named, told in zip(records, senses[::2], senses[1::2], strict=True):
            texts = map(indexed, (record.title, record.keywords, record.body, record.code))
            row = [number, *texts, ranking.sense_words(named), ranking.sense_words(told)]
            database.execute(f"INSERT INTO words (rowid, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            database.executemany("REPLACE INTO keys VALUES (?, ?)", ((key, number) for key in record.keys))
            topics = ((topic, number, strength) for topic, strength in topics_of(named | told).items())
            database.executemany("INSERT INTO topics VALUES (?, ?, ?)", topics)

    def _closeness(self, questions: Sequence[str], by: By) -> dict[int, float] | None:
        from uds_lsp.index.search.model_choice import ModelError, loaded_model

        rows = self._database.execute("SELECT number, gists FROM records")
        gists = {number: msgspec.msgpack.decode(data) for number, data in rows}
        try:
            model, symptoms = loaded_model(), by == "symptoms"
            return (
                model.closeness(self._name, questions, gists, symptoms=symptoms) if model and gists else None
            )
        except ModelError as error:
            self.warnings.append(f"{error} This answer rests on words alone.")
            return None


def _absolute(path: bytes, root: str) -> str:
    return os.path.normpath(os.path.join(root, os.fsdecode(path)))


def with_index(
    root: str,
    name: str,
    files: Mapping[str, Signature | None],
    read: Callable[[str], Contents],
    work: Callable[[TextIndex], T],
) -> T:
    """Return what `work` makes of the project's index with this name, once that is true of these files.

    A file without a signature is an editor's buffer. Other processes must not see that, so nothing is kept.
    """

    def run(database: sqlite3.Connection) -> T:
        index = TextIndex(database, root, stored)
        index.follow(files, read)
        # No transaction is held, since a model may take minutes. A record's number is never used again, so
        # one that another process replaces meanwhile only drops out.
        return work(index)

    stored, kept = database_name(root, name), bool(files) and all(files.values())
    return with_database(stored if kept else None, _SCHEMA, run)
