"""An operation's arguments as one caller sees them: their names, and reading them from what was sent."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_ARGUMENT_CHARACTERS
from uds_lsp.base.wording import camel_case
from uds_lsp.index.operations import Arguments, Caller, Operation, Usage


class ArgumentError(UserError):
    """The arguments have the wrong shape, so the operation was not run."""


class RangeError(ArgumentError):
    """The argument has the right shape, but is a number out of its range."""


class Parameter(Struct, frozen=True):
    field: str
    name: str  # What this caller calls it.
    annotation: Any
    kind: Any  # The annotation without its description and bounds.
    meta: Meta
    usage: Usage
    default: Any
    required: bool


@cache
def parameters(operation: Operation, caller: Caller) -> list[Parameter]:
    found = []
    for field in msgspec.structs.fields(operation.takes):
        optional = get_args(field.type)[1:] == (type(None),)  # None is only ever the default.
        annotation = get_args(field.type)[0] if optional else field.type
        kind, meta = get_args(annotation)[:2] if get_origin(annotation) is Annotated else (annotation, Meta())
        usage = (meta.extra or {}).get("usage", Usage())
        if caller in usage.only:
            required = field.required or caller in usage.required
            name = _name(field.name, usage, caller)
            found.append(Parameter(field.name, name, annotation, kind, meta, usage, field.default, required))
    return found


def read_arguments(
    operation: Operation, caller: Caller, given: Mapping[str, Any], *, strict: bool = False
) -> Arguments:
    """Check what a caller sent, by that caller's names. A null counts as left out.

    Unless `strict`, text stands for a number or a flag, as commands and assistants send it.
    """
    known = {one.name: one for one in parameters(operation, caller)}
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() - known.keys():
        raise ArgumentError(f"The arguments hold the unknown field `{name}`. They are: {', '.join(known)}.")
    values = {}
    for name, one in known.items():
        if name in given and (given[name] != "" or one.default != "" or one.required):
            values[one.field] = _converted(one, given[name], strict=strict)
        elif one.required:
            raise ArgumentError(f"`{name}` is missing.")
    return operation.takes(**values)


def _name(field: str, usage: Usage, caller: Caller) -> str:
    if caller is Caller.SERVICE:
        return usage.tool_name or field
    if caller is Caller.EDITOR:
        return camel_case(field)
    if usage.positional:
        return usage.metavar or field.upper()
    return usage.flags[0] if usage.flags else f"--{field.replace('_', '-')}"


def _converted(parameter: Parameter, value: Any, *, strict: bool) -> Any:
    # A list of files may be as long as it likes, but any other list counts as one text.
    texts = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]
    if (max if parameter.usage.positional else sum)([0, *map(len, texts)]) > MAX_ARGUMENT_CHARACTERS:
        raise ArgumentError(
            f"`{parameter.name}` is past the limit of {MAX_ARGUMENT_CHARACTERS:,} characters."
        )
    if isinstance(value, str) and parameter.kind is str and not parameter.meta.max_length:
        return value
    try:
        return msgspec.convert(value, parameter.annotation, strict=strict)
    except msgspec.ValidationError as error:
        least, most = parameter.meta.ge, parameter.meta.le
        if least is not None and isinstance(value, int | float):
            wanted = f"at least {least}" if most is None else f"from {least} to {most}"
            raise RangeError(f"`{parameter.name}` must be {wanted}.") from error
        raise ArgumentError(f"`{parameter.name}` is not valid: {error}.") from error
