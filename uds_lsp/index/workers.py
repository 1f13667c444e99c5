"""Reading many files, on every core."""

import gc
import os
import sys
from _thread import allocate_lock
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from uds_lsp.index.facts import File
from uds_lsp.index.subject import Reader, imported
from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.disk import Signature
from uds_lsp.workspace.roles import Place

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.context import ForkContext, SpawnContext

# A file's path, the folder that its role counts from, the readers to run on it, its place and signature.
Order = tuple[str, str, Sequence[Reader], Place, Signature | None]

T = TypeVar("T")
_CHUNK = 24
_CHUNKS_AHEAD = 3  # A worker has so many, to go on with while this process is busy with one.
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
        with suppress(OSError, EOFError):  # A worker has ended, or a sandbox allows none: do the rest here.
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
    from multiprocessing.connection import wait

    joins_in = threading.active_count() == 1
    free = deque(range(len(chunks)))
    done: dict[int, list[T]] = {}
    with ExitStack() as stack:
        given = {stack.enter_context(_worker(work)): deque[int]() for _ in range(count - joins_in)}
        for number in range(len(chunks)):
            while number not in done:
                for link, numbers in [*given.items()] * _CHUNKS_AHEAD:
                    if free and len(numbers) < _CHUNKS_AHEAD:
                        numbers.append(free.popleft())
                        link.send(chunks[numbers[-1]])
                ready: list[Any] = wait(given, 0 if joins_in and free else None)
                for link in ready:
                    results = msgspec.msgpack.decode(link.recv_bytes(), type=kind)
                    done[given[link].popleft()] = results
                if not ready:
                    own = free.popleft()
                    done[own] = _results(work, chunks[own])
            yield done.pop(number)


@contextmanager
def _worker(work: Callable[..., object]) -> "Iterator[Connection]":
    """Start a process with a pipe of its own, which ends when it does.

    The workers of a `ProcessPoolExecutor` share one, and the pool hangs if one is killed as it writes.
    """
    context = process_context()
    ours, theirs = context.Pipe()
    with ours:
        with theirs:
            process = context.Process(target=_serve, args=(theirs, work), daemon=True)
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _serve(link: "Connection", work: Callable[..., object]) -> None:
    """Answer each chunk with its results. Threads tend the pipe, so that neither end waits for the other."""
    import threading
    from queue import SimpleQueue

    _follow_parent()
    chunks, answers = SimpleQueue[Any](), SimpleQueue[bytes]()
    for ends in ((link.recv, chunks.put), (answers.get, link.send_bytes)):
        threading.Thread(target=_pass_on, args=ends, daemon=True).start()
    _pass_on(lambda: msgspec.msgpack.encode(_results(work, chunks.get())), answers.put)


def _pass_on(take: Callable[[], T], put: Callable[[T], object]) -> None:
    try:
        while True:
            put(take())
    finally:
        os._exit(1)  # The parent does what is left, and reports any failure itself.


def _follow_parent() -> None:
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
