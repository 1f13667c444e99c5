"""Edits to maps and lists in block YAML, flow YAML and JSON, which leave every other byte alone."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.reading.layout import is_empty
from uds_lsp.syntax.text import Edit, Span, line_at, next_line
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.syntax.yaml.write import scalar
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.header import lines_below, set_value
from uds_lsp.workspace.roles import Form

# In an update, a mapping sets its keys, a list adds its items, and anything else replaces the value.
Value = str | int | float | Sequence["Value"] | Mapping[str, "Value"]


def flow(doc: Document, value: Value, *, inside: bool = True) -> str:
    """A value on one line, in the file's language."""
    if doc.place.form is Form.JSONL or isinstance(value, int | float):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        # In a flow collection, libyaml refuses some plain text that YAML 1.2 allows.
        return scalar(value, in_flow=inside, quoted=inside and any(mark in value for mark in "?:"))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {flow(doc, item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(flow(doc, item) for item in value) + "]"


def block(doc: Document, value: Value) -> list[str]:
    """The lines of a map or a list in block style."""
    if not isinstance(value, Mapping):
        assert isinstance(value, Sequence)
        items = (block(doc, item) if isinstance(item, Mapping) else [flow(doc, item)] for item in value)
        return [line for lines in items for line in dashed(lines)]
    lines = []
    for key, item in value.items():
        if _takes_lines(item):
            lines += [f"{key}:", *indented(block(doc, item), 2)]
        elif isinstance(item, str) and "\n" in item and _fits_literal(item):
            lines += [f"{key}: |-", *indented(item.split("\n"), 2)]
        else:
            lines.append(f"{key}: {flow(doc, item, inside=False)}")
    return lines


def indented(lines: Sequence[str], width: int) -> list[str]:
    return [" " * width + line if line else line for line in lines]


def dashed(lines: Sequence[str], width: int = 2) -> list[str]:
    return ["-".ljust(width) + lines[0], *indented(lines[1:], width)]


def column(doc: Document, offset: int) -> int:
    return offset - line_at(doc.text, offset).start


def updated(doc: Document, node: Node, values: Mapping[str, Value]) -> list[Edit]:
    """Set values in a map."""
    edits = sorted(_update(doc, node, values), key=lambda edit: (edit.start, edit.end))
    # A nested map and its parent may both grow at one place. Editors differ on the order of such edits.
    return [
        Edit(*place, "".join(edit.text for edit in same))
        for place, same in groupby(edits, key=lambda edit: (edit.start, edit.end))
    ]


def filled(doc: Document, key: Node | None, empty: Node, lines: Sequence[str]) -> list[Edit]:
    """Put block lines in the place of `[]`, `{}` or nothing."""
    line = line_at(doc.text, empty.start)
    if doc.text[line.start : line.end].strip() == doc.text[empty.start : empty.end]:
        body = indented(lines, column(doc, key.start) + 2 if key else 0)
        return [Edit(line.start, line.end, doc.newline.join(body))]
    start = line.start + len(doc.text[line.start : empty.start].rstrip(" "))
    below = lines_below(doc, empty, indented(lines, column(doc, key.start) + 2 if key else 0))
    return [Edit(start, empty.end, ""), below] if empty.start < empty.end else [below]


def added_inline(node: Node, text: str) -> Edit:
    at = node.items[-1].end if node.items else node.end - 1
    return Edit(at, at, f", {text}" if node.items else text)


def item_lines(doc: Document, item: Node) -> Span:
    """The whole lines of an item in a block list, or of a document, with the comments indented under it."""
    text, line = doc.text, line_at(doc.text, item.start)
    start = line.start
    if not text[start : item.start].strip():  # Its dash may stand on a line above.
        above = re.search(r"(?m)^ *-(?:\s++|#.*+)*+\Z", text[max(0, start - 2000) : start])
        start -= len(above[0]) if above else 0
    depth = len(text[start : item.start + 1]) - len(text[start : item.start + 1].lstrip(" "))
    end = next_line(text, max(item.end - 1, item.start))
    comment = re.compile(rf" {{{depth + 1},}}#")
    while comment.match(text, end):
        end = next_line(text, end)
    return Span(start, end)


def removed(doc: Document, parent: Node, items: Sequence[Node], key: Node | None = None) -> list[Edit]:
    """Take items out of a list."""
    _refuse_shared(doc, parent)
    if not parent.style:
        edits = [Edit(lines.start, lines.end, "") for lines in (item_lines(doc, item) for item in items)]
        if key and len(items) == len(parent.items):
            colon = doc.text.index(":", key.end) + 1
            edits.insert(0, Edit(colon, colon, " []"))
        return edits
    edits = []
    last_kept = max((item.start for item in parent.items if item not in items), default=-1)
    for number, item in enumerate(parent.items):
        if item in items:
            # Each takes one comma with it: the one after it, or at the end of the list the one before.
            before = parent.items[number - 1].end if number else item.start
            gap = (item.end, parent.end) if item.start < last_kept or last_kept < 0 else (before, item.start)
            comma = re.compile(r"(?:\s|#.*)*+(, *)").match(doc.text, *gap)
            edits += [Edit(item.start, item.end, ""), *([Edit(*comma.span(1), "")] if comma else [])]
    return edits


def _update(doc: Document, node: Node, values: Mapping[str, Value]) -> Iterator[Edit]:
    _refuse_shared(doc, node)
    new: dict[str, Value] = {}
    for name, value in values.items():
        if (pair := node.pair(name)) is None:
            new[name] = value
            continue
        key, old = pair
        if isinstance(value, str | int | float):
            yield from _replace(doc, old, value, inside=bool(node.style))
        elif is_empty(old) and not node.style and _takes_lines(value):
            _refuse_shared(doc, old)
            yield from filled(doc, key, old, block(doc, value))
        elif isinstance(value, Mapping) and old.kind == "map":
            yield from _update(doc, old, value)
        elif isinstance(value, Sequence) and old.kind == "list":
            yield from _append(doc, old, value)
        elif is_empty(old):
            yield set_value(doc, old, flow(doc, value))
        else:
            raise UserError(
                f"`{name}` does not have the form that the standard gives it. Correct that first."
            )
    if new and node.style:
        yield added_inline(node, flow(doc, new)[1:-1])
    elif new:
        yield lines_below(doc, node, indented(block(doc, new), column(doc, node.items[0].start)))


def _replace(doc: Document, old: Node, value: str | float, *, inside: bool) -> Iterator[Edit]:
    source = flow(doc, value, inside=inside)
    if old.text and isinstance(value, str) and re.fullmatch(r"(?:MEM-)?\d+(?:-\d+)+", value):
        source = f"{old.style}{value}{old.style}" if old.style in ("", "'", '"') else source
    if old.text != str(value):
        yield set_value(doc, old, source)


def _append(doc: Document, old: Node, items: Sequence[Value]) -> Iterator[Edit]:
    _refuse_shared(doc, old)
    if items and old.style:
        yield added_inline(old, flow(doc, items)[1:-1])
    elif items:
        dash = doc.text[item_lines(doc, old.items[0]).start : old.items[0].start].index("-")
        yield lines_below(doc, old, indented(block(doc, items), dash))


def _takes_lines(value: Value) -> bool:
    if isinstance(value, Mapping):
        return bool(value)
    return isinstance(value, Sequence) and any(isinstance(item, Mapping) for item in value)


def _fits_literal(text: str) -> bool:
    return text == text.strip() and text.replace("\n", "").replace("\t", "").isprintable()


def _refuse_shared(doc: Document, node: Node) -> None:
    if doc.text.startswith(("&", "*"), node.start) and node.start < node.end:
        line = doc.lines.position(node.start)[0] + 1
        raise UserError(f"The value on line {line} is shared through a YAML anchor. Write it out first.")
