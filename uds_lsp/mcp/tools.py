"""An operation as a tool: its description and its schemas."""

import inspect
from typing import Any

import msgspec
from mcp import types

from uds_lsp.engine.parameters import parameters
from uds_lsp.index.operations import Caller, Operation
from uds_lsp.mcp.capping import OMITTED_SCHEMA


def described(operation: Operation) -> types.Tool:
    return types.Tool(
        name=operation.tool,
        title=operation.summary,
        description=" ".join((inspect.getdoc(operation.run) or operation.summary).split()),
        input_schema=_input_schema(operation),
        output_schema=_output_schema(operation),
        annotations=types.ToolAnnotations(
            title=operation.summary,
            read_only_hint=operation.effect == "reads",
            destructive_hint=operation.effect in ("writes", "removes"),
            idempotent_hint=operation.effect in ("reads", "removes"),
            open_world_hint=False,
        ),
    )


def _input_schema(operation: Operation) -> dict[str, Any]:
    own, properties = parameters(operation, Caller.SERVICE), {}
    for one in own:
        default = {} if one.required or one.default is None else {"default": msgspec.to_builtins(one.default)}
        properties[one.name] = msgspec.json.schema(one.annotation) | default
    required = [one.name for one in own if one.required]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _output_schema(operation: Operation) -> dict[str, Any]:
    """Return the result's schema. The protocol wants an object at the top, where msgspec puts a reference."""
    whole = msgspec.json.schema(operation.gives)
    definitions = whole["$defs"]
    for one in definitions.values():
        if "properties" in one:
            one["properties"] = {name: it for name, it in one["properties"].items() if "editorOnly" not in it}
    top: dict[str, Any] = definitions.pop(whole["$ref"].rpartition("/")[2])
    top["properties"]["omitted"] = OMITTED_SCHEMA
    return top | ({"$defs": definitions} if definitions else {})
