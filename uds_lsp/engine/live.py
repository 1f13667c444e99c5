"""A project that follows the disk, for any number of threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from uds_lsp.base.errors import log_failure
from uds_lsp.engine.engine import Engine
from uds_lsp.index.operations import Arguments, Call, Caller, Operation
from uds_lsp.index.project import Project
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.walk import Listing
from uds_lsp.workspace.watch import Watcher


class LiveProject:
    """Indexes in the background. A request that comes sooner waits for it."""

    def __init__(self, engine: Engine, root: Root) -> None:
        self.engine = engine
        self._project = engine.open(root)
        self._lock = threading.Lock()
        self._watcher: Watcher | None = None
        self._watched: Listing | None = None
        threading.Thread(target=self._refresh, args=(set(), set()), name="index", daemon=True).start()

    def run(self, operation: Operation, arguments: Arguments) -> Any:
        """Return an operation's result for the files as they are now. Assistants ask right after writing."""
        with self._held():
            watcher = self._watcher
        if watcher:
            watcher.look(now=True)
        with self._held() as project:
            call = Call(Caller.SERVICE, project.root, project.subjects, project)
            return self.engine.answer(operation, call, arguments)

    @contextmanager
    def _held(self) -> Iterator[Project]:
        with self._lock:
            if self._watched is None:
                self._project.load()
                self._watch()
            try:
                yield self._project
            finally:
                if self._project.listing is not self._watched:  # A change of settings makes a new one.
                    self._watch()

    def _refresh(self, paths: set[str], ignored: set[str]) -> None:
        try:
            with self._held() as project:
                project.refresh(paths, ignored)
        except Exception:
            log_failure(f"indexing {self._project.root}")

    def _watch(self) -> None:
        if self._watcher:
            self._watcher.stop()
        self._watched, self._watcher = self._project.listing, None
        if not self._watched.truncated:
            self._watcher = Watcher(self._project.workspace, self._watched, self._refresh)
            self._watcher.start()
