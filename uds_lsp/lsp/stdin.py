"""Standard input as the stream that pygls reads its frames from."""

import asyncio
import os
import re
import threading
from contextlib import suppress

from uds_lsp.base.limits import MAX_MESSAGE_BYTES
from uds_lsp.base.patterns import compiled

_CHUNK = 2**20
_LENGTH = compiled(rb"^content-length: *", re.IGNORECASE)


class Input(asyncio.StreamReader):
    """One thread feeds it whatever has arrived, where pygls's own reader wakes a thread for each line."""

    def __init__(self, descriptor: int, already_read: bytes) -> None:
        super().__init__(limit=MAX_MESSAGE_BYTES)
        self.drained = asyncio.Event()  # Set while every message that has arrived is dispatched.
        self._unread = 0
        self.feed_data(already_read)
        arguments = (descriptor, asyncio.get_running_loop())
        threading.Thread(target=self._pump, args=arguments, name="reader", daemon=True).start()

    def feed_data(self, data: bytes) -> None:  # type: ignore[override]
        self._unread += len(data)
        self.drained.clear()
        super().feed_data(data)

    async def readline(self) -> bytes:
        if not self._unread:
            self.drained.set()
        line = await super().readline()
        self._unread -= len(line)
        return _LENGTH.sub(b"Content-Length: ", line)  # pygls knows this spelling only.

    async def readexactly(self, n: int) -> bytes:
        """Return a message's body. One past the limit is dropped as it comes, and stands as invalid JSON."""
        try:
            if n > MAX_MESSAGE_BYTES:
                for start in range(0, n, _CHUNK):
                    await super().readexactly(min(_CHUNK, n - start))
                return b"?"
            return await super().readexactly(n)
        except asyncio.IncompleteReadError:
            return b""
        finally:
            self._unread -= n
            # A request's task must start before the next message changes its document.
            await asyncio.sleep(0)

    def _pump(self, descriptor: int, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            with suppress(OSError):
                while data := os.read(descriptor, _CHUNK):
                    loop.call_soon_threadsafe(self.feed_data, data)
            loop.call_soon_threadsafe(self.feed_eof)
