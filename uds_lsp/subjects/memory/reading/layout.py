"""Where the entries are in a file, whichever shape it has."""

from functools import lru_cache

from msgspec import Struct

from uds_lsp.subjects.memory.entries.schema import ENTRY
from uds_lsp.syntax.yaml.tree import Node, Problem, Slot, same_key
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_MAX_ALIASED = 50


class Layout(Struct):
    problems: list[Problem]
    entries: list[Node] = []
    # The lists of entries, and the empty values where one would go. Any other entry is a document or a line.
    slots: list[Slot] = []
    strays: list[Node] = []  # What stands where an entry should, and is none.


@lru_cache(maxsize=4)
def layout_of(doc: Document) -> Layout:
    layout = Layout(doc.data.problems)
    if doc.place.form is Form.JSONL:
        _take(layout, doc.data.documents)
        return layout
    _follow_aliases(doc.yaml.aliases)
    for top in doc.yaml.documents:
        if top.kind == "list" or top.is_empty:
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
        or [slot for slot in others if slot.node.kind == "scalar" and slot.node.is_empty]
    )


def _take(layout: Layout, nodes: list[Node]) -> None:
    for node in nodes:
        if node.kind == "map":
            layout.entries.append(node)
        elif not node.is_empty:
            layout.strays.append(node)


def _follow_aliases(aliases: list[Node]) -> None:
    """Give each alias of a small, flat value that value. YAML writers alias a date or list met twice."""
    for node in aliases:
        target = node.target
        if target and len(target.items) <= _MAX_ALIASED and all(one.kind == "scalar" for one in target.items):
            node.kind, node.value, node.style = target.kind, target.value, target.style
            node.items = [Node("scalar", node.start, node.end, one.value, one.style) for one in target.items]
