"""The one editor of YAML files, frontmatter and JSON Lines. It leaves every other byte alone.

Each step takes plain values, and notes both its text edits and what the tree must be afterwards.
`finish` parses the new text and refuses it if it is anything else, since anchors, multi-line keys and
half-typed text can make a small edit reach far.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Literal

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.syntax.jsonl import parse_lines
from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Edit, Span, apply_edits, edits_between, next_line
from uds_lsp.syntax.yaml import layout, write
from uds_lsp.syntax.yaml.read import parse
from uds_lsp.syntax.yaml.readback import Comparison, frontmatter_survives
from uds_lsp.syntax.yaml.splices import Excerpt, Splicer
from uds_lsp.syntax.yaml.tree import Node, Slot, Yaml
from uds_lsp.syntax.yaml.values import Bare, Exactly, Scalar, Value, node_of, plain_value, text_of

FIRST = "^"  # As `after`, it puts new keys before all others.


class Edited(Struct, frozen=True):
    edits: list[Edit]
    text: str
    yaml: Yaml


class YamlEditor:
    """Collects steps on one text. Give each map or list at most one step that adds or removes."""

    def __init__(
        self, text: str, yaml: Yaml, span: Span | None, form: Literal["yaml", "frontmatter", "jsonl"]
    ) -> None:
        """`yaml` is what `span` of the text parses to. A span of None means no frontmatter yet."""
        self._text, self._yaml, self._span, self._form = text, yaml, span, form
        self._header = yaml.header
        self._root = Node("list", -1, -1, items=yaml.documents)
        self._splice = Splicer(text, is_json=form == "jsonl")
        self._edits: list[Edit] = []
        self._wanted: dict[Node, Node] = {}  # What each edited node must read back as.

    def inline(self, value: Value) -> str:
        """Return a value on one line in this text's language, as a completion inserts it."""
        return self._splice.inline(value)

    def set(
        self, values: Mapping[str, Value], within: Node | None = None, *, after: str = ""
    ) -> "YamlEditor":
        """Set keys of a map, by default the top-level one. New keys go below `after`, or else last."""
        parent, new = within or self._header, {}
        for name, value in values.items():
            if (pair := parent.pair(name)) is None:
                new[name] = value
            elif not (isinstance(value, Scalar) and _says(pair[1], value)):
                self._step(pair[1], node_of(value), self._splice.pair(parent, *pair, value))
        if new and (parent.items or parent.style):
            below = None if after == FIRST else parent.get(after) or next(reversed(parent.items), None)
            at = parent.items.index(below) + 1 if below else 0
            items = [*parent.items[:at], *node_of(new).items, *parent.items[at:]]
            self._step(parent, _holding(parent, items), [self._splice.keys(parent, new, below)])
        elif new:
            self._start_header(new)
        return self

    def merge(self, values: Mapping[str, Value], within: Node | None = None) -> "YamlEditor":
        """Set keys as `set` does, but add to the maps and lists that are there.

        What a key takes from an anchor is written out with the additions, so the anchor's other users
        stay as they are.
        """
        parent, whole = within or self._header, {}
        inherited = parent.with_merged_keys()
        for name, value in values.items():
            old = inherited.get(name)
            if old is None or isinstance(value, Scalar) or (old.is_empty and not old.target):
                whole[name] = value
            elif old.target or old not in parent.items:
                whole[name] = _merged(name, plain_value(old), value)
            elif isinstance(value, Exactly):
                gone = [item for item in old.items if item.text not in value]
                if (pair := parent.pair(name)) and gone and len(old.items) - len(gone) == len(value):
                    self.remove_items(Slot(old, pair[0]), gone)  # The comments on the others stay.
                else:
                    whole[name] = value
            elif isinstance(value, Mapping) and old.kind == "map":
                self.merge(value, old)
            elif isinstance(value, Mapping) or old.kind != "list":
                raise _wrong_form(name)
            elif value:
                grown = _holding(old, [*old.items, *map(node_of, value)])
                self._step(old, grown, [self._splice.items(old, value)])
        return self.set(whole, parent)

    def rewrite(self, node: Node, change: Callable[[str], str]) -> "YamlEditor":
        """Change a scalar's text in place. Where that would read differently, write it anew in quotes."""
        quote = len(node.style) if node.style in ("'", '"') else 0
        start, wanted = node.start + quote, node_of(change(node.value))
        inner = self._text[start : node.end - quote]
        edits = [Edit(start + e.start, start + e.end, e.text) for e in edits_between(inner, change(inner))]
        if self._read_back(edits, {node: wanted}) is None:
            edits = [self._splice.value(node, wanted.value, in_flow=True, quote='"')]
        return self._step(node, wanted, edits)

    def remove_keys(self, keys: Sequence[Node], within: Node | None = None) -> "YamlEditor":
        """Take keys out of a map, by default the top-level one, with their values."""
        header = within or self._header
        items = [item for pair in header.pairs() if pair[0] not in keys for item in pair]
        edits = self._splice.without_keys(header, keys)
        if keys and not items and not header.style:
            return self._step(self._root, _without(self._root, [header]), edits)
        return self._step(header, _holding(header, items), edits)

    def remove_items(self, slot: Slot, items: Sequence[Node]) -> "YamlEditor":
        """Take items out of a list."""
        if slot.node.target:
            raise self._shared(slot.node)
        return self._step(slot.node, _without(slot.node, items), self._splice.without_items(slot, items))

    def cut(self, item: Node, slot: Slot | None, *, with_comments: bool) -> Excerpt:
        """Take out a list's item, or with no slot a document, and return it as it was written.

        `with_comments` also takes the comments right above it.
        """
        if slot and slot.node.style:
            self.remove_items(slot, [item])
            return self._splice.excerpt(item, item.span)
        text, lines = self._text, layout.item_lines(self._text, item)
        top = layout.comments_above(text, lines.start) if with_comments else lines.start
        if slot:
            edits = self._splice.without_lines(slot, [layout.with_blank_line(text, top, lines.end)])
        else:
            gone = layout.with_document_marker(text, top, lines.end)
            edits = [Edit(gone.start, gone.end, "")]
        parent = slot.node if slot else self._root
        self._step(parent, _without(parent, [item]), edits)
        return self._splice.excerpt(item, Span(top, lines.end))

    def append(self, record: Mapping[str, Value] | Excerpt, slot: Slot | None) -> "YamlEditor":
        """Add a record to a list, or make a list of an empty value. With no slot, start the file's list."""
        splice, parent, key = self._splice, slot.node if slot else None, slot.key if slot else None
        node = record.node if isinstance(record, Excerpt) else node_of(record)
        grown = Node("list", -1, -1, items=[*(parent.items if parent else ()), node])
        if parent and parent.style and (parent.items or (key and self._header.style)):
            return self._step(parent, grown, [splice.last_inline(parent, self._inline(record))])
        lines, comments = _block(record)
        if parent and parent.items:
            return self._step(parent, grown, [splice.last_record(parent, lines, comments)])
        lines = [*comments, *layout.dashed(lines)]
        if parent and (key or parent.start < parent.end):
            return self._step(parent, grown, splice.filled(key, parent, lines))
        return self._add_document(grown, lines)

    def append_document(self, record: Mapping[str, Value] | Excerpt) -> "YamlEditor":
        """Add a record as a document of its own, or in JSON Lines as a line."""
        node = record.node if isinstance(record, Excerpt) else node_of(record)
        if self._form == "jsonl":
            return self._add_document(node, [self._inline(record)])
        lines, comments = _block(record)
        ends_open = not self._root.items or re.search(r"(?m)^---\s*\Z", self._text)
        return self._add_document(node, [*([] if ends_open else ["---"]), *comments, *lines])

    def finish(self) -> Edited:
        """Return the edits and their result. Raise a UserError if they would change anything else."""
        if not self._edits:
            return Edited([], self._text, self._yaml)
        # A map and its parent may both grow at one place, and editors differ on the order of such edits.
        places = groupby(sorted(self._edits, key=_place), key=_place)
        edits = [Edit(*place, "".join(edit.text for edit in same)) for place, same in places]
        for target in {alias.target for alias in self._yaml.aliases if alias.target}:
            if any(target.start <= node.start and node.end <= target.end for node in self._wanted):
                raise self._shared(target)
        if (result := self._read_back(edits, self._wanted)) is None:
            raise UserError("The edit would change or break other YAML, so the file is left alone.")
        return result

    def _step(self, old: Node, wanted: Node, edits: list[Edit]) -> "YamlEditor":
        if edits:
            self._wanted[old] = wanted
            self._edits += edits
        return self

    def _start_header(self, values: Mapping[str, Value]) -> None:
        if self._span is None:
            if self._text.lstrip().startswith("+++"):
                raise UserError("This file has TOML frontmatter, so no YAML key can be added to it.")
            gap = [""] if self._text[:1] not in ("", "\r", "\n") else []
            edit = self._splice.lines_at(0, [*write.frontmatter_lines(values), *gap])
            self._step(self._root, node_of([values]), [edit])
        elif all(node.kind == "scalar" and node.is_empty for node in self._root.items):
            self._add_document(node_of(values), write.block(values))
        else:
            raise UserError("The YAML here is not a set of keys, so no key can be added to it.")

    def _add_document(self, node: Node, lines: list[str]) -> "YamlEditor":
        """Add lines at the end. They fill the last document if it is only a `---`."""
        kept = list(self._root.items)
        if kept and kept[-1].start == kept[-1].end and lines[0] != "---":
            kept.pop()
        edit = self._splice.lines_at(self._span.end if self._span else 0, lines)
        return self._step(self._root, _holding(self._root, [*kept, node]), [edit])

    def _inline(self, record: Mapping[str, Value] | Excerpt) -> str:
        if not isinstance(record, Excerpt):
            return self._splice.inline(record)
        if not record.inline:
            raise UserError("An entry in block style cannot join a list in `[...]`.")
        return record.inline

    def _read_back(self, edits: list[Edit], wanted: Mapping[Node, Node]) -> Edited | None:
        """Return the result of some edits, or None if it is not what is wanted."""
        if any(later.start < edit.end for edit, later in pairwise(edits)):
            return None
        before, after = self._text, apply_edits(self._text, edits)
        growth = len(after) - len(before)
        if self._span:
            start, end = self._span.start, self._span.end + growth
        else:
            start, end = next_line(after, 0), after.rindex("---", 0, growth)
        yaml = parse_lines(after) if self._form == "jsonl" else parse(after[start:end], start)
        comparison = Comparison(before, after, wanted)
        sound = len(yaml.problems) <= len(self._yaml.problems) and comparison.same(
            self._root, Node("list", -1, -1, items=yaml.documents)
        )
        if sound and self._form == "frontmatter":
            kept = wanted.get(self._header, self._header).items if self._root not in wanted else []
            changed = [
                key.value
                for key, value in self._header.pairs()
                if key not in kept or comparison.holds_change(value)
            ]
            sound = frontmatter_survives(before, after, changed, len(self._yaml.aliases))
        return Edited(edits, after, yaml) if sound else None

    def _shared(self, node: Node) -> UserError:
        line = Lines.of(self._text).position(node.start)[0] + 1
        return UserError(f"The value on line {line} is shared through a YAML anchor. Write it out first.")


def _place(edit: Edit) -> tuple[int, int]:
    return edit.start, edit.end


def _says(node: Node, value: Scalar) -> bool:
    """Say whether a node holds this scalar already. In quotes, a number or a boolean is only text."""
    same_type = not (node.style and isinstance(value, Bare | int | float))
    return node.kind == "scalar" and bool(node.value) and node.value == text_of(value) and same_type


def _holding(parent: Node, items: list[Node]) -> Node:
    return Node(parent.kind, -1, -1, items=items)


def _without(parent: Node, items: Sequence[Node]) -> Node:
    gone = frozenset(items)
    return _holding(parent, [item for item in parent.items if item not in gone])


def _block(record: Mapping[str, Value] | Excerpt) -> tuple[list[str], list[str]]:
    """Return a record's lines in block style, and the comments that go above them."""
    return (record.lines, record.comments) if isinstance(record, Excerpt) else (write.block(record), [])


def _merged(name: str, old: Value | None, new: Value) -> Value:
    if isinstance(new, Scalar | Exactly) or old in (None, "null", "~", "", [], {}):
        return new
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return {**old, **{key: _merged(key, old.get(key), value) for key, value in new.items()}}
    if isinstance(old, list) and not isinstance(new, Mapping):
        return [*old, *new]
    raise _wrong_form(name)


def _wrong_form(name: str) -> UserError:
    return UserError(f"`{name}` does not have the form that this edit needs. Correct that first.")
