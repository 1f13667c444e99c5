"""Notice changes on disk. Neovim and Helix report none, so we watch for every client."""

import os
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from uds_lsp.base.errors import log_failure
from uds_lsp.workspace.disk import signature
from uds_lsp.workspace.events import Events, events_in
from uds_lsp.workspace.files import BASELINE_FILE, Workspace
from uds_lsp.workspace.git import GitError, files_that_decide_ignoring
from uds_lsp.workspace.roles import IGNORE_FILE, is_indexed
from uds_lsp.workspace.walk import Listing

# Called with the files that may have changed, and those among them that git's rules now leave out.
Report = Callable[[set[str], set[str]], None]
_LOOK_SECONDS = 0.05
_COMPARE_SECONDS = 2.0
_UNKNOWN = (0, 0, 0, 0)


class Watcher:
    """`look` reports what has happened, and a thread calls it regularly.

    Only what lies below a changed folder is listed again.
    """

    def __init__(
        self, workspace: Workspace, listing: Listing, report: Report, also: Callable[[], None] = lambda: None
    ) -> None:
        """The thread calls `also` after each look, for what no listing shows."""
        self._workspace, self._listing, self._report, self._also = workspace, listing, report, also
        self._known, self._folders = dict(listing.files), set(listing.folders)
        self._unindexed = listing.unindexed
        self._events: Events | None = None
        self._git_files: dict[str, object] | None = None  # Each with its signature; git's index is first.
        self._baseline_path = os.path.join(workspace.root, BASELINE_FILE)
        self._baseline = signature(self._baseline_path)
        self._next_try = self._next_question = 0.0
        self._looking = threading.Lock()
        self._stop = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def look(self, *, now: bool = False) -> None:
        """Report what has changed. Any thread may call this.

        With `now`, the report has every write that came before the call. Otherwise the latest may be
        missing, and without a watch, listings are compared only every few seconds.
        """
        with self._looking:
            # No listing has the baseline, so it would be missed in a folder that is new or not watched.
            if (baseline := signature(self._baseline_path)) != self._baseline:
                self._baseline = baseline
                self._report({self._baseline_path}, set())
            try:
                if self._events:
                    if now or time.monotonic() >= self._next_question:
                        self._ask_what_git_left_open()
                    self._take_in(self._events.take())
                    if now and not self._events.exact:
                        self._compare()
                elif now or time.monotonic() >= self._next_try:
                    self._watch_all()
            except (OSError, RuntimeError):
                # The system's watch limit is used up, or it has lost events: compare listings instead.
                was_watching, folders = self._end_watch(), set(self._folders)
                self._compare()
                in_vain = not was_watching and folders == self._folders
                self._next_try = time.monotonic() + _COMPARE_SECONDS * in_vain

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self.look()
                self._also()
            except Exception:
                log_failure("the file watcher")
                with self._looking:
                    self._end_watch()
                self._next_try = time.monotonic() + _COMPARE_SECONDS
            self._stop.wait(_LOOK_SECONDS)
        with self._looking:
            self._end_watch()

    def _end_watch(self) -> bool:
        """Give the watch back to the system, and say whether there was one."""
        events, self._events = self._events, None
        if events:
            events.close()
        return events is not None

    def _watch_all(self) -> None:
        roots, watched = {self._workspace.root, *self._workspace.further_roots}, set(self._folders)
        self._events = events_in(roots, watched, recursive=self._workspace.extent.depth is None)
        self._find_git_files()
        self._changed_git_files()
        self._compare()  # This finds what changed before the watch was in place.
        self._watch_new(self._folders - watched)

    def _watch_new(self, folders: set[str]) -> None:
        while self._events and self._events.add(folders):
            watched = set(self._folders)
            folders = self._compare(folders) - watched

    def _take_in(self, events: set[str]) -> None:
        folders = self._folders
        paths = {path for path in events if os.path.dirname(path) in folders or path in folders}
        if paths:
            self._report(paths, set())
            self._known.update(dict.fromkeys(filter(is_indexed, paths), _UNKNOWN))
        # A folder that was deleted and made again has lost its watch, so it counts as new.
        reshaped = {path for path in paths if path in folders or os.path.isdir(path)}
        ruled = {os.path.dirname(path) for path in paths if os.path.basename(path) in (IGNORE_FILE, ".git")}
        index_changed, *rules_changed = self._changed_git_files() or [False]
        if any(rules_changed):
            ruled.add(self._workspace.root)
        if index_changed or ruled:
            ruled |= self._workspace.ask_git_again()
        if reshaped or ruled:
            watched = set(folders)
            found = self._compare(reshaped | ruled)
            again = tuple(path + os.sep for path in reshaped)
            self._watch_new({one for one in found if one not in watched or (one + os.sep).startswith(again)})
        # Such a path may have been a folder, which came and went between two looks.
        vanished = {path for path in paths - reshaped if not is_indexed(path) and not os.path.lexists(path)}
        if ruled or vanished:
            self._report_disputed(ruled | vanished)

    def _report_disputed(self, tops: Collection[str]) -> None:
        """Report again the files below these folders that only we or only the project know.

        It reads the disk when it takes a report in, and so may have met what no look has seen.
        """
        inside, disputed = tuple(top + os.sep for top in tops), set(self._listing.files) ^ self._known.keys()
        if below := {path for path in disputed if path.startswith(inside)}:
            self._report(below, set())

    def _changed_git_files(self) -> list[bool]:
        """Say of git's index, and of each file of rules outside the tree, whether it has changed."""
        if (known := self._git_files) is None:
            return []
        self._git_files = {path: signature(path) for path in known}
        return [self._git_files[path] != before for path, before in known.items()]

    def _find_git_files(self) -> None:
        if self._git_files is None:
            with suppress(GitError):  # It is asked again. Each file then counts as changed.
                self._git_files = dict.fromkeys(files_that_decide_ignoring(self._workspace.root))

    def _ask_what_git_left_open(self) -> None:
        if self._git_files is None or self._workspace.git_failure:
            self._find_git_files()
            if changed := self._workspace.ask_git_again():
                watched = set(self._folders)
                self._watch_new(self._compare(changed) - watched)
            self._next_question = time.monotonic() + _COMPARE_SECONDS

    def _compare(self, tops: Collection[str] | None = None) -> set[str]:
        """List everything or what is at and below some paths, report what differs, and return the folders."""
        listing = self._workspace.listing(below=tops)
        known, folders = self._known, self._folders
        if tops is not None:
            inside = tuple(top + os.sep for top in tops)  # The listing also has the folders on the way.
            listing.folders = {one for one in listing.folders if (one + os.sep).startswith(inside)}
            # Only a folder that we knew can have held files, so a new one costs no pass over them.
            held = tuple(top + os.sep for top in tops if top in folders)
            known = {path: one for path, one in known.items() if path.startswith(held)} if held else {}
            known |= {top: self._known[top] for top in tops if top in self._known}
            folders = {one for one in folders if (one + os.sep).startswith(held)} if held else set()
        changed, ignored = listing.changes_since(known)
        for path in changed:
            self._known.pop(path, None)
        self._known |= listing.files
        # A link's finding rests on such a file. Where there is a watch, only a new folder's have no event.
        if tops is None:
            changed |= listing.unindexed ^ self._unindexed
            self._unindexed = listing.unindexed
        else:
            changed |= listing.unindexed
        gone = folders - listing.folders
        for shared in (self._folders, self._listing.folders):
            shared -= gone
            shared |= listing.folders
        if changed:
            self._report(changed, ignored)
        return listing.folders
