"""Where the entries are in a file, whichever shape it has."""

import re
from functools import lru_cache

from msgspec import Struct

from uds_lsp.subjects.memory.entries.schema import ENTRY
from uds_lsp.syntax.jsonl import parse_lines
from uds_lsp.syntax.yaml.tree import Node, Problem, same_key
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_ANCHOR = re.compile(r"&([^\s,\[\]{}]+)")
_MAX_ALIASED = 50


class Slot(Struct, frozen=True):
    """A list of entries, or the empty value where one would go."""

    node: Node
    key: Node | None = None  # If it stands in a mapping.


class Layout(Struct):
    problems: list[Problem]
    entries: list[Node] = []
    slots: list[Slot] = []  # An entry in none of these is a document, or a line, of its own.
    strays: list[Node] = []  # What stands where an entry should, and is none.


@lru_cache(maxsize=4)
def layout_of(doc: Document) -> Layout:
    if doc.place.form is Form.JSONL:
        lines = parse_lines(doc.text)
        layout = Layout(lines.problems)
        _take(layout, lines.documents)
        return layout
    layout = Layout(doc.yaml.problems)
    if "&" in doc.text and "*" in doc.text:
        _follow_aliases(doc.text, doc.yaml.documents, {})
    for top in doc.yaml.documents:
        if top.kind == "list" or is_empty(top):
            layout.slots.append(Slot(top))
        elif top.kind == "map" and not _is_entry(top) and (slots := _slots_in(top)):
            layout.slots += slots
        elif top.kind == "map" and any(same_key(key.value) in ENTRY for key, _ in top.pairs()):
            layout.entries.append(top)
        else:
            layout.strays.append(top)
    for slot in layout.slots:
        _take(layout, slot.node.items)
    layout.entries.sort(key=lambda node: node.start)
    return layout


def is_empty(node: Node) -> bool:
    return node.kind != "alias" and not node.items and not node.text


def _is_entry(node: Node) -> bool:
    return node.get("insight") is not None or node.text_at("id").upper().startswith("MEM-")


def _slots_in(top: Node) -> list[Slot]:
    others = [Slot(value, key) for key, value in top.pairs() if same_key(key.value) not in ENTRY]
    lists = [slot for slot in others if slot.node.kind == "list"]
    of_maps = [slot for slot in lists if any(item.kind == "map" for item in slot.node.items)]
    return (
        [slot for slot in of_maps if any(map(_is_entry, slot.node.items))]
        or of_maps
        or [slot for slot in lists if not slot.node.items]
        or [slot for slot in others if slot.node.kind == "scalar" and is_empty(slot.node)]
    )


def _take(layout: Layout, nodes: list[Node]) -> None:
    for node in nodes:
        if node.kind == "map":
            layout.entries.append(node)
        elif not is_empty(node):
            layout.strays.append(node)


def _follow_aliases(text: str, nodes: list[Node], anchors: dict[str, Node]) -> None:
    """YAML writers alias a date or a list that they meet twice. Only such small, flat values are followed."""
    for node in nodes:
        if node.kind == "alias" and (target := anchors.get(node.value)):
            node.kind, node.value, node.style = target.kind, target.value, target.style
            node.items = [Node("scalar", node.start, node.end, one.value, one.style) for one in target.items]
            continue
        _follow_aliases(text, node.items, anchors)
        anchor = _ANCHOR.match(text, node.start)
        if anchor and len(node.items) <= _MAX_ALIASED and all(one.kind == "scalar" for one in node.items):
            anchors[anchor[1]] = node
