"""Rust's modules, items, bindings and calls."""

from functools import partial
from typing import Self

from tree_sitter import Node

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.source import Parsed, parsed
from uds_lsp.syntax.source.program import FIELD, NOBODY, TYPE, UNKNOWN, Op, Signature
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.rust.values import Values
from uds_lsp.syntax.source.scopes import Binding, Later, Scope
from uds_lsp.syntax.text import Edit, apply_edits

_MACRO = compiled(r"\b[a-z]\w*!(?=\()|\bvec!(?=\[)")
_BESIDE = range(0)  # The reach of a `use`, which may share its name with an item of the other namespace.


class Rust(Values):
    @classmethod
    def of_text(cls, path: str, text: str) -> Self:
        """Parse a file with its macros as calls where they read as such, since the grammar skips them."""
        macros = list(_MACRO.finditer(text))
        for _ in range(2):
            # The same length keeps every offset.
            edits = [Edit(*one.span(), "    " if one[0] == "vec!" else f"{one[0][:-1]}_") for one in macros]
            source = Parsed(path, apply_edits(text, edits))
            if not (macros and source.tree.root_node.has_error):
                return cls(source)
            macros = [one for one in macros if _is_clean(source.node_at(one.end()))]
        return cls(parsed(path, text))

    def finish(self) -> None:
        for module in self.modules:
            self.later(self.export_all, module)

    def _member_or_name(self, scope: Scope, name: str, term: Later, definition: int = NOBODY) -> None:
        if scope.shape > 0 and scope not in self.modules:
            self.add_member(scope.shape, name, term, definition)
        else:
            scope.bind(name, term)

    @visits("mod_item")
    def _module(self, node: Node, scope: Scope) -> Scope | None:
        name, folder = text(field(node, "name")), self.modules[self.module_around(scope)]
        if field(node, "body"):
            inner, _, term = self.open_shape(node, scope, NOBODY)
            self.modules[inner] = f"{folder}{name}/"
            scope.bind(TYPE + name, lambda: term)
            return inner
        file, before = folder + name, node.prev_named_sibling
        while before and before.type == "attribute_item":
            if text(first(first(before))) == "path":
                file = "=" + text(field(first(before), "value"))[1:-1]
            before = before.prev_named_sibling
        module = self.term(Op.MODULE, name=file)
        scope.bind(TYPE + name, lambda: module, _BESIDE)
        return None

    @visits("extern_crate_declaration")
    def _crate(self, node: Node, scope: Scope) -> None:
        name = TYPE + text(field(node, "name"))
        scope.bind(
            TYPE + text(field(node, "alias") or field(node, "name")), partial(self.term, Op.GLOBAL, name=name)
        )

    @visits("use_declaration")
    def _use(self, node: Node, scope: Scope) -> None:
        self._use_tree(field(node, "argument"), [], scope, passes_on=bool(child(node, "visibility_modifier")))

    def _use_tree(self, node: Node | None, before: list[Node], scope: Scope, *, passes_on: bool) -> None:
        if node is None:
            return
        if node.type in ("scoped_use_list", "use_list"):
            for one in children(field(node, "list") or node):
                self._use_tree(one, before + _segments(field(node, "path")), scope, passes_on=passes_on)
            return
        is_glob = node.type == "use_wildcard"
        segments = before + _segments(first(node) if is_glob or node.type == "use_as_clause" else node)
        segments = segments[:-1] if len(segments) > 1 and segments[-1].type == "self" else segments
        if not segments or text(segments[0]) in ("std", "core", "alloc"):
            for mark in ("", TYPE) if segments and not is_glob else ():
                scope.bind(mark + text(field(node, "alias") or segments[-1]), int, _BESIDE)
            return
        terms = [Binding(partial(self._used, segments, scope, mark)) for mark in ("", TYPE)]
        name = text(segments[-1])
        if is_glob:
            scope.wildcards.append(terms[1])
        else:
            for mark, term in zip(("", TYPE), terms, strict=True):
                scope.bind(mark + (text(field(node, "alias")) or name), term.term, _BESIDE)

        def add() -> None:
            module = terms[1].term() if is_glob else self._used(segments[:-1], scope, TYPE)
            named = self.joined(Op.FIRST, [one.term() for one in terms])
            self.add_import(node, module, "" if is_glob else name, named, passes_on=passes_on)

        self.later(add)

    def _used(self, segments: list[Node], scope: Scope, mark: str) -> int:
        if not segments:
            return UNKNOWN
        start = segments[0]
        term = self.path(start, scope, TYPE if len(segments) > 1 or start.type != "identifier" else mark)
        if start.type == "identifier":  # A crate, even if this very `use` binds its name.
            term = self.joined(Op.FIRST, [term, self.term(Op.GLOBAL, name=TYPE + text(start))])
        for one in segments[1:]:
            term = self.step(term, text(one), mark if one is segments[-1] else TYPE)
        return term

    def _bind_variables(self, node: Node, scope: Scope) -> list[Later]:
        clauses = children(child(node, "where_clause"))

        def variable(one: Node, name: str) -> int:
            bounded = [one, *(clause for clause in clauses if text(field(clause, "left")) == name)]
            return self.variable(
                one, self.joined(Op.BOTH, [self.type(field(at, "bounds"), scope) for at in bounded])
            )

        found: list[Later] = []
        for one in children(field(node, "type_parameters")):
            if "lifetime" not in one.type:
                name = text(field(one, "name") or field(one, "left") or one)
                found.append(Binding(partial(variable, one, name)).term)
                scope.bind(TYPE + name, found[-1])
        return found

    @visits("struct_item", "enum_item", "trait_item", "union_item")
    def _type(self, node: Node, scope: Scope) -> Scope:
        inner, shape, term = self.open_shape(node, scope, self.define(node, scope))
        name, variables = text(field(node, "name")), self._bind_variables(node, inner)
        scope.bind(TYPE + name, lambda: term)
        inner.bind(TYPE + "Self", inner.this)

        def fill() -> None:
            shape.variables = [one() for one in variables]
            shape.bases += filter(None, [self.type(field(node, "bounds"), inner)])

        self.later(fill)
        if node.type == "struct_item":
            scope.bind(name, self._fields(field(node, "body"), inner.shape, inner))
        return inner

    @visits("enum_variant")
    def _variant(self, node: Node, scope: Scope) -> None:
        name, (number, shape) = text(field(node, "name")), self.new_shape()
        self.later(lambda: shape.bases.append(scope.this()))
        self.add_member(scope.shape, TYPE + name, partial(self.term, Op.SHAPE, number=number))
        self.add_member(scope.shape, name, self._fields(field(node, "body"), number, scope))

    def _fields(self, body: Node | None, shape: int, scope: Scope) -> Later:
        """Add the fields of a struct or a variant, and return the value of its name."""
        types = body.children_by_field_name("type") if body else []
        named = [
            (text(field(one, "name")), field(one, "type")) for one in children(body) if field(one, "name")
        ]
        for name, kind in [(str(position), one) for position, one in enumerate(types)] or named:
            self.add_member(shape, FIELD + name, partial(self.type, kind, scope))
        if not types:
            return scope.this
        return lambda: self.function(
            Signature(NOBODY, scope.this(), [self.type(one, scope) for one in types])
        )

    @visits("impl_item")
    def _impl(self, node: Node, scope: Scope) -> Scope:
        self.define(node, scope)
        inner, shape, _ = self.open_shape(node, scope, NOBODY)
        self._bind_variables(node, inner)
        inner.this = Binding(partial(self.type, field(node, "type"), inner)).term
        inner.bind(TYPE + "Self", inner.this)

        def fill() -> None:
            shape.extends = inner.this()
            shape.bases += filter(None, [self.type(field(node, "trait"), inner)])
            trait = text(field(node, "trait")).rpartition(":")[2]
            if trait in ("Deref", "Iterator"):
                item = self.type(field(child(field(node, "body"), "type_item"), "type"), inner)
                shape.bases.append(item if trait == "Deref" else self.container("list", item))

        self.later(fill)
        return inner

    @visits("type_item", "associated_type")
    def _alias(self, node: Node, scope: Scope) -> Scope:
        inner = Scope(scope, node.end_byte)
        variables = self._bind_variables(node, inner)

        def alias() -> int:
            signature = Signature(variables=[one() for one in variables], alias=True)
            kind = field(node, "type") or field(node, "bounds")
            self.later(lambda: setattr(signature, "returns", self.type(kind, inner)))
            return self.function(signature)

        self._member_or_name(scope, TYPE + text(field(node, "name")), alias)
        return inner

    @visits("const_item", "static_item")
    def _constant(self, node: Node, scope: Scope) -> None:
        self._member_or_name(scope, text(field(node, "name")), partial(self.type, field(node, "type"), scope))

    @visits("function_item", "function_signature_item", "closure_expression")
    def _function(self, node: Node, scope: Scope) -> Scope:
        listed = [one for one in children(field(node, "parameters")) if one.type != "attribute_item"]
        is_closure, definition = node.type == "closure_expression", self.define(node, scope)

        def fill(signature: Signature, inner: Scope) -> None:
            signature.variables = [one() for one in variables]
            signature.parameters = [
                self.type(field(one, "type"), inner) for one in listed if one.type != "self_parameter"
            ]
            returns = self.type(field(node, "return_type"), inner)
            returns = returns or (self.value(field(node, "body"), inner) if is_closure else UNKNOWN)
            is_async = child(child(node, "function_modifiers"), "async")
            signature.returns = self.container("promise", returns) if is_async else returns

        def parameter(position: int, one: Node) -> int:
            if one.type == "self_parameter":
                return scope.this()
            parent = node.parent
            if (field(one, "type") and one.type == "parameter") or not parent or parent.type != "arguments":
                return self.type(field(one, "type"), inner)
            callee = self.callee(field(parent.parent, "function"), scope)
            return self.of(
                Op.PARAMETER,
                self.of(Op.PARAMETER, callee, number=children(parent).index(node)),
                number=position,
            )

        inner, term = self.open_function(node, scope, definition, fill)
        variables = self._bind_variables(node, inner)
        for position, one in enumerate(listed):
            pattern = child(one, "self") or (field(one, "pattern") if one.type == "parameter" else one)
            self.take_apart(pattern, inner, partial(parameter, position, one), inner.bind)
        if not is_closure:
            self._member_or_name(scope, text(field(node, "name")), term, definition)
        return inner

    @visits("block", "if_expression", "while_expression", "for_expression", "match_arm")
    def _block(self, node: Node, scope: Scope) -> Scope:
        inner = self.scopes[node.id] = Scope(scope, node.end_byte)

        def whole() -> int:
            if node.type == "for_expression":
                return self.of(Op.ELEMENT, self.value(field(node, "value"), scope))
            return self.value(field(node.parent and node.parent.parent, "value"), scope)

        if pattern := field(node, "pattern"):
            start = (field(node, "body") or pattern).start_byte
            self.take_apart(pattern, scope, whole, partial(inner.bind, reach=range(start, node.end_byte)))
        return inner

    @visits("let_declaration", "let_condition")
    def _let(self, node: Node, scope: Scope) -> None:
        def whole() -> int:
            return self.joined(
                Op.FIRST, [self.type(field(node, "type"), scope), self.value(field(node, "value"), scope)]
            )

        holder = node.parent.parent if node.parent and node.parent.type == "let_chain" else node.parent
        then = field(holder, "consequence") if node.type == "let_condition" else None
        reach = range(node.end_byte, then.end_byte if then else scope.end)
        self.take_apart(
            field(node, "pattern"), scope, Binding(whole).term, partial(scope.narrow, reach=reach)
        )

    @visits("call_expression")
    def _call(self, node: Node, scope: Scope) -> None:
        self.later(self._add_call, node, scope)

    def _add_call(self, node: Node, scope: Scope) -> None:
        function = field(node, "function") or node
        self.add_call(field(function, "field") or function, scope, self.callee(function, scope))
        for one in children(field(node, "arguments")):
            if one.type in ("identifier", "scoped_identifier"):
                self.add_use(one, scope, self.value(one, scope))


def _segments(path: Node | None) -> list[Node]:
    if path is None or path.type != "scoped_identifier":
        return [path] if path else []
    return [*_segments(field(path, "path")), *filter(None, [field(path, "name")])]


def _is_clean(bracket: Node | None) -> bool:
    """Say whether what a bracket opens was parsed as arguments or an array, with no error."""
    listed = bracket.parent if bracket else None
    return listed is not None and listed.type in ("arguments", "array_expression") and not listed.has_error
