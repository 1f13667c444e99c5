"""The system's reports of changes in folders.

Each way of getting them raises OSError when it cannot go on.
"""

import os
import sys
from collections.abc import Collection
from contextlib import suppress
from typing import Protocol


class Events(Protocol):
    exact: bool  # Whether `take` is sure to have every write that came before the call.

    def add(self, folders: Collection[str]) -> bool:
        """Watch these folders too, and say whether what has happened in them so far was missed."""

    def take(self) -> set[str]:
        """Return the paths that have had an event since the last call."""

    def close(self) -> None: ...


def events_in(roots: Collection[str], folders: Collection[str], *, recursive: bool) -> Events:
    """Start collecting the events in some folders, which lie at and below the `roots`."""
    if sys.platform != "linux":
        return TreeEvents(roots, recursive=recursive)
    if "microsoft" in os.uname().release.lower() and any(root.startswith("/mnt/") for root in roots):
        raise OSError("WSL reports no change that Windows makes on its own drives.")
    events = FolderEvents()
    try:
        events.add(folders)
    except OSError:
        events.close()
        raise
    return events


class FolderEvents:
    """Linux's inotify, which queues an event before the write returns. Ignored folders cost no watch."""

    exact = True

    def __init__(self) -> None:
        from inotify_simple import INotify, flags

        self._queue = INotify()
        self._folders: dict[int, str] = {}
        self._overflow, self._dropped = flags.Q_OVERFLOW, flags.IGNORED
        entries = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
        self._wanted = entries | flags.MODIFY | flags.ATTRIB | flags.DELETE_SELF | flags.MOVE_SELF

    def add(self, folders: Collection[str]) -> bool:
        for folder in folders:
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):  # Its parent tells of it.
                self._folders[self._queue.add_watch(folder, self._wanted)] = folder
        if not self._folders:
            raise FileNotFoundError("There is no folder to watch.")
        return bool(folders)

    def take(self) -> set[str]:
        paths = set()
        for watch, mask, _, name in self._queue.read(timeout=0):
            if mask & self._overflow:
                raise OSError("More has changed than the system could report.")
            if folder := self._folders.get(watch):
                paths.add(os.path.join(folder, name) if name else folder)
            if mask & self._dropped:
                self._folders.pop(watch, None)
        if not paths and not self._folders:
            raise FileNotFoundError("The watched folders are gone.")
        return paths

    def close(self) -> None:
        self._queue.close()


class TreeEvents:
    """The watch on whole trees that macOS and Windows have. Its events come a little after the write."""

    exact = False

    def __init__(self, roots: Collection[str], *, recursive: bool) -> None:
        import watchfiles

        self._batches = watchfiles.watch(
            *roots,
            recursive=recursive,
            watch_filter=None,
            debounce=200,
            step=1,
            rust_timeout=1,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._first = next(self._batches)  # This starts the watch.

    def add(self, folders: Collection[str]) -> bool:
        return False

    def take(self) -> set[str]:
        events, self._first = self._first | next(self._batches), set()
        return {path for _, path in events}

    def close(self) -> None:
        self._batches.close()
