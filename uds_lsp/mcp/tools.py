"""An operation as a tool. An assistant pays for each byte of the list, so whatever is implied is left out."""

import inspect
import re
from typing import Any

import msgspec
from mcp import types

from uds_lsp.engine.parameters import Parameter, parameters
from uds_lsp.index.operations import Caller, Operation

# Where operations differ in what they call one kind of argument, the name that every tool has for it.
# HTTP shares the operations' names, and UDS's knowledge-graph skill fixes those.
_COMMON_NAMES = {"nodeId": "target", "maxHops": "max_hops", "files": "paths", "task": "text"}
_NAMES_IN = {"graph_feedback": {"id": "target"}}
_IN_INSTRUCTIONS = ("near", "offset")  # Many tools have these, so the server's instructions explain them.


def described(operation: Operation) -> types.Tool:
    own, names = parameters(operation, Caller.SERVICE), _names(operation)
    schema: dict[str, Any] = {"type": "object", "properties": {names[one.name]: _schema(one) for one in own}}
    if "target" in schema["properties"]:  # Its plural needs no description of its own.
        schema["properties"].get("targets", {}).pop("description", None)
    if required := [names[one.name] for one in own if one.required]:
        schema["required"] = required
    reads = operation.effect == "reads"
    description = " ".join((inspect.getdoc(operation.run) or operation.summary).split())
    return types.Tool(
        name=operation.tool,
        description=with_listed_names(operation, description),
        input_schema=schema,
        annotations=types.ToolAnnotations(
            read_only_hint=reads,
            destructive_hint=None if reads else operation.effect != "adds",
            open_world_hint=False,
        ),
    )


def by_own_names(operation: Operation, arguments: dict[str, Any]) -> dict[str, Any]:
    """Return a call's arguments under the names that the operation has for them."""
    own = {listed: name for name, listed in _names(operation).items()}
    return {own.get(name, name): value for name, value in arguments.items()}


def with_listed_names(operation: Operation, text: str) -> str:
    """Return a description or a message with each argument named as the tool lists it."""
    names = _names(operation)
    text = text.replace(f"They are: {', '.join(names)}.", f"They are: {', '.join(names.values())}.")
    return re.sub(r"`(\w+)`", lambda found: f"`{names.get(found[1], found[1])}`", text)


def _names(operation: Operation) -> dict[str, str]:
    renamed = _COMMON_NAMES | _NAMES_IN.get(operation.tool, {})
    return {one.name: renamed.get(one.name, one.name) for one in parameters(operation, Caller.SERVICE)}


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
