"""The plain values that the writer and the editor take."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TypeAlias

from uds_lsp.base.errors import UserError
from uds_lsp.syntax.yaml.tree import Node

Scalar: TypeAlias = str | int | float | date
Value: TypeAlias = Scalar | Sequence["Value"] | Mapping[str, "Value"]

_MAX_WRITTEN_OUT = 10_000


class Bare(str):
    """A scalar that was read without quotes. It is written so again, and `1.10` or `true` keeps its type."""

    __slots__ = ()


class Exactly(list[Value]):
    """A list that takes the place of the one there, where a merge would add to it."""


def text_of(value: Scalar) -> str:
    """Return the text that a reader finds in a scalar once it is written."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def takes_lines(value: Value) -> bool:
    """Say whether a value is written below its key. A list of scalars stays on the key's line."""
    if isinstance(value, Mapping):
        return bool(value)
    return not isinstance(value, Scalar) and any(isinstance(item, Mapping) for item in value)


def plain_value(node: Node) -> Value:
    """Return a node as a plain value, with its aliases and merge keys written out."""
    count = 0

    def plain(node: Node) -> Value:
        nonlocal count
        count, node = count + 1, node.target or node
        if node.kind == "alias" or count > _MAX_WRITTEN_OUT:
            raise UserError("An alias here has no anchor, or stands for too much to write out.")
        if node.kind == "map":
            return {key.value: plain(value) for key, value in node.with_merged_keys().pairs()}
        if node.kind == "list":
            return [plain(item) for item in node.items]
        return node.value if node.style else Bare(node.value or "null")

    return plain(node)


def node_of(value: Value) -> Node:
    """Return the node that a value must read back as. It has no position."""
    if isinstance(value, Scalar):
        return Node("scalar", -1, -1, text_of(value))
    if isinstance(value, Mapping):
        return Node("map", -1, -1, items=[node_of(item) for pair in value.items() for item in pair])
    return Node("list", -1, -1, items=[node_of(item) for item in value])
