"""The projects of a session: indexed in the background, then watched."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Protocol

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.base.errors import UserError, log_failure
from uds_lsp.base.turns import Turns
from uds_lsp.engine.engine import Engine
from uds_lsp.index.history import History
from uds_lsp.index.project import Project
from uds_lsp.lsp.client import Client
from uds_lsp.lsp.progress import ProgressBar
from uds_lsp.lsp.uris import UNTITLED
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.roots import Root, root_of
from uds_lsp.workspace.walk import Listing
from uds_lsp.workspace.watch import Watcher

_PAUSE_SECONDS = 0.002


class Listener(Protocol):
    """The session, which hears of the projects on the main loop and with its turn."""

    server: LanguageServer
    engine: Engine
    turns: Turns

    def indexed(self) -> None: ...

    def disk_changed(self, project: Project, paths: set[str], ignored: set[str]) -> None: ...

    def head_moved(self) -> None: ...

    def in_background(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]": ...


class Projects:
    def __init__(self, listener: Listener, head_start: Connection | None) -> None:
        self.client = Client(None, "utf-16")
        self.folders: dict[str, str] = {}  # The client's URI of each workspace folder, by path.
        # The projects that a thread is still indexing. Nothing else may touch them.
        self.loading: dict[Project, asyncio.Task[None]] = {}
        # The projects whose settings have changed. Each serves as it is until a new index is ready.
        self.reindexing: dict[Project, asyncio.Task[None]] = {}
        self._listings: dict[Root, Listing] = {}  # From the head start, until each project takes its own.
        self._by_root: dict[Root, Project] = {}
        self._listener, self._head_start = listener, head_start
        self._loop = asyncio.get_running_loop()
        self._watchers: dict[Root, Watcher] = {}
        self._one_at_a_time = threading.Lock()

    @property
    def ready(self) -> list[Project]:
        return [project for project in self._by_root.values() if project not in self.loading]

    def around(self, path: str) -> Project:
        """Return the project of a path. A new one is in `loading` until it is indexed."""
        if path.startswith(UNTITLED):
            first = next(iter(self.folders), None)
            return self.around(first) if first else self._at(Root(UNTITLED, 0))
        folders = (folder for folder in self.folders if is_under(path, folder))
        root = root_of(path, max(folders, key=len, default=None))
        if root.depth is not None:  # A stray file may be in a project's further root.
            for project in self.ready:
                if path in project.files and not project.workspace.owns(path):
                    return project
        return self._at(root)

    def drop_unless(self, wanted: Callable[[Project], bool]) -> None:
        for root, project in list(self._by_root.items()):
            if not wanted(project):
                del self._by_root[root]
                if watcher := self._watchers.pop(root, None):
                    watcher.stop()

    def watch(self, project: Project) -> None:
        """Start watching anew, as after a change of settings."""
        root = project.workspace.extent
        if old := self._watchers.pop(root, None):
            old.stop()
        try:
            project.refuse_if_too_large()
        except UserError as error:
            self._listener.server.window_show_message(
                types.ShowMessageParams(types.MessageType.Warning, str(error))
            )
            return
        if root.depth != 0:

            def report(paths: set[str], ignored: set[str]) -> None:
                self._loop.call_soon_threadsafe(self._on_disk_change, project, paths, ignored)

            history = History.of(project)

            def look_at_head() -> None:
                if history.has_just_moved():
                    self._loop.call_soon_threadsafe(self._on_head_moved)

            self._watchers[root] = Watcher(project.workspace, project.listing, report, look_at_head)
            self._watchers[root].start()

    def _on_disk_change(self, project: Project, paths: set[str], ignored: set[str]) -> None:
        with self._listener.turns.at_once():
            if project not in self.ready:
                return
            if (settings := project.workspace.settings_path) in paths:
                paths = paths - {settings}
                self.reindexing[project] = self._listener.in_background(self._reindex(project))
            self._listener.disk_changed(project, paths, ignored)

    def _on_head_moved(self) -> None:
        with self._listener.turns.at_once():
            self._listener.head_moved()

    def _at(self, root: Root) -> Project:
        if root not in self._by_root:
            project = self._by_root[root] = self._listener.engine.open(root)
            if root.depth == 0:
                project.load()
            else:
                self.loading[project] = self._listener.in_background(self._load(project))
        return self._by_root[root]

    async def _load(self, project: Project) -> None:
        await self._index_in_thread(project)
        with self._listener.turns.at_once():
            del self.loading[project]
            if project in self.ready:
                self.watch(project)
            self._listener.indexed()
        self._listener.in_background(self._work_ahead(project))

    async def _reindex(self, project: Project) -> None:
        """Index a project under its new settings beside the old index, and then put that in its place."""
        try:
            fresh = self._listener.engine.open(project.workspace.extent)
            if fresh.workspace.settings != project.workspace.settings:
                await self._index_in_thread(fresh)
        finally:
            if is_latest := self.reindexing.get(project) is asyncio.current_task():
                del self.reindexing[project]
        with self._listener.turns.at_once():
            if is_latest and project in self.ready:
                if fresh.is_listed:
                    project.take_over(fresh)
                    self.watch(project)
                self._listener.disk_changed(project, {project.workspace.settings_path}, set())
        self._listener.in_background(self._work_ahead(project))

    async def _work_ahead(self, project: Project) -> None:
        """Finish the tables between the messages, so that neither the first answer nor a later one waits."""
        while True:
            await asyncio.sleep(_PAUSE_SECONDS)
            with self._listener.turns.at_once():
                if not project.work_ahead():
                    return

    async def _index_in_thread(self, project: Project) -> None:
        bar = ProgressBar(self._listener.server, "Indexing")
        if self.client.shows_progress:
            self._listener.in_background(bar.show())
        await asyncio.to_thread(
            self._index, project, lambda done, total: self._loop.call_soon_threadsafe(bar.report, done, total)
        )
        bar.end(f"{len(project.files):,} files")

    def _index(self, project: Project, report: Callable[[int, int], Any]) -> None:
        project.progress = report
        try:
            with self._one_at_a_time:
                if connection := self._head_start:
                    self._head_start = None
                    self._await_head_start(connection, report)
                if listing := self._listings.pop(project.workspace.extent, None):
                    project.start_from(listing)
                project.load()
        except Exception:
            log_failure(f"indexing {project.root}")
        project.progress = None

    def _await_head_start(self, connection: Connection, report: Callable[[int, int], Any]) -> None:
        subjects = self._listener.engine.subjects
        _ = (
            subjects.tables,
            subjects.features,
        )  # The first answer needs these imports, and they fill the wait.
        with connection, suppress(EOFError, OSError):
            while isinstance(message := connection.recv(), tuple):
                report(*message)
            self._listings = message
