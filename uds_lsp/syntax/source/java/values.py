"""Java's types and expressions as terms.

Variables, types and methods have a namespace each, so their names carry marks. A method is told from its
overloads by the number of its arguments alone.
"""

from tree_sitter import Node

from uds_lsp.syntax.source.program import (
    ARITY,
    CONSTRUCTOR,
    FIELD,
    TYPE,
    UNKNOWN,
    Op,
    words,
)
from uds_lsp.syntax.source.reader import Reader, child, children, field, first, text
from uds_lsp.syntax.source.scopes import Scope

_CONTAINERS = {
    **dict.fromkeys(words("List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet"), "list"),
    **dict.fromkeys(words("Collection Iterable Iterator Stream Queue Deque ArrayDeque Supplier"), "list"),
    **dict.fromkeys(
        words("Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap"), "map"
    ),
    **dict.fromkeys(words("Optional Future CompletableFuture AtomicReference ThreadLocal"), "option"),
    **dict.fromkeys(words("Consumer BiConsumer Predicate BiPredicate Function BiFunction"), "callback"),
    "Entry": "tuple",
    "Class": "class",
}


class Values(Reader):
    has_globals = True

    def type(self, node: Node | None, scope: Scope) -> int:
        """Return the term of a value that has this type."""
        if node is None:
            return UNKNOWN
        match node.type:
            case "type_identifier" | "scoped_type_identifier":
                return self.of(Op.INSTANCE, self._class(node, scope))
            case "generic_type":
                arguments = [self.type(one, scope) for one in children(child(node, "type_arguments"))]
                kind = _CONTAINERS.get(text(first(node)).rpartition(".")[2])
                own = self.of(Op.INSTANCE, self._class(node, scope), *arguments)
                return self.joined(Op.FIRST, [own, self.container(kind, *arguments) if kind else UNKNOWN])
            case "array_type":
                return self.container("list", self.type(field(node, "element"), scope))
            case "wildcard" | "annotated_type" | "superclass":
                return self.type(next(reversed(children(node)), None), scope)
            case "catch_type" | "type_bound":
                op = Op.EITHER if node.type == "catch_type" else Op.BOTH
                return self.joined(op, [self.type(one, scope) for one in children(node)])
        return UNKNOWN

    def _class(self, node: Node | None, scope: Scope) -> int:
        if node is None or node.type == "generic_type":
            return self._class(first(node), scope) if node else UNKNOWN
        if node.type == "scoped_type_identifier":
            return self.member(self._class(first(node), scope), TYPE + text(children(node)[-1]))
        return self.lookup(TYPE + text(node), scope, node.start_byte)

    def value(self, node: Node | None, scope: Scope) -> int:
        if node is None:
            return UNKNOWN
        match node.type:
            case "identifier":
                variable = self.lookup(FIELD + text(node), scope, node.start_byte)
                if scope.holder(FIELD + text(node)):
                    return variable
                return self.joined(Op.FIRST, [variable, self._class(node, scope)])
            case "this":
                return scope.this()
            case "super":
                return self.lookup("super", scope, node.start_byte)
            case "field_access":
                whole, name = self.value(field(node, "object"), scope), text(field(node, "field"))
                if name == "this":
                    return self.of(Op.INSTANCE, whole)
                return self.joined(Op.FIRST, [self.member(whole, mark + name) for mark in (FIELD, TYPE)])
            case "method_invocation":
                return self.result(node, scope)
            case "object_creation_expression" | "cast_expression":
                return self.type(field(node, "type"), scope)
            case "class_literal":
                return self.container("class", self.type(first(node), scope))
            case "parenthesized_expression" | "assignment_expression":
                return self.value(first(node), scope)
            case "ternary_expression":
                return self.joined(Op.EITHER, [self.value(one, scope) for one in children(node)[1:]])
            case "array_access":
                return self.of(Op.ITEM, self.value(field(node, "array"), scope), number=-1)
            case "method_reference":
                whole = self.value(first(node), scope)
                return whole if child(node, "new") else self.member(whole, text(children(node)[-1]))
        return self.made[node.id].term() if node.id in self.made else UNKNOWN

    def _result(self, node: Node, scope: Scope) -> int:
        given = children(field(node, "arguments"))
        if given and text(field(node, "name")) == "requireNonNull":
            return self.value(given[0], scope)
        callee = self.callee(node, scope)
        return callee and self.term(Op.RESULT, callee, *(self.value(one, scope) for one in given[:3]))

    def callee(self, node: Node, scope: Scope) -> int:
        count = f"{ARITY}{len(children(field(node, 'arguments')))}"
        if node.type == "object_creation_expression":
            made = self._class(field(node, "type"), scope)
            return self.joined(Op.FIRST, [self.member(made, CONSTRUCTOR + count), made])
        if node.type == "explicit_constructor_invocation":
            return self.member(self.value(field(node, "constructor"), scope), CONSTRUCTOR + count)
        name, whole = text(field(node, "name")) + count, field(node, "object")
        return (
            self.member(self.value(whole, scope), name)
            if whole
            else self.lookup(name, scope, node.start_byte)
        )
