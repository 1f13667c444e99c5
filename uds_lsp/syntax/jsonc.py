"""Add to and take from JSON that may have comments and trailing commas, and leave the rest as it is."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Edit, apply_edits

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)\*/"
_TOKEN = compiled(rf"{_COMMENT}|({_STRING}|[][{{}}:,]|[^][{{}}:,\s/]+|\S)")
_REST_OF_LINE = compiled(r"(?:[ \t]*(?://[^\r\n]*|/\*.*?\*/))*[ \t]*(?=[\r\n])")


class Node(Struct):
    """A value with its place in the text."""

    value: Any
    start: int
    end: int
    children: list["Node"]
    key: str = ""  # In an object, its name, and `lead` is where that starts.
    lead: int = 0
    comma: int | None = None  # Where the comma after it is.

    def at(self, keys: Sequence[str]) -> "Node | None":
        """Return the value below some keys. Of two with one name the last counts, as in JavaScript."""
        if not keys:
            return self
        named = [one for one in self.children if one.key == keys[0]] if isinstance(self.value, dict) else []
        return named[-1].at(keys[1:]) if named else None


def parse(text: str) -> Node | int:
    """Return the top value, or the offset of the first syntax error."""
    tokens = (found for found in _TOKEN.finditer(text) if found[1])
    try:
        top = _value(next(tokens), tokens)
    except _UnexpectedError as error:
        return error.offset
    except (StopIteration, RecursionError):
        return len(text)
    return extra.start() if (extra := next(tokens, None)) else top


class _UnexpectedError(Exception):
    def __init__(self, token: re.Match[str]) -> None:
        self.offset = token.start()


def _value(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
    closer = {"{": "}", "[": "]"}.get(first[0])
    if closer is None:
        try:
            return Node(json.loads(first[0]), first.start(), first.end(), [])
        except ValueError as error:
            raise _UnexpectedError(first) from error
    children: list[Node] = []
    token = next(tokens)
    while token[0] != closer:
        lead, key = token, ""
        if closer == "}":
            if not lead[0].startswith('"') or next(tokens)[0] != ":":
                raise _UnexpectedError(lead)
            key, token = _value(lead, tokens).value, next(tokens)
        child = _value(token, tokens)
        child.key, child.lead, token = key, lead.start(), next(tokens)
        children.append(child)
        if token[0] == ",":
            child.comma, token = token.start(), next(tokens)
        elif token[0] != closer:
            raise _UnexpectedError(token)
    value = {one.key: one.value for one in children} if closer == "}" else [one.value for one in children]
    return Node(value, first.start(), token.end(), children)


def appended(text: str, parent: Node, key: str, value: object) -> str:
    """Return the text with a last item in an object or an array, in its layout. It only inserts."""
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := re.search(r'(?m)^([ \t]+)"', text)) else "  "
    name = f"{json.dumps(key)}: " if isinstance(parent.value, dict) else ""

    def on_new_line(indent: str) -> str:
        return f"\n{name}{json.dumps(value, indent=step)}".replace("\n", newline + indent)

    if not parent.children:
        outer, inside = _indent_at(text, parent.start), text[parent.start + 1 : parent.end - 1]
        if "\n" in inside:
            at, item = (
                parent.start + 1 + len(inside[: inside.rindex("\n")].rstrip("\r")),
                on_new_line(outer + step),
            )
        elif "\n" in text.strip() or not text[: parent.start].strip():
            at, item = parent.end - 1, on_new_line(outer + step) + newline + outer
        else:
            at, item = parent.end - 1, name + json.dumps(value)
        return apply_edits(text, [Edit(at, at, item)])
    last = parent.children[-1]
    at, trailing = (last.end, "") if last.comma is None else (last.comma + 1, ",")
    comma = [] if trailing else [Edit(at, at, ",")]
    if "\n" in text[parent.start : last.lead] and (rest := _REST_OF_LINE.match(text, at)):
        at, item = rest.end(), on_new_line(_indent_at(text, last.lead))  # A comment stays with its line.
    else:
        item = f" {name}{json.dumps(value)}"
    return apply_edits(text, [*comma, Edit(at, at, item + trailing)])


def removed(text: str, parent: Node, child: Node) -> str:
    """Return the text without one item of an object or an array. The comments around it stay."""
    before = text[: child.lead].rstrip(" \t")
    end = child.end if child.comma is None else child.comma + 1
    if before.endswith("\n") and re.match(r"[ \t]*[\r\n]", text[end:]):
        before = before[:-1].removesuffix("\r")
    elif before.endswith("\n"):
        before = text[: child.lead]
    edits = [Edit(len(before), child.end, "")]
    if child.comma is not None:
        edits.append(Edit(child.comma, end, ""))
    elif len(parent.children) > 1 and (comma := parent.children[-2].comma) is not None:
        edits.append(Edit(comma, comma + 1, ""))
    if (
        len(parent.children) == 1
        and not (text[parent.start + 1 : child.lead] + text[end : parent.end - 1]).strip()
    ):
        edits = [Edit(parent.start + 1, parent.end - 1, "")]
    return apply_edits(text, edits)


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]
