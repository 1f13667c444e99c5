"""Comments and definitions in source code, from tree-sitter where we have the language's grammar."""

import importlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec import Struct

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Span, without_lone_cr

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_GRAMMARS = {
    **dict.fromkeys(("py", "pyi"), ("python", "language")),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), ("javascript", "language")),
    **dict.fromkeys(("ts", "mts", "cts"), ("typescript", "language_typescript")),
    "tsx": ("typescript", "language_tsx"),
    "go": ("go", "language"),
    "rs": ("rust", "language"),
    "java": ("java", "language"),
}
_CLASSES = frozenset(
    [
        "class_definition",
        "class_declaration",
        "abstract_class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "type_spec",
        "struct_item",
        "enum_item",
        "trait_item",
        "impl_item",
    ]
)
_FUNCTIONS = frozenset(
    [
        "function_definition",
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "method_declaration",
        "constructor_declaration",
        "function_item",
        "function_signature_item",
        "function_signature",
        "method_signature",
        "abstract_method_signature",
        "method_elem",
    ]
)
_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_BINDINGS = ("variable_declarator", "field_definition", "public_field_definition", "pair")
_NAMING = (
    _CLASSES
    | _FUNCTIONS
    | {*_BINDINGS, "assignment_expression", "export_statement", "call_expression", "property_signature"}
)
_WRAPPERS = frozenset(
    [
        "decorated_definition",
        "export_statement",
        "lexical_declaration",
        "variable_declaration",
        "type_declaration",
        "expression_statement",
        "block",
    ]
)
_ATTACHED = ("attribute_item", "decorator")
_TESTS = (b"describe", b"it", b"test")
_COMMENT_START = compiled(r"#|//|/\*|--|<!--|\(\*|^\s*[*;%]")
_MAX_NESTING = 200


class Definition(Struct, frozen=True):
    name: str  # With the classes and functions around it: `Class.method`.
    kind: str  # "function" or "class"
    name_span: Span
    span: Span


class Source:
    """A file in a language that we have no grammar for: it has comments, but no definitions."""

    def __init__(self, text: str, *, gherkin: bool = False) -> None:
        self._text, self._gherkin = text, gherkin

    def in_comment(self, offset: int) -> bool:
        before = self._text[max(0, offset - 300) : offset].rpartition("\n")[2]
        return bool(_COMMENT_START.search(before)) or (self._gherkin and before.lstrip().startswith("@"))

    def owner(self, offset: int) -> Definition | None:
        """Return the definition that the offset is in, or that its comment stands on."""
        return None

    def definitions(self) -> Iterator[Definition]:
        return iter(())


def source_of(path: str, text: str) -> Source:
    return parsed(path, text) if language_of(path) else Source(text, gherkin=_ending(path) == "feature")


@lru_cache(maxsize=1)
def parsed(path: str, text: str) -> "Parsed":
    """Parse a file. The last one is kept, since several readers take a file in turn."""
    return Parsed(path, text)


def language_of(path: str) -> str:
    """Return the name of a file's language, or "" if we have no grammar for it."""
    return _GRAMMARS.get(_ending(path), ("", ""))[0]


def _ending(path: str) -> str:
    return path.rpartition(".")[2].lower()


@cache
def _parser(language: str, function: str) -> "Parser":
    from tree_sitter import Language, Parser

    return Parser(Language(getattr(importlib.import_module(f"tree_sitter_{language}"), function)()))


class Parsed(Source):
    """A file in a language that we have a grammar for."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(text)
        self.language = language_of(path)
        self.parser = _parser(*_GRAMMARS[_ending(path)])
        self.data = without_lone_cr(text).encode()
        self.tree = self.parser.parse(self.data)
        self._definitions: dict[int, Definition] = {}  # By the id of the node.

    def in_comment(self, offset: int) -> bool:
        return self._comment(offset) is not None

    def owner(self, offset: int) -> Definition | None:
        comment = self._comment(offset)
        node = (comment and self._below(comment)) or self.node_at(offset)
        named = next(filter(_name, (node, *self._around(node))), None) if node else None
        return self.definition(named) if named else None

    def _around(self, node: "Node") -> "list[Node]":
        """Return the nodes that hold one, the nearest first. Each `parent` would search from the root."""
        found = []
        above: Node | None = self.tree.root_node
        while above and above != node:
            found.append(above)
            above = above.child_with_descendant(node)
        return found[::-1][:_MAX_NESTING]

    def definitions(self) -> Iterator[Definition]:
        pending = [self.tree.root_node]
        while pending:
            node = pending.pop()
            if definition := self.definition(node):
                yield definition
            pending += reversed(node.named_children)

    def node_at(self, offset: int) -> "Node | None":
        byte = self._byte(offset)
        return self.tree.root_node.descendant_for_byte_range(byte, byte + 1)

    def _comment(self, offset: int) -> "Node | None":
        node = self.node_at(offset)
        for _ in range(3):  # A comment's text may be a node inside it.
            if node is None:
                break
            statement = node.parent
            docstring = node.type == "string" and statement and statement.type == "expression_statement"
            if docstring or (node.type.endswith("comment") and node.type != "doc_comment"):
                return node
            node = statement
        return None

    def _below(self, comment: "Node") -> "Node | None":
        """Return the definition right below a comment, past further comments and attributes."""
        line = self.data[max(0, comment.start_byte - 200) : comment.start_byte].rpartition(b"\n")[2]
        if comment.type == "string" or line.strip() or self.data.startswith(b"//!", comment.start_byte):
            return None
        node = comment
        for _ in range(_MAX_NESTING):
            following = node.next_named_sibling
            if following is None or self.data.count(b"\n", node.end_byte - 1, following.start_byte) > 1:
                return None
            node = following
            if not (node.type.endswith("comment") or node.type in _ATTACHED):
                break
        while node.type in _WRAPPERS and not _name(node):
            inner = (child for child in node.named_children if child.type not in (*_ATTACHED, "comment"))
            if (child := next(inner, None)) is None:
                break
            node = child
        return node if _name(node) else None

    def definition(self, node: "Node") -> Definition | None:
        """Return the definition that a node is, or None if it is none."""
        if known := self._definitions.get(node.id):
            return known
        name = _name(node)
        if name is None:
            return None
        parts = [_words(name)]
        if receiver := node.child_by_field_name("receiver"):  # Go: func (s *Server[T]) Run()
            parts += re.findall(r"(\w+)(?:\[.*\])?\s*\)$", (receiver.text or b"").decode())
        parts += (_words(outer) for above in self._around(node) if (outer := _name(above)))
        kind = "class" if node.type in _CLASSES else "function"
        found = Definition(".".join(reversed(parts)), kind, self._span(name), self._span(node))
        return self._definitions.setdefault(node.id, found)

    @cached_property
    def _marks(self) -> list[int]:
        """The byte offset of every 256th character, so that no conversion reads the whole file."""
        chunks = (self._text[start : start + 256] for start in range(0, len(self._text), 256))
        return [0, *accumulate(len(chunk.encode()) for chunk in chunks)]

    def _byte(self, offset: int) -> int:
        return self._marks[offset // 256] + len(self._text[offset - offset % 256 : offset].encode())

    def offset(self, byte: int) -> int:
        """Return the offset in the text of a node's byte."""
        if len(self.data) == len(self._text):
            return byte
        mark = min(bisect_right(self._marks, byte), len(self._marks) - 1) - 1
        if self._marks[mark + 1] - self._marks[mark] == 256 and mark + 2 < len(self._marks):  # It is ASCII.
            return mark * 256 + byte - self._marks[mark]
        return mark * 256 + len(self.data[self._marks[mark] : byte].decode(errors="ignore"))

    def _span(self, node: "Node") -> Span:
        return Span(self.offset(node.start_byte), self.offset(node.end_byte))


def _name(node: "Node") -> "Node | None":
    """Return the node that names a definition, or None for any other node."""
    kind = node.type
    if kind not in _NAMING:
        return None
    field = node.child_by_field_name
    if kind in _CLASSES or kind in _FUNCTIONS:
        return field("name") or field("type")
    if kind in _BINDINGS and (value := field("value")) and value.type in _FUNCTION_VALUES:
        return field("name") or field("property") or field("key")
    if kind == "property_signature":  # As an interface's `find: (id: string) => User`.
        annotation = field("type")
        is_function = annotation and any(one.type == "function_type" for one in annotation.named_children)
        return field("name") if is_function else None
    if kind == "assignment_expression" and (value := field("right")) and value.type in _FUNCTION_VALUES:
        left = field("left")
        if left and left.text == b"module.exports":
            return value.child_by_field_name("name") or left.child_by_field_name("property")
        return left and left.child_by_field_name("property")
    if kind == "export_statement" and (value := field("value")) and value.type in _FUNCTION_VALUES:
        return next((child for child in node.children if child.type == "default"), None)
    if (
        kind == "call_expression"
        and (called := field("function"))
        and called.end_byte - called.start_byte < 20
    ):
        arguments = field("arguments") if (called.text or b"").partition(b".")[0] in _TESTS else None
        first = arguments.named_child(0) if arguments and arguments.named_child_count > 1 else None
        return first if first and first.type.endswith("string") else None
    return None


def _words(name: "Node") -> str:
    text = (name.text or b"").decode()
    return " ".join((text[1:-1] if name.type.endswith("string") else text.partition("<")[0]).split())
