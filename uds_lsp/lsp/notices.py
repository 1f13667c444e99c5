"""Messages that take time to work out, and so follow the answer that they belong to."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from uds_lsp.base.errors import log_failure

_HEAD_START_SECONDS = 0.25  # For sending the answer, and for the changes that the editor then reports.


class Notices:
    """Any thread may add one. `show` is called on the main loop."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self._show, self._loop = show, asyncio.get_running_loop()
        self._worker = ThreadPoolExecutor(1, "notices")
        self._waiting: dict[tuple[str, str], asyncio.TimerHandle] = {}

    def add(self, root: str, topic: str, work_out: Callable[[], str]) -> None:
        """Show a message once it is ready. It replaces one on the same topic that has not begun."""
        self._loop.call_soon_threadsafe(self._schedule, (root, topic), work_out)

    def _schedule(self, key: tuple[str, str], work_out: Callable[[], str]) -> None:
        def begin() -> None:
            del self._waiting[key]
            self._worker.submit(self._tell, work_out)

        if key in self._waiting:
            self._waiting[key].cancel()
        self._waiting[key] = self._loop.call_later(_HEAD_START_SECONDS, begin)

    def _tell(self, work_out: Callable[[], str]) -> None:
        try:
            if message := work_out():
                self._loop.call_soon_threadsafe(self._show, message)
        except Exception:
            log_failure("a notice")
