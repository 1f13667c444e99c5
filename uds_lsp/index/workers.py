"""Reading many files, on every core."""

import gc
import os
import sys
from _thread import allocate_lock
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from uds_lsp.index.facts import File
from uds_lsp.index.subject import Reader, imported
from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.disk import Signature
from uds_lsp.workspace.roles import Place

if TYPE_CHECKING:
    from multiprocessing.context import ForkContext, SpawnContext

# A file's path, the folder that its role counts from, the readers to run on it, its place and signature.
Order = tuple[str, str, Sequence[Reader], Place, Signature | None]

T = TypeVar("T")
_CHUNK = 24
_YOUNG_OBJECTS = 100_000  # So that one large answer does not set off collection after collection.
_FILES_PER_PROCESS = 150  # With fewer, starting a process costs more than it saves.


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector. Indexing makes many objects and no cycles, so it only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        gc.enable()


def process_context() -> "ForkContext | SpawnContext":
    """Choose how workers start. Forking spares their imports, but is safe only on Linux with one thread."""
    import multiprocessing
    import threading

    if sys.platform == "linux" and threading.active_count() == 1:
        return multiprocessing.get_context("fork")
    # A spawned Python would otherwise import its first modules from the current folder: the workspace.
    os.environ["PYTHONSAFEPATH"] = "1"
    return multiprocessing.get_context("spawn")


class Reading:
    """One pass over some files. It touches no index, so any thread may run it."""

    def __init__(
        self, files: Sequence[File], orders: Sequence[Order], progress: Callable[[int, int], None] | None
    ) -> None:
        self.files, self._orders, self._progress = files, orders, progress
        self._fresh: list[File] | None = None
        self._running = allocate_lock()

    def run(self) -> list[File]:
        """Return each file as it has been read. A second caller waits for the first, and gets the same."""
        with self._running, collector_paused():
            if self._fresh is None:
                fresh: list[File] = []
                for chunk in read_files(self._orders):
                    fresh += chunk
                    if self._progress:
                        self._progress(len(fresh), len(self._orders))
                self._fresh = fresh
            return self._fresh


def read_files(orders: Sequence[Order]) -> Iterator[list[File]]:
    """Yield the files in order, some at a time."""
    from uds_lsp.index.reading import read_file

    for function in {reader.function for _, _, readers, *_ in orders for reader in readers}:
        imported(function)  # Once here, and not in each forked worker.
    yield from in_chunks(read_file, orders, list[File])


def in_chunks(
    work: Callable[..., T], orders: Sequence[tuple[Any, ...]], kind: type[list[T]]
) -> Iterator[list[T]]:
    """Yield the results of a module's function for each tuple of arguments, in order and some at a time."""
    chunks = [orders[start : start + _CHUNK] for start in range(0, len(orders), _CHUNK)]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(cores, 8, len(orders) // _FILES_PER_PROCESS)
    done = 0
    if processes > 1:
        from concurrent.futures import BrokenExecutor

        with suppress(OSError, BrokenExecutor):  # A sandbox that allows no more processes: do the rest here.
            for results in _in_processes(processes, work, chunks, kind):
                yield results
                done += 1
    for chunk in chunks[done:]:
        yield _results(work, chunk)


def _in_processes(
    count: int, work: Callable[..., T], chunks: Sequence[Sequence[tuple[Any, ...]]], kind: type[list[T]]
) -> Iterator[list[T]]:
    """Yield the chunks' results. This process is one of the `count`, unless it has other threads to run."""
    import threading
    from concurrent.futures import ProcessPoolExecutor

    joins_in = threading.active_count() == 1
    pool = ProcessPoolExecutor(count - joins_in, process_context(), initializer=follow_parent)
    try:
        jobs = [pool.submit(_packed, work, chunk) for chunk in chunks]
        # It takes the next chunk that no worker has been given.
        taken = (number for number, job in enumerate(jobs) if joins_in and job.cancel())
        own: dict[int, list[T]] = {}
        for number, job in enumerate(jobs):
            while not job.done() and (free := next(taken, None)) is not None:
                own[free] = _results(work, chunks[free])
            yield own.pop(number) if number in own else msgspec.msgpack.decode(job.result(), type=kind)
    finally:
        pool.shutdown(cancel_futures=True)


def follow_parent() -> None:
    """End this worker process when the one that started it ends, however that happens."""
    import multiprocessing
    import signal
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _results(work: Callable[..., T], orders: Sequence[tuple[Any, ...]]) -> list[T]:
    with unconsulted():  # As in a worker. Whoever uses a result consults its file.
        return [work(*order) for order in orders]


def _packed(work: Callable[..., object], orders: Sequence[tuple[Any, ...]]) -> bytes:
    return msgspec.msgpack.encode(_results(work, orders))
