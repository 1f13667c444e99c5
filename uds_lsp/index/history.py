"""A project's git history: read in one pass, kept between runs, and extended as commits are made."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.index.cache import CacheFile
from uds_lsp.index.store import Store
from uds_lsp.workspace.commits import (
    MAX_COMMITS,
    Commit,
    Head,
    Touch,
    extend_commits,
    head_of,
    is_ancestor,
    read_commits,
)
from uds_lsp.workspace.consulting import UNWATCHED, consult
from uds_lsp.workspace.git import GitError, NoGitError

if TYPE_CHECKING:
    from uds_lsp.index.project import Project

T = TypeVar("T")
# A check asks for the head thousands of times, and no commit is as quick as this.
_TRUSTED_SECONDS = 0.001
# How long git is left alone after a failure: so long, and so much more for each second that it took.
_REST_SECONDS, _REST_PER_SECOND = 1, 5


class Log(Struct, dict=True):
    """The commits up to one head, each before its parents. Paths count from the project's root."""

    head: str = ""
    cut_off: tuple[str, ...] = ()
    commits: list[Commit] = []

    @property
    def is_whole(self) -> bool:
        """Whether it reaches back to the first commit."""
        return bool(self.commits) and not self.cut_off and len(self.commits) < MAX_COMMITS

    @cached_property
    def by_path(self) -> dict[str, list[tuple[int, Touch]]]:
        """What was done at each path, newest first, with the index of the commit."""
        found: dict[str, list[tuple[int, Touch]]] = {}
        for index, commit in enumerate(self.commits):
            for touch in commit.touches:
                found.setdefault(touch.path, []).append((index, touch))
        return found

    def lineage(self, path: str) -> Iterator[tuple[int, Touch]]:
        """Yield what was done to a file, newest first, and go on under each name that it had before."""
        start = 0
        while path:
            touches, name, path = self.by_path.get(path, ()), path, ""
            for index, touch in touches:
                if index >= start:
                    yield index, touch
                    if touch.before and all(one.path != name for one in touch.before):
                        path, start = touch.before[0].path, index + 1
                        break


class History(Store):
    """With no repository, no commit or no git, the log is empty."""

    def __init__(self, project: "Project") -> None:
        super().__init__(project)
        self._head: Head | None = None
        self._trusted_until = 0.0
        self._log: Log | None = None
        self._left: Head | None = None  # The last head whose move was announced.
        self._trouble: UserError | None = None  # Why git last gave no answer.
        self._resting_until = 0.0

    def has_just_moved(self) -> bool:
        """Say, once, that a commit or a checkout has outdated what was read. Another thread may ask this."""
        head = self._head
        if head is None or head is self._left or not head.has_moved():
            return False
        self._left = head
        return True

    def ask(self, question: Callable[[], T]) -> T | None:
        """Return the answer to a question that runs git, or None if git gives none. That must not be kept.

        The user is told. For a while git is then left alone, since a check would wait for it at every file.
        """
        started = time.perf_counter()
        if self._trouble is None or started > self._resting_until:
            try:
                return question()
            except (GitError, NoGitError) as error:
                ended = time.perf_counter()
                self._trouble = error
                self._resting_until = ended + _REST_SECONDS + _REST_PER_SECOND * (ended - started)
        consult(UNWATCHED)  # No file shows when git will work again.
        if isinstance(self._trouble, NoGitError):
            self.project.caveats[f"Nothing here rests on git's history. {self._trouble}"] = None
        else:
            self.project.failures[f"Results that rest on git's history are missing. {self._trouble}"] = None
            self.project.unanswered += 1
        return None

    def head(self) -> Head | None:
        """Return what is checked out now, or None if there is no commit. It runs git only after a change."""
        if (now := time.perf_counter()) > self._trusted_until:
            if self._head is None or self._head.has_moved():
                self._head = self.ask(lambda: head_of(self.project.root))
            # Each answer that goes without the head must be marked, so a failure is not trusted.
            self._trusted_until = now + _TRUSTED_SECONDS if self._head or not self._trouble else 0
        return self._head if self._head and self._head.commit else None

    def log(self) -> Log:
        """Return the commits. If git does not tell them, the log has none, and no head."""
        head, known = self.head(), self._log
        if head is None:
            return Log()
        if known and (known.head, known.cut_off) == (head.commit, head.cut_off):
            return known
        return self.ask(lambda: self._read(head)) or Log()

    def _read(self, head: Head) -> Log:
        root = self.project.root
        file = CacheFile(root, "history", Log, head.view)
        known = self._log or file.load() or Log()
        if (known.head, known.cut_off) != (head.commit, head.cut_off):
            goes_on = known.commits and known.cut_off == head.cut_off
            if goes_on and is_ancestor(root, known.head, head.commit):
                commits = extend_commits(root, head, known.head, known.commits)
            else:
                commits = read_commits(root, head)
            known = Log(head.commit, head.cut_off, commits)
            file.save(known)
        self._log = known
        return known
