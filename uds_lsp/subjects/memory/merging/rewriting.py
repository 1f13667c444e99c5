"""Bring a file's maps to their united values, and carry over the comments that values do not hold."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.merging.versions import Fields, fields_of
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.syntax.text import Edit, Span, line_at, next_line
from uds_lsp.syntax.yaml.edit import YamlEditor
from uds_lsp.syntax.yaml.layout import item_lines
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.syntax.yaml.values import Bare, plain_value
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_COMMENT = compiled(r"(?<!\S)#")


def with_entries(doc: Document, wanted: Mapping[int, Fields]) -> Document:
    """Return a file in which the entries at some positions have these fields."""
    return with_fields(doc, lambda now: {layout_of(now).entries[at]: one for at, one in wanted.items()})


def with_fields(doc: Document, wanted: Callable[[Document], Mapping[Node, Fields]]) -> Document:
    """Return a file in which the maps that `wanted` finds have its fields. Only what differs is edited."""
    for removing in (False, True):  # The editor takes one step for each map.
        editor = doc.editor()
        for node, fields in wanted(doc).items():
            _plan(editor, node, fields, doc, removing=removing)
        doc = doc.after(editor.finish())
    return doc


def _plan(editor: YamlEditor, node: Node, wanted: Fields, doc: Document, *, removing: bool) -> None:
    now, whole = fields_of(node), {}
    for key, value in wanted.items():
        old, own = now.get(key), node.get(key)
        if old == value:
            continue
        written_here = own is not None and bool(own.items) and not own.target
        if own and written_here and value and isinstance(old, dict) and isinstance(value, dict):
            _plan(editor, own, value, doc, removing=removing)
        elif removing:
            continue
        elif written_here and isinstance(old, list) and isinstance(value, list) and value[: len(old)] == old:
            editor.merge({key: for_file(value[len(old) :], doc)}, node)
        else:
            whole[key] = for_file(value, doc)
    if not removing:
        editor.set(whole, node)
    elif gone := [key for key, _ in node.pairs() if key.value in now.keys() - wanted.keys()]:
        editor.remove_keys(gone, node)


def for_file(value: Any, doc: Document) -> Any:
    """Return a value as a file takes it. In JSON, what was read without quotes must not become text."""
    if isinstance(value, dict):
        return {key: for_file(one, doc) for key, one in value.items()}
    if isinstance(value, list):
        return [for_file(one, doc) for one in value]
    if isinstance(value, Bare) and doc.place.form is Form.JSONL:
        with suppress(ValueError):
            return value if (typed := json.loads(value)) is None else typed
    return value


def scalars_in(node: Node) -> Iterator[Node]:
    """Yield the keys and values below a node that are text, in the order of the file."""
    if node.kind == "scalar" and not node.target:
        yield node
    for item in () if node.target else node.items:
        yield from scalars_in(item)


def comments_of(doc: Document) -> list[Span]:
    if doc.place.form is Form.JSONL or "#" not in doc.text:
        return []
    scalars = sorted(one.span for top in doc.yaml.documents for one in scalars_in(top))
    starts, found = [span.start for span in scalars], list[Span]()
    for mark in _COMMENT.finditer(doc.text):
        at = mark.start()
        before = bisect_right(starts, at) - 1
        if (before < 0 or scalars[before].end <= at) and not (found and at < found[-1].end):
            found.append(Span(at, at + len(doc.text[at : line_at(doc.text, at).end].rstrip())))
    return found


def counted_comments(doc: Document, within: Span | None = None) -> Counter[str]:
    spans = (one for one in comments_of(doc) if within is None or within.start <= one.start < within.end)
    return Counter(doc.text[one.start : one.end] for one in spans)


def without_comments(doc: Document, gone: Counter[str]) -> Document:
    text, left, edits = doc.text, gone.copy(), []
    for span in comments_of(doc) if gone else ():
        if left[comment := text[span.start : span.end]] > 0:
            left[comment] -= 1
            start = line_at(text, span.start).start
            code = text[start : span.start].rstrip()
            edits.append(Edit(start + len(code), span.end if code else next_line(text, span.start), ""))
    after = doc.with_edits(edits)
    return after if edits and _same_values(doc, after) else doc


def with_comments(doc: Document, missing: Counter[str], sources: Sequence[Document]) -> Document:
    """Return a file with the `missing` comments, each as near as can be to where a source has it."""
    left = missing.copy()
    for source in sources if doc.place.form is Form.YAML else ():
        for span in comments_of(source) if +left else ():
            if left[comment := source.text[span.start : span.end]] > 0:
                left[comment] -= 1
                placed = doc.with_edits([_beside(doc, source, span)])
                at_the_end = doc.with_edits([_line_before(doc, len(doc.text), comment)])
                doc = placed if _same_values(doc, placed) else at_the_end
    return doc


def _beside(doc: Document, source: Document, span: Span) -> Edit:
    """Return the edit that puts a comment on or above the line with the same key, in the same entry."""
    text, comment = source.text, source.text[span.start : span.end]
    lead = text[line_at(text, span.start).start : span.start]
    entries = layout_of(source).entries
    owner = next((one for one in entries if span.start < item_lines(text, one).end), None)
    twins = [one for one in layout_of(doc).entries if owner and one.text_at("id") == owner.text_at("id")]
    region = item_lines(doc.text, twins[-1]) if twins else Span(0, 0 if entries else len(doc.text))
    if not re.search(r"(?m)^\s*[^\s#]", text[: span.start]):  # It heads the file.
        code = re.search(r"(?m)^[ \t]*[^\s#]", doc.text)
        return _line_before(doc, code.start() if code else 0, comment)
    below = re.compile(r"(?m)^[ \t]*[^\s#].*").search(text, span.end)
    anchor = lead if lead.strip() else below[0] if below else ""
    key = re.escape(anchor.strip().lstrip("- ").partition(":")[0])
    line = re.compile(rf"(?m)^([ \t]*)[- ]*{key}(?!\w)[^\r\n]*").search(doc.text, region.start, region.end)
    if not (key and line):
        return _line_before(doc, region.end if twins else len(doc.text), comment)
    if lead.strip() and "#" not in line[0]:
        return Edit(line.end(), line.end(), lead[len(lead.rstrip()) :] + comment)
    return _line_before(doc, line.start(), line[1] + comment)


def _line_before(doc: Document, at: int, line: str) -> Edit:
    ending = doc.newline if at and doc.text[at - 1] not in "\r\n" else ""
    return Edit(at, at, ending + line + doc.newline)


def _same_values(one: Document, other: Document) -> bool:
    def values(doc: Document) -> list[object]:
        return [plain_value(node) for node in layout_of(doc).entries or doc.yaml.documents]

    return not other.yaml.problems and values(one) == values(other)
