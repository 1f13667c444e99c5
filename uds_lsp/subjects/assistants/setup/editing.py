"""Add our entries to the text of one settings file, or take them out of it."""

import re
from collections.abc import Collection, Sequence

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.assistants.setup.additions import HOOKS, SERVERS, Addition
from uds_lsp.syntax import jsonc
from uds_lsp.syntax.jsonc import Node

_SECOND_NAME = "uds-lsp"  # For our server, where another program has the name `uds`.
_RUNS_HOOK = compiled(r"""uds[-_]lsp\S*\s+hook\b""")
_CHAINS = compiled(r"[;&|\n`]|\$\(")
_IDLE = compiled(r"(?:;|\|\|)\s*(?:exit 0|true)\s*$|\d?>&\d")  # These start no other program.


def with_additions(text: str, additions: Sequence[Addition]) -> str:
    """Return the text with each addition that it lacks. One that the user has adapted counts as there."""
    for addition in additions:
        top, keys = _top(text), addition.keys
        if _entry(top, addition):
            continue
        if keys[0] == SERVERS and top.at(keys):
            keys = (SERVERS, _SECOND_NAME)
            if top.at(keys):
                raise UserError(f"Other servers have the names uds and {_SECOND_NAME}.")
        depth = max(depth for depth in range(len(keys) + 1) if top.at(keys[:depth]))
        parent, missing = top.at(keys[:depth]), keys[depth:]
        if parent is None or not isinstance(parent.value, dict if missing else list):
            raise UserError(f"`{'.'.join(keys[:depth])}` is not {'an object' if missing else 'a list'}.")
        value = [addition.value] if addition.is_hook and missing else addition.value
        for key in reversed(missing[1:]):
            value = {key: value}
        text = jsonc.appended(text, parent, missing[0] if missing else "", value)
    return text


def present(text: str, additions: Sequence[Addition]) -> list[str]:
    """Return names for the additions that a text has, and for the objects and lists that would hold them."""
    top = _top(text)
    holders = (one.keys[:depth] for one in additions for depth in range(len(one.keys) + one.is_hook))
    entries = [_name(one) for one in additions if _entry(top, one)]
    return [*entries, *dict.fromkeys(".".join(keys) for keys in holders if top.at(keys))]


def has_entries(text: str, additions: Sequence[Addition]) -> bool:
    """Say whether a text starts our hook or our server."""
    return any(_entry(_top(text), one) for one in additions if len(one.keys) > 1)


def without_additions(text: str, additions: Sequence[Addition], kept: Collection[str]) -> str:
    """Return the text without our entries and what held only them, but for those that are named in `kept`."""
    original = text
    for addition in reversed(additions):
        top = _top(text)
        # The client needs a setting such as `version` for as long as the file holds anything else.
        needed = len(addition.keys) == 1 and (len(top.children) > 1 or text == original)
        if needed or _name(addition) in kept or not (found := _entry(top, addition)):
            continue
        if addition.is_hook and _does_more(found[1]):
            continue
        text = jsonc.removed(text, *found)
        for depth in reversed(range(1, len(addition.keys) + addition.is_hook)):
            top, keys = _top(text), addition.keys[:depth]
            parent, holder = top.at(keys[:-1]), top.at(keys)
            is_bare = holder and not text[holder.start + 1 : holder.end - 1].strip()
            if parent and holder and is_bare and ".".join(keys) not in kept:
                text = jsonc.removed(text, parent, holder)
    return text


def _name(addition: Addition) -> str:
    return "entry " + ".".join(addition.keys)


def _top(text: str) -> Node:
    top = jsonc.parse(text)
    if isinstance(top, int):
        line = text.count("\n", 0, top) + 1
        raise UserError(f"It is not valid JSON (see line {line}).")
    if not isinstance(top.value, dict):
        raise UserError("It does not hold a JSON object.")
    return top


def _entry(top: Node, addition: Addition) -> tuple[Node, Node] | None:
    """Return the object or list that holds an addition, and the addition itself, if the file has it."""
    if addition.keys[0] == SERVERS:
        servers = top.at([SERVERS])
        return (
            next(((servers, one) for one in servers.children if _is_our_server(one)), None)
            if servers
            else None
        )
    found = top.at(addition.keys)
    if found is None or not addition.is_hook:
        return (top, found) if found else None
    for item in found.children:
        group = item.at([HOOKS])
        for hook in group.children if group else [item]:
            if (command := hook.at(["command"])) and _RUNS_HOOK.search(str(command.value)):
                # The user may have put hooks of their own into our group.
                return (group, hook) if group and len(group.children) > 1 else (found, item)
    return None


def _does_more(entry: Node) -> bool:
    """Say whether the user has chained a command of their own to our hook, which would go with it."""
    group = entry.at([HOOKS])
    commands = (hook.at(["command"]) for hook in (group.children if group else [entry]))
    return any(_CHAINS.search(_IDLE.sub("", str(one.value))) for one in commands if one)


def _is_our_server(server: Node) -> bool:
    words = " ".join(str(part.value) for key in ("command", "args") if (part := server.at([key])))
    return re.search(r"uds[-_]lsp(?:\.exe|[@=\[]\S*)?\W+mcp\b", words) is not None
