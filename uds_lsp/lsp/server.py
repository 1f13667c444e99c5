"""The pygls server: its lifecycle, and the modules that register its features."""

import asyncio
import gc
import os
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError, JsonRpcException, JsonRpcInternalError
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

from uds_lsp import __version__
from uds_lsp.base.errors import log_failure
from uds_lsp.base.limits import MAX_MESSAGE_BYTES
from uds_lsp.engine.engine import Engine
from uds_lsp.lsp import actions, commands, diagnostics, hierarchy, language, requests, sync
from uds_lsp.lsp.client import Client
from uds_lsp.lsp.pygls_faults import Protocol, converter
from uds_lsp.lsp.session import Session
from uds_lsp.lsp.stdin import Input
from uds_lsp.lsp.uris import workspace_folders

_CLIENT_CHECK_SECONDS = 2.0
_SLOW_REQUESTS_AT_ONCE = 32
# Python's own 5 ms would make each keystroke wait that long, several times, for a slow request's thread.
_SWITCH_SECONDS = 0.0005


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "uds-lsp",
            __version__,
            types.TextDocumentSyncKind.Full,
            protocol_cls=Protocol,
            converter_factory=converter,
            max_workers=_SLOW_REQUESTS_AT_ONCE,
        )

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls calls this while it handles an error. It answers that of a request itself."""
        if source is JsonRpcException:
            reason = f"A message is not valid JSON, or is past the limit of {MAX_MESSAGE_BYTES // 2**20} MB."
            self.protocol.refuse(None, types.ErrorCodes.ParseError, reason)
        elif source is JsonRpcInternalError and self.protocol.msg_id is not None:
            log_failure("a response")
            self.protocol.refuse(
                self.protocol.msg_id, types.ErrorCodes.InternalError, "The result is not JSON."
            )
        elif source is FeatureNotificationError and not isinstance(error, BrokenPipeError):
            log_failure("a notification")


async def serve(
    descriptor: int, already_read: bytes, output: BinaryIO, head_start: Connection | None
) -> None:
    """Serve one client until it leaves, and then end the process."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    server, stream = Server(), Input(descriptor, already_read)
    session = Session(server, Engine(), head_start)
    _register_lifecycle(
        server, session, session.in_background(diagnostics.keep_current(session, stream.drained))
    )
    for module in (sync, language, hierarchy, actions, commands, requests):
        module.register(server, session)
    gc.freeze()
    gc.enable()
    server.protocol.set_writer(StdoutWriter(output))
    try:
        await run_async(threading.Event(), stream, server.protocol, error_handler=server.report_server_error)
    finally:  # After `exit` too, for which pygls raises SystemExit.
        _leave(server, session)


def _register_lifecycle(server: Server, session: Session, checking: "asyncio.Task[None]") -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        sent: Any = params.capabilities
        session.projects.client = Client(sent.sent, server.workspace.position_encoding or "utf-16")
        uris = [folder.uri for folder in params.workspace_folders or ()]
        session.projects.folders = dict(workspace_folders(uris, params.root_uri, params.root_path))
        if not session.client.takes_action_literals:  # LSP allows the options only with literals.
            del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]
        if session.client.pulls_diagnostics:  # pygls advertises what is registered when this returns.
            diagnostics.register_pull(server, session)
        # In a container the client's process is not visible, and then its absence means nothing.
        if params.process_id and params.process_id > 0 and _is_alive(params.process_id):
            session.in_background(_leave_with(server, session, params.process_id))
        server.protocol.started = True

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        with session.turns.at_once():
            session.folders_changed()

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        server.protocol.stopping = True
        checking.cancel()


async def _leave_with(server: Server, session: Session, client: int) -> None:
    while _is_alive(client):
        await asyncio.sleep(_CLIENT_CHECK_SECONDS)
    _leave(server, session)


def _leave(server: Server, session: Session) -> None:
    session.end()
    sys.stderr.flush()
    os._exit(0 if server.protocol.stopping else 1)  # Without waiting for threads that block on input.


def _is_alive(pid: int) -> bool:
    if os.name == "nt":  # There `os.kill` would end the process. The end of input still ends us.
        return True
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True
