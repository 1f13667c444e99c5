"""Notice changes on disk. Neovim and Helix report none, so we watch for every client."""

import os
import sys
import threading
import time
from collections.abc import Callable, Collection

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
_NEW_FOLDERS = 200  # With more, all folders are watched anew.


class _Watch:
    """The system's watch on some folders. It collects events from the moment that it is made."""

    def __init__(self, folders: Collection[str], *, recursive: bool) -> None:
        import watchfiles

        if not folders:
            raise FileNotFoundError("There is no folder to watch.")
        self._batches = watchfiles.watch(
            *folders,
            recursive=recursive,
            watch_filter=None,
            debounce=200,
            step=1,
            rust_timeout=1,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._first = next(self._batches)

    def take(self) -> set[str]:
        """Return the paths that have had an event since the last call."""
        events, self._first = self._first | next(self._batches), set()
        return {path for _, path in events}


class Watcher:
    """`look` reports what has happened, and a thread calls it regularly.

    A watch cannot be added to. So folders that appear later share a second, small one, and only what
    lies below a changed folder is listed again.
    """

    def __init__(self, workspace: Workspace, listing: Listing, report: Report) -> None:
        self._workspace, self._listing, self._report = workspace, listing, report
        self._known, self._folders = dict(listing.files), set(listing.folders)
        # inotify takes one watch per folder either way, so naming them spares the ignored ones.
        self._by_folder = sys.platform == "linux" or workspace.extent.depth is not None
        self._watches: list[_Watch] = []
        self._new_folders: set[str] = set()  # Those of the second watch.
        self._git_files: dict[str, object] | None = None  # Each with its signature; git's index is first.
        self._next_try = 0.0
        self._looking = threading.Lock()
        self._stop = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def look(self, *, now: bool = False) -> None:
        """Report what has changed. Any thread may call this.

        Without a watch, listings are compared only every few seconds, unless the answer is wanted `now`.
        """
        with self._looking:
            try:
                if self._watches:
                    self._take_events()
                elif now or time.monotonic() >= self._next_try:
                    self._watch_all()
            except (OSError, RuntimeError):
                # The system's watch limit is used up, or a folder went away: compare listings instead.
                self._watches, folders = [], set(self._folders)
                self._compare()
                self._next_try = time.monotonic() + _COMPARE_SECONDS * (folders == self._folders)

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self.look()
            except Exception:
                log_failure("the file watcher")
                self._watches, self._next_try = [], time.monotonic() + _COMPARE_SECONDS
            self._stop.wait(_LOOK_SECONDS)

    def _watch_all(self) -> None:
        roots = {self._workspace.root, *self._workspace.further_roots}
        self._watches = [_Watch(self._folders if self._by_folder else roots, recursive=not self._by_folder)]
        self._new_folders = set()
        self._changed_git_files()
        watched = set(self._folders)
        self._compare()  # This finds what changed before the watch was in place.
        self._watch_new(self._folders - watched)

    def _watch_new(self, folders: set[str]) -> None:
        while folders and self._by_folder:
            self._new_folders = (self._new_folders | folders) & self._folders
            if len(self._new_folders) > _NEW_FOLDERS:
                self._watch_all()
                return
            self._watches[1:] = [_Watch(self._new_folders, recursive=False)]
            folders = self._compare(self._new_folders) - self._new_folders

    def _take_events(self) -> None:
        folders = self._folders
        events = (path for watch in self._watches for path in watch.take())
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

    def _changed_git_files(self) -> list[bool]:
        """Say of git's index, and of each file of rules outside the tree, whether it has changed."""
        known = self._git_files
        paths = files_that_decide_ignoring(self._workspace.root) if known is None else known
        self._git_files = {path: signature(path) for path in paths}
        return [self._git_files[path] != before for path, before in (known or {}).items()]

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
        gone = folders - listing.folders
        for shared in (self._folders, self._listing.folders):
            shared -= gone
            shared |= listing.folders
        if changed:
            self._report(changed, ignored)
        return listing.folders
