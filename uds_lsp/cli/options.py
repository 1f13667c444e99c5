"""An operation's arguments as options of the command line."""

import os
import re
from argparse import ArgumentParser, Namespace
from typing import Any, Literal, get_args, get_origin

from uds_lsp.base.errors import UserError
from uds_lsp.engine.parameters import Parameter, parameters, read_arguments
from uds_lsp.index.operations import Arguments, Caller, Operation

_FORMAT = "format"  # Where an operation has this argument, `--json` is one of its choices.


def add_options(parser: ArgumentParser, operation: Operation) -> None:
    own = parameters(operation, Caller.COMMAND)
    # An option that takes several words would swallow the positional ones after it.
    greedy = not any(one.usage.positional for one in own)
    output = parser.add_mutually_exclusive_group() if operation.gives not in (None, type(None)) else None
    for one in own:
        names = [one.field] if one.usage.positional else one.usage.flags or [one.name]
        target = output if output and one.field == _FORMAT else parser
        target.add_argument(*names, **_settings(one, greedy=greedy))
    if output:
        output.add_argument("--json", action="store_const", const="json", dest=_FORMAT, help="Print JSON.")


def arguments_of(operation: Operation, given: Namespace) -> Arguments:
    values = {}
    for one in parameters(operation, Caller.COMMAND):
        value = getattr(given, one.field)
        if one.usage.words:
            value = " ".join(value)
        elif one.usage.commas and value:
            value = _listed(one.name, value)
        values[one.name] = value
    return read_arguments(operation, Caller.COMMAND, values)


def _listed(name: str, words: list[str]) -> list[str]:
    """Return the items of `a,b`. A list in brackets or quotes, such as `["a", "b"]`, is read as one."""
    items: list[str] = []
    text = ",".join(word.replace("，", ",").strip(" ,") for word in words)
    for found in re.finditer(r"""(\[[^\]]*\]|"[^"]*"|'[^']*')(?=\s*(?:,|$))|[^,\s][^,]*""", text):
        if found[1]:
            from uds_lsp.syntax.yaml.read import parse

            parsed = parse(found[1])
            if not parsed.problems and all(item.kind == "scalar" for item in parsed.documents[0].items):
                items += (item.text for item in parsed.documents[0].scalars())
                continue
        if found[0].startswith(("[", "{", '"')):
            raise UserError(f"{name} takes words with commas between them, as in `a,b`.")
        items.append(found[0].strip())
    return list(filter(None, items))


def wants_json(given: Namespace) -> bool:
    return getattr(given, _FORMAT, None) == "json"


def with_file_names_marked(operation: Operation, words: list[str]) -> list[str]:
    """Put `./` before a file named like an option, since hooks pass `-notes.md` with no `--` before it."""
    own = parameters(operation, Caller.COMMAND)
    if not any(one.usage.positional and get_origin(one.kind) is tuple for one in own):
        return words
    flags = {"--", "-h", "--help", "--json", *(flag for one in own for flag in (one.name, *one.usage.flags))}

    def is_file(word: str) -> bool:
        unknown = word.startswith("-") and word.partition("=")[0] not in flags
        return unknown and (os.path.lexists(word) or re.fullmatch(r"[^=]+\.[A-Za-z]\w*", word) is not None)

    valued = {flag for one in own if one.kind is not bool for flag in (one.name, *one.usage.flags)}
    end = words.index("--") if "--" in words else len(words)
    return [
        os.path.join(".", word)
        if at < end and is_file(word) and not (at and words[at - 1] in valued)
        else word
        for at, word in enumerate(words)
    ]


def _settings(parameter: Parameter, *, greedy: bool) -> dict[str, Any]:
    """Return the keywords of `add_argument`. Defaults stay None, so that the operation's own apply."""
    kind, usage = parameter.kind, parameter.usage
    note = f" (default: {parameter.default})" if parameter.default and not parameter.required else ""
    settings: dict[str, Any] = {"help": ((parameter.meta.description or "") + note).replace("%", "%%")}
    if not usage.positional:
        settings |= {"dest": parameter.field, "required": parameter.required}
    if kind is bool:
        return settings | {"action": "store_true"}
    if get_origin(kind) is Literal:
        settings["choices"] = get_args(kind)
    elif kind in (int, float):
        settings |= {"type": kind, "metavar": usage.metavar or "N"}
    else:
        settings["metavar"] = parameter.name if usage.positional else usage.metavar or "TEXT"
    several = get_origin(kind) is tuple or usage.words
    if usage.positional:
        return settings | {"nargs": "*" if several else None if parameter.required else "?"}
    return settings | ({"action": "extend", "nargs": "+" if greedy else 1} if several else {})
