"""A store as its kept index has it, so that a search neither lists the project nor decodes every entry."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import msgspec
from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.index.search.outputs import without_excerpts, without_warnings
from uds_lsp.index.search.text_index import By, Contents, Record, TextIndex, with_index
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.entries.schema import INVALID, PERSONAL_PREFIX
from uds_lsp.subjects.memory.store.lookup import problem_of
from uds_lsp.subjects.memory.store.stores import id_keys
from uds_lsp.subjects.memory.store.triggers import Matcher, tokens_of
from uds_lsp.syntax.text import Span
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import Signature, is_under, signature
from uds_lsp.workspace.roles import MEMORY_FOLDER, Role

T = TypeVar("T")
_decode = msgspec.msgpack.Decoder(Entry).decode
_CODE = compiled(r"\w\(|\w\.\w")  # In a trigger: a call or a member.
_ONLY_AN_ID = compiled(rf"(?:MEM-|{PERSONAL_PREFIX})\d{{4}}-\d+", re.IGNORECASE)


class _FileNote(Struct, frozen=True, array_like=True):
    of_store: bool  # Other tools keep files in a folder of this name too.
    problem: str
    invalid_by_day: dict[str, int]


class Catalogue:
    """Each entry is decoded once, so it is the same object in every answer of one catalogue."""

    def __init__(self, folder: str, index: TextIndex) -> None:
        self.folder = folder
        self.tree = os.path.dirname(folder)  # The files that its lessons are for.
        self._index = index
        self._entries: dict[int, Entry] = {}
        self._notes = [msgspec.msgpack.decode(note, type=_FileNote) for note in index.notes().values()]

    @property
    def exists(self) -> bool:
        return any(note.of_store for note in self._notes)

    @property
    def problems(self) -> list[str]:
        """The files that cannot be read in full, each with its cause."""
        return [note.problem for note in self._notes if note.problem]

    @property
    def warnings(self) -> list[str]:
        """Why a model that the user has chosen took no part in a search."""
        return self._index.warnings

    @property
    def invalid_by_day(self) -> Counter[str]:
        return sum((Counter(note.invalid_by_day) for note in self._notes), Counter())

    def everything(self) -> list[Entry]:
        """Return every entry, the retired ones too."""
        return list(self._decoded(None).values())

    def triggered(self, text: str) -> dict[Entry, dict[str, list[Span]]]:
        """Return the entries in use that have a trigger in a text, with the places of each such trigger."""
        tokens = set(tokens_of(text))
        keys = [f"trigger {token}" for token in tokens | {token.removesuffix("s") for token in tokens}]
        entries = self._decoded(self._index.having(keys)).values()
        places = Matcher(frozenset(one for entry in entries for one in entry.triggers)).matches(text)
        found = {entry: {one: places[one] for one in entry.triggers if one in places} for entry in entries}
        return {entry: own for entry, own in found.items() if own}

    def named(self, id: str) -> Iterable[Entry]:
        """Return the entries with an id, the retired ones too."""
        found = (self._decoded(self._index.having([f"id {key}"])) for key in id_keys(id))
        return next(filter(None, found), {}).values()

    def decode(self, payload: bytes) -> Entry:
        return _decode(payload)

    def relevant(self, text: str, wanted: Callable[[Entry], bool], *, by: By) -> dict[Entry, float]:
        """Return the `wanted` entries that fit a text, each with a relevance above 0.7. A trigger gives 1."""
        if (named := self.named(text.strip())) or _ONLY_AN_ID.fullmatch(text.strip()):
            return dict.fromkeys(filter(wanted, named), 1.0)

        def among(numbers: Iterable[int]) -> list[int]:
            return [number for number, entry in self._decoded(numbers).items() if wanted(entry)]

        scores = self._index.search(without_warnings(text) if by == "output" else text, among, by=by)
        found = {self._entries[number]: score for number, score in scores.items()}
        triggered = self._triggered_by_output(text) if by == "output" else self.triggered(text)
        return found | dict.fromkeys(filter(wanted, triggered), 1.0)

    def _triggered_by_output(self, output: str) -> list[Entry]:
        """Return the entries that an output triggers. A traceback also shows code that is not at fault."""
        found = self.triggered(output)
        doubtful = {entry for entry, own in found.items() if all(map(_CODE.search, own))}
        if doubtful:
            doubtful -= self.triggered(without_excerpts(output)).keys()
        return [entry for entry in found if entry not in doubtful]

    def _decoded(self, numbers: Iterable[int] | None) -> dict[int, Entry]:
        payloads, known = self._index.payloads(numbers), self._entries
        known.update((number, self.decode(data)) for number, data in payloads.items() if number not in known)
        return {number: known[number] for number in payloads}


def with_catalogue(project: Project, path: str, work: Callable[[Catalogue], T]) -> T:
    """Return what `work` makes of the nearest store above a file or folder, as it is now.

    Where there is none, that is the project's own, which is then empty.
    """

    def run(folder: str, last: bool, index: TextIndex) -> list[T]:
        catalogue = Catalogue(folder, index)
        return [work(catalogue)] if last or catalogue.exists else []

    tree = path if is_under(path, project.root) else project.root
    while True:
        folder, last = os.path.join(tree, MEMORY_FOLDER), tree == project.root
        files = _files_in(project, folder)
        if files or last:
            name, read = project.workspace.relative(folder), partial(_contents, project)
            if results := with_index(project.root, name, files, read, partial(run, folder, last)):
                return results[0]
        tree = os.path.dirname(tree)


def with_catalogue_at(
    project: Project, folder: str, work: Callable[[Catalogue], T], kind: type[Catalogue]
) -> T:
    """Return what `work` makes of the store in a folder, read as a `kind` of catalogue."""
    name, files = project.workspace.relative(folder), _files_in(project, folder)
    read = partial(_contents, project)
    return with_index(project.root, name, files, read, lambda index: work(kind(folder, index)))


def _files_in(project: Project, folder: str) -> dict[str, Signature | None]:
    """Return a store's files with their signatures. One that an editor has changed has none."""
    workspace = project.workspace
    tops = [] if disk.islink(folder) or workspace.extent.depth == 0 else os.walk(folder)
    on_disk = (os.path.join(top, name) for top, _, names in tops for name in names)
    files: dict[str, Signature | None] = {path: found for path in on_disk if (found := signature(path))}
    files |= {path: None for path in workspace.buffers if is_under(path, folder)}
    return {path: found for path, found in files.items() if workspace.place_of(path).role is Role.MEMORY}


def _contents(project: Project, path: str) -> Contents:
    if path in project.paths_read():  # Another process may have written, and the watcher not yet told us.
        project.refresh(project.outdated([path]))
    file = project.file(path)
    facts = project.facts(MemoryFacts, file)
    entries = facts.entries if facts else ()
    days = Counter(one.date for entry in entries for one in entry.feedback if one.result == INVALID)
    note = _FileNote(facts is not None, problem_of(project, file) if file else "", days)
    return Contents(
        list(map(_record, entries)), msgspec.msgpack.encode(note), whole=not (file and file.failure)
    )


def _record(entry: Entry) -> Record:
    prose = [entry.context, entry.anti_pattern, entry.resolution]
    whole = [entry.insight, *prose, ", ".join(entry.tags), " ".join(entry.triggers)]
    # A text that holds a trigger holds each of its tokens, and the longest is likely the rarest.
    tokens = [max(tokens_of(one), key=len, default="") for one in entry.triggers if not entry.archived]
    return Record(
        title=entry.insight,
        keywords="\n".join([*entry.tags, *entry.triggers]),
        body="\n".join([*prose, *entry.languages, *entry.frameworks]),
        code="\n".join([entry.bad, entry.good, entry.version_bound, *(one.note for one in entry.feedback)]),
        # A question tells a symptom, as the context does, so that is also compared by itself.
        gists=[entry.insight, "\n".join(filter(None, whole)), entry.context or entry.insight],
        keys=[*[f"id {entry.id.upper()}"] * bool(entry.id), *(f"trigger {token}" for token in tokens)],
        payload=msgspec.msgpack.encode(entry),
    )
