"""Progress in the editor, for indexing and for a request that proves slow."""

import time
import uuid
from collections.abc import Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_REPORT_SECONDS = 0.1


class ProgressBar:
    """A token may be used only once the client has accepted it, and the work may be over by then."""

    def __init__(self, server: LanguageServer, title: str, cancel: Callable[[], None] | None = None) -> None:
        self._progress, self._title, self._cancel = server.work_done_progress, title, cancel
        self._token = f"uds-{uuid.uuid4()}"
        self._shown, self._reported = False, 0.0
        self._last_words: str | None = None

    async def show(self) -> None:
        try:
            await self._progress.create_async(self._token)
        except JsonRpcException:
            return
        self._shown, cancel = True, self._cancel
        if cancel:
            self._progress.tokens[self._token].add_done_callback(lambda _: cancel())
        begin = types.WorkDoneProgressBegin(
            self._title, cancellable=bool(cancel), percentage=None if cancel else 0
        )
        self._progress.begin(self._token, begin)
        if self._last_words is not None:
            self.end(self._last_words)

    def report(self, done: int, total: int) -> None:
        if self._shown and time.monotonic() > self._reported + _REPORT_SECONDS:
            self._reported = time.monotonic()
            message, percentage = f"{done:,} of {total:,} files", done * 100 // total
            self._progress.report(
                self._token, types.WorkDoneProgressReport(message=message, percentage=percentage)
            )

    def end(self, message: str = "") -> None:
        self._last_words = message
        if self._shown:
            self._shown = False
            self._progress.end(self._token, types.WorkDoneProgressEnd(message=message or None))
