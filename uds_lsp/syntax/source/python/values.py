"""Python's expressions and annotations as terms."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.program import UNKNOWN, Op, words
from uds_lsp.syntax.source.reader import Reader, child, children, field, first, text
from uds_lsp.syntax.source.scopes import Later, Scope, reaching

_LISTS = words(
    "list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence Collection AbstractSet "
    "Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator ContextManager KeysView Queue"
)
_MAPS = words("dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap")
_SAME_TYPE = words("Optional Final ClassVar Annotated Required NotRequired Mapped InitVar")
_RELISTS = words("list set frozenset tuple sorted reversed iter deque")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "generator_expression")
_MOST_ITEMS = 8
_LONGEST_TYPE = 1000  # In a string, which is split again at each level of brackets.


class Values(Reader):
    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self.comprehensions: dict[int, Scope] = {}  # By the id of their node.

    def lookup(self, name: str, scope: Scope | None, byte: int) -> int:
        start, holder = scope, scope
        while holder and (name not in holder.names or (holder.shape > 0 and holder is not start)):
            holder = holder.parent  # A method does not see the names of its class.
        if holder is None or start is None:
            wildcards = [self.member(one.term(), name) for one in reversed(self.top.wildcards)]
            return self.joined(Op.FIRST, wildcards)
        bindings = holder.names[name]
        # A function runs when the code around it has come to its end.
        found = reaching(bindings, byte if holder.function is start.function else holder.end - 1)
        if not found and holder.shape > 0:
            return self.lookup(name, holder.parent, byte)
        term = self.joined(Op.EITHER, [one.term() for one in found or bindings])
        if not (found and found[-1].narrows) and (
            declared := next((one for one in bindings if one.declared), None)
        ):
            return self.joined(Op.FIRST, [term, declared.term()])
        return term

    def value(self, node: Node | None, scope: Scope) -> int:
        if node is None:
            return UNKNOWN
        match node.type:
            case "identifier":
                return self.lookup(text(node), scope, node.start_byte)
            case "attribute":
                whole, name = self.value(field(node, "object"), scope), text(field(node, "attribute"))
                return whole if name == "__class__" else self.member(whole, name)
            case "call":
                return self.result(node, scope)
            case "await":
                return self.of(Op.AWAITED, self.value(first(node), scope))
            case "parenthesized_expression":
                return self.value(first(node), scope)
            case "named_expression" | "assignment":
                return self.value(field(node, "value") or field(node, "right"), scope)
            case "boolean_operator" | "conditional_expression":
                parts = children(node)
                either = parts[-1:] if child(node, "and") else [parts[0], parts[-1]]
                return self.joined(Op.EITHER, [self.value(one, scope) for one in either])
            case "binary_operator" if child(node, "|"):
                return self.type(node, scope)
            case "subscript":
                return self._subscript(node, scope)
            case "tuple" | "expression_list":
                return self.container(
                    "tuple", *(self.value(one, scope) for one in children(node)[:_MOST_ITEMS])
                )
            case "list" | "set":
                items = [self.value(one, scope) for one in children(node)[:_MOST_ITEMS]]
                return self.container("list", self.joined(Op.EITHER, items))
            case "dictionary" | "dictionary_comprehension":
                inner = self.comprehensions.get(node.id, scope)
                items = [self.value(field(one, "value"), inner) for one in children(node)[:_MOST_ITEMS]]
                return self.container("map", UNKNOWN, self.joined(Op.EITHER, items))
            case kind if kind in _COMPREHENSIONS and node.id in self.comprehensions:
                return self.container("list", self.value(field(node, "body"), self.comprehensions[node.id]))
        return self.made[node.id].term() if node.id in self.made else UNKNOWN

    def _subscript(self, node: Node, scope: Scope) -> int:
        whole, index = self.value(field(node, "value"), scope), field(node, "subscript")
        name = text(field(node, "value")).rpartition(".")[2]
        if (name in _LISTS | _MAPS and not whole) or (name[:1].isupper() and not name.isupper()):
            return self.type(node, scope)  # The value of a type alias, or a generic class.
        if index and index.type == "slice":
            return whole
        return self.item(whole, text(index))

    def _result(self, node: Node, scope: Scope) -> int:
        function, listed = field(node, "function"), field(node, "arguments")
        given = (
            children(listed) if listed and listed.type == "argument_list" else list(filter(None, [listed]))
        )
        name = text(field(function, "attribute") or function)
        callee = self.value(function, scope)
        if name == "super":
            return self.lookup("super()", scope, node.start_byte)
        if given and not callee and (known := self._built_in(name, node, given, scope)):
            return known
        return callee and self.term(Op.RESULT, callee, *(self.value(one, scope) for one in given[:3]))

    def _built_in(self, name: str, call: Node, given: list[Node], scope: Scope) -> int:
        def element(node: Node) -> int:
            return self.of(Op.ELEMENT, self.value(node, scope))

        match name:
            case "cast":
                return self.type(given[0], scope)
            case "TypeVar":
                bound = (field(one, "value") for one in given if text(field(one, "name")) == "bound")
                return self.variable(call, self.type(next(bound, None), scope))
            case "copy" | "deepcopy" | "replace" | "closing" | "type" | "partial" | "staticmethod":
                plain = text(field(field(call, "function"), "object")) in (
                    "",
                    "copy",
                    "dataclasses",
                    "functools",
                )
                return self.value(given[0], scope) if plain else UNKNOWN
            case "next" | "min" | "max":
                return element(given[0])
            case "filter":
                return self.container("list", element(given[-1]))
            case "map":
                return self.container("list", self.of(Op.RESULT, self.value(given[0], scope)))
            case "enumerate":
                return self.container("list", self.container("tuple", UNKNOWN, element(given[0])))
            case "zip":
                return self.container("list", self.container("tuple", *map(element, given)))
        return self.container("list", element(given[0])) if name in _RELISTS else UNKNOWN

    def type(self, node: Node | None, scope: Scope) -> int:
        """Return the term of a value that has this type."""
        if node is None:
            return UNKNOWN
        match node.type:
            case "type" | "parenthesized_expression":
                return self.type(first(node), scope)
            case "identifier" | "attribute" | "member_type":
                return self._named(text(node), scope)
            case "union_type" | "binary_operator":
                return self.joined(Op.EITHER, [self.type(one, scope) for one in children(node)])
            case "string":
                return self._quoted(text(child(node, "string_content")), scope)
            case "list":
                return self.container("callback", *(self.type(one, scope) for one in children(node)))
            case "generic_type" | "subscript":
                head, *rest = children(node)
                listed = children(rest[0]) if node.type == "generic_type" else rest
                arguments = [self.type(one, scope) for one in listed if text(one) != "..."]
                return self._generic(text(head), arguments, scope)
        return UNKNOWN

    def _quoted(self, written: str, scope: Scope) -> int:
        """Return the term of a type that is written as a string."""
        if len(written) > _LONGEST_TYPE:
            return UNKNOWN
        if len(options := _split(written, "|")) > 1:
            return self.joined(Op.EITHER, [self._quoted(one, scope) for one in options])
        head, bracket, inside = written.strip().partition("[")
        if not bracket:
            return self._named(head, scope)
        listed = (one for one in _split(inside[:-1], ",") if one.strip() != "...")
        return self._generic(head, [self._quoted(one, scope) for one in listed], scope)

    def _dotted(self, name: str, scope: Scope) -> int:
        start, *rest = name.split(".")
        # An annotation may name a class that comes later, and never means the method that it stands on.
        term = self.lookup(start, scope, scope.end - 1)
        for one in rest:
            term = self.member(term, one)
        return term

    def _named(self, name: str, scope: Scope) -> int:
        if name.rpartition(".")[2] == "Self":
            return scope.this()
        return self.of(Op.INSTANCE, self._dotted(name, scope))

    def _generic(self, name: str, arguments: list[int], scope: Scope) -> int:
        last = name.rpartition(".")[2]
        if not arguments:
            return UNKNOWN
        if last in _SAME_TYPE or last == "Union":
            return self.joined(Op.EITHER, arguments if last == "Union" else arguments[:1])
        if last in ("type", "Type"):
            return self.container("class", arguments[0])
        standard = UNKNOWN
        if last in _LISTS or (last in ("tuple", "Tuple") and len(arguments) == 1):
            standard = self.container("list", arguments[0])
        elif last in _MAPS or last in ("tuple", "Tuple"):
            standard = self.container("map" if last in _MAPS else "tuple", *arguments)
        elif last in ("Awaitable", "Coroutine", "Future", "Task"):
            standard = self.container("promise", arguments[-1])
        elif last == "Callable":
            standard = self.container("class", arguments[-1])
        return self.joined(Op.FIRST, [self.of(Op.INSTANCE, self._dotted(name, scope), *arguments), standard])

    def take_apart(self, target: Node | None, whole: Later, bind: Callable[[Node, Later], None]) -> None:
        """Call `bind` with each name or attribute in a target and its part of the whole."""
        if target is None:
            return
        if target.type in ("identifier", "attribute"):
            bind(target, whole)
        elif target.type in ("as_pattern_target", "list_splat_pattern", "parenthesized_expression"):
            self.take_apart(first(target), whole, bind)
        elif target.type != "subscript":
            for position, one in enumerate(children(target)):
                self.take_apart(one, partial(lambda at: self.of(Op.ITEM, whole(), number=at), position), bind)


def _split(written: str, separator: str) -> list[str]:
    """Split a type's text at the separators that are outside all brackets."""
    parts, depth = [""], 0
    for letter in written:
        depth += (letter == "[") - (letter == "]")
        if letter == separator and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return parts
