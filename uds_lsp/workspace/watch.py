"""Notice changes on disk. Neovim and Helix report none, so we watch for every client."""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator
from typing import Any

from uds_lsp.base.errors import log_failure
from uds_lsp.workspace.disk import signature
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.git import files_that_decide_ignoring
from uds_lsp.workspace.roles import IGNORE_FILE, is_indexed
from uds_lsp.workspace.walk import Listing

# Called with the files that may have changed, and those among them that git's rules now leave out.
Report = Callable[[set[str], set[str]], None]
_LOOK_SECONDS = 0.05
_COMPARE_SECONDS = 2.0
_UNKNOWN = (0, 0, 0, 0)


class Watcher:
    """The system collects events all the time. `look` reports them, and a thread calls it regularly."""

    def __init__(self, workspace: Workspace, listing: Listing, report: Report) -> None:
        self._workspace, self._report = workspace, report
        self._known, self._folders = dict(listing.files), listing.folders
        self._batches: Generator[set[tuple[Any, str]], None, None] | None = None
        self._git_files: dict[str, object] | None = None  # Each with its signature.
        self._next_try = 0.0
        self._looking = threading.Lock()
        self._stop = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def look(self) -> None:
        """Report what has changed up to now. Any thread may call this."""
        with self._looking:
            try:
                if self._batches is None and time.monotonic() < self._next_try:
                    return
                self._take_events()
                while self._batches is None:  # There are other folders to watch now.
                    self._take_events()
            except (OSError, RuntimeError):
                # The system's watch limit is used up, or a folder went away: compare listings instead.
                self._batches = None
                self._next_try = 0 if self._compare() else time.monotonic() + _COMPARE_SECONDS

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self.look()
            except Exception:
                log_failure("the file watcher")
                self._batches, self._next_try = None, time.monotonic() + _COMPARE_SECONDS
            self._stop.wait(_LOOK_SECONDS)

    def _take_events(self) -> None:
        # The first comparison finds what changed before the watches were in place.
        first = self._batches is None
        batches = self._batches = self._batches or self._watch()
        folders = self._folders
        paths = {path for _, path in next(batches) if os.path.dirname(path) in folders or path in folders}
        if paths:
            self._report(paths, set())
            self._known.update(dict.fromkeys(filter(is_indexed, paths), _UNKNOWN))
        if self._git_changed() or first or any(map(self._reshapes, paths)):
            lost_watch = not paths.isdisjoint(folders)  # Deleted, and perhaps made again.
            if self._compare() or lost_watch:
                batches.close()
                self._batches = None

    def _watch(self) -> Generator[set[tuple[Any, str]], None, None]:
        import watchfiles

        # inotify takes one watch per folder either way, so naming them spares the ignored ones.
        by_folder = sys.platform == "linux" or self._workspace.extent.depth is not None
        tops = self._folders if by_folder else {self._workspace.root, *self._workspace.further_roots}
        if not tops:
            raise FileNotFoundError(self._workspace.root)
        return watchfiles.watch(
            *tops,
            recursive=not by_folder,
            watch_filter=None,
            debounce=200,
            step=1,
            rust_timeout=1,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )

    def _git_changed(self) -> bool:
        """Say whether git's index or its rules outside the tree have changed. No watch covers them."""
        known = self._git_files
        paths = files_that_decide_ignoring(self._workspace.root) if known is None else known
        self._git_files = {path: signature(path) for path in paths}
        return self._git_files != known

    def _reshapes(self, path: str) -> bool:
        return path in self._folders or os.path.isdir(path) or os.path.basename(path) == IGNORE_FILE

    def _compare(self) -> bool:
        """Report what differs from the last listing, and say whether the folders differ."""
        listing = self._workspace.listing()
        changed, ignored = listing.changes_since(self._known)
        if changed:
            self._report(changed, ignored)
        moved = listing.folders != self._folders
        self._known, self._folders = listing.files, listing.folders
        return moved
