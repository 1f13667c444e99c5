"""An operation as a tool. An assistant pays for each byte of the list, so whatever is implied is left out."""

import inspect
import re
from typing import Any

import msgspec
from mcp import types

from uds_lsp.engine.parameters import Parameter, parameters
from uds_lsp.index.operations import Caller, Operation

_IN_INSTRUCTIONS = ("near", "offset")  # Many tools have these, so the server's instructions explain them.


def described(operation: Operation) -> types.Tool:
    own = parameters(operation, Caller.SERVICE)
    schema: dict[str, Any] = {"type": "object", "properties": {one.name: _schema(one) for one in own}}
    if "nodeId" in schema["properties"]:  # Its plural needs no description of its own.
        schema["properties"].get("nodeIds", {}).pop("description", None)
    if required := [one.name for one in own if one.required]:
        schema["required"] = required
    reads = operation.effect == "reads"
    description = " ".join((inspect.getdoc(operation.run) or operation.summary).split())
    return types.Tool(
        name=operation.tool,
        description=description,
        input_schema=schema,
        annotations=types.ToolAnnotations(
            read_only_hint=reads,
            destructive_hint=None if reads else operation.effect != "adds",
            open_world_hint=False,
        ),
    )


def _schema(parameter: Parameter) -> dict[str, Any]:
    schema = msgspec.json.schema(parameter.annotation)
    description = schema.pop("description", "")
    if "enum" in schema:
        description = description.partition("One of ")[0].strip()
    elif "maximum" in schema:
        description = re.sub(r"^From \d+ to \d+\. ?", "", description)
    if description and parameter.name not in _IN_INSTRUCTIONS:
        schema["description"] = description
    if parameter.default and not parameter.required:
        schema["default"] = msgspec.to_builtins(parameter.default)
    obvious = ("minLength", "maxLength", *["minimum"] * ("maximum" not in schema))
    return {key: value for key, value in schema.items() if key not in obvious}
