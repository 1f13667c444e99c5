"""JavaScript's and TypeScript's functions, classes and variables."""

from functools import partial

from tree_sitter import Node

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.javascript.modules import Modules
from uds_lsp.syntax.source.javascript.types import is_async
from uds_lsp.syntax.source.javascript.values import key_of
from uds_lsp.syntax.source.program import CONSTRUCTOR, NOBODY, STATIC, TYPE, UNKNOWN, Op, Signature
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Binding, Later, Scope, unknown

_VAR = compiled(rb"var\b")
_VALUES = ("arrow_function", "function_expression", "generator_function")
_DECLARED = ("function_declaration", "generator_function_declaration", "function_signature")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_NAMING = (
    "variable_declarator",
    "field_definition",
    "public_field_definition",
    "pair",
    "assignment_expression",
    "export_statement",
    "property_signature",
)


class Declarations(Modules):
    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self._added: dict[tuple[Scope, str], int] = {}  # The shape of what is assigned to a name's members.
        self._has_var = _VAR.search(source.data) is not None  # Finding a node's parent is slow.

    @visits("statement_block", "for_statement", "switch_body")
    def _block(self, node: Node, scope: Scope) -> Scope | None:
        return None if node.end_byte == scope.end and scope.function is scope else self._inner(node, scope)

    def _inner(self, node: Node, scope: Scope) -> Scope | None:
        return None if node.end_byte == scope.end and scope.shape != NOBODY else Scope(scope, node.end_byte)

    @visits("for_in_statement", "catch_clause")
    def _loop(self, node: Node, scope: Scope) -> Scope:
        inner = Scope(scope, node.end_byte)

        def element() -> int:
            over = self.value(field(node, "right"), scope) if child(node, "of") else UNKNOWN
            return self.of(Op.ELEMENT, over)

        self.take_apart(field(node, "left") or field(node, "parameter"), scope, element, inner.bind)
        return inner

    @visits("variable_declarator")
    def _variable_declarator(self, node: Node, scope: Scope) -> None:
        def whole() -> int:
            if annotation := field(node, "type"):
                return self.type(annotation, scope)
            return self.value(field(node, "value"), scope) or self.documented(node, scope, "type")

        home = scope
        parent = node.parent if self._has_var and scope is not scope.function else None
        if parent and parent.type == "variable_declaration":
            home = scope.function
        value = node.child_by_field_name("value")
        kind = value.type if value else "undefined"
        if kind == "object":
            self.later(self._implement, value, scope)
        settled = kind not in ("null", "undefined") or field(node, "type") is not None
        self.take_apart(node.child_by_field_name("name"), scope, whole, partial(home.bind, declared=settled))

    @visits("assignment_expression")
    def _assignment(self, node: Node, scope: Scope) -> None:
        left, right = field(node, "left"), field(node, "right")
        if left is None or right is None:
            return
        value = partial(self.value, right, scope)
        if left.type != "member_expression":
            self.take_apart(left, scope, value, partial(self._assign, scope))
            return
        owner, name = text(field(left, "object")), text(field(left, "property"))
        if (owner, name) == ("module", "exports"):
            self.export_whole(right, scope, 0, with_members=True)
        elif owner in ("exports", "module.exports"):
            self.add_member(0, name, value)
        elif owner == "this":
            self.later(self._assign_field, node, scope, name, value)
        elif right.type in _VALUES or name == "prototype" or scope is self.top:
            self._assign_member(scope, owner.removesuffix(".prototype"), name, value)

    def _assign(self, scope: Scope, name: str, value: Later) -> None:
        holder = scope.holder(name)
        while holder and all(one.narrows for one in holder.names[name]):
            holder = holder.parent and holder.parent.holder(name)
        if holder and not any(one.declared for one in holder.names[name]):
            holder.bind(name, value, range(0))

    def _assign_field(self, node: Node, scope: Scope, name: str, value: Later) -> None:
        """Give a class the field that one of its methods assigns to, unless its type is known."""
        this = self.program.terms[scope.this()]
        owner = self.program.terms[this.parts[0]] if this.op is Op.INSTANCE else this
        if owner.op is Op.SHAPE:
            shape = self.program.shapes[owner.number]

            def assign() -> None:
                if not shape.members.get(name) and (self.is_javascript or name in shape.members):
                    term = self.documented(node.parent or node, scope, "type") or value()
                    if term:
                        shape.members[name] = term

            self.later(assign)  # After the declared members.

    def _assign_member(self, scope: Scope, owner: str, name: str, value: Later) -> None:
        """Add to a function or object what is assigned to its members or to those of its prototype."""
        holder = scope.holder(owner)
        if holder is None:
            return
        if (holder, owner) not in self._added:
            number = self._added[holder, owner] = self.new_shape()[0]
            before, added = holder.names[owner][-1], self.term(Op.SHAPE, number=number)
            holder.bind(owner, lambda: self.joined(Op.BOTH, [before.term(), added]), declared=True)
        number = self._added[holder, owner]
        if name == "prototype":
            self.later(lambda: self.program.shapes[number].bases.append(value()))
        else:
            self.add_member(number, name, value)

    @visits(*_VALUES, *_DECLARED, *_METHODS, "function_type", "call_signature")
    def _function(self, node: Node, scope: Scope) -> Scope:
        kind, parent = node.type, node.parent
        assert parent
        naming = parent if kind in _VALUES else (parent.parent or node) if kind == "function_type" else node
        named = naming is node or naming.type in _NAMING
        definition = self.definition_of[node.id] = self.define(naming, scope) if named else NOBODY
        variables: list[str] = []
        parameters: list[Later] = []

        def fill(signature: Signature, inner: Scope) -> None:
            signature.variables = self.variables(variables, inner)
            signature.parameters = [one() for one in parameters]
            signature.returns = self._returned(node, inner)

        inner, term = self.open_function(node, scope, definition, fill)
        variables += () if self.is_javascript else self.bind_variables(node, inner)
        expected = Binding(partial(self.expected, node, scope)).term
        self.declared_results[inner] = lambda: (
            self.type(field(node, "return_type"), inner) or self.of(Op.RESULT, expected())
        )
        listed = children(field(node, "parameters")) or filter(None, [field(node, "parameter")])
        for one in listed:
            if not self.is_javascript and text(field(one, "pattern")) == "this":
                inner.this = partial(self.type, field(one, "type"), inner)
            else:
                parameters.append(self._parameter(node, one, len(parameters), inner, expected))
        if kind in _DECLARED:
            scope.bind(text(field(node, "name")), term, declared=True)
        elif kind in _METHODS:
            self._method(node, scope, term, definition)
        elif kind != "arrow_function" and (name := field(node, "name")):
            inner.bind(text(name), term)
        holder = parent.parent if parent.type == "pair" else parent
        literal = holder if holder and holder.type == "object" else None
        if literal:
            self.later(self._implement, literal, scope)
        if kind != "arrow_function" and inner.this is scope.this:
            inner.this = partial(self.literal, literal, scope) if literal else self._this(node, parent, scope)
        return inner

    def _this(self, function: Node, parent: Node, scope: Scope) -> Later:
        """Return what `this` is in a function that has its own."""
        if parent.type == "assignment_expression":
            owner = text(field(field(parent, "left"), "object")).removesuffix(".prototype")
            return partial(self.lookup, owner, scope, function.start_byte)
        if function.type in _DECLARED and self.is_javascript and text(field(function, "name"))[:1].isupper():
            return partial(self.lookup, text(field(function, "name")), scope, function.start_byte)
        return scope.this if scope.shape != NOBODY else unknown

    def _implement(self, literal: Node, scope: Scope) -> None:
        """Note the interface that an object literal stands for."""
        if not self.is_javascript and (expected := self.expected(literal, scope)):
            self.program.shapes[self.program.terms[self.literal(literal, scope)].number].interfaces = [
                expected
            ]

    def _method(self, node: Node, scope: Scope, term: Later, definition: int) -> None:
        if child(node, "get"):
            self.made[node.id] = Binding(lambda: self.of(Op.RESULT, term()))
        if scope.shape > 0 and not child(node, "set") and node.parent and node.parent.type != "object":
            name = key_of(field(node, "name"))
            name = CONSTRUCTOR if name == "constructor" else STATIC + name if child(node, "static") else name
            self.add_member(scope.shape, name, self.made[node.id].term, definition)

    def _parameter(self, function: Node, node: Node, position: int, inner: Scope, expected: Later) -> Later:
        """Bind a parameter's names, and return its declared type."""
        pattern = field(node, "pattern") or node

        def declared() -> int:
            if annotation := field(node, "type"):
                return self.type(annotation, inner)
            return self.documented(function, inner, "param", text(field(pattern, "left") or pattern))

        def whole() -> int:
            if (known := declared()) or field(node, "type"):
                return known
            given = self.of(Op.PARAMETER, expected(), number=position)
            return self.joined(Op.FIRST, [given, self.value(field(node, "value"), inner)])

        self.take_apart(pattern, inner, whole, partial(inner.bind, declared=True))
        if pattern is not node and inner.parent and child(node, "accessibility_modifier", "readonly"):
            self.add_member(inner.parent.shape, text(pattern), whole)
        return declared

    def _returned(self, function: Node, inner: Scope) -> int:
        if annotation := field(function, "return_type"):
            return self.type(annotation, inner)
        body = field(function, "body")
        returns = [(body, inner)] if body and body.type != "statement_block" else inner.returns
        term = self.joined(Op.EITHER, [self.value(value, scope) for value, scope in returns])
        term = self.container("promise", term) if is_async(function) else term
        return self.joined(Op.FIRST, [self.documented(function, inner, "return"), term])

    @visits("return_statement")
    def _return(self, node: Node, scope: Scope) -> None:
        if value := first(node):
            scope.function.returns.append((value, scope))
            if value.type == "object":
                self.later(self._implement, value, scope)

    @visits(
        "class_declaration", "abstract_class_declaration", "class", "interface_declaration", "object_type"
    )
    def _class(self, node: Node, scope: Scope) -> Scope:
        inner, shape, term = self.open_shape(node, scope, self.define(node, scope))
        self.made[node.id] = Binding(lambda: term)
        variables = self.bind_variables(node, inner)
        if name := text(field(node, "name")):
            home = inner if node.type == "class" else scope
            earlier = home.names.get(TYPE + name, [])[-1:]  # Declarations with one name are merged.
            home.bind(TYPE + name, lambda: self.joined(Op.BOTH, [*(one.term() for one in earlier), term]))
            if node.type != "interface_declaration":
                home.bind(name, lambda: term, declared=True)
        heritage = child(node, "class_heritage")
        extends = child(heritage, "extends_clause")
        base = field(extends, "value") or (None if child(heritage, "implements_clause") else first(heritage))

        def extended() -> int:
            arguments = self.type_arguments(extends, inner) if extends else []
            return self.generic(self.value(base, scope), text(base), arguments)

        def fill() -> None:
            shape.variables = self.variables(variables, inner)
            bases = [self.type(one, inner) for one in children(child(node, "extends_type_clause"))]
            shape.bases += filter(None, [extended(), *bases])
            shape.interfaces += [
                self.type(one, inner) for one in children(child(heritage, "implements_clause"))
            ]

        inner.bind("super", extended)
        self.later(fill)
        return inner

    @visits("field_definition", "public_field_definition", "property_signature", "index_signature")
    def _field(self, node: Node, scope: Scope) -> None:
        def term() -> int:
            if annotation := field(node, "type"):
                return self.type(annotation, scope)
            return self.documented(node, scope, "type") or self.value(field(node, "value"), scope)

        if scope.shape <= 0:
            return
        if node.type == "index_signature":
            bases = self.program.shapes[scope.shape].bases
            self.later(lambda: bases.append(self.container("record", UNKNOWN, term())))
            return
        name = STATIC * bool(child(node, "static")) + key_of(field(node, "name") or field(node, "property"))
        value = field(node, "value") or first(field(node, "type"))
        if value and value.type in (*_VALUES, "function_type"):
            shape, function = scope.shape, partial(self.value, value, scope)
            self.later(
                lambda: self.add_member(shape, name, function, self.definition_of.get(value.id, NOBODY))
            )
        else:
            self.add_member(scope.shape, name, term)

    @visits("type_alias_declaration")
    def _alias(self, node: Node, scope: Scope) -> Scope:
        inner = Scope(scope, node.end_byte)
        variables = self.bind_variables(node, inner)
        scope.bind(TYPE + text(field(node, "name")), partial(self.alias, node, inner, variables))
        return inner

    @visits("enum_declaration")
    def _enum(self, node: Node, scope: Scope) -> None:
        self.define(node, scope)
        scope.bind(text(field(node, "name")), unknown)

    @visits("internal_module", "module")
    def _namespace(self, node: Node, scope: Scope) -> Scope:
        inner, _, term = self.open_shape(node, scope, NOBODY)
        name = text(field(node, "name"))
        earlier = scope.names.get(name, [])[-1:]
        scope.bind(name, lambda: self.joined(Op.BOTH, [*(one.term() for one in earlier), term]))
        return inner
