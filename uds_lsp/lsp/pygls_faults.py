"""Everything that we override in pygls, through its public names.

tests/lsp/test_pygls_faults.py shows each fault in a plain pygls server:

- It never answers a message that is not JSON, has invalid params or comes after `shutdown`, nor a request
  whose result cannot be serialised. It serves requests before `initialize`.
- Its workspace splits lines at U+2028 and keys documents by the spelling of their URI, and it keeps a
  future for each change. So its handlers for documents are taken out, and `session` keeps ours.
- One capability in a form that lsprotocol does not know fails `initialize`. So they are read as plain JSON.
- Its converter walks a result that is plain JSON already, and takes a third of a second to learn the types
  of `initialize`.
"""

import logging
from enum import Enum
from typing import Any

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCProtocol,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    default_converter,
)

from uds_lsp.base.wording import camel_case

_CODES = types.ErrorCodes
_REFUSE = "refuse"


class Protocol(LanguageServerProtocol):
    lsp_text_document__did_open = lsp_text_document__did_change = lsp_text_document__did_close = None  # type: ignore[assignment]

    def __init__(self, server: Any, converter: Converter) -> None:
        super().__init__(server, converter)
        self.started = self.stopping = False
        # A second endpoint on the same stream, since this one sends nothing after `shutdown`.
        self._refuser = JsonRPCProtocol(server, converter)
        self._refuser.fm.feature(_REFUSE)(_raise)
        logging.getLogger("pygls").addHandler(logging.NullHandler())  # It logs each refusal as a crash.

    def refuse(self, id: Any, code: int, reason: str) -> None:
        self._refuser.set_writer(self.writer)  # type: ignore[arg-type]
        self._refuser.handle_message(JsonRPCRequestMessage(id, _REFUSE, self.VERSION, refusal(code, reason)))

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls calls this for every JSON object that it reads. One that it cannot take stays a dict."""
        if "jsonrpc" not in data or ("method" in data and self._objection(data)):
            return data
        try:
            return super().structure_message(dict(data))
        except JsonRpcException:
            return data

    def handle_message(self, message: Any) -> None:
        if attrs.has(type(message)):
            super().handle_message(message)
        elif not isinstance(message, dict):
            self.refuse(None, _CODES.ParseError, "A message is not a JSON object.")
        elif "id" in message and "method" not in message and "jsonrpc" in message:
            # An answer to us that is not valid. Whoever waits for it must hear that it failed.
            error = types.ResponseError(_CODES.InvalidRequest, "The answer is not valid.")
            failed: Any = types.ResponseErrorMessage(str(message["id"]), error)
            super().handle_message(failed)
        elif "id" in message:
            id = message["id"] if isinstance(message["id"], int | str) else None
            invalid = _CODES.InvalidParams, f"The params of {message.get('method')} are not valid."
            self.refuse(id, *(self._objection(message) or invalid))

    def _objection(self, data: dict[str, Any]) -> tuple[int, str] | None:
        """Return why a message may not be dispatched, whatever its params."""
        method = data.get("method")
        if not ("jsonrpc" in data and isinstance(method, str) and isinstance(data.get("id", 0), int | str)):
            return _CODES.InvalidRequest, "The version, the id or the method is not valid."
        if method == types.EXIT:
            return None
        if not self.started and method != types.INITIALIZE:
            return _CODES.ServerNotInitialized, f"{method} is not allowed before initialize."
        if self.stopping or (self.started and method == types.INITIALIZE):
            return _CODES.InvalidRequest, f"{method} is not allowed now."
        return None


class Capabilities:
    """The client's capabilities as it sent them, with the attributes that pygls looks for."""

    def __init__(self, sent: object) -> None:
        self.sent = sent if isinstance(sent, dict) else {}

    def __getattr__(self, name: str) -> Any:
        value = self.sent.get(camel_case(name))
        return Capabilities(value) if isinstance(value, dict) else value


def converter() -> Converter:
    result: Converter = default_converter()  # type: ignore[no-untyped-call]
    result.register_structure_hook(types.ClientCapabilities, lambda sent, _: Capabilities(sent))
    for kind in (JsonRPCRequestMessage, JsonRPCNotification):  # Our own methods keep their params as JSON.
        result.register_structure_hook(kind, lambda data, cls: cls(**{"params": None, **data}))
    result.register_unstructure_hook(JsonRPCResponseMessage, _fields)
    result.register_unstructure_hook(types.ResponseErrorMessage, _fields)  # Its id stays even when null.
    for once in (types.InitializeResult, types.ServerCapabilities):
        result.register_unstructure_hook(once, _as_json)
    return result


def refusal(code: int, reason: str) -> JsonRpcException:
    return JsonRpcException(message=reason, code=int(code))


def _raise(error: JsonRpcException) -> None:
    raise error


def _fields(message: Any) -> dict[str, Any]:
    return attrs.asdict(message, recurse=False)


def _as_json(value: Any) -> Any:
    if attrs.has(type(value)):
        return {camel_case(name): _as_json(one) for name, one in _fields(value).items() if one is not None}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    return value.value if isinstance(value, Enum) else value
