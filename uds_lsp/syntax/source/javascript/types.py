"""TypeScript's types, and the plain ones in JSDoc comments, as terms."""

import re
from functools import partial

from tree_sitter import Node

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.source.program import DEFAULT, TYPE, UNKNOWN, Op, Signature
from uds_lsp.syntax.source.reader import Reader, child, children, field, first, text
from uds_lsp.syntax.source.scopes import Scope

GUARDED = TYPE + "is"  # The member of a type guard's result that is the type which it tests for.
CONTAINERS = {
    **dict.fromkeys(("Array", "ReadonlyArray", "Set", "ReadonlySet", "ArrayLike", "Iterable"), "list"),
    **dict.fromkeys(("IterableIterator", "AsyncIterable", "AsyncIterableIterator"), "list"),
    **dict.fromkeys(("Generator", "AsyncGenerator"), "list"),
    **dict.fromkeys(("Map", "ReadonlyMap", "WeakMap"), "map"),
    **dict.fromkeys(("Promise", "PromiseLike", "Thenable"), "promise"),
    "Record": "record",
}
# These have the members of their first argument, or some of them.
_SAME_MEMBERS = frozenset(
    ["Partial", "Required", "Readonly", "NonNullable", "Pick", "Omit", "Exclude", "Mocked", "MockedObject"]
)
_WRAPPERS = ("type_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint")
_DOCUMENTED = ("export_statement", "variable_declarator", "lexical_declaration", "variable_declaration")
_DOC_TYPE = compiled(r"[?!]?(?:import\(['\"](.+?)['\"]\)\.)?([\w$.]+?)(?:\.?<(.+)>)?(\[\])?[=?]?")


class Types(Reader):
    @cached_property
    def is_javascript(self) -> bool:
        return self.source.language == "javascript"

    def type(self, node: Node | None, scope: Scope) -> int:
        """Return the term of a value that has this type."""
        if node is None:
            return UNKNOWN
        match node.type:
            case kind if kind in _WRAPPERS:
                return self.type(first(node), scope)
            case "type_identifier" | "nested_type_identifier":
                return self.of(Op.INSTANCE, self._named(node, scope))
            case "generic_type":
                name = field(node, "name")
                return self.generic(self._named(name, scope), text(name), self.type_arguments(node, scope))
            case "array_type":
                return self.container("list", self.type(first(node), scope))
            case "tuple_type":
                items = (field(one, "type") or one for one in children(node))
                return self.container("tuple", *(self.type(one, scope) for one in items))
            case "union_type" | "intersection_type":
                op = Op.EITHER if node.type == "union_type" else Op.BOTH
                return self.joined(op, [self.type(one, scope) for one in children(node)])
            case "type_predicate_annotation":
                number, shape = self.new_shape()
                shape.members[GUARDED] = self.type(field(first(node), "type"), scope)
                return self.term(Op.SHAPE, number=number)
            case "this_type":
                return scope.this()
            case "type_query":
                return self.value(first(node), scope)
            case "lookup_type":
                whole, key = self.type(first(node), scope), text(children(node)[-1])
                return (
                    self.member(whole, key[1:-1]) if key[:1] in "'\"" else self.of(Op.ITEM, whole, number=-1)
                )
            case "constructor_type":
                made = self.type(field(node, "type"), scope)
                return made and self.container("class", made)
            case "member_expression":  # import("./file").Name
                module = self.of(Op.AWAITED, self.value(field(node, "object"), scope))
                return self.of(Op.INSTANCE, self.member(module, TYPE + text(field(node, "property"))))
        return self.made[node.id].term() if node.id in self.made else UNKNOWN

    def type_arguments(self, node: Node, scope: Scope) -> list[int]:
        return [self.type(one, scope) for one in children(field(node, "type_arguments"))]

    def generic(self, named: int, name: str, arguments: list[int]) -> int:
        """Return the term of a value of a named type, which is a standard one unless the file binds it."""
        if named or not arguments:
            return self.of(Op.INSTANCE, named, *arguments)
        if name in CONTAINERS:
            return self.container(CONTAINERS[name], *arguments[: 1 + (CONTAINERS[name] in ("map", "record"))])
        op = {"Awaited": Op.AWAITED, "ReturnType": Op.RESULT, "InstanceType": Op.INSTANCE}.get(name)
        return (
            self.of(op, arguments[0])
            if op
            else arguments[0]
            if name.removeprefix("jest.") in _SAME_MEMBERS
            else UNKNOWN
        )

    def _named(self, node: Node | None, scope: Scope) -> int:
        return self._dotted(text(node), scope, node.start_byte) if node else UNKNOWN

    def _dotted(self, name: str, scope: Scope, byte: int) -> int:
        names = name.split(".")
        names[-1] = TYPE + names[-1]
        term = self.lookup(names[0], scope, byte)
        for one in names[1:]:
            term = self.member(term, one)
        return term

    def bind_variables(self, node: Node, scope: Scope) -> list[str]:
        """Bind a declaration's type variables, and return their names."""
        names = []
        for one in children(field(node, "type_parameters")):
            names.append(TYPE + text(field(one, "name")))
            scope.bind(names[-1], partial(self._variable, one, scope))
        return names

    def _variable(self, node: Node, scope: Scope) -> int:
        bound = field(node, "constraint") or first(field(node, "value"))
        return self.variable(node, self.type(bound, scope))

    def variables(self, names: list[str], scope: Scope) -> list[int]:
        return [scope.names[name][0].term() for name in names]

    def alias(self, node: Node, scope: Scope, names: list[str]) -> int:
        signature = Signature(variables=self.variables(names, scope), alias=True)
        self.later(lambda: setattr(signature, "returns", self.type(field(node, "value"), scope)))
        return self.function(signature)

    def documented(self, node: Node, scope: Scope, tag: str, name: str = "") -> int:
        """Return the term of the type that a tag gives in the JSDoc comment above a declaration."""
        if tag not in self._typed_tags:
            return UNKNOWN
        while (parent := node.parent) and parent.type in _DOCUMENTED:
            node = parent
        comment = node.prev_sibling
        if comment is None or comment.type != "comment":
            return UNKNOWN
        for found in re.finditer(r"@(\w+)\s+\{([^{}\n]+)\}[ \t]*\[?([\w$.]*)", text(comment)):
            if found[1].removesuffix("s") == tag and name in ("", found[3]):
                return self._doc_type(found[2], scope, node.start_byte)
        return UNKNOWN

    @cached_property
    def _typed_tags(self) -> set[str]:
        """The tags that give a type anywhere in the file. It spares most searches for a comment."""
        tags = re.findall(rb"@(\w+)\s+\{", self.source.data) if self.is_javascript else ()
        return {tag.decode().removesuffix("s") for tag in tags}

    def _doc_type(self, written: str, scope: Scope, byte: int) -> int:
        found = _DOC_TYPE.fullmatch(re.sub(r"\s|\|\s*(?:null|undefined)\b", "", written))
        if found is None:
            return UNKNOWN
        module, name, inside, array = found.groups()
        if module:
            named = self.member(
                self.term(Op.MODULE, name=module), DEFAULT if name == DEFAULT else TYPE + name
            )
        else:
            named = self._dotted(name, scope, byte) or self.lookup(name, scope, byte)
        arguments = [self._doc_type(one, scope, byte) for one in inside.split(",")] if inside else []
        term = self.generic(named, name, arguments)
        return self.container("list", term) if array else term


def is_async(function: Node) -> bool:
    return child(function, "async") is not None
