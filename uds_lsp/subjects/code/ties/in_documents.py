"""The files and the names that documents hold. After an edit, only the documents that it reaches are read."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Generic, TypeVar

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.base.turns import checkpoint
from uds_lsp.index.facts import Facts
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.subjects.code.ties.facts import PathFacts, Setting, SymbolFacts
from uds_lsp.subjects.code.ties.paths import Paths
from uds_lsp.subjects.code.ties.tie import Kind, Tie, document_of
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace.roles import Form, Role, form_of

F = TypeVar("F", bound=Facts)
T = TypeVar("T")
Holder = tuple[Node, str, int, bool]  # The document, its file, the offset and whether that is outside fences.
# A document that names one of these says nothing of any one file in it.
_TOP_FOLDER = compiled("src|lib|app|tests?|unit|e2e|integration|scripts|bin|pkg|internal|cmd|packages|docs")
# Such a folder holds one sort of file for many features, so it counts only while it is small.
_GENERAL_FOLDER = compiled(
    r"(?:^|/)(?:tests?/.*|commands|core|common|shared|utils?|helpers|components|services|models|types|hooks)$"
)
_SMALL_FOLDER, _LARGE_FOLDER = 5, 20  # In source files.
_NOT_OURS = (Role.VARIANT, Role.INSTALLED, Role.MEMORY, Role.SETTINGS)


class _Filing(Generic[F, T]):
    """What is derived from one kind of the documents' facts, by key and in the order of their paths."""

    def __init__(
        self,
        kind: type[F],
        derive: Callable[[Node, str, F], Iterable[tuple[str, T]]],
        file_of: Callable[[T], str],
        documents: Iterable[str],
    ) -> None:
        self._kind, self._derive, self._file_of = kind, derive, file_of
        self.outdated = set(documents)
        self._by_key: dict[str, list[T]] = {}
        self._filed: dict[str, tuple[Node, F]] = {}  # What each file's entries were derived from.

    def current(self, project: Project, documents: dict[str, Node]) -> dict[str, list[T]]:
        """Return the entries. A job may give way or end between two files, which loses nothing."""
        files, paths = project.files, sorted(self.outdated)
        project.read_ahead([self._kind], [files[path] for path in paths])
        for path in paths:
            checkpoint()
            facts = project.facts(self._kind, files[path])
            self._take_out(path)
            if facts:
                self._put_in(documents[path], path, facts)
            self.outdated.discard(path)
        return self._by_key

    def _take_out(self, path: str) -> None:
        if filed := self._filed.pop(path, None):
            for key in {key for key, _ in self._derive(filed[0], path, filed[1])}:
                entries, file_of = self._by_key[key], self._file_of
                del entries[
                    bisect_left(entries, path, key=file_of) : bisect_right(entries, path, key=file_of)
                ]
                if not entries:
                    del self._by_key[key]

    def _put_in(self, node: Node, path: str, facts: F) -> None:
        self._filed[path], file_of = (node, facts), self._file_of
        for key, entry in self._derive(node, path, facts):
            entries = self._by_key.setdefault(key, [])
            if entries and file_of(entries[-1]) > path:
                insort(entries, entry, key=file_of)
            else:
                entries.append(entry)


class InDocuments:
    """It holds for as long as the same files are there, and the same ones among them are documents."""

    @staticmethod
    def of(project: Project) -> "InDocuments":
        """Return the project's own, brought up to date."""
        kept = _Kept.of(project)
        if kept.latest is None or not kept.latest._catch_up():
            kept.latest = InDocuments(project)
        return kept.latest

    def __init__(self, project: Project, also: Collection[str] = ()) -> None:
        self.project, self.graph, self._also = project, Graph.of(project), also
        self._version, self._nodes = project.version, self.graph.node_views
        self._documents: dict[str, Node] | None = None
        self._named: _Filing[PathFacts, Tie] | None = None
        self._symbols: _Filing[SymbolFacts, Holder] | None = None
        self._ours = {path for path, file in project.files.items() if file.place.role not in _NOT_OURS}

    def _catch_up(self) -> bool:
        """Mark the documents that the edits since the last call have reached, or say that it cannot."""
        project, graph, old = self.project, self.graph, self._documents
        changed = project.changed_since(self._version)
        if graph is not Graph.of(project) or any(
            self._is_ours(one) != (one in self._ours) for one in changed
        ):
            return False
        if old is not None:
            # Another node may stand for files that were not edited, such as the parts of a spec's folder.
            if graph.node_views is not self._nodes or any(
                document_of(graph, one) is not old.get(one) for one in changed
            ):
                new = self._find_documents()
                if new.keys() != old.keys():
                    return False
                self._documents = new
                changed += (path for path, node in new.items() if node is not old[path])
            for filing in (self._named, self._symbols):
                if filing:
                    filing.outdated.update(filter(old.__contains__, changed))
        self._version, self._nodes = project.version, graph.node_views
        return True

    def _is_ours(self, path: str) -> bool:
        file = self.project.files.get(path)
        return file is not None and file.place.role not in _NOT_OURS

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {self.project.workspace.relative(path): path for path in (*self._ours, *self._also)}

    @cached_property
    def paths(self) -> Paths:
        return Paths(self._by_name)

    @cached_property
    def sources(self) -> list[str]:
        files = self.project.files
        return sorted(path for path in self._ours if files[path].place.form is Form.CODE)

    @cached_property
    def _source_set(self) -> set[str]:
        return {*self.sources, *(path for path in self._also if form_of(path) is Form.CODE)}

    @property
    def documents(self) -> dict[str, Node]:
        if self._documents is None:
            self._documents = self._find_documents()
        return self._documents

    def _find_documents(self) -> dict[str, Node]:
        nodes = ((path, document_of(self.graph, path)) for path in sorted(self.graph.files))
        return {path: node for path, node in nodes if node}

    def named(self) -> dict[str, list[Tie]]:
        """Return the ties from the paths in documents, by the file that they name."""
        self._named = self._named or _Filing(
            PathFacts, self._ties_by_paths, attrgetter("found_in"), self.documents
        )
        return self._named.current(self.project, self.documents)

    def symbols(self) -> dict[str, list[Holder]]:
        """Return who holds each name that could be a function's or a class's."""
        self._symbols = self._symbols or _Filing(SymbolFacts, _holders, itemgetter(1), self.documents)
        return self._symbols.current(self.project, self.documents)

    def _ties_by_paths(self, node: Node, document: str, facts: PathFacts) -> Iterator[tuple[str, Tie]]:
        if not (paths := facts.paths):
            return
        name = self.project.workspace.relative(document)
        alike = {(named.path, named.setting): named for named in paths}  # A document repeats its paths.
        meanings = {key: self.paths.meant(named, name) for key, named in alike.items()}
        # A document that names its files one by one names a folder for what lies around them.
        is_detailed = (
            len({one for one in meanings.values() if self._by_name.get(one or "") in self._source_set})
            > _SMALL_FOLDER
        )
        for named in paths:
            meant = meanings[named.path, named.setting] if named.setting is not Setting.ASIDE else None
            if meant and self.paths.is_folder(meant):
                # Beside files that the document picks from it, or long ago, a folder is only a hint.
                picked = is_detailed or any(
                    other and other.startswith(meant + "/") for other in meanings.values()
                )
                vague = picked or node.state.startswith("archived") or _GENERAL_FOLDER.search(meant)
                files = self._sources_below(meant, _SMALL_FOLDER if vague else _LARGE_FOLDER)
                for path in files if named.setting is not Setting.EXAMPLE else ():
                    weight = min(0.4, 0.7 / len(files) ** 0.5)
                    yield path, Tie(node, path, "", Kind.FOLDER, document, named.start, weight)
            elif meant and (path := self._by_name[meant]) not in self.documents:
                kind = Kind.SYMBOL if named.symbol else Kind.PATH
                plain = named.setting in (Setting.PROSE, Setting.LINK) and "/" in named.path
                weight = 1.0 if named.symbol else 0.7 if plain else 0.5
                yield path, Tie(node, path, named.symbol, kind, document, named.start, weight)

    def _sources_below(self, folder: str, limit: int) -> list[str]:
        """Return the source files in a folder, or none if they are too many to be one thing."""
        if _TOP_FOLDER.fullmatch(folder.rpartition("/")[2]):
            return []
        files = (
            path for name in self.paths.below(folder) if (path := self._by_name[name]) in self._source_set
        )
        found = list(islice(files, limit + 1))
        return found if len(found) <= limit else []


def _holders(node: Node, path: str, facts: SymbolFacts) -> Iterator[tuple[str, Holder]]:
    for name, offset in (facts.in_fences | facts.in_prose).items():
        yield name, (node, path, offset, name in facts.in_prose)


class _Kept(Store):
    latest: InDocuments | None = None
