"""YAML as a tree with positions. Scalars stay source text: `1.10` and `0010` are not numbers."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from uds_lsp.syntax.text import Span

BROKEN = "!"


def same_key(key: str) -> str:
    """People vary a key's letter case and write `-` for `_`."""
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

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def text(self) -> str:
        """A scalar's value without the space around it; "" for null and for anything else."""
        if self.kind != "scalar" or (not self.style and self.value in ("~", "null", "Null", "NULL")):
            return ""
        return self.value.strip()

    def pairs(self) -> Iterator[tuple["Node", "Node"]]:
        items = self.items if self.kind == "map" else []
        return zip(items[::2], items[1::2], strict=False)

    def pair(self, key: str) -> "tuple[Node, Node] | None":
        """The entry with this key, or else with another spelling of it."""
        near = None
        for name, value in self.pairs():
            if name.value == key:
                return name, value
            if near is None and len(name.value) == len(key) and same_key(name.value) == same_key(key):
                near = name, value
        return near

    def get(self, *keys: str) -> "Node | None":
        """The value at a path of keys."""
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
        """This scalar, or those in this list and the lists inside it."""
        if self.kind == "scalar":
            yield self
        elif self.kind == "list":
            for item in self.items:
                yield from item.scalars()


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
