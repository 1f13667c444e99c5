"""Clocks, memory, and the tables that the results are printed in."""

import gc
import os
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def timed(work: Callable[[], object]) -> float:
    """In milliseconds. As in timeit, this process collects no garbage meanwhile."""
    gc.disable()
    try:
        started = time.perf_counter()
        work()
        return (time.perf_counter() - started) * 1000
    finally:
        gc.enable()


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def cpu_time(pid: int) -> float:
    """The milliseconds that a process's threads have run. Linux only."""
    return (
        sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e6
    )


def new_cache(scratch: Path) -> dict[str, str]:
    """An environment in which uds-lsp has nothing cached."""
    folders = {name: tempfile.mkdtemp(dir=scratch) for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME")}
    return {**os.environ, **folders, "UDS_NO_UPDATE_CHECK": "1", "UDS_LSP_PERSONAL": "off"}


@contextmanager
def peak_memory(pid: int) -> Iterator[list[float]]:
    """Yields a list that ends with the peak, in MB, of a process and its children. Linux only.

    It is the larger of the process's own high-water mark and the sampled sum over the whole tree, in
    which a page that processes share counts once.
    """
    samples, done = [0.0], threading.Event()

    def figure(process: int, file: str, name: str) -> float:
        with suppress(OSError, IndexError):
            return int(Path(f"/proc/{process}/{file}").read_text().split(name)[1].split()[0]) / 1024
        return 0

    def family(process: int) -> list[int]:
        with suppress(OSError):
            lists = Path(f"/proc/{process}/task").glob("*/children")
            children = [int(child) for path in lists for child in path.read_text().split()]
            return [process, *(member for child in children for member in family(child))]
        return []

    def sample() -> None:
        while not done.wait(0.02):
            together = sum(figure(member, "smaps_rollup", "Pss:") for member in family(pid))
            samples.append(max(samples[-1], together, figure(pid, "status", "VmHWM:")))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def compared(work: str, ours: float, peer: float, unit: str = "ms") -> list[str]:
    """A row with both figures, and the ratio of the peer's to ours."""
    return [work, f"{number(ours)} {unit}", f"{number(peer)} {unit}", f"{number(peer / ours)}×"]
