"""The graph engine's HTTP interface that UDS's knowledge-graph skill calls. It only reads."""

import os
import re
import socketserver
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import msgspec

from uds_lsp import __version__
from uds_lsp.base.errors import NotFoundError, UserError, log_failure
from uds_lsp.base.patterns import compiled
from uds_lsp.engine.live import LiveProject
from uds_lsp.engine.parameters import ArgumentError, read_arguments
from uds_lsp.http.peers import is_another_user
from uds_lsp.index.operations import Caller, Operation

_HEALTH, _IMPACT = "/health", "/graph/impact-analysis"
_METHODS = {_HEALTH: ("GET", "HEAD"), _IMPACT: ("POST",)}
_LOOPBACK = compiled(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?", re.IGNORECASE)
_MAX_BODY = 64 * 1024
_FIELDS = ("nodeId", "maxHops")  # Clients of other graph engines send more, which we pass over.
_EXAMPLE = '{"nodeId": "SPEC-001", "maxHops": 3}'


class Server(socketserver.ThreadingTCPServer):
    """This is no HTTPServer, since that asks the resolver for this machine's name."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # On Windows it would let two servers share a port.
    request_queue_size = 128
    live: LiveProject
    impact: Operation

    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UserError(
                f"Port {port} cannot be used: {error.strerror}. Choose another with --port."
            ) from error

    def answer_from(self, live: LiveProject) -> None:
        self.live = live
        self.impact = next(one for one in live.engine.operations("impact") if one.tool == "impact_analysis")

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_address[1]}"


class _RefusedError(Exception):
    """Its arguments are the status and the message."""


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    server_version, sys_version = f"uds-lsp/{__version__}", ""
    disable_nagle_algorithm = True  # Else the body waits 40 ms for the headers' acknowledgement.
    timeout = 60

    def handle(self) -> None:
        self._is_stranger = is_another_user(self.client_address[1], self.server.server_address[1])
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        try:
            answer = self._answer()
        except _RefusedError as refusal:
            self.send_error(*refusal.args)
        except (ConnectionError, TimeoutError):
            raise
        except UserError as error:
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        except Exception:
            log_failure("an HTTP request")
            self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, "Internal error. See the server's log.")
        else:
            self._send(HTTPStatus.OK, answer)

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET  # noqa: N815

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Answer with an error. The base class calls this too, for a request that it cannot parse."""
        self._send(code, {"error": message or HTTPStatus(code).phrase})

    def log_message(self, format: str, *args: Any) -> None:
        """Keep no access log: whoever started us in the background may never read it."""

    def _answer(self) -> object:
        body = self._body()
        if self._is_stranger:  # The project's files may be closed to them.
            raise _RefusedError(HTTPStatus.FORBIDDEN, "Only the user who started this server is served.")
        # A web page can reach loopback too: directly, which shows in Origin, or under its own name.
        host, origin = ", ".join(self.headers.get_all("Host", ())), self.headers.get("Origin")
        if not _LOOPBACK.fullmatch(host):
            raise _RefusedError(HTTPStatus.FORBIDDEN, "The Host must be localhost or 127.0.0.1.")
        if origin is not None and origin != f"http://{host}":
            raise _RefusedError(HTTPStatus.FORBIDDEN, "Requests from another Origin are not served.")
        if self._route not in _METHODS:
            raise _RefusedError(HTTPStatus.NOT_FOUND, f"The paths are GET {_HEALTH} and POST {_IMPACT}.")
        if self.command not in _METHODS[self._route]:
            raise _RefusedError(HTTPStatus.METHOD_NOT_ALLOWED, f"Use {_METHODS[self._route][0]}.")
        if self._route == _HEALTH:
            return {"status": "ok", "mode": "service", "version": __version__}
        return self._impact(body)

    @property
    def _route(self) -> str:
        return self.path.partition("?")[0].rstrip("/")

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0").strip()
        if "Transfer-Encoding" in self.headers or not re.fullmatch("[0-9]{1,18}", length):
            raise _RefusedError(HTTPStatus.LENGTH_REQUIRED, "Send the body with a valid Content-Length.")
        if int(length) > _MAX_BODY:
            raise _RefusedError(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"The body may have {_MAX_BODY:,} bytes."
            )
        return self.rfile.read(int(length))

    def _impact(self, body: bytes) -> object:
        operation = self.server.impact
        try:
            sent = msgspec.json.decode(body.decode("utf-8-sig"), type=dict[str, Any])
            given = {name: sent.get(name) for name in _FIELDS}
            if given["nodeId"] in (None, ""):
                raise ArgumentError("`nodeId` is missing.")
            asked = read_arguments(operation, Caller.SERVICE, given | {"full": True})
        except (msgspec.DecodeError, UnicodeError, RecursionError, ArgumentError) as error:
            reason = str(error).removesuffix(".")
            raise _RefusedError(HTTPStatus.BAD_REQUEST, f"{reason}. Send JSON like {_EXAMPLE}.") from error
        try:
            return self.server.live.run(operation, asked)
        except NotFoundError as error:
            raise _RefusedError(HTTPStatus.NOT_FOUND, str(error)) from error

    def _send(self, status: int, answer: object) -> None:
        body = msgspec.json.encode(answer) + b"\n"
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if status == HTTPStatus.METHOD_NOT_ALLOWED and self._route in _METHODS:
            self.send_header("Allow", ", ".join(_METHODS[self._route]))
        if status != HTTPStatus.OK:
            self.send_header("Connection", "close")  # A body may be left unread.
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
