"""Python's imports, functions, classes and assignments."""

import re
import sys
from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.program import CONFTEST, CONSTRUCTOR, NOBODY, UNKNOWN, Op, Signature, words
from uds_lsp.syntax.source.python.values import Values
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Binding, Later, Scope

_PROPERTIES = words("property cached_property abstractproperty computed_field hybrid_property reify")
# A definition with one of these decorators adds to an earlier one of its name.
_ADDITIONS = words("setter deleter register")
_STANDARD = words("typing typing_extensions collections dataclasses functools contextlib copy abc os sys re")


class Declarations(Values):
    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self._yields: dict[Scope, list[tuple[Node, Scope]]] = {}
        self._selves: dict[Scope, tuple[str, Scope]] = {}  # A method's name for `self`, and its class.
        self._attributes: dict[tuple[Scope, str], list[Binding]] = {}  # What methods assign to `self`.
        self._supers: dict[Scope, Later] = {}  # What `super()` gives, by the scope of each class.

    def finish(self) -> None:
        for scope in (self.top, *self._supers):
            self.later(self.export_all, scope)
        for (scope, name), bindings in self._attributes.items():
            self.later(self._add_attribute, scope, name, bindings)

    def _add_attribute(self, scope: Scope, name: str, bindings: list[Binding]) -> None:
        members = self.program.shapes[scope.shape].members
        declared = [one.term() for one in (*scope.names.get(name, ()), *bindings) if one.declared]
        if not members.get(name) or any(declared):
            members[name] = next(filter(None, declared), 0) or self.joined(
                Op.EITHER, [one.term() for one in bindings]
            )

    def reach_of(self, node: Node) -> range:
        """Return the rest of the block that a statement stands in, where what it binds is certain."""
        block: Node | None = node
        while block and (block.type != "block" or (block.parent and block.parent.type == "with_statement")):
            block = block.parent
        ends_class = block and block.parent and block.parent.type == "class_definition"
        return range(node.end_byte, block.end_byte if block and not ends_class else sys.maxsize)

    def _bind(
        self, scope: Scope, reach: range, target: Node, value: Later, *, declared: bool = False
    ) -> None:
        if target.type == "identifier":
            scope.bind(text(target), value, reach, declared=declared)
        elif (own := self._selves.get(scope.function)) and text(field(target, "object")) == own[0]:
            key = own[1], text(field(target, "attribute"))
            self._attributes.setdefault(key, []).append(Binding(value, declared=declared))

    @visits("import_statement", "import_from_statement")
    def _import(self, node: Node, scope: Scope) -> None:
        source, reach = "".join(text(field(node, "module_name")).split()), self.reach_of(node)
        if child(node, "wildcard_import") and (module := self._module(source)):
            self.top.wildcards.append(Binding(partial(int, module)))
            self.add_import(node, module, "", module, passes_on=True)
        for one in node.children_by_field_name("name"):
            name, alias = text(field(one, "name") or one), text(field(one, "alias"))
            module = self._module(source or name)
            term = self.member(module, name) if source else module
            if module:
                self.add_import(one, module, name if source else "", term)
            if not source and not alias:
                name = name.partition(".")[0]
                term = self._module(name)
            scope.bind(alias or name, partial(int, term), reach)

    def _module(self, name: str) -> int:
        # A project's own `types.py` or `json.py` is sought, but these give the annotations their meaning.
        standard = name.partition(".")[0] in _STANDARD
        return UNKNOWN if standard else self.term(Op.MODULE, name=name)

    @visits("class_definition")
    def _class(self, node: Node, scope: Scope) -> Scope:
        inner, shape, term = self.open_shape(node, scope, self.define(node, scope))
        scope.bind(text(field(node, "name")), lambda: term, self.reach_of(node))
        variables = self._bind_variables(node, inner)

        def base(one: Node) -> int:
            plain = one.type in ("identifier", "attribute", "call")
            return self.of(Op.INSTANCE, self.value(one, scope)) if plain else self.type(one, inner)

        def bases() -> list[int]:
            return list(filter(None, map(base, children(field(node, "superclasses")))))

        def fill() -> None:
            shape.bases += bases()
            shape.structural = re.search(r"\bProtocol\b", text(field(node, "superclasses"))) is not None
            listed = (
                one
                for base in children(field(node, "superclasses"))
                for one in base.children_by_field_name("subscript")
            )
            named = [self.value(one, scope) for one in listed]
            free = (one for one in named if self.program.terms[one].op in (Op.VARIABLE, Op.MEMBER))
            shape.variables = [one() for one in variables] or list(dict.fromkeys(free))

        self._supers[inner] = lambda: self.joined(Op.BOTH, bases())
        self.later(fill)
        return inner

    def _bind_variables(self, node: Node, scope: Scope) -> list[Later]:
        found = []
        for one in children(field(node, "type_parameters")):
            name, *bounds = children(child(one, "constrained_type")) or [one]
            found.append(
                partial(
                    lambda at, bound: self.variable(at, self.type(bound, scope)),
                    one,
                    next(iter(bounds), None),
                )
            )
            scope.bind(text(name), found[-1])
        return [*found]

    @visits("function_definition", "lambda")
    def _function(self, node: Node, scope: Scope) -> Scope:
        parent, name = node.parent, text(field(node, "name"))
        above = children(parent)[:-1] if parent and parent.type == "decorated_definition" else []
        marks = {text(one)[1:].partition("(")[0].rpartition(".")[2].strip() for one in above}
        definition = self.define(node, scope)
        parameters: list[Later] = []

        def fill(signature: Signature, inner: Scope) -> None:
            signature.parameters = [one() for one in parameters]
            signature.returns = self._returned(node, inner, scope, marks)
            signature.variables = self._variables_in(signature.parameters)

        inner, term = self.open_function(node, scope, definition, fill)
        # Annotations see the function's type variables and its class's names, but not its locals.
        outer = inner if self._bind_variables(node, inner) else scope
        listed = children(field(node, "parameters"))
        if name and scope in self._supers:
            inner.bind("super()", self._supers[scope])
            if listed and "staticmethod" not in marks:
                own = text(first(listed[0]) or listed[0])
                self._selves[inner] = own, scope
                inner.bind(own, scope.this if "classmethod" not in marks else partial(self._own_class, scope))
                listed = listed[1:]
        elif scope.function in self._selves:
            self._selves[inner] = self._selves[scope.function]
        takes_fixtures = name.startswith("test") or "fixture" in marks
        parameters += [self._parameter(one, inner, outer, fixture=takes_fixtures) for one in listed]
        if name and not marks & _ADDITIONS:
            value = (lambda: self.of(Op.RESULT, term())) if marks & _PROPERTIES else term
            scope.bind(name, value, self.reach_of(node))
            if scope.shape > 0:
                self.add_member(scope.shape, CONSTRUCTOR if name == "__init__" else name, value, definition)
        return inner

    def _own_class(self, scope: Scope) -> int:
        return self.term(Op.SHAPE, number=scope.shape)

    def _variables_in(self, terms: list[int]) -> list[int]:
        """Return the type variables in some types, since a function need not declare its own."""
        found = []
        for number in terms:
            term = self.program.terms[number]
            if term.op is Op.VARIABLE:
                found.append(number)
            elif term.op in (Op.INSTANCE, Op.CONTAINER, Op.EITHER, Op.FIRST):
                found += self._variables_in(list(term.parts))
        return found

    def _parameter(self, node: Node, inner: Scope, outer: Scope, *, fixture: bool) -> Later:
        """Bind a parameter's name, and return its declared type."""
        target = field(node, "name") or (first(node) if node.type == "typed_parameter" else node)
        name, declared = text(target), partial(self.type, field(node, "type"), outer)

        def value() -> int:
            if name.startswith("*"):
                return (
                    self.container("map", UNKNOWN, declared())
                    if name[1:2] == "*"
                    else self.container("list", declared())
                )
            if field(node, "type") or not fixture:
                return declared() or self.value(field(node, "value"), outer)
            shared = self.member(self.term(Op.MODULE, name=CONFTEST), name)
            return self.of(Op.RESULT, self.lookup(name, outer, outer.end - 1) or shared)

        inner.bind(name.lstrip("*"), value, declared=field(node, "type") is not None)
        return declared

    def _returned(self, node: Node, inner: Scope, outer: Scope, marks: set[str]) -> int:
        if annotation := field(node, "return_type"):
            term = self.type(annotation, inner if field(node, "type_parameters") else outer)
        else:
            returns = [(field(node, "body"), inner)] if node.type == "lambda" else inner.returns
            term = self.joined(Op.EITHER, [self.value(*one) for one in self._yields.get(inner, returns)])
            term = self.container("list", term) if inner in self._yields else term
        if inner in self._yields:
            return self.of(Op.ELEMENT, term) if "fixture" in marks else term
        return self.container("promise", term) if child(node, "async") and "fixture" not in marks else term

    @visits("return_statement", "yield")
    def _return(self, node: Node, scope: Scope) -> None:
        found = (
            self._yields.setdefault(scope.function, []) if node.type == "yield" else scope.function.returns
        )
        if (value := first(node)) and not child(node, "from"):
            found.append((value, scope))

    @visits("assignment", "named_expression")
    def _assignment(self, node: Node, scope: Scope) -> None:
        annotation, right = field(node, "type"), field(node, "right") or field(node, "value")
        if text(annotation).endswith("TypeAlias"):
            annotation, right = right, None
        target, reach = field(node, "left") or field(node, "name"), self.reach_of(node)
        if node.type == "named_expression":
            scope = scope if scope.shape != NOBODY else scope.function
            reach = range(node.end_byte, reach.stop)

        def value() -> int:
            return self.type(annotation, scope) or self.value(right, scope)

        self.take_apart(target, value, partial(self._bind, scope, reach, declared=annotation is not None))

    @visits("type_alias_statement")
    def _alias(self, node: Node, scope: Scope) -> None:
        scope.bind(
            text(field(node, "left")).partition("[")[0], partial(self.type, field(node, "right"), scope)
        )

    @visits("for_statement", "for_in_clause")
    def _loop(self, node: Node, scope: Scope) -> None:
        over = field(node, "right")
        if over is None:
            return
        in_statement = node.type == "for_statement"
        reach = range(over.end_byte, node.end_byte) if in_statement else range(sys.maxsize)
        is_outermost = not in_statement and not scope.names
        seen_from = (scope.parent or scope) if is_outermost else scope
        self.take_apart(
            field(node, "left"),
            lambda: self.of(Op.ELEMENT, self.value(over, seen_from)),
            partial(self._bind, scope, reach),
        )

    @visits("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
    def _comprehension(self, node: Node, scope: Scope) -> Scope:
        inner = self.comprehensions[node.id] = Scope(scope, node.end_byte)
        return inner

    @visits("as_pattern")
    def _as(self, node: Node, scope: Scope) -> None:
        subject, parent = first(node), node.parent

        def value() -> int:
            if parent and parent.type == "with_item":
                manager = self.value(subject, scope)
                entered = (
                    self.of(Op.RESULT, self.member(manager, name)) for name in ("__enter__", "__aenter__")
                )
                ways = [*(self.of(Op.AWAITED, one) for one in entered), self.of(Op.ELEMENT, manager), manager]
                return self.joined(Op.FIRST, ways)
            matched = first(child(subject, "class_pattern"))
            return self._named(text(matched), scope) if matched else self.any_of(subject, scope)

        clause = parent if parent and parent.type == "except_clause" else None
        reach = range(node.end_byte, clause.end_byte if clause else self.reach_of(node).stop)
        self.take_apart(children(node)[-1], value, partial(self._bind, scope, reach))

    def any_of(self, classes: Node | None, scope: Scope) -> int:
        listed = children(classes) if classes and classes.type == "tuple" else [classes]
        return self.joined(Op.EITHER, [self.type(one, scope) for one in listed])
