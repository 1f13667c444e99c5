"""The text edits behind each of the editor's steps, in block style, flow style and JSON."""

import json
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Edit, Span, line_at, line_ending, split_lines
from uds_lsp.syntax.yaml import layout, write
from uds_lsp.syntax.yaml.layout import column, dashed, indented, item_lines, line_below
from uds_lsp.syntax.yaml.tree import Node, Slot
from uds_lsp.syntax.yaml.values import Bare, Scalar, Value, takes_lines

_DATE = compiled(r"\d{4}-\d\d-\d\d")


class Excerpt(Struct, frozen=True):
    """An item as it was written, with its comments, to be put into another list or file."""

    node: Node
    lines: list[str]  # Without the list's dash and indentation.
    inline: str  # The same in flow style, or "" if it is written in block style.
    comments: list[str]


class Splicer:
    """Makes edits for one text. Nothing here is checked: the editor reads the result back."""

    def __init__(self, text: str, *, is_json: bool) -> None:
        self._text, self._is_json, self._newline = text, is_json, line_ending(text)

    def inline(self, value: Value) -> str:
        return json.dumps(value, ensure_ascii=False, default=str) if self._is_json else write.inline(value)

    def value(self, old: Node, value: Value, *, in_flow: bool, quote: str = "") -> Edit:
        """Replace a value with one on a single line. Text keeps the old value's kind of quotes."""
        if self._is_json or not isinstance(value, Scalar):
            source = self.inline(value)
        else:
            if not isinstance(value, Bare | int | float) and old.style in ("'", '"'):
                quote = quote or old.style
            elif _DATE.fullmatch(old.value) and _DATE.fullmatch(str(value)):
                value = Bare(value)
            source = write.scalar(value, quote=quote, in_flow=in_flow)
        end = layout.written_end(self._text, old)
        needs_space = old.start == end or column(self._text, old.start) == 0
        return Edit(old.start, end, " " + source if needs_space else source)

    def pair(self, parent: Node, key: Node, old: Node, value: Value) -> list[Edit]:
        """Replace the value of a key."""
        old_takes_lines = bool(old.items) and not old.style and not old.target
        if parent.style or not (old_takes_lines or takes_lines(value)):
            return [self.value(old, value, in_flow=bool(parent.style))]
        if old.is_empty and not isinstance(value, Scalar):
            return self.filled(key, old, write.block(value))
        depth = column(self._text, key.start)
        source = self._newline.join(indented(write.block({key.value: value}), depth))
        return [Edit(key.start, layout.written_end(self._text, old), source[depth:])]

    def keys(self, parent: Node, values: Mapping[str, Value], below: Node | None) -> Edit:
        """Add keys to a map, below one of its values or else first."""
        if parent.style:
            source = self.inline(values)[1:-1]
            if below:
                return Edit(below.end, below.end, f", {source}")
            at = parent.items[0].start if parent.items else parent.end - 1
            return Edit(at, at, f"{source}, " if parent.items else source)
        first = parent.items[0].start
        lines = indented(write.block(values), depth := column(self._text, first))
        if below:
            return self.lines_at(line_below(self._text, below), lines)
        return Edit(first, first, self._newline.join([*lines, " " * depth])[depth:])

    def items(self, parent: Node, values: Sequence[Value]) -> Edit:
        """Add items to a list that is in flow style or has some."""
        if parent.style:
            return self.last_inline(parent, self.inline(values)[1:-1])
        dash = self._dash_column(parent.items[0])
        return self.lines_at(line_below(self._text, parent), indented(write.block(values), dash))

    def last_inline(self, parent: Node, source: str) -> Edit:
        """Add source text to the end of a flow list."""
        at = parent.items[-1].end if parent.items else parent.end - 1
        return Edit(at, at, f", {source}" if parent.items else source)

    def last_record(self, parent: Node, lines: list[str], comments: list[str]) -> Edit:
        """Add an item of several lines to a block list, indented and spaced like the item above it."""
        text, item = self._text, parent.items[-1]
        last, dash = item_lines(text, item), self._dash_column(item)
        above = layout.comments_above(text, last.start)
        spaced = len(parent.items) == 1 or layout.with_blank_line(text, above, above).start < above
        lines = indented([*comments, *dashed(lines, max(2, column(text, item.start) - dash))], dash)
        # A blank line would become part of a value that keeps its trailing line ends.
        keeps_ends = re.search(r"[|>]\d?\+", text[last.start : last.end])
        return self.lines_at(last.end, ["", *lines] if spaced and not keeps_ends else lines)

    def filled(self, key: Node | None, empty: Node, lines: Sequence[str]) -> list[Edit]:
        """Put block lines in the place of `[]`, `{}` or nothing."""
        text, line = self._text, line_at(self._text, empty.start)
        lines = indented(lines, column(text, key.start) + 2 if key else 0)
        if text[line.start : line.end].strip() == text[empty.start : empty.end]:
            return [Edit(line.start, line.end, self._newline.join(lines))]
        start = line.start + len(text[line.start : empty.start].rstrip(" "))
        below = self.lines_at(line_below(text, empty), lines)
        return [Edit(start, empty.end, ""), below] if empty.start < empty.end else [below]

    def lines_at(self, at: int, lines: Sequence[str]) -> Edit:
        """Insert whole lines at the start of a line, or at the end of the text."""
        lead = self._newline if at and self._text[at - 1] not in "\r\n" else ""
        return Edit(at, at, lead + "".join(line + self._newline for line in lines))

    def without_keys(self, parent: Node, keys: Sequence[Node]) -> list[Edit]:
        text, pairs = self._text, dict(parent.pairs())
        if parent.style:
            members = {key: Span(key.start, value.end) for key, value in pairs.items()}
            spans = layout.with_commas(text, parent, list(members.values()), [members[key] for key in keys])
        elif not keys:  # The map may have no key at all.
            return []
        else:
            spans = [Span(line_at(text, key.start).start, line_below(text, pairs[key])) for key in keys]
            first, kept = parent.items[0], [key for key in pairs if key not in keys]
            if first in keys and kept and text[line_at(text, first.start).start : first.start].strip():
                # The dash of a list's item stays, and the next key moves up to it.
                spans = [
                    Span(first.start, kept[0].start),
                    *(one for one in spans if one.start > kept[0].start),
                ]
        return [Edit(span.start, span.end, "") for span in spans]

    def without_items(self, slot: Slot, items: Sequence[Node]) -> list[Edit]:
        parent = slot.node
        if parent.style:
            members = [item.span for item in parent.items]
            spans = layout.with_commas(self._text, parent, members, {item.span for item in items})
            return [Edit(span.start, span.end, "") for span in spans]
        return self.without_lines(slot, [item_lines(self._text, item) for item in items])

    def without_lines(self, slot: Slot, spans: Sequence[Span]) -> list[Edit]:
        """Delete the lines of some items of a block list. A list that loses them all becomes `[]`."""
        edits = [Edit(span.start, span.end, "") for span in spans]
        if len(spans) < len(slot.node.items):
            return edits
        if slot.key is None:
            return [Edit(spans[0].start, spans[0].end, f"[]{self._newline}"), *edits[1:]]
        colon = self._text.index(":", slot.key.end) + 1
        return [Edit(colon, colon, " []"), *edits]

    def excerpt(self, item: Node, lines: Span) -> Excerpt:
        """Return an item with the comments that are among these lines."""
        text, margin = self._text, re.compile(rf"^ {{0,{column(self._text, item.start)}}}")
        rows = [margin.sub("", row.rstrip("\r\n")) for row in split_lines(text[item.start : lines.end])]
        comments = re.findall(r"#[^\r\n]*", text[lines.start : item.start])
        return Excerpt(item, rows, text[item.start : item.end] if item.style else "", comments)

    def _dash_column(self, item: Node) -> int:
        start = item_lines(self._text, item).start
        return self._text.index("-", start) - start
