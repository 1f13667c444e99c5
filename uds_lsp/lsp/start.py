"""Start the server. Importing pygls takes half a second, so indexing begins before it, in another process."""

import gc
import json
import os
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from uds_lsp.engine.engine import Engine
from uds_lsp.lsp.uris import workspace_folders
from uds_lsp.workspace.roots import root_of

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


_LONGEST_PEEK = 2**20


def serve_stdio() -> NoReturn:
    if sys.stdin.isatty():
        print(
            "uds-lsp: waiting for an editor on standard input. For the commands, see --help.", file=sys.stderr
        )
    descriptor, output = _take_input(), sys.stdout.buffer
    sys.stdout = sys.stderr  # A stray print must not corrupt the protocol.
    gc.disable()  # Until the first index is built: imports make nothing to collect.
    first, head_start = _first_message(descriptor), None
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):  # The server reports bad params.
        params = json.JSONDecoder().raw_decode(first.partition(b"\r\n\r\n")[2].decode(errors="replace"))[0][
            "params"
        ]
        uris = [folder["uri"] for folder in params.get("workspaceFolders") or ()]
        folders = workspace_folders(uris, params.get("rootUri"), params.get("rootPath"))
        head_start = _fill_cache_meanwhile([folder for folder, _ in folders])

    import asyncio

    from uds_lsp.lsp.server import serve

    asyncio.run(serve(descriptor, first, output, head_start))
    raise AssertionError("The server ends the process.")


def _take_input() -> int:
    """Return a descriptor of standard input that no child process gets.

    On Windows, a Python that starts with a pipe on which our reader waits would hang until the next message.
    """
    own, nothing = os.dup(sys.stdin.fileno()), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, sys.stdin.fileno())
    os.close(nothing)
    return own


def _first_message(descriptor: int) -> bytes:
    """Read up to the end of `initialize`. This only peeks: pygls gets the same bytes."""
    data = b""
    while len(data) < _LONGEST_PEEK and (more := os.read(descriptor, _LONGEST_PEEK)):
        data += more
        header, gap, body = data.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)Content-Length: *(\d{1,9})", header)
        if gap and (length is None or len(body) >= int(length[1])):
            break
    return data


def _fill_cache_meanwhile(folders: list[str]) -> "Connection | None":
    """Start the other process. It sends its progress, and at the end the listings by root."""
    if not folders:
        return None
    from uds_lsp.index.workers import process_context

    context = process_context()
    receiver, sender = context.Pipe(duplex=False)
    context.Process(target=_fill_cache, args=(folders, sender, receiver)).start()
    sender.close()
    return receiver


def _fill_cache(folders: list[str], sender: "Connection", receiver: "Connection") -> None:
    receiver.close()  # So that sending fails, and ends this process, once the server is gone.
    try:
        engine, listings = Engine(), {}
        for root in (root_of(folder, folder) for folder in folders):
            project = engine.open(root, lambda done, total: sender.send((done, total)))
            project.fill_cache()
            listings[root] = project.listing
        sender.send(listings)
    finally:
        os._exit(0)  # The server indexes whatever is missing, and reports any failure itself.
