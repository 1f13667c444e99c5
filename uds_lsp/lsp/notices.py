"""Messages that take time to work out, and so follow the answer that they belong to."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from uds_lsp.base.errors import log_failure


class Notices:
    def __init__(self, show: Callable[[str], object]) -> None:
        self._show = show
        self._worker = ThreadPoolExecutor(1, "notices")
        self._waiting: dict[tuple[str, str], Future[None]] = {}

    def add(self, root: str, topic: str, work_out: Callable[[], str]) -> None:
        """Show a message once it is ready. It replaces one on the same topic that has not begun."""
        self._waiting = {key: future for key, future in self._waiting.items() if not future.done()}
        if earlier := self._waiting.get((root, topic)):
            earlier.cancel()
        self._waiting[root, topic] = self._worker.submit(self._tell, work_out)

    def _tell(self, work_out: Callable[[], str]) -> None:
        try:
            if message := work_out():
                self._show(message)
        except Exception:
            log_failure("a notice")
