"""YAML as a tree with positions. Scalars stay source text: `1.10` and `0010` are not numbers."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from uds_lsp.syntax.text import Span

BROKEN = "!"
MERGE_KEY = "<<"
_MAX_MERGED = 100


def same_key(key: str) -> str:
    """Return one spelling of a key, since people vary its letter case and write `-` for `_`."""
    return key.lower().replace("-", "_")


class Node(Struct, eq=False, gc=False):
    kind: Literal["scalar", "list", "map", "alias"]
    start: int
    end: int
    value: str = ""
    # A scalar's is "" (plain), a quote, "|", ">" or BROKEN (read as written, for it did not parse).
    # A collection's is "" (block) or "flow".
    style: str = ""
    # A list's items; a map's keys and values in turn.
    items: list["Node"] = []
    target: "Node | None" = None  # What an alias stands for.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def text(self) -> str:
        """Return a scalar's value without the space around it, or "" for null and for anything else."""
        if self.kind != "scalar" or (not self.style and self.value in ("~", "null", "Null", "NULL")):
            return ""
        return self.value.strip()

    @property
    def is_empty(self) -> bool:
        """Say whether this is null, blank text, `[]` or `{}`."""
        return self.kind != "alias" and not self.items and not self.text

    def pairs(self) -> Iterator[tuple["Node", "Node"]]:
        items = self.items if self.kind == "map" else []
        return zip(items[::2], items[1::2], strict=False)

    def with_merged_keys(self) -> "Node":
        """Return this map with the keys that it takes from other maps through `<<`, after its own."""
        if all(key.value != MERGE_KEY for key in self.items[::2]):
            return self
        found: dict[str, tuple[Node, Node]] = {}
        pending, seen = [self], set[Node]()
        while pending and len(seen) < _MAX_MERGED:
            node = pending.pop()
            node = node.target or node
            if node not in seen:
                seen.add(node)
                for key, value in node.pairs():
                    if key.value == MERGE_KEY:
                        pending += reversed(value.items) if value.kind == "list" else [value]
                    else:
                        found.setdefault(key.value, (key, value))
        items = [item for pair in found.values() for item in pair]
        return Node("map", self.start, self.end, style=self.style, items=items)

    def pair(self, key: str) -> "tuple[Node, Node] | None":
        """Return the key and value of this name, or else of another spelling of it."""
        items, size, near = self.items if self.kind == "map" else (), len(key), None
        for at in range(0, len(items) - 1, 2):
            if (name := items[at].value) == key:
                return items[at], items[at + 1]
            if len(name) == size and near is None and same_key(name) == same_key(key):
                near = items[at], items[at + 1]
        return near

    def get(self, *keys: str) -> "Node | None":
        """Return the value at a path of keys, or None if there is none."""
        node = self
        for key in keys:
            pair = node.pair(key)
            if pair is None:
                return None
            node = pair[1]
        return node

    def text_at(self, *keys: str) -> str:
        node = self.get(*keys)
        return node.text if node else ""

    def scalars(self) -> Iterator["Node"]:
        """Yield this scalar, or those in this list and the lists inside it."""
        if self.kind == "scalar":
            yield self
        elif self.kind == "list":
            for item in self.items:
                yield from item.scalars()


class Slot(Struct, frozen=True):
    """A value with its key. A whole document has none."""

    node: Node
    key: Node | None = None


class Problem(Struct, frozen=True, array_like=True, gc=False):
    """Why some YAML is not valid."""

    span: Span
    message: str
    # Set where the value is plainly one piece of text that lacks quotes.
    unquoted: Span | None = None
    past_limit: bool = False


class Yaml(Struct, frozen=True):
    documents: list[Node]
    problems: list[Problem]
    unportable: list[Problem] = []  # Valid YAML 1.2 that libyaml rejects.
    aliases: list[Node] = []

    @property
    def header(self) -> Node:
        """Return the first document that is a map, or an empty map if none is."""
        return next((node for node in self.documents if node.kind == "map"), None) or Node("map", 0, 0)
