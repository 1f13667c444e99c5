"""Evaluating terms across files: what an expression or a type stands for."""

from collections.abc import Callable, Iterator, Sequence

from uds_lsp.subjects.code.calls import containers
from uds_lsp.subjects.code.calls.files import Files
from uds_lsp.subjects.code.calls.modules import Modules
from uds_lsp.subjects.code.calls.names import last_part
from uds_lsp.subjects.code.calls.settling import Settling
from uds_lsp.subjects.code.calls.values import (
    Container,
    Function,
    Given,
    Object,
    Package,
    Several,
    Value,
    leaves,
    several,
)
from uds_lsp.syntax.source import language_of
from uds_lsp.syntax.source.program import ARITY, CONSTRUCTOR, DEFAULT, NOBODY, STATIC, Op, Shape, Term, plain


class Evaluator(Settling):
    def __init__(self, files: Files, modules: Modules) -> None:
        super().__init__()
        self._files, self._modules = files, modules
        self._lineages: dict[Object, list[Object | Container]] = {}

    def evaluate(self, path: str, number: int, given: Given) -> Value | None:
        term = self._files.program(path).terms[number]

        def values(parts: Sequence[int]) -> Iterator[Value | None]:
            return (self.value(path, part, given) for part in parts)

        match term.op:
            case Op.SHAPE:
                return Object(path, term.number, given)
            case Op.FUNCTION:
                return Function(path, term.number, given)
            case Op.MODULE:
                return self._modules.find(path, term.name)
            case Op.GLOBAL:
                return self.member(self._modules.around(path), term.name) or self._modules.root(
                    path, term.name
                )
            case Op.VARIABLE:
                return dict(given).get(number) or self.value(path, term.parts[0], given)
            case Op.CONTAINER:
                return Container(term.name, tuple(values(term.parts)))
            case Op.EITHER | Op.BOTH:
                return several(values(term.parts), merged=term.op is Op.BOTH)
            case Op.FIRST:
                return next(filter(None, values(term.parts)), None)
        subject, rest = self.value(path, term.parts[0], given), term.parts[1:]
        if subject is None:
            return None
        language = language_of(path)
        match term.op:
            case Op.MEMBER:
                return self.member(subject, term.name)
            case Op.INSTANCE:
                return _each(subject, lambda one: self._instance(one, list(values(rest))))
            case Op.RESULT:
                types, arguments = list(values(rest[: term.number])), rest[term.number :]
                return _each(subject, lambda one: self._result(one, types, values(arguments), language))
            case Op.PARAMETER:
                return _each(subject, lambda one: self._parameter(one, term.number, language))
            case Op.WITHOUT:
                excluded = leaves(self.value(path, rest[0], given))
                return several(one for one in leaves(subject) if one not in excluded)
            case Op.AWAITED:
                return _each(subject, _awaited)
        return _each(subject, lambda one: self._inside(one, term, language))

    def shape(self, value: Object) -> Shape:
        return self._files.program(value.path).shapes[value.shape]

    def member(self, value: Value | None, name: str) -> Value | None:
        if isinstance(value, Several):
            found = (self.member(one, name) for one in value.values)
            return next(filter(None, found), None) if value.merged else several(found)
        if isinstance(value, Object):
            return self._member_of_object(value, name)
        if isinstance(value, Package):
            # Go may define a function once for each platform.
            holders = (Object(path) for path in self._modules.holders(value, name))
            return several([self.member(one, name) for one in holders]) or self._modules.below(value, name)
        if isinstance(value, Container) and not value.method:
            if value.kind == "class" and (static := self.member(value.items[0], name)):
                return static
            return containers.member(value, name)
        if isinstance(value, Function) and self._files.program(value.path).signatures[value.signature].alias:
            return self.member(self._instance(value, []), name)
        return None

    def _member_of_object(self, value: Object, name: str) -> Value | None:
        members = self.shape(value).members
        if not value.shape:
            # In Python, `from . import name` in a package binds the name to the module that is sought.
            found = self.value(value.path, members.get(name, 0)) or self._modules.below(value, name)
            if found or name in members or plain(name) == DEFAULT:
                return found
        keys = [name, STATIC + name] if value.instance else [STATIC + name, name]
        if key := next((key for key in keys if key in members), None):
            return self.value(value.path, members[key], value.given)
        if ARITY in name:
            keys.append(plain(name) + ARITY)  # A method that takes any number of arguments.
        lineage = self.lineage(value)
        for key in keys:
            for one in lineage:
                if isinstance(one, Object) and key in (members := self.shape(one).members):
                    return self.value(one.path, members[key], one.given)
        return next((self.member(one, name) for one in lineage if isinstance(one, Container)), None)

    def lineage(self, value: Object) -> list[Object | Container]:
        """Return a value and all that it takes members from, each before its own bases."""
        if value in self._lineages:
            return self._lineages[value]
        cycles, seen = self.cycles, set[tuple[str, int]]()
        order: list[Object | Container] = []
        pending: list[tuple[Value, bool]] = [(value, False)]  # With whether its bases are in `order`.
        while pending:
            one, done = pending.pop()
            if isinstance(one, Container) or (done and isinstance(one, Object)):
                order.append(one)
            elif isinstance(one, Object) and (one.path, one.shape) not in seen:
                seen.add((one.path, one.shape))
                bases = [self.value(one.path, base, one.given) for base in self.shape(one).bases]
                above = [*self._extensions(one), *(leaf for base in bases for leaf in leaves(base))]
                pending += [(one, True), *((base, False) for base in above)]
        order.reverse()
        if cycles == self.cycles:
            self._lineages[value] = order
        return order

    def _extensions(self, value: Object) -> list[Object]:
        """Return the blocks that add methods to a Go or Rust type, those of no trait first."""
        number, found = self.shape(value).definition, []
        if number == NOBODY or not value.path.endswith((".go", ".rs")):
            return []
        name = last_part(self._files.program(value.path).definitions[number].name)
        for path, index in self._files.extensions(name, value.path):
            shape = self._files.program(path).shapes[index]
            target = self.value(path, shape.extends)
            if isinstance(target, Object) and (target.path, target.shape) == (value.path, value.shape):
                given: dict[int, Value] = {}
                self._infer(path, shape.extends, value, given)
                found.append(Object(path, index, tuple(given.items()), value.instance))
        return sorted(found, key=lambda one: bool(self.shape(one).bases))

    def _instance(self, value: Value, arguments: Sequence[Value | None]) -> Value | None:
        if isinstance(value, Object) and not value.instance and value.shape:
            return Object(
                value.path, value.shape, _paired(self.shape(value).variables, arguments) or value.given, True
            )
        if isinstance(value, Function):
            signature = self._files.program(value.path).signatures[value.signature]
            if signature.alias:
                return self.value(value.path, signature.returns, _paired(signature.variables, arguments))
            return value if signature.definition == NOBODY else None
        return value.items[0] if isinstance(value, Container) and value.kind == "class" else value

    def _result(
        self, callee: Value, types: list[Value | None], arguments: Iterator[Value | None], language: str
    ) -> Value | None:
        if isinstance(callee, Function):
            signature = self._files.program(callee.path).signatures[callee.signature]
            if signature.alias:  # Go converts a value by calling its type.
                return self._instance(callee, types)
            inferred: dict[int, Value] = {}
            if signature.variables and not types:
                for parameter, argument in zip(signature.parameters, arguments, strict=False):
                    self._infer(callee.path, parameter, argument, inferred)
            own = {number: one for number, one in inferred.items() if number in signature.variables}
            given = own | dict(callee.given) | dict(_paired(signature.variables, types))
            return self.value(callee.path, signature.returns, tuple(given.items()))
        if isinstance(callee, Object):
            if callee.instance:
                method = self.member(callee, "__call__")
                return (
                    self._result(method, types, arguments, language) if isinstance(method, Function) else None
                )
            return self._instance(callee, types) if callee.shape and language != "javascript" else None
        if not isinstance(callee, Container):
            return None
        if depth := containers.mapping_depth(callee):
            function = next(arguments, None)
            made = self._result(function, [], iter(callee.items), language) if function else None
            if depth > 1 and isinstance(made, Container):
                made = containers.item(made)
            return Container("list" if callee.kind == "map" else callee.kind, (made,))
        return callee.items[0] if callee.kind == "class" else containers.result(callee, language)

    def _infer(self, path: str, number: int, value: Value | None, found: dict[int, Value]) -> None:
        """Find what the type variables in a declared type must be for it to be this value's."""
        program = self._files.program(path)
        term = program.terms[number]
        pairs: Sequence[tuple[int, Value | None]] = ()
        if value is None:
            return
        if term.op is Op.VARIABLE:
            found.setdefault(number, value)
        elif term.op in (Op.EITHER, Op.FIRST) or (term.op is Op.INSTANCE and len(term.parts) == 1):
            pairs = [(part, value) for part in term.parts]
        elif isinstance(value, Object) and term.op in (Op.INSTANCE, Op.CONTAINER):
            declared = self.value(path, number)
            if isinstance(declared, Object) and (declared.path, declared.shape) == (value.path, value.shape):
                arguments = map(dict(value.given).get, self.shape(value).variables)
                pairs = list(zip(term.parts[1:], arguments, strict=False))
            elif not value.instance and (term.name == "class" or len(term.parts) == 2):
                pairs = [(term.parts[-1], self._instance(value, []))]  # As in `get<T>(token: Type<T>): T`.
        elif isinstance(value, Container) and term.op is Op.CONTAINER:
            pairs = list(zip(term.parts, value.items, strict=False))
        elif isinstance(value, Function) and term.op is Op.FUNCTION:
            returns = program.signatures[term.number].returns
            pairs = [(returns, self._result(value, [], iter(()), ""))] if returns < number else ()
        for part, inner in pairs:
            self._infer(path, part, inner, found)

    def _parameter(self, callee: Value | None, position: int, language: str) -> Value | None:
        if isinstance(callee, Container):
            return containers.parameter(callee, position, language)
        if isinstance(callee, Object):
            callee = self.member(callee, "__call__" if callee.instance else CONSTRUCTOR)
        if not isinstance(callee, Function):
            return None
        parameters = self._files.program(callee.path).signatures[callee.signature].parameters
        return (
            self.value(callee.path, parameters[position], callee.given)
            if position < len(parameters)
            else None
        )

    def _inside(self, value: Value, term: Term, language: str) -> Value | None:
        """Return an element or an item of a container, or of a class that is one."""
        if isinstance(value, Object):
            special = self.member(value, "__iter__" if term.op is Op.ELEMENT else "__getitem__")
            if isinstance(special, Function):
                given = self._result(special, [], iter(()), language)
                return (
                    containers.item(given)
                    if term.op is Op.ELEMENT and isinstance(given, Container)
                    else given
                )
            value = next((one for one in self.lineage(value) if isinstance(one, Container)), value)
        if not isinstance(value, Container):
            return None
        return (
            containers.element(value, language)
            if term.op is Op.ELEMENT
            else containers.item(value, term.number)
        )


def _each(value: Value, function: Callable[[Value], Value | None]) -> Value | None:
    if isinstance(value, Several):
        return several([_each(one, function) for one in value.values], merged=value.merged)
    return function(value)


def _awaited(value: Value) -> Value | None:
    if isinstance(value, Container) and value.kind == "promise":
        return value.items[0] and _each(value.items[0], _awaited)
    return value


def _paired(variables: Sequence[int], arguments: Sequence[Value | None]) -> Given:
    return tuple((number, one) for number, one in zip(variables, arguments, strict=False) if number and one)
