"""The part of reading a `Program` that all languages share.

One query finds the nodes that bind a name, open a scope or call something. They are visited in order, and
what they say is put off until every name is bound. Only the terms that a call or an export needs are made.
"""

import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, ClassVar, Self, TypeVar

from tree_sitter import Language, Node, Query, QueryCursor

from uds_lsp.syntax.source import Parsed, parsed
from uds_lsp.syntax.source.program import (
    NOBODY,
    UNKNOWN,
    Defined,
    Import,
    Op,
    Program,
    Shape,
    Signature,
    Site,
    Term,
    plain,
)
from uds_lsp.syntax.source.scopes import Binding, Later, Scope, reaching

F = TypeVar("F", bound=Callable[..., Any])
_MOST_ALTERNATIVES = 12
_SIGNATURES = (
    "method_signature",
    "property_signature",
    "method_elem",
    "function_signature_item",
    "method_declaration",
)


def visits(*kinds: str, by_pattern: bool = False) -> Callable[[F], F]:
    """Mark the method that visits these kinds of nodes. It returns the scope that the node opens, if any.

    With `by_pattern`, it gets only the nodes that the reader's `patterns` capture.
    """

    def mark(method: F) -> F:
        method.__dict__.update(kinds=kinds, by_pattern=by_pattern)
        return method

    return mark


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def children(node: Node | None) -> list[Node]:
    """Return a node's named children without the comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first(node: Node | None) -> Node | None:
    found = node.named_child(0) if node and node.named_child_count else None
    return next(iter(children(node)), None) if found and found.is_extra else found


def child(node: Node | None, *kinds: str) -> Node | None:
    """Return the first child of one of these kinds."""
    for one in node.children if node else ():
        if one.type in kinds:
            return one
    return None


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


class Reader:
    patterns: ClassVar[str] = ""  # More for the query, with captures named `node`.
    has_globals: ClassVar[bool] = False  # A name that the file does not bind may be its package's.

    def __init__(self, source: Parsed) -> None:
        self.source = source
        self.program = Program(terms=[Term(Op.NOTHING)], shapes=[Shape()])
        self.top = Scope(None, sys.maxsize)
        self.top.shape = 0
        self.made: dict[int, Binding] = {}  # By a node's id: the term of a function or class.
        self._numbers: dict[Term, int] = {}
        self._results: dict[int, int] = {}  # By the id of a call.
        self._put_off: list[Callable[[], object]] = []

    @classmethod
    def of_text(cls, path: str, text: str) -> Self:
        return cls(parsed(path, text))

    def read(self) -> Program:
        assert self.source.parser.language
        reader: type = type(self)
        query, visitors = _visitors(reader, self.patterns, self.source.parser.language)
        nodes = QueryCursor(query).captures(self.source.tree.root_node).get("node", [])
        nodes.sort(key=lambda node: (node.start_byte << 32) - node.end_byte)
        scope = self.top
        for node in nodes:
            start = node.start_byte
            while start >= scope.end and scope.parent:
                scope = scope.parent
            try:
                scope = visitors[node.type](self, node, scope) or scope
            except RecursionError:
                continue
        self.later(self.finish)
        for step in self._put_off:  # The steps add more.
            try:
                step()
            except RecursionError:  # What is nested that deeply stays unknown.
                continue
        program = self.program
        program.calls.sort(key=lambda site: site.offset)
        # Freeing all this by its counts of references is much quicker than by the collector.
        self.top.dissolve()
        vars(self).clear()
        return program

    def finish(self) -> None:
        """Give the module its members."""
        self.export_all(self.top)

    def later(self, step: Callable[..., object], *arguments: object) -> None:
        self._put_off.append(partial(step, *arguments))

    # Terms

    def term(self, op: Op, *parts: int, name: str = "", number: int = 0) -> int:
        term = Term(op, parts, name, number)
        found = self._numbers.get(term)
        if found is None:
            found = self._numbers[term] = len(self.program.terms)
            self.program.terms.append(term)
        return found

    def of(self, op: Op, subject: int, *parts: int, number: int = 0) -> int:
        """Return a term about another, which is unknown if that is."""
        return subject and self.term(op, subject, *parts, number=number)

    def member(self, subject: int, name: str) -> int:
        return subject and self.term(Op.MEMBER, subject, name=name)

    def container(self, kind: str, *parts: int) -> int:
        return self.term(Op.CONTAINER, *parts, name=kind) if any(parts) else UNKNOWN

    def joined(self, op: Op, parts: Iterable[int]) -> int:
        known = list(dict.fromkeys(filter(None, parts)))
        if len(known) > _MOST_ALTERNATIVES and op is Op.EITHER:
            return UNKNOWN
        return self.term(op, *known) if len(known) > 1 else known[0] if known else UNKNOWN

    def value(self, node: Node | None, scope: Scope) -> int:
        """Return the term of an expression."""
        raise NotImplementedError

    def result(self, call: Node, scope: Scope) -> int:
        """Return the term of what a call gives. It is kept, since a chain's calls hold those before them."""
        if (term := self._results.get(call.id)) is None:
            try:
                term = self._results[call.id] = self._result(call, scope)
            except RecursionError:
                self._results[call.id] = UNKNOWN  # Otherwise each call of an endless chain would try again.
                raise
        return term

    def _result(self, node: Node, scope: Scope) -> int:
        raise NotImplementedError

    def item(self, whole: int, index: str) -> int:
        """Return the term of what indexing gives. Only a small number can be a position in a tuple."""
        return self.of(Op.ITEM, whole, number=int(index) if index.isdecimal() and len(index) < 10 else -1)

    def lookup(self, name: str, scope: Scope | None, byte: int) -> int:
        """Return the term of a name that is used at a place."""
        candidates: list[int] = []
        while scope is not None:
            if name in scope.names and (found := reaching(scope.names[name], byte)):
                last = (
                    found[0].term()
                    if len(found) == 1
                    else self.joined(Op.EITHER, [one.term() for one in found])
                )
                return self.joined(Op.FIRST, [*candidates, last]) if candidates else last
            if scope.wildcards:
                candidates += [self.member(binding.term(), name) for binding in scope.wildcards]
            scope = scope.parent
        if self.has_globals:
            candidates.append(self.term(Op.GLOBAL, name=name))
        return self.joined(Op.FIRST, candidates) if candidates else UNKNOWN

    # What the file holds

    def define(self, node: Node, scope: Scope) -> int:
        """Add the definition that a node is, and return its number."""
        found = self.source.definition(node)
        if found is None:
            return NOBODY
        lines = node.start_point.row + 1, node.end_point.row + 1
        local = scope.function is not self.top
        defined = Defined(found.name, found.kind, found.span, found.name_span, *lines, local)
        if node.type in _SIGNATURES and not field(node, "body") and node.parent:
            defined.in_interface = node.parent.type not in ("class_body", "enum_body_declarations")
        self.program.definitions.append(defined)
        return len(self.program.definitions) - 1

    def new_shape(self, definition: int = NOBODY) -> tuple[int, Shape]:
        self.program.shapes.append(Shape(definition))
        return len(self.program.shapes) - 1, self.program.shapes[-1]

    def open_shape(self, node: Node, scope: Scope, definition: int) -> tuple[Scope, Shape, int]:
        """Start a class, and return the scope of its body, its shape and its term."""
        inner = Scope(scope, node.end_byte)
        inner.shape, shape = self.new_shape(definition)
        term = self.term(Op.SHAPE, number=inner.shape)
        inner.this = lambda: self.term(Op.INSTANCE, term, *shape.variables)
        return inner, shape, term

    def open_function(
        self, node: Node, scope: Scope, definition: int, fill: Callable[[Signature, Scope], None]
    ) -> tuple[Scope, Later]:
        """Start a function, and return its scope and its term. If that is used, `fill` completes it."""
        inner = Scope(scope, node.end_byte)
        inner.function = inner
        if definition != NOBODY:
            inner.caller = definition

        def make() -> int:
            signature = Signature(definition)
            self.later(fill, signature, inner)
            return self.function(signature)

        made = self.made[node.id] = Binding(make)
        return inner, made.term

    def function(self, signature: Signature) -> int:
        self.program.signatures.append(signature)
        return self.term(Op.FUNCTION, number=len(self.program.signatures) - 1)

    def variable(self, node: Node, bound: int) -> int:
        return self.term(Op.VARIABLE, bound, number=node.start_byte)

    def add_member(self, shape: int, name: str, later: Later, definition: int = NOBODY) -> None:
        """Give a shape a member. Of two with one name, the later one stays, unless it is unknown."""
        members = self.program.shapes[shape].members
        self.later(lambda: members.__setitem__(name, later() or members.get(name, UNKNOWN)))
        self.note_method(definition, shape, name)

    def note_method(self, definition: int, shape: int, name: str) -> None:
        """Note the shape that a function is a method of, unless it already is another's."""
        if definition != NOBODY and (defined := self.program.definitions[definition]).shape == NOBODY:
            defined.shape, defined.member = shape, name

    def export_all(self, scope: Scope) -> None:
        """Make every name of a scope a member of its shape."""
        shape = self.program.shapes[scope.shape]
        for name, bindings in scope.names.items():
            found = reaching(bindings, scope.end - 1) or bindings
            shape.members[name] = self.joined(Op.EITHER, [binding.term() for binding in found])
        shape.bases += filter(None, (binding.term() for binding in scope.wildcards))

    def add_call(self, at: Node, scope: Scope, callee: int) -> None:
        if callee:
            self.program.calls.append(self._site(at, scope, callee))

    def add_use(self, at: Node, scope: Scope, used: int) -> None:
        if self.program.terms[used].op in (Op.MEMBER, Op.FUNCTION, Op.GLOBAL, Op.FIRST):
            self.program.uses.append(self._site(at, scope, used))

    def add_import(self, at: Node, module: int, name: str, term: int, *, passes_on: bool = False) -> None:
        place = self.source.offset(at.start_byte), at.start_point.row + 1
        self.program.imports.append(Import(module, plain(name), term, *place, passes_on))

    def _site(self, at: Node, scope: Scope, term: int) -> Site:
        return Site(scope.caller, term, self.source.offset(at.start_byte), at.start_point.row + 1)


@cache
def _visitors(
    reader: type, patterns: str, language: Language
) -> tuple[Query, dict[str, Callable[..., Scope | None]]]:
    """Return a reader's query, and its methods by the kind of node that they visit."""
    found = {
        kind: getattr(reader, name)
        for base in reversed(reader.__mro__)
        for name, method in vars(base).items()
        for kind in getattr(method, "kinds", ())
        if language.id_for_node_kind(kind, True)
    }
    everywhere = " ".join(f"({kind})" for kind, method in found.items() if not method.by_pattern)
    return Query(language, f"[{everywhere}] @node {patterns}"), found
