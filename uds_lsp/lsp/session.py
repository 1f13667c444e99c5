"""One client's open documents, and the translation between its terms and ours."""

import asyncio
import os
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.base.errors import log_failure
from uds_lsp.base.patterns import compiled
from uds_lsp.base.turns import Turns
from uds_lsp.engine.engine import Engine
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.lsp import uris
from uds_lsp.lsp.client import Client
from uds_lsp.lsp.notices import Notices
from uds_lsp.lsp.positions import BOM, Mapper
from uds_lsp.lsp.projects import Projects
from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import is_indexed

_KEPT_FILES = 20_000
_LAST_WRITE_SECONDS = 5.0
_FEW_FILES, _SLICES = 20, 50  # Each slice lists its folders again, so their number is bounded.
# A version of a file, its URI, its mapper, and the spans that have been converted.
_Places = tuple[File | None, str, Mapper, dict[Span, dict[str, Any]]]
_SURROGATE = compiled("[\ud800-\udfff]")


@dataclass
class OpenFile:
    uri: str
    path: str
    project: Project
    version: int
    text: str  # As the client has it, which may be newer than the index and may start with a BOM.
    reported: object = None  # The diagnostics that the client has.
    edited: bool = True  # Since then.
    consulted: set[object] | None = None  # What they rest on, as `consulting` gives it.
    awaits_git: bool = False  # A job is reading the history that they need.


class Session:
    """Whoever holds the turn may use it: the main loop, or one slow request's thread."""

    def __init__(self, server: LanguageServer, engine: Engine, head_start: Connection | None) -> None:
        self.server, self.engine = server, engine
        self.turns = Turns(lambda: (self._edits, [project.version for project in self.projects.ready]))
        self.projects = Projects(self, head_start)
        self.open: dict[str, OpenFile] = {}  # By path.
        self.unchecked: dict[str, None] = {}  # Open files whose diagnostics may be stale, most urgent last.
        self.views_stale = False  # Lenses and hints may have changed in files that the user did not edit.
        self._loop, self._thread = asyncio.get_running_loop(), threading.get_ident()
        self.changed = asyncio.Event()  # Set when one of the two above has gained something.
        # The commands that go on once a file is saved.
        self.after_saving: dict[str, list[Callable[[], Coroutine[Any, Any, None]]]] = {}
        self.awaited: set[Future[Any]] = set()  # The answers of the editor that commands are waiting for.
        self.ending = False
        self.asking_git = asyncio.Lock()
        # Changes on disk that are not taken in yet: a project, its paths, and those that are now ignored.
        self.backlog: deque[tuple[Project, set[str], set[str]]] = deque()
        self._edits = 0
        self._paths: dict[str, str] = {}  # By URI, for open files.
        self._unindexed: set[str] = set()
        self._places: dict[str, _Places] = {}
        self._notices = Notices(partial(self.say, kind=types.MessageType.Warning))
        self._failures_shown: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def in_background(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        """Start a task that is kept until it ends, and whose failure is logged."""

        async def logged() -> None:
            try:
                await work
            except Exception:
                log_failure("a background task")

        task = asyncio.create_task(logged())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def end(self) -> None:
        """Let the commands that have begun to change files finish without the editor."""
        self.ending = True
        if self.turns.committed:
            with self.turns.at_once():
                for answer in list(self.awaited):
                    answer.cancel()
                self.turns.let_finish(_LAST_WRITE_SECONDS)

    def say(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, message))

    def show_notices(self) -> None:
        """Tell the user what a request left to be said, and once each of the rules that raised."""
        for project in self.projects.ready:
            while project.notices:
                self._notices.add(project.root, *project.notices.popitem())
            for message in (*project.take_failures(), *project.take_caveats()):
                if message not in self._failures_shown:
                    self._failures_shown.add(message)
                    self.say(message, types.MessageType.Warning)

    @property
    def client(self) -> Client:
        return self.projects.client

    def path_of(self, uri: str) -> str | None:
        return self._paths.get(uri) or uris.to_path(uri)

    def project_of(self, path: str) -> Project:
        return self.open[path].project if path in self.open else self.projects.around(path)

    def opened(self, uri: str, version: int, text: str) -> None:
        if path := uris.to_path(uri):
            self._paths[uri] = path
            self.open[path] = OpenFile(uri, path, self.project_of(path), version, text)
            self.edited(self.open[path])

    def edited(self, file: OpenFile) -> None:
        """Note an edit. The index catches up later, so that a burst of keystrokes is parsed once."""
        file.edited = True
        self._edits += 1
        self._unindexed.add(file.path)
        self.unchecked.pop(file.path, None)
        self.unchecked[file.path] = None
        self.changed.set()

    def closed(self, uri: str) -> OpenFile | None:
        path = self.path_of(uri) or ""
        self._paths.pop(uri, None)
        if other := next((other for other, known in self._paths.items() if known == path), None):
            self.open[path].uri, self.open[path].reported = other, None  # Still open under another name.
            self.recheck()
            return None
        file = self.open.pop(path, None)
        if file:
            self._unindexed.discard(path)
            self.unchecked.pop(path, None)
            self.after_saving.pop(path, None)
            for project in self.projects.ready:
                project.close(path)
            self._drop_strays()
            self.recheck()
        return file

    def folders_changed(self) -> None:
        """Give each open file the project that it now belongs to, and drop the projects left unused."""
        self._places.clear()
        self._reassign(self.open.values())
        used = {
            *map(self.projects.around, self.projects.folders),
            *(file.project for file in self.open.values()),
        }
        self.projects.drop_unless(used.__contains__)

    def indexed(self) -> None:
        """Take note that a project is ready. A stray file may turn out to be in one of its further roots."""
        strays = [file for file in self.open.values() if file.project.workspace.extent.depth is not None]
        if self._reassign(strays):
            self._drop_strays()
        self.recheck()

    def _reassign(self, files: Iterable[OpenFile]) -> bool:
        """Give each file the project that it now belongs to, and say whether any had another."""
        moved = [
            (file, project)
            for file in files
            if (project := self.projects.around(file.path)) is not file.project
        ]
        for file, project in moved:
            if file.project not in self.projects.loading:
                file.project.close(file.path)
            file.project = project
            self.edited(file)
        return bool(moved)

    def _drop_strays(self) -> None:
        used = {file.project for file in self.open.values()}
        self.projects.drop_unless(lambda project: project.workspace.extent.depth is None or project in used)

    def disk_changed(self, project: Project, paths: set[str], ignored: set[str]) -> None:
        """Take in a few files now, and many, as after a checkout, in slices between the messages."""
        ordered, size = sorted(paths), max(_FEW_FILES, len(paths) // _SLICES)
        waiting = bool(self.backlog) or len(paths) > size
        self.backlog += [
            (project, set(ordered[at : at + size]), ignored) for at in range(0, len(paths), size)
        ]
        if self.backlog and not waiting:
            self.take_in_slice()
        self.recheck()

    def head_moved(self) -> None:
        self.views_stale = True
        self.recheck()

    def take_in_slice(self) -> None:
        project, paths, ignored = self.backlog.popleft()
        if project not in self.projects.ready:
            return
        listing = project.listing
        project.refresh(paths, ignored)
        if project.listing is not listing:
            self.projects.watch(project)
        self.views_stale |= any(map(is_indexed, paths))
        self.recheck()

    def recheck(self, paths: Iterable[str] | None = None) -> None:
        """Have these open files, or all, checked again after those that already wait."""
        further = (path for path in (self.open if paths is None else paths) if path not in self.unchecked)
        self.unchecked = dict.fromkeys(further) | self.unchecked
        if threading.get_ident() == self._thread:
            self.changed.set()
        else:
            self._loop.call_soon_threadsafe(self.changed.set)

    def index_edits(self) -> None:
        """Bring the open files' texts into the projects that are ready for them."""
        for file in [self.open[path] for path in self._unindexed]:
            if file.project in self.projects.loading:
                continue
            self._unindexed.discard(file.path)
            text = file.text.removeprefix(BOM)
            if not text.isascii() and _SURROGATE.search(text):
                text = _SURROGATE.sub("\ufffd", text)  # Half an emoji, which JSON can carry and UTF-8 cannot.
            for project in self.projects.ready:
                if project is file.project or file.path in project.files:
                    changed = project.edit(file.path, text)
                    self.recheck(
                        other.path
                        for other in self.open.values()
                        if other.project is project
                        and other.consulted
                        and not changed.isdisjoint(other.consulted)
                    )

    def mapper(self, project: Project, path: str, text: str | None = None) -> Mapper:
        """Return the mapper of a file as it is indexed, or of the given version of it."""
        opened = self.open.get(path)
        bom = opened is not None and opened.text.startswith(BOM)
        file = project.file(path) if text is None else None
        if file is None:
            return Mapper(Lines.of(text or ""), (text or "").__str__, self.client.encoding, bom)
        return Mapper(
            project.text_facts(file).lines, partial(_text, project, path), self.client.encoding, bom
        )

    def uri(self, path: str) -> str:
        """Return a URI in the client's spelling, of the file or else of its workspace folder."""
        if path in self.open:
            return self.open[path].uri
        for folder, uri in self.projects.folders.items():
            if path.startswith(folder + os.sep):
                return uri + uris.escape(path[len(folder) :])
        return uris.to_uri(path)

    def location(self, project: Project, location: Location) -> types.Location:
        return types.Location(
            self.uri(location.path), self.mapper(project, location.path).range(location.span)
        )

    def locations(self, project: Project, locations: Iterable[Location]) -> list[dict[str, Any]]:
        """Return plain JSON: an id can have thousands of places, and lsprotocol takes ten times as long."""
        found, path = [], None
        for location in locations:
            if location.path != path:
                path = location.path
                _, uri, mapper, known = self._places_in(project, path)
            if (span := location.span) not in known:
                known[span] = {"uri": uri, "range": mapper.range_as_json(span)}
            found.append(known[span])
        return found

    def _places_in(self, project: Project, path: str) -> _Places:
        """Return what converts the places in a file. It is kept until the file changes."""
        file, known = project.files.get(path), self._places.get(path)
        if known is None or file is None or known[0] is not file or path in self.open:
            if len(self._places) > _KEPT_FILES:
                self._places.clear()
            known = file, self.uri(path), self.mapper(project, path), {}
            if path not in self.open:
                self._places[path] = known
        return known


def _text(project: Project, path: str) -> str:
    doc = project.workspace.document(path)
    return doc.text if doc else ""
