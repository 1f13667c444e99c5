"""Java's imports, classes, methods, variables and calls."""

from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.java.values import Values
from uds_lsp.syntax.source.program import (
    ARITY,
    CONSTRUCTOR,
    FIELD,
    NOBODY,
    TYPE,
    UNKNOWN,
    Op,
    Signature,
)
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Binding, Later, Scope

_CLASSES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_BLOCKS = ("block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule")
_LOMBOK_GETTERS = ("@Getter", "@Data", "@Value")


class Java(Values):
    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self._overloads: dict[tuple[int, str], list[Later]] = {}
        self._with_getters: set[int] = set()  # The shapes whose getters Lombok writes.

    def finish(self) -> None:
        for (shape, name), overloads in self._overloads.items():
            self.add_member(
                shape, name, partial(lambda some: self.joined(Op.EITHER, [one() for one in some]), overloads)
            )

    @visits("package_declaration")
    def _package(self, node: Node, scope: Scope) -> None:
        self.program.package = text(children(node)[-1])
        scope.wildcards.append(Binding(partial(self.term, Op.MODULE, name=self.program.package)))

    @visits("import_declaration")
    def _import(self, node: Node, scope: Scope) -> None:
        parts, everything = text(first(node)).split("."), child(node, "asterisk") is not None
        if child(node, "static") and not everything:
            parts.pop()  # Its class is searched, since a method's name alone is not its key.
        count = next(
            (at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - (not everything)
        )
        term = module = self.term(Op.MODULE, name=".".join(parts[:count]))
        for part in parts[count:]:
            term = self.member(term, TYPE + part)
        if everything or child(node, "static"):
            scope.wildcards.append(Binding(lambda: term))
        else:
            scope.bind(TYPE + parts[-1], lambda: term)
        if parts[count:]:
            self.add_import(node, module, parts[-1], term)

    def _bind_variables(self, node: Node, scope: Scope) -> list[Later]:
        found: list[Later] = []
        for one in children(field(node, "type_parameters")):
            found.append(
                partial(lambda at: self.variable(at, self.type(child(at, "type_bound"), scope)), one)
            )
            scope.bind(TYPE + text(child(one, "type_identifier")), Binding(found[-1]).term)
        return found

    @visits(*_CLASSES)
    def _class_declaration(self, node: Node, scope: Scope) -> Scope:
        types = Scope(scope, node.end_byte)
        variables = self._bind_variables(node, types)
        inner, shape, term = self.open_shape(node, types, self.define(node, scope))
        name = TYPE + text(field(node, "name"))
        scope.bind(name, lambda: term)
        if scope.shape != NOBODY:
            self.add_member(scope.shape, name, lambda: term)
        inner.wildcards.append(Binding(inner.this))
        inner.bind("super", partial(self.type, field(node, "superclass"), types))
        listed = child(field(node, "interfaces") or child(node, "extends_interfaces"), "type_list")

        def fill() -> None:
            shape.variables = [one() for one in variables]
            shape.bases += filter(
                None, [self.type(one, types) for one in (field(node, "superclass"), *children(listed))]
            )

        self.later(fill)
        if any(mark in text(child(node, "modifiers")) for mark in _LOMBOK_GETTERS):
            self._with_getters.add(inner.shape)
        for one in children(field(node, "parameters")):  # A record's components.
            self._add_getter(inner, text(field(one, "name")), partial(self.type, field(one, "type"), inner))
        return inner

    @visits("class_body")
    def _anonymous_class(self, node: Node, scope: Scope) -> Scope | None:
        parent = node.parent
        if parent is None or parent.type in _CLASSES:
            return None
        base = (
            scope.this if parent.type == "enum_constant" else partial(self.type, field(parent, "type"), scope)
        )
        inner, shape, _ = self.open_shape(node, scope, NOBODY)
        inner.wildcards.append(Binding(inner.this))
        inner.bind("super", base)
        self.later(lambda: shape.bases.append(base()))
        return inner

    def _add_getter(self, scope: Scope, name: str, kind: Later) -> None:
        self.add_member(scope.shape, f"{name}{ARITY}0", lambda: self.function(Signature(returns=kind())))

    @visits("method_declaration", "constructor_declaration")
    def _method(self, node: Node, scope: Scope) -> Scope:
        listed = [one for one in children(field(node, "parameters")) if one.type != "receiver_parameter"]

        def fill(signature: Signature, inner: Scope) -> None:
            signature.variables = [one() for one in variables]
            signature.parameters = [self.type(field(one, "type"), inner) for one in listed]
            signature.returns = self.type(field(node, "type"), inner)

        definition = self.define(node, scope)
        inner, term = self.open_function(node, scope, definition, fill)
        variables = self._bind_variables(node, inner)
        name = text(field(node, "name")) if node.type == "method_declaration" else CONSTRUCTOR
        key = name + ARITY + ("" if listed and listed[-1].type == "spread_parameter" else str(len(listed)))
        if scope.shape > 0 and definition != NOBODY:
            defined = self.program.definitions[definition]
            self.note_method(definition, scope.shape, key)
            # The bare name is for `Type::method`, and `__call__` for a lambda of the interface's type.
            for one in (key, name, *["__call__"] * defined.in_interface):
                self._overloads.setdefault((scope.shape, one), []).append(term)
        return inner

    @visits("lambda_expression")
    def _lambda(self, node: Node, scope: Scope) -> Scope:
        def fill(signature: Signature, inner: Scope) -> None:
            signature.returns = self.value(field(node, "body"), inner)

        def parameter(position: int) -> int:
            parent = node.parent
            if parent is None or parent.parent is None:
                return UNKNOWN
            expected = (
                self.type(field(parent.parent, "type"), scope) if parent.type == "variable_declarator" else 0
            )
            if parent.type == "argument_list" and parent.parent.type != "enum_constant":
                expected = self.of(
                    Op.PARAMETER, self.callee(parent.parent, scope), number=children(parent).index(node)
                )
            return self.of(Op.PARAMETER, expected, number=position)

        inner, _ = self.open_function(node, scope, NOBODY, fill)
        listed = field(node, "parameters")
        for position, one in enumerate(children(listed) or [listed]):
            if one and one.type == "identifier":
                inner.bind(FIELD + text(one), partial(parameter, position))
        return inner

    @visits(*_BLOCKS)
    def _block(self, node: Node, scope: Scope) -> Scope:
        return Scope(scope, node.end_byte)

    @visits("enhanced_for_statement")
    def _loop(self, node: Node, scope: Scope) -> Scope:
        inner, kind = Scope(scope, node.end_byte), field(node, "type")

        def element() -> int:
            inferred = text(kind) == "var"
            return (
                self.of(Op.ELEMENT, self.value(field(node, "value"), scope))
                if inferred
                else self.type(kind, scope)
            )

        start = field(node, "body") or node
        inner.bind(FIELD + text(field(node, "name")), element, range(start.start_byte, node.end_byte))
        return inner

    @visits("formal_parameter", "catch_formal_parameter", "resource", "instanceof_expression", "type_pattern")
    def _named_value(self, node: Node, scope: Scope) -> None:
        kind = field(node, "type") or field(node, "right") or child(node, "catch_type") or first(node)
        name = children(node)[-1] if node.type == "type_pattern" else field(node, "name")
        if name:
            self._declare(node, name, kind, field(node, "value"), scope)

    @visits("variable_declarator")
    def _variable_declarator(self, node: Node, scope: Scope) -> None:
        parent, name = node.parent, field(node, "name")
        if parent and name and parent.type == "spread_parameter":
            each = partial(self.type, children(parent)[-2], scope)
            scope.bind(FIELD + text(name), lambda: self.container("list", each()))
        elif name:
            self._declare(node, name, field(parent, "type"), field(node, "value"), scope)

    def _declare(self, node: Node, name: Node, kind: Node | None, value: Node | None, scope: Scope) -> None:
        term = partial(self.value, value, scope) if text(kind) == "var" else partial(self.type, kind, scope)
        is_field, own = scope.shape > 0, text(name)
        scope.bind(FIELD + own, term, range(0 if is_field else node.start_byte, scope.end))
        if is_field:
            self.add_member(scope.shape, FIELD + own, term)
            if scope.shape in self._with_getters or "@Getter" in text(child(node.parent, "modifiers")):
                self._add_getter(scope, f"get{own[:1].upper()}{own[1:]}", term)

    @visits("enum_constant")
    def _constant(self, node: Node, scope: Scope) -> None:
        self.add_member(scope.shape, FIELD + text(field(node, "name")), scope.this)

    @visits("method_invocation", "object_creation_expression", "explicit_constructor_invocation")
    def _call(self, node: Node, scope: Scope) -> None:
        self.later(lambda: self.add_call(field(node, "name") or node, scope, self.callee(node, scope)))

    @visits("method_reference")
    def _reference(self, node: Node, scope: Scope) -> None:
        self.later(lambda: self.add_use(node, scope, self.value(node, scope)))
