"""Rust's paths, types, expressions and patterns as terms.

Modules and types have a namespace of their own, and so have fields, so their names carry marks.
"""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.program import FIELD, NOBODY, TYPE, UNKNOWN, Op, Signature, words
from uds_lsp.syntax.source.reader import Reader, child, children, field, first, text
from uds_lsp.syntax.source.scopes import Later, Scope

_POINTERS = words("Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock Lazy")
_CONTAINERS = {
    **dict.fromkeys(words("Vec VecDeque HashSet BTreeSet IndexSet Iterator IntoIterator Iter"), "list"),
    **dict.fromkeys(words("HashMap BTreeMap IndexMap FxHashMap"), "map"),
    **dict.fromkeys(words("Option Result"), "option"),
    **dict.fromkeys(words("Mutex RwLock RefCell"), "lock"),
    "Future": "promise",
}
_PRELUDE = words("std core alloc String Vec Option Some None Ok Err Box")
_SAME_TYPE = words("clone to_owned as_ref as_mut borrow borrow_mut")
_WRAPPED = ("reference_expression", "unary_expression", "parenthesized_expression", "unsafe_block")


class Values(Reader):
    has_globals = True

    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self.scopes: dict[int, Scope] = {}  # By the id of a block or a match arm.
        self.modules: dict[Scope, str] = {self.top: ""}  # The folder of each inline module's own modules.

    def module_around(self, scope: Scope) -> Scope:
        while scope not in self.modules and scope.parent:
            scope = scope.parent
        return scope

    def path(self, node: Node | None, scope: Scope, mark: str = TYPE) -> int:
        """Return the term of what a path names, in the namespace of a mark."""
        if node is None:
            return UNKNOWN
        match node.type:
            case "scoped_identifier" | "scoped_type_identifier":
                name, start = field(node, "name"), field(node, "path")
                if start is None:
                    return self.term(Op.GLOBAL, name=TYPE + text(name))
                return self.step(self.path(start, scope), text(name), mark)
            case "generic_type" | "generic_type_with_turbofish" | "generic_function":
                return self.path(first(node), scope, mark)
            case "bracketed_type" | "qualified_type":
                return self.type(first(node), scope)
            case "crate":
                return self.term(Op.MODULE, name="crate")
            case "self" | "super" if mark:
                return self.step(self.term(Op.SHAPE, number=self.module_around(scope).shape), node.type, mark)
        name_text = text(node)
        if name_text in _PRELUDE and not scope.holder(mark + name_text):
            return UNKNOWN
        return self.lookup((TYPE if name_text == "Self" else mark) + name_text, scope, node.start_byte)

    def step(self, start: int, name: str, mark: str) -> int:
        """Return the term of a path that goes on from another."""
        before = self.program.terms[start]
        if name == "super":
            for module in self.modules if before.op is Op.SHAPE else ():
                if module.shape == before.number and module.parent:  # It is inside another in this file.
                    return self.term(Op.SHAPE, number=self.module_around(module.parent).shape)
            above = f"{before.name}::super" if before.op is Op.MODULE else "super"
            return self.term(Op.MODULE, name=above)
        return start if name == "self" else self.member(start, mark + name)

    def type(self, node: Node | None, scope: Scope) -> int:
        """Return the term of a value that has this type."""
        if node is None:
            return UNKNOWN
        match node.type:
            case "type_identifier" | "scoped_type_identifier":
                return self.of(Op.INSTANCE, self.path(node, scope))
            case (
                "reference_type"
                | "pointer_type"
                | "type_binding"
                | "qualified_type"
                | "higher_ranked_trait_bound"
            ):
                return self.type(field(node, "type"), scope)
            case "dynamic_type" | "abstract_type":
                return self.type(field(node, "trait"), scope)
            case "bounded_type" | "trait_bounds":
                return self.joined(Op.BOTH, [self.type(one, scope) for one in children(node)])
            case "array_type":
                return self.container("list", self.type(field(node, "element"), scope))
            case "tuple_type":
                return self.container("tuple", *(self.type(one, scope) for one in children(node)))
            case "function_type":
                parameters = [self.type(one, scope) for one in children(field(node, "parameters"))]
                return self.function(
                    Signature(NOBODY, self.type(field(node, "return_type"), scope), parameters)
                )
            case "generic_type":
                arguments, name = self.type_arguments(node, scope), text(first(node)).rpartition(":")[2]
                standard = arguments[0] if arguments and name in _POINTERS else UNKNOWN
                if kind := _CONTAINERS.get(name):
                    standard = self.container(kind, *arguments[: 1 + (kind == "map")])
                return self.joined(
                    Op.FIRST, [self.of(Op.INSTANCE, self.path(node, scope), *arguments), standard]
                )
        return UNKNOWN

    def type_arguments(self, node: Node | None, scope: Scope) -> list[int]:
        listed = children(field(node, "type_arguments"))
        return [self.type(one, scope) for one in listed if one.type != "lifetime"]

    def value(self, node: Node | None, scope: Scope) -> int:
        if node is None:
            return UNKNOWN
        match node.type:
            case "identifier" | "self" | "scoped_identifier":
                return self.path(node, scope, "")
            case "field_expression":
                return self.field_of(self.value(field(node, "value"), scope), text(field(node, "field")))
            case "call_expression":
                return self.result(node, scope)
            case kind if kind in _WRAPPED:
                return self.value(children(node)[-1], scope)
            case "try_expression":
                return self.of(Op.ITEM, self.value(first(node), scope), number=-1)
            case "index_expression":
                whole = self.value(first(node), scope)
                return whole if child(node, "range_expression") else self.of(Op.ITEM, whole, number=-1)
            case "await_expression":
                return self.of(Op.AWAITED, self.value(first(node), scope))
            case "struct_expression":
                return self.of(Op.INSTANCE, self.path(field(node, "name"), scope))
            case "type_cast_expression":
                return self.type(field(node, "type"), scope)
            case "tuple_expression":
                return self.container("tuple", *(self.value(one, scope) for one in children(node)))
            case "array_expression":
                return self.container("list", self.value(first(node), scope))
            case "block" if node.id in self.scopes and (statements := children(node)):
                last = statements[-1]
                unended = last.type == "expression_statement" and not child(last, ";")
                return self.value(first(last) if unended else last, self.scopes[node.id])
            case "if_expression":
                return self.value(field(node, "consequence"), scope)
            case "match_expression":
                arms = [one for one in children(field(node, "body"))[:3] if one.id in self.scopes]
                return self.joined(
                    Op.FIRST, [self.value(field(one, "value"), self.scopes[one.id]) for one in arms]
                )
        return self.made[node.id].term() if node.id in self.made else UNKNOWN

    def field_of(self, whole: int, name: str) -> int:
        member = self.member(whole, FIELD + name)
        if not name.isdecimal():
            return member
        return self.joined(Op.FIRST, [member, self.item(whole, name)])

    def callee(self, function: Node | None, scope: Scope) -> int:
        if function and function.type == "generic_function":
            function = field(function, "function")
        if function and function.type == "field_expression":
            return self.member(self.value(field(function, "value"), scope), text(field(function, "field")))
        return self.value(function, scope)

    def _result(self, node: Node, scope: Scope) -> int:
        function, given = field(node, "function"), children(field(node, "arguments"))
        arguments = [self.value(one, scope) for one in given[:3]]
        types, owner = self.type_arguments(function, scope), text(field(function, "path"))
        name = text(field(function, "field") or field(function, "name") or function)
        fallback = UNKNOWN  # For what the standard library or `derive` provides.
        if arguments and name in ("Some", "Ok"):
            fallback = self.container("option", arguments[0])
        elif (
            arguments
            and name in ("new", "clone", "pin")
            and (owner in _POINTERS or _CONTAINERS.get(owner) == "lock")
        ):
            fallback = arguments[0] if owner in _POINTERS else self.container("lock", arguments[0])
        elif name in _SAME_TYPE:
            fallback = self.value(field(function, "value"), scope)
        elif name in ("default", "from") and owner:
            fallback = self.of(Op.INSTANCE, self.path(field(function, "path"), scope))
        result = self.of(Op.RESULT, self.callee(function, scope), *types, *arguments, number=len(types))
        return self.joined(Op.FIRST, [result, fallback])

    def take_apart(
        self, pattern: Node | None, scope: Scope, whole: Later, bind: Callable[[str, Later], None]
    ) -> None:
        """Call `bind` with each name in a pattern and its part of the whole."""
        if pattern is None:
            return
        kind, parts, named = pattern.type, children(pattern), field(pattern, "type")

        def part(position: int) -> int:
            if kind == "tuple_struct_pattern" and text(named) not in ("Some", "Ok"):
                return self.of(Op.PARAMETER, self.path(named, scope, ""), number=position)
            return self.of(Op.ITEM, whole(), number=position)

        def named_part(name: str) -> int:
            return self.member(self.of(Op.INSTANCE, self.path(named, scope)), FIELD + name)

        if kind in ("identifier", "self", "shorthand_field_identifier"):
            if not text(pattern)[:1].isupper():  # That is a constant or a variant.
                bind(text(pattern), whole)
        elif kind in ("tuple_pattern", "tuple_struct_pattern", "slice_pattern"):
            listed = [one for one in pattern.children if (one.is_named or one.type == "_") and one != named]
            for position, one in enumerate(listed):
                self.take_apart(one, scope, partial(part, position), bind)
        elif kind == "struct_pattern":
            for one in parts[1:]:
                name = field(one, "name")
                self.take_apart(field(one, "pattern") or name, scope, partial(named_part, text(name)), bind)
        elif kind in ("match_pattern", "or_pattern"):
            self.take_apart(first(pattern), scope, whole, bind)
        elif kind in ("ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern"):
            for one in parts:
                self.take_apart(one, scope, whole, bind)
