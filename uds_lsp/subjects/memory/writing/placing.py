"""Put an entry into a file, or take one out, keeping the shape that the file has."""

import re
from collections.abc import Mapping

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.schema import plain_word
from uds_lsp.subjects.memory.reading.layout import Slot, is_empty, layout_of
from uds_lsp.subjects.memory.writing import edits
from uds_lsp.syntax.text import Edit, Span, line_at, next_line, split_lines
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form


class Written(Struct, frozen=True):
    """An entry as text that belongs to no file."""

    lines: list[str]  # Without the list's dash and indentation.
    inline: str  # The same in flow style, where that is known.
    comments: list[str] = []


def rendered(doc: Document, values: Mapping[str, edits.Value]) -> Written:
    return Written([] if doc.place.form is Form.JSONL else edits.block(doc, values), edits.flow(doc, values))


def appended(doc: Document, entry: Written, category: str, *, alone: bool = False) -> list[Edit]:
    """`alone` makes the entry the whole of a new file."""
    layout, end = layout_of(doc), len(doc.text)
    if doc.place.form is Form.JSONL:
        return [_lines_at(doc, end, [entry.inline])]
    if layout.strays:
        line = doc.lines.position(layout.strays[0].start)[0] + 1
        raise UserError(f"Line {line} holds something other than entries, so none is added there.")
    slots = [slot for slot in layout.slots if slot.node.items or slot.key or not layout.entries]
    if not slots and (layout.entries or alone):
        ends_open = re.search(r"(?m)^---\s*\Z", doc.text) or not layout.entries
        return [_lines_at(doc, end, [*([] if ends_open else ["---"]), *entry.comments, *entry.lines])]
    named = [slot for slot in slots if slot.key and plain_word(slot.key.value).rstrip("s") == category]
    slot = next(reversed(named or slots), None)
    item = [*entry.comments, *edits.dashed(entry.lines)]
    if slot is None or (slot.key is None and slot.node.start == slot.node.end):
        return [_lines_at(doc, end, item)]
    if is_empty(slot.node) and not (slot.key and doc.header.style):
        return edits.filled(doc, slot.key, slot.node, item)
    if slot.node.style:
        if not entry.inline:
            raise UserError("An entry in block style cannot join a list in `[...]`.")
        return [edits.added_inline(slot.node, entry.inline)]
    return [_below_last(doc, slot, entry)]


def taken(doc: Document, node: Node) -> tuple[Written, list[Edit]]:
    """An entry as it is written, with its comments, and the edits that remove it."""
    text, source = doc.text, doc.text[node.start : node.end]
    layout = layout_of(doc)
    slot = next((slot for slot in layout.slots if node in slot.node.items), None)
    if slot and slot.node.style:
        return Written(_rows(source), source), edits.removed(doc, slot.node, [node])
    lines, depth = edits.item_lines(doc, node), edits.column(doc, node.start)
    # What stands above a file's first entry is as likely to be about the file.
    first = node is layout.entries[0] and not (slot and slot.key)
    top = lines.start if first else _comments_above(text, lines.start)
    comments = re.findall(r"#[^\r\n]*", text[top : node.start])
    body = [re.sub(rf"^ {{0,{depth}}}", "", row) for row in _rows(text[node.start : lines.end])]
    written = Written(body, source if node.style else "", comments)
    if slot:
        removal = edits.removed(doc, slot.node, [node], slot.key)[:-1]
        gap = _blank_lines(text, top, lines.end)
        still_a_list = f"[]{doc.newline}" if len(slot.node.items) == 1 and not slot.key else ""
        return written, [*removal, Edit(gap.start, gap.end, still_a_list)]
    marker = re.search(r"(?m)^---[ \t]*(?:\r\n?|\n)\Z", text[max(0, top - 80) : top])
    following = (
        None if marker else re.compile(r"\s*^---[ \t]*(?:\r\n?|\n)", re.MULTILINE).match(text, lines.end)
    )
    following = following or re.compile(r"\.\.\.[ \t]*(?:\r\n?|\n|\Z)").match(text, lines.end)
    return written, [
        Edit(top - len(marker[0] if marker else ""), following.end() if following else lines.end, "")
    ]


def _below_last(doc: Document, slot: Slot, entry: Written) -> Edit:
    items = slot.node.items
    last = edits.item_lines(doc, items[-1])
    dash = doc.text.index("-", last.start) - last.start
    width = max(2, edits.column(doc, items[-1].start) - dash)
    above = _comments_above(doc.text, last.start)
    spaced = len(items) == 1 or _blank_lines(doc.text, above, above).start < above
    lines = edits.indented([*entry.comments, *edits.dashed(entry.lines, width)], dash)
    # A blank line would become part of a value that keeps its trailing line ends.
    keeps_ends = re.search(r"[|>]\d?\+", doc.text[last.start : last.end])
    return _lines_at(doc, last.end, ["", *lines] if spaced and not keeps_ends else lines)


def _lines_at(doc: Document, at: int, lines: list[str]) -> Edit:
    lead = doc.newline if at and doc.text[at - 1] not in "\r\n" else ""
    return Edit(at, at, lead + "".join(line + doc.newline for line in lines))


def _rows(text: str) -> list[str]:
    return [row.rstrip("\r\n") for row in split_lines(text)]


def _line_above(text: str, start: int) -> Span:
    return line_at(text, start - (2 if text.endswith("\r\n", 0, start) else 1))


def _comments_above(text: str, start: int) -> int:
    """Where the comments begin that stand right above a line, indented no deeper than it."""
    depth = re.compile(" *").match(text, start)
    comment = re.compile(rf" {{0,{len(depth[0]) if depth else 0}}}#")
    while start and comment.match(text, (above := _line_above(text, start)).start):
        start = above.start
    return start


def _blank_lines(text: str, start: int, end: int) -> Span:
    """Some lines, with the blank line that sets them apart."""
    if start and not text[(above := _line_above(text, start)).start : above.end].strip():
        return Span(above.start, end)
    below = next_line(text, end)
    return Span(start, end if text[end:below].strip() else below)
