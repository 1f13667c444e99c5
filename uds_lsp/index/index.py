"""One project's files, their facts and the tables across them, each read when it is first asked for."""

import os
from collections.abc import Callable, Collection, KeysView, Mapping, Sequence
from functools import cache, partial
from typing import Any, Self, TypeVar

import msgspec

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILES
from uds_lsp.base.turns import waiting_for
from uds_lsp.index.cache import Cache
from uds_lsp.index.facts import Facts, File, TextFacts
from uds_lsp.index.store import Store
from uds_lsp.index.subject import Reader, Subjects
from uds_lsp.index.table import Table
from uds_lsp.index.workers import Reading, collector_paused
from uds_lsp.workspace.consulting import consult
from uds_lsp.workspace.disk import is_under, signature
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Role
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.walk import Listing

F = TypeVar("F", bound=Facts)
T = TypeVar("T", bound=Table[Any])
# Called with the number of files read and the number to read.
Progress = Callable[[int, int], None]
_FEW = 20  # With more files, listing the project and opening its cache is quicker than reading them.


class Index:
    """Nothing is listed or read before it is asked for. One thread at a time may use a project."""

    def __init__(self, root: Root, subjects: Subjects, progress: Progress | None = None) -> None:
        self.workspace = Workspace(root)
        self.root = root.path
        self.subjects = subjects
        self.progress = progress
        self.version = 0  # It rises with each change to a file.
        self._changed_at: dict[str, int] = {}  # The version of each file's last change, the latest last.
        self.failures: dict[str, None] = {}  # Messages about rules and readers that raised, to be shown.
        self.caveats: dict[str, None] = {}  # Messages about evidence that this machine cannot give.
        self.unanswered = 0  # It rises whenever an answer goes without what git failed to tell.
        # What an editor should tell the user after its answer, by topic. Each function may take long and
        # run on any thread, and gives "" if there is nothing to say.
        self.notices: dict[str, Callable[[], str]] = {}
        self.muted: set[str] = set()  # The rules that the user has silenced until this process ends.
        self.stores: dict[type, Store] = {}
        self._files: dict[str, File] = {}
        self._unlisted: dict[str, File] = {}  # Files that something names and the listing lacks.
        self._listing: Listing | None = None
        self._tables: dict[type, Table[Any]] = {}
        self._cache: Cache | None = None
        self._unsaved: set[str] = set()
        self._half_read: set[str] = set()
        self._aside: Reading | None = None  # It is under way without the lock, or is yet to be taken in.
        self._is_served = False

    # Which files there are

    @property
    def listing(self) -> Listing:
        if self._listing is None:
            with collector_paused():
                self._listing = self._list(self.workspace.listing())
        return self._listing

    def start_from(self, listing: Listing) -> None:
        """Take the listing that another process has just made. A watcher must find what changed since."""
        with collector_paused():
            self._listing = self._list(listing)

    @property
    def is_listed(self) -> bool:
        """Whether something has listed the project, so that asking for its files costs nothing."""
        return self._listing is not None

    @property
    def files(self) -> dict[str, File]:
        """Every listed, open or included file, by path."""
        _ = self.listing
        consult(Listing)
        return self._files

    @property
    def complete(self) -> bool:
        """False where we know the open files only, so that the absence of any other proves nothing."""
        alone = self.workspace.extent.depth == 0 and os.path.isabs(self.root)
        return not (self.listing.truncated or alone)

    def refuse_if_too_large(self) -> None:
        if self._listing is not None and self._listing.truncated:
            raise UserError(
                f"Too many files: use `exclude` in .uds/lsp.yaml. "
                f"{self.root} has more than the limit of {MAX_FILES:,} files, so it is not indexed."
            )

    def file(self, path: str) -> File | None:
        """Return a file without listing the project. It may be one that git ignores."""
        consult(path)
        if path in self._files:
            return self._files[path]
        real = self.workspace.resolve(path)
        if real is None or real in self._files:
            return self._files.get(real or "")
        known, current = self._unlisted.get(real), signature(real)
        if current and (known is None or known.signature != current or self._is_misplaced(known)):
            known = self._unlisted[real] = File(real, self.workspace.place_of(real), current)
        return known if current else None

    def known_file(self, path: str) -> File:
        """Return a file that is open or was included, or that the listing has."""
        return self._files.get(path) or self.files[path]

    def own_path(self, name: str) -> str:
        """Return the real path of a file or folder that a caller names, unless it is another project's."""
        path = self.workspace.own_path(name)
        if nested := next((top for top in self.listing.nested_projects if is_under(path, top)), None):
            raise UserError(
                f"{self.workspace.relative(nested)} is a project of its own. Start a server there."
            )
        return path

    def paths_read(self) -> KeysView[str]:
        """Return the files that the index holds a version of, without listing the project."""
        return self._files.keys()

    def is_excluded(self, path: str) -> bool:
        """Say whether the settings leave out a file that was opened or named outright."""
        return not (self._listing and path in self._listing.files) and self.workspace.is_excluded(path)

    def paths_under(self, path: str) -> list[str]:
        inside, workspace = path.rstrip(os.sep) + os.sep, self.workspace
        paths = [known for known in self.files if known.startswith(inside) or known == path]
        all_ours = is_under(path, self.root) and not workspace.further_roots
        return sorted(paths if all_ours else filter(workspace.owns, paths))

    # Facts

    def facts(self, kind: type[F], file: File | None) -> F | None:
        """Return one kind of a file's facts, reading them if need be, or None if it has none."""
        if file is None:
            return None
        consult(file.path)
        name = kind.__name__
        if name not in file.facts:
            reader = self.subjects.readers[file.place.role].get(kind)
            if reader is None and kind is not TextFacts:
                return None
            self._read(file, [reader] if reader else [])
        facts: Any = file.facts[name]
        if type(facts) is msgspec.Raw:
            facts = file.facts[name] = _decoder(kind).decode(facts)
        found: F | None = facts
        return found

    def text_facts(self, file: File) -> TextFacts:
        facts = self.facts(TextFacts, file)
        assert facts
        return facts

    def read_ahead(self, kinds: Collection[type[Facts]], files: Collection[File]) -> None:
        """Read the facts that are about to be asked for in one pass, on every core."""
        self._read_all(self._lacking(dict.fromkeys(Role, kinds), files))

    def read_aside(self, *batches: tuple[Collection[type[Facts]], Collection[File]]) -> None:
        """Read ahead where that may take seconds, while a server goes on answering. The slowest go first.

        This is a `checkpoint`. What a job has read serves the next, even if it ends or starts again here.
        """
        while True:
            wanted = (self._lacking(dict.fromkeys(Role, kinds), files) for kinds, files in batches)
            lacking = [one for some in wanted for one in some]
            if len(lacking) <= _FEW:
                self._read_all(lacking)
                return
            reading = self._aside = self._aside or self._reading(lacking)
            waiting_for(reading.run)
            if self._aside is reading:
                self._aside = None
                self._absorb_all(reading)
                if self._is_served:  # A command saves as it ends, and a server may never get to.
                    self.save_cache()

    def _lacking(
        self, kinds: Mapping[Role, Collection[type[Facts]]], files: Collection[File]
    ) -> list[tuple[File, Sequence[Reader]]]:
        """Return the files that lack some of these facts, each with the readers that it still needs."""
        if len(files) > _FEW:
            _ = self.listing
        wanted = {
            (role, is_mirrored): [
                one
                for one in readers.values()
                if (role not in one.on_demand or (is_mirrored and one.if_translated))
                and (one.kind in kinds[role] or one.along_with in kinds[role])
            ]
            for role, readers in self.subjects.readers.items()
            for is_mirrored in (False, True)
        }
        names = {key: {one.kind.__name__ for one in readers} for key, readers in wanted.items()}
        mirrored = {file.place.mirror for file in files}
        return [
            (file, _unread(file, wanted[key]))
            for file in files
            if file.signature
            and not file.facts.keys() >= names[(key := (file.place.role, file.path in mirrored))]
        ]

    def _read_all(self, lacking: Sequence[tuple[File, Sequence[Reader]]]) -> None:
        if lacking:
            self._absorb_all(self._reading(lacking))

    def _reading(self, lacking: Sequence[tuple[File, Sequence[Reader]]]) -> Reading:
        orders = [
            (file.path, self.workspace.base_of(file.path), readers, file.place, file.signature)
            for file, readers in lacking
        ]
        return Reading([file for file, _ in lacking], orders, self.progress)

    def _absorb_all(self, reading: Reading) -> None:
        for file, fresh in zip(reading.files, reading.run(), strict=True):
            self._absorb(file, fresh)

    def table(self, kind: type[T]) -> T:
        consult(kind)
        if kind not in self._tables:
            built, late = kind(self.workspace), () if self._is_served else kind.late_roles
            self._fill(built, {*kind.roles} - {*late})
            built.take_in_late = partial(self._fill, built, late) if late else None
            self._tables[kind] = built
        table: T = self._tables[kind]  # type: ignore[assignment]
        return table

    def _fill(self, table: Table[Any], roles: Collection[Role]) -> None:
        files = [file for file in self.files.values() if file.place.role in roles]
        self.read_ahead([table.kind], files)
        with collector_paused():
            for file in files:
                table.update(file.path, file.place, self.facts(table.kind, file))

    def fill_cache(self) -> None:
        """Read what the subjects' tables are built from, and keep it for the next run."""
        tables = self.subjects.tables
        kinds = {role: [one.kind for one in tables if role in one.roles] for role in Role}
        self._read_all(self._lacking(kinds, self.files.values()))
        self.save_cache()

    def load(self) -> Self:
        """Build every table now, as a server does before it answers."""
        self._is_served = True
        self.fill_cache()
        for kind in self.subjects.tables:
            self.table(kind).complete()
        return self

    def take_failures(self) -> list[str]:
        """Return the messages about rules that raised since the last call, and readers that left a gap."""
        failures, self.failures = self.peek_at_failures(), {}
        return failures

    def take_caveats(self) -> list[str]:
        caveats, self.caveats = list(self.caveats), {}
        return caveats

    def peek_at_failures(self) -> list[str]:
        """Return what `take_failures` would, and leave it for that."""
        self._half_read = {
            path for path in self._half_read if path in self._files and self._files[path].failure
        }
        gaps = dict.fromkeys(self._files[path].failure for path in sorted(self._half_read))
        if self.workspace.git_failure:
            gaps[
                f"Files that git tracks against its ignore rules may be missing. {self.workspace.git_failure}"
            ] = None
        return list(self.failures | gaps)

    def save_cache(self) -> None:
        if self._cache and self._unsaved:
            self._cache.save(self._files.values(), self._unsaved)
            self._unsaved = set()
        for store in self.stores.values():
            store.save()

    def _list(self, listing: Listing) -> Listing:
        workspace = self.workspace
        if listing.truncated or not listing.files:
            return listing
        self._cache = Cache(self.root, (workspace.extent.base, *workspace.further_roots))
        cached = self._cache.load(listing.files)
        self._unsaved |= self._cache.renewed
        for path, current in listing.files.items():
            file = cached.get(path)
            if file is None or self._is_misplaced(file):
                file = File(path, workspace.place_of(path), current)
            early = self._files.setdefault(path, file)
            if early is not file and (early.signature, early.place) == (current, file.place):
                early.take_in(file)
        return listing

    def _is_misplaced(self, file: File) -> bool:
        """Say whether other files or the settings have changed a file's place since it was read."""
        path, workspace = file.path, self.workspace
        return not workspace.layouts.is_settled(path, file.place) and workspace.place_of(path) != file.place

    def _read(self, file: File, readers: Sequence[Reader]) -> None:
        from uds_lsp.index.reading import read_file, read_into  # A run from the cache needs no parser.

        # The document that the workspace keeps spares a second parse for another kind of facts.
        if (doc := self.workspace.document(file.path)) and doc.place == file.place:
            fresh = File(file.path, file.place, file.signature and signature(file.path), dict(file.facts))
            read_into(fresh, doc, readers)
        else:
            fresh = read_file(
                file.path, self.workspace.base_of(file.path), readers, file.place, file.signature
            )
        self._absorb(file, fresh)

    def _absorb(self, file: File, fresh: File) -> None:
        """Add newly read facts. Those of a file that has changed meanwhile serve until it is refreshed."""
        file.take_in(fresh)
        if fresh.failure:
            file.failure = fresh.failure
            self.failures[fresh.failure] = None
            self._half_read.add(file.path)
        if file.signature:
            self._unsaved.add(file.path)


def _unread(file: File, readers: Sequence[Reader]) -> Sequence[Reader]:
    return [one for one in readers if one.kind.__name__ not in file.facts] if file.facts else readers


@cache
def _decoder(kind: Any) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(kind | None)
