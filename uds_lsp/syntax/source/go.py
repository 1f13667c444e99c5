"""Reading Go."""

import re
from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.program import NOBODY, UNKNOWN, Op, Shape, Signature, words
from uds_lsp.syntax.source.reader import Reader, child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Binding, Later, Scope

_BUILT_IN = words(
    "any bool byte error float32 float64 int int32 int64 rune string uint uint8 uint32 uint64 "
    "append cap close copy delete len make new panic _"
)
_NAMES = ("identifier", "type_identifier", "package_identifier")


class Go(Reader):
    """Types and values share one namespace, and the grammar confuses them, so both go through `value`."""

    has_globals = True

    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self._receivers: dict[str, int] = {}  # The shape with the methods of each receiver's type.
        self._imported: set[str] = set()

    def type(self, node: Node | None, scope: Scope) -> int:
        """Return the term of a value that has this type."""
        if node is None:
            return UNKNOWN
        match node.type:
            case "pointer_type" | "parenthesized_type" | "type_elem" | "type_constraint":
                return self.type(first(node), scope)
            case "slice_type" | "array_type" | "implicit_length_array_type" | "channel_type":
                return self.container(
                    "list", self.type(field(node, "element") or field(node, "value"), scope)
                )
            case "map_type":
                return self.container(
                    "map", *(self.type(field(node, one), scope) for one in ("key", "value"))
                )
            case "generic_type":
                arguments = [self.type(one, scope) for one in children(field(node, "type_arguments"))]
                return self.of(Op.INSTANCE, self.value(field(node, "type"), scope), *arguments)
            case "parameter_list":
                items = [self.type(field(one, "type"), scope) for one, _ in _parameters(node)]
                return items[0] if len(items) == 1 else self.container("tuple", *items)
        return self.of(Op.INSTANCE, self.value(node, scope))

    def value(self, node: Node | None, scope: Scope) -> int:
        if node is None:
            return UNKNOWN
        match node.type:
            case kind if kind in _NAMES:
                name = text(node)
                known = name not in _BUILT_IN or scope.holder(name)
                return self.lookup(name, scope, node.start_byte) if known else UNKNOWN
            case "selector_expression" | "qualified_type":
                whole = self.value(field(node, "operand") or field(node, "package"), scope)
                return self.member(whole, text(field(node, "field") or field(node, "name")))
            case "call_expression":
                return self.result(node, scope)
            case "type_conversion_expression" if generic := child(node, "generic_type"):  # f[T](x)
                types = [self.type(one, scope) for one in children(field(generic, "type_arguments"))]
                return self.of(
                    Op.RESULT, self.value(field(generic, "type"), scope), *types, number=len(types)
                )
            case "composite_literal" | "type_assertion_expression" | "type_conversion_expression":
                return self.type(field(node, "type"), scope)
            case "unary_expression" | "slice_expression":
                operand = self.value(field(node, "operand"), scope)
                return self.of(Op.ELEMENT, operand) if child(node, "<-") else operand
            case "parenthesized_expression":
                return self.value(first(node), scope)
            case "index_expression":
                return self.of(Op.ITEM, self.value(field(node, "operand"), scope), number=-1)
        return self.made[node.id].term() if node.id in self.made else UNKNOWN

    def _result(self, node: Node, scope: Scope) -> int:
        function, given = field(node, "function"), children(field(node, "arguments"))
        if (
            given
            and function
            and function.type == "identifier"
            and text(function) in ("make", "new", "append")
        ):
            return (self.value if text(function) == "append" else self.type)(given[0], scope)
        types = [self.type(one, scope) for one in children(field(node, "type_arguments"))]
        callee = self.value(function, scope)
        arguments = (self.value(one, scope) for one in given[:3])
        return callee and self.term(Op.RESULT, callee, *types, *arguments, number=len(types))

    @visits("package_clause")
    def _package(self, node: Node, scope: Scope) -> None:
        self.program.package = text(first(node))

    @visits("import_spec")
    def _import(self, node: Node, scope: Scope) -> None:
        path, alias = text(field(node, "path"))[1:-1], text(field(node, "name"))
        module = self.term(Op.MODULE, name=path)
        self.add_import(node, module, "", module)
        if alias == ".":
            scope.wildcards.append(Binding(lambda: module))
        else:
            self._imported.add(name := alias or re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2])
            scope.bind(name, lambda: module)

    def finish(self) -> None:
        self.export_all(self.top)
        for name in self._imported:  # They are the file's, not the package's.
            self.program.shapes[0].members.pop(name, None)

    @visits("block", "if_statement", "for_statement", "expression_switch_statement", "expression_case")
    def _block(self, node: Node, scope: Scope) -> Scope:
        return Scope(scope, node.end_byte)

    @visits("type_switch_statement", "type_case", "default_case", "communication_case")
    def _case(self, node: Node, scope: Scope) -> Scope:
        inner, types = Scope(scope, node.end_byte), node.children_by_field_name("type")
        if alias := field(node.parent, "alias"):
            whole = partial(self.value, field(node.parent, "value"), scope)
            inner.bind(text(alias), partial(self.type, types[0], scope) if len(types) == 1 else whole)
        return inner

    @visits("short_var_declaration", "var_spec", "const_spec", "receive_statement", "range_clause")
    def _variables(self, node: Node, scope: Scope) -> None:
        names = children(field(node, "left")) if child(node, ":=") else node.children_by_field_name("name")
        names = [one for one in names if one.type == "identifier"]
        right = field(node, "right") or field(node, "value")
        values = children(right) if right and right.type == "expression_list" else [right]

        def value(position: int) -> int:
            if annotation := field(node, "type"):
                return self.type(annotation, scope)
            if node.type == "range_clause":
                over = self.value(right, scope)
                key = self.of(Op.ELEMENT, over)
                keys = [self.of(Op.ITEM, key, number=0), key]
                return self.of(Op.ITEM, over, number=-1) if position else self.joined(Op.FIRST, keys)
            if len(values) == len(names):
                return self.value(values[position], scope)
            if values and values[0] and values[0].type in ("call_expression", "type_conversion_expression"):
                return self.of(Op.ITEM, self.value(values[0], scope), number=position)
            return self.value(values[0], scope) if values and not position else UNKNOWN  # v, ok := m[k]

        for position, name in enumerate(map(text, names)):
            if name not in scope.names:  # Otherwise `:=` assigns, and the type stays.
                scope.bind(
                    name,
                    partial(value, position),
                    range(0 if scope is self.top else node.end_byte, scope.end),
                )

    @visits("type_spec", "type_alias")
    def _type(self, node: Node, scope: Scope) -> Scope | None:
        name, body = text(field(node, "name")), field(node, "type")
        if node.type == "type_alias":
            scope.bind(name, partial(self.type, body, scope))
            return None
        inner, shape, term = self.open_shape(node, scope, self.define(node, scope))
        scope.bind(name, lambda: term)
        variables = self._bind_variables(field(node, "type_parameters"), inner)
        self.later(lambda: shape.variables.extend(one() for one in variables))
        if body and body.type in ("struct_type", "interface_type"):
            self._fill(shape, body, inner)
        else:
            self.later(lambda: shape.bases.append(self.type(body, inner)))
        return inner

    @visits("struct_type", "interface_type")
    def _unnamed_type(self, node: Node, scope: Scope) -> Scope | None:
        if node.end_byte == scope.end and scope.shape > 0 and node.parent and node.parent.type == "type_spec":
            return None
        inner, shape, term = self.open_shape(node, scope, NOBODY)
        self.made[node.id] = Binding(lambda: term)
        self._fill(shape, node, inner)
        return inner

    def _fill(self, shape: Shape, body: Node, scope: Scope) -> None:
        shape.structural = body.type == "interface_type"
        for one in children(child(body, "field_declaration_list") or body):
            names = one.children_by_field_name("name")
            kind = partial(self.type, field(one, "type") or one, scope)
            if not names:  # It is embedded.
                self.later(lambda embedded: shape.bases.append(embedded()), kind)
            if one.type == "field_declaration":
                own = text(field(one, "type")).partition("[")[0].rpartition(".")[2]
                for name in map(text, names) if names else [own]:
                    self.add_member(scope.shape, name, kind)

    def _bind_variables(self, listed: Node | None, scope: Scope) -> list[Later]:
        found: list[Later] = []
        for one, name in _parameters(listed):
            bound = field(one, "type")
            found.append(partial(lambda at, of: self.variable(at, self.type(of, scope)), name or one, bound))
            scope.bind(text(name), found[-1])
        return found

    @visits("function_declaration", "method_declaration", "func_literal", "method_elem", "function_type")
    def _function(self, node: Node, scope: Scope) -> Scope:
        definition, name = self.define(node, scope), text(field(node, "name"))

        def fill(signature: Signature, inner: Scope) -> None:
            signature.variables = [one() for one in variables]
            listed = _parameters(field(node, "parameters"))
            signature.parameters = [self.type(field(one, "type"), types) for one, _ in listed]
            signature.returns = self.type(field(node, "result"), types)

        types = Scope(scope, node.end_byte)  # A parameter does not hide a package from the other parameters.
        variables = self._bind_variables(field(node, "type_parameters"), types)
        inner, term = self.open_function(node, types, definition, fill)
        for part in ("receiver", "parameters", "result"):
            listed = field(node, part)
            for one, named in _parameters(listed) if listed and listed.type == "parameter_list" else ():
                kind = partial(self.type, field(one, "type"), types)
                many = one.type == "variadic_parameter_declaration"
                inner.bind(
                    text(named), partial(lambda each: self.container("list", each()), kind) if many else kind
                )
        if node.type == "function_declaration":
            scope.bind(name, term)
        elif node.type == "method_elem":
            self.add_member(scope.shape, name, term, definition)
        elif receiver := field(first(field(node, "receiver")), "type"):
            self.add_member(self._receiver(receiver, types), name, term, definition)
        return inner

    def _receiver(self, receiver: Node, scope: Scope) -> int:
        """Return the shape that holds this file's methods of a type."""
        named = (first(receiver) or receiver) if receiver.type == "pointer_type" else receiver
        key = text(named) if named.type != "generic_type" else str(named.start_byte)
        for one in children(field(named, "type_arguments")):
            scope.bind(text(one), partial(self.variable, one, UNKNOWN))
        if key not in self._receivers:
            self._receivers[key], shape = self.new_shape()
            self.later(lambda: setattr(shape, "extends", self.type(named, scope)))
        return self._receivers[key]

    @visits("call_expression", "type_conversion_expression")
    def _call(self, node: Node, scope: Scope) -> None:
        if function := field(node, "function") or field(child(node, "generic_type"), "type"):
            self.later(self._add_call, node, function, scope)

    def _add_call(self, node: Node, function: Node, scope: Scope) -> None:
        self.add_call(field(function, "field") or function, scope, self.value(function, scope))
        for one in children(field(node, "arguments")):
            if one.type in ("identifier", "selector_expression"):
                self.add_use(one, scope, self.value(one, scope))

    @visits("keyed_element")
    def _field_value(self, node: Node, scope: Scope) -> None:
        given = first(field(node, "value"))
        if given and given.type in ("identifier", "selector_expression"):
            self.later(lambda: self.add_use(given, scope, self.value(given, scope)))


def _parameters(listed: Node | None) -> list[tuple[Node, Node | None]]:
    """Return each parameter's declaration with its name. One declaration may have several names, or none."""
    names = (
        (one, [name for name in one.children_by_field_name("name") if name.is_named])
        for one in children(listed)
    )
    return [(one, name) for one, some in names for name in (*some, None)[: len(some) or 1]]
