"""Slow work that gives way to quick work.

One thread at a time may use the index. A slow job runs on a thread of its own, and at each `checkpoint`
it lets the main loop in. If that changed the index, the job starts again, so it never sees two versions.
Outside a job, as on the command line, the functions here only do the work.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """Ends a job. It is no Exception, so that the guards around rules and features let it through."""


class WouldWait(BaseException):
    """Ends work that is done `without_waiting`, so that it can be done as a job instead."""


class _Restart(BaseException):
    """Unwinds a job so that it can start again."""


class Turns:
    """The lock on the index. `version` returns a value that differs after any change to it."""

    def __init__(self, version: Callable[[], object]) -> None:
        import threading

        self.version = version
        self.lock = threading.Condition(threading.Lock())
        self.wanted = False  # The main loop is waiting for the lock.
        self.committed: set[Job] = set()  # The jobs that are changing files.

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Take the lock for the main loop, at the running job's next checkpoint."""
        self.wanted = True
        with self.lock:
            self.wanted = False
            try:
                yield
            finally:
                self.lock.notify_all()

    def give_way(self) -> None:
        self.lock.wait_for(lambda: not self.wanted)

    def let_finish(self, seconds: float) -> None:
        """Wait, with the lock taken, for the jobs that are changing files."""
        self.lock.notify_all()
        self.lock.wait_for(lambda: not self.committed, seconds)


class Job:
    def __init__(self, turns: Turns) -> None:
        self.turns = turns
        self.cancelled = False
        self.drafts = 0  # How many trial versions of the index it has open, which nobody else may see.
        self.answers: dict[Hashable, Any] = {}  # What it has waited for, kept over restarts.

    @property
    def committed(self) -> bool:
        """It has begun to change files, so it must run to its end."""
        return self in self.turns.committed

    def run(self, work: Callable[[], T]) -> T:
        """Do the work on this thread, as often as it takes to get through it on one version."""
        token = _JOB.set(self)
        try:
            with self.turns.lock:
                while True:
                    self.turns.give_way()
                    try:
                        checkpoint()
                        return work()
                    except _Restart:
                        continue
                    finally:
                        self.turns.committed.discard(self)
                        self.turns.lock.notify_all()
        finally:
            _JOB.reset(token)


_JOB: ContextVar[Job | None] = ContextVar("job", default=None)
_MAY_WAIT: ContextVar[bool] = ContextVar("may wait", default=True)


def checkpoint() -> None:
    """Mark a place in a long loop where the index is whole, so that the job may pause or end there."""
    job = _JOB.get()
    if job is None or job.committed:
        return
    if job.cancelled:
        raise Cancelled
    if job.turns.wanted:
        if job.drafts:
            raise _Restart
        version = job.turns.version()
        job.turns.give_way()
        if job.turns.version() != version:
            raise _Restart


def waiting_for(answer: Callable[[], T], question: Hashable = None) -> T:
    """Wait for something outside, such as git or the editor, while others use the index.

    With a `question`, a job that starts again gets the same answer without waiting for it again.
    """
    if not _MAY_WAIT.get():
        raise WouldWait
    job = _JOB.get()
    if job is None or job.drafts:
        return answer()
    if question is None or question not in job.answers:
        version = job.turns.version()
        job.turns.lock.release()
        try:
            job.answers[question] = answer()
        finally:
            job.turns.lock.acquire()
        if not job.committed and job.turns.version() != version:
            raise _Restart
        checkpoint()
    result: T = job.answers[question]
    return result


def without_waiting(work: Callable[[], T]) -> T:
    """Do work on the main loop, and raise WouldWait as soon as it needs something outside."""
    token = _MAY_WAIT.set(False)
    try:
        return work()
    finally:
        _MAY_WAIT.reset(token)


@contextmanager
def drafting() -> Iterator[None]:
    """Mark a stretch in which the index holds trial texts. A job leaves it before it gives way."""
    job = _JOB.get()
    if job:
        job.drafts += 1
    try:
        yield
    finally:
        if job:
            job.drafts -= 1


def commit() -> None:
    """Mark the point from which the job is neither cancelled nor started again."""
    checkpoint()
    if job := _JOB.get():
        job.turns.committed.add(job)
