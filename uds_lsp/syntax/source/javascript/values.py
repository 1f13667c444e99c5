"""JavaScript's expressions as terms."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.javascript.types import CONTAINERS, Types
from uds_lsp.syntax.source.program import DEFAULT, NOBODY, UNKNOWN, Op, words
from uds_lsp.syntax.source.reader import children, field, first, text
from uds_lsp.syntax.source.scopes import Binding, Later, Scope, unknown

_MOST_ITEMS = 8  # Of a long array or object, the first items say enough about the rest.
# Functions of the standard library and of React that give back what they are given, as far as calls go.
SAME = words(
    "Object.freeze Object.seal Object.create structuredClone vi.mocked jest.mocked memo React.memo "
    "forwardRef React.forwardRef useCallback React.useCallback"
)
# Modules that are taken to be outside the project without a search, since most calls in tests go to them.
_OUTSIDE = words("fs fs/promises path os url child_process assert vitest @jest/globals chai")
# How the injectors of Angular, NestJS, Inversify and tsyringe are asked for an instance of a class.
_INJECTS = compiled(rb"(?i)(?:\binject|(?:container|injector|module|moduleRef|\bapp)\.(?:get|resolve))$")
BUILT_IN = words(
    "require import vi.importActual jest.requireActual Object.assign Object.values Object.entries "
    "Promise.all Promise.resolve Array.from useMemo"
)


class Values(Types):
    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self.definition_of: dict[int, int] = {}  # By the id of a function's node.
        self.declared_results: dict[Scope, Later] = {}  # By a function's scope.
        self._literals: dict[int, int] = {}  # By the id of an object literal.

    def value(self, node: Node | None, scope: Scope) -> int:
        if node is None:
            return UNKNOWN
        match node.type:
            case "identifier" | "shorthand_property_identifier":
                start = node.start_byte
                return self.lookup(self.source.data[start : node.end_byte].decode(), scope, start)
            case "member_expression":
                whole = self.value(node.child_by_field_name("object"), scope)
                return whole and self.member(whole, text(node.child_by_field_name("property")))
            case "call_expression":
                return self.result(node, scope)
            case "string" | "number" | "template_string" | "true" | "false" | "null":
                return UNKNOWN  # As at the end, but these are the most frequent.
            case "this":
                return scope.this()
            case "super":
                return self.lookup("super", scope, node.start_byte)
            case "new_expression":
                made, arguments = field(node, "constructor"), self.type_arguments(node, scope)
                named, name = self.value(made, scope), text(made)
                if not named and not arguments and CONTAINERS.get(name) == "list":
                    return self._listed(self.value(first(field(node, "arguments")), scope))
                return self.generic(named, name, arguments)
            case "await_expression":
                return self.of(Op.AWAITED, self.value(first(node), scope))
            case "non_null_expression":
                inner = first(node)
                while inner and inner.type in ("unary_expression", "binary_expression"):
                    inner = children(inner)[-1]  # The grammar reads `a && !b!.c` as `(a && !b)!.c`.
                return self.value(inner, scope)
            case "parenthesized_expression" | "satisfies_expression":
                return self.value(first(node), scope)
            case "as_expression":
                parts = children(node)
                return self.type(parts[1], scope) if len(parts) > 1 else self.value(parts[0], scope)
            case "type_assertion":
                return self.type(first(first(node)), scope)
            case "assignment_expression":
                return self.value(field(node, "right"), scope)
            case "ternary_expression":
                return self._either(scope, field(node, "consequence"), field(node, "alternative"))
            case "binary_expression" if (operator := text(field(node, "operator"))) in ("||", "??", "&&"):
                return self._either(
                    scope, field(node, "left") if operator != "&&" else None, field(node, "right")
                )
            case "subscript_expression":
                whole, index = self.value(field(node, "object"), scope), field(node, "index")
                if whole and index and index.type == "string":
                    return self.member(whole, key_of(index))
                return self.item(whole, text(index))
            case "array":
                items = [self._item(one, scope) for one in children(node)[:_MOST_ITEMS]]
                return self.container("list", self.joined(Op.EITHER, items))
            case "object":
                return self.literal(node, scope)
        return self.made[node.id].term() if node.id in self.made else UNKNOWN

    def _either(self, scope: Scope, *nodes: Node | None) -> int:
        return self.joined(Op.EITHER, [self.value(node, scope) for node in nodes])

    def _item(self, node: Node, scope: Scope) -> int:
        if node.type == "spread_element":
            return self.of(Op.ELEMENT, self.value(first(node), scope))
        return self.value(node, scope)

    def _listed(self, iterable: int) -> int:
        return self.container("list", self.of(Op.ELEMENT, iterable))

    def _result(self, node: Node, scope: Scope) -> int:
        function = called_by(node)
        if function is None:
            return UNKNOWN
        result = self._called(node, function, scope)
        # The grammar reads `await a<T>().b()` as `(await a)<T>().b()`.
        misread = self.source.data.startswith(b"await ", node.start_byte)
        return self.of(Op.AWAITED, result) if misread and not field(node.parent, "property") else result

    def _called(self, node: Node, function: Node, scope: Scope) -> int:
        name = text(function) if function.end_byte - function.start_byte < 20 else ""
        if name in BUILT_IN or name in SAME:
            given = children(field(node, "arguments"))
            if given and (known := self._built_in(name, given, scope)):
                return known
        result = self._returned_by(node, self.value(function, scope), scope)
        tail = max(function.start_byte, function.end_byte - 20)  # A chain of calls can be very long.
        if not self.is_javascript and _INJECTS.search(self.source.data, tail, function.end_byte):
            token = self.of(Op.INSTANCE, self.value(first(field(node, "arguments")), scope))
            return self.joined(Op.FIRST, [result, *self.type_arguments(node, scope)[:1], token])
        return result

    def _returned_by(self, node: Node, callee: int, scope: Scope) -> int:
        if not callee:
            return UNKNOWN
        types = self.type_arguments(node, scope)
        given = children(field(node, "arguments"))[:3]
        if (
            self.is_javascript
        ):  # JavaScript has no generic functions, so only a callback can say what is returned.
            given = given[:1] if given and given[0].type == "arrow_function" else []
        arguments = [self.value(one, scope) for one in given]
        return self.term(Op.RESULT, callee, *types, *arguments, number=len(types))

    def _built_in(self, name: str, given: list[Node], scope: Scope) -> int:
        if name in ("require", "import", "vi.importActual", "jest.requireActual"):
            module = self.module(given[0])
            return self.whole(module) if "require" in name else self.container("promise", module)
        if name == "Object.assign":
            return self.joined(Op.BOTH, [self.value(one, scope) for one in reversed(given)])
        if name == "Promise.all" and given[0].type == "array":
            items = (self.of(Op.AWAITED, self.value(one, scope)) for one in children(given[0]))
            return self.container("promise", self.container("tuple", *items))
        value = self.value(given[0], scope)
        item = partial(self.of, Op.ITEM, value, number=-1)
        match name:
            case "Promise.resolve":
                return self.container("promise", value)
            case "Promise.all":
                each = self.of(Op.AWAITED, self.of(Op.ELEMENT, value))
                return self.container("promise", self.container("list", each))
            case "Array.from":
                return self._listed(value) if len(given) == 1 else UNKNOWN
            case "Object.values":
                return self.container("list", item())
            case "Object.entries":
                return self.container("list", self.container("tuple", UNKNOWN, item()))
            case "useMemo":
                return self.of(Op.RESULT, value)
        return value

    def module(self, specifier: Node | None) -> int:
        """Return the term of the module that a string names."""
        if specifier is None or specifier.type not in ("string", "template_string"):
            return UNKNOWN
        name = key_of(specifier)
        return (
            UNKNOWN
            if "${" in name or name.startswith("node:") or name in _OUTSIDE
            else self.term(Op.MODULE, name=name)
        )

    def whole(self, module: int) -> int:
        """Return the term of what `require` or a default import gives."""
        return self.joined(Op.BOTH, [self.member(module, DEFAULT), module])

    def literal(self, node: Node, scope: Scope) -> int:
        """Return the term of an object literal."""
        if node.id not in self._literals:
            number, shape = self.new_shape()
            self._literals[node.id] = self.term(Op.SHAPE, number=number)
            for one in children(node):
                kind = one.type
                if kind == "spread_element":
                    shape.bases[:0] = filter(None, [self.value(first(one), scope)])
                elif kind != "pair":
                    self._property(number, field(one, "name") or one, one, scope)
                elif (value := field(one, "value")) and value.type not in (
                    "string",
                    "number",
                    "true",
                    "false",
                ):
                    self._property(number, field(one, "key"), value, scope)
        return self._literals[node.id]

    def _property(self, shape: int, key: Node | None, value: Node, scope: Scope) -> None:
        def member() -> int:
            number = self.value(value, scope)
            term = self.program.terms[number]
            if term.op is Op.FUNCTION and value.id not in self.definition_of:  # As in `return { find }`.
                self.note_method(self.program.signatures[term.number].definition, shape, key_of(key))
            return number

        self.add_member(shape, key_of(key), member, self.definition_of.get(value.id, NOBODY))

    def expected(self, node: Node, scope: Scope) -> int:
        """Return the term of the type that its place gives to a function or an object literal."""
        parent = node.parent
        match parent.type if parent else "":
            case _ if parent is None:
                return UNKNOWN
            case "variable_declarator" | "public_field_definition" | "required_parameter":
                return self.type(field(parent, "type"), scope)
            case "as_expression" | "satisfies_expression":
                return self.type(children(parent)[-1], scope)
            case "parenthesized_expression" | "ternary_expression" | "binary_expression":
                return self.expected(parent, scope)
            case "return_statement" | "arrow_function":
                return self.of(Op.AWAITED, self.declared_results.get(scope.function, unknown)())
            case "assignment_expression":
                return self.value(field(parent, "left"), scope)
            case "array":
                return self.of(Op.ELEMENT, self.expected(parent, scope))
            case "object":
                return self.member(self.expected(parent, scope), key_of(field(node, "name")))
            case "pair" if parent.parent:
                return self.member(self.expected(parent.parent, scope), key_of(field(parent, "key")))
            case "arguments":
                callee = self.value(parent.parent and called_by(parent.parent), scope)
                return callee and self.of(Op.PARAMETER, callee, number=children(parent).index(node))
        return UNKNOWN

    def take_apart(
        self, pattern: Node | None, scope: Scope, whole: Later, bind: Callable[[str, Later], None]
    ) -> None:
        """Call `bind` with each name in a pattern and its part of the whole."""
        if pattern is None:
            return
        kind = pattern.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            bind(text(pattern), whole)
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            default = partial(self.value, field(pattern, "right"), scope)
            self.take_apart(
                field(pattern, "left"), scope, lambda: self.joined(Op.FIRST, [whole(), default()]), bind
            )
        elif kind == "rest_pattern":
            self.take_apart(first(pattern), scope, whole, bind)
        elif kind == "object_pattern":
            once = Binding(whole).term
            for one in children(pattern):
                key = key_of(field(one, "key") or field(one, "left") or one)
                part = once if one.type == "rest_pattern" else partial(self._member_of, once, key)
                self.take_apart(field(one, "value") or one, scope, part, bind)
        elif kind == "array_pattern":
            position = 0
            for one in pattern.children:
                position += one.type == ","
                part = whole if one.type == "rest_pattern" else partial(self._item_of, whole, position)
                self.take_apart(one, scope, part, bind)

    def _member_of(self, whole: Later, name: str) -> int:
        return self.member(whole(), name)

    def _item_of(self, whole: Later, position: int) -> int:
        return self.of(Op.ITEM, whole(), number=position)


def called_by(call: Node) -> Node | None:
    """Return what a call or a `new` calls."""
    called = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    return first(called) if called and called.type == "await_expression" else called


def key_of(node: Node | None) -> str:
    """Return a name that may be written as a string."""
    return text(node)[1:-1] if node and node.type.endswith("string") else text(node)
