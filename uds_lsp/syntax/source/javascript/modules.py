"""JavaScript's imports and exports, in ES modules and CommonJS."""

from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source.javascript.values import Values, key_of
from uds_lsp.syntax.source.program import DEFAULT, NOBODY, TYPE, Op
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Scope


class Modules(Values):
    def finish(self) -> None:
        """Leave the module's members as they are, since it has only those that it exports."""

    @visits("import_statement")
    def _import(self, node: Node, scope: Scope) -> None:
        required = child(node, "import_require_clause")
        module = self.module(field(required or node, "source"))
        clauses = [required] if required else children(child(node, "import_clause"))
        if module and not clauses:
            self.add_import(node, module, "", module)
        for clause in clauses:
            if clause.type == "named_imports":
                for one in children(clause):
                    name = key_of(field(one, "name"))
                    terms = self.member(module, name), self.member(module, TYPE + name)
                    self._bind_import(one, scope, text(field(one, "alias")) or name, module, name, terms)
            elif clause.type == "namespace_import":
                whole = self.joined(Op.BOTH, [module, self.member(module, DEFAULT)])
                self._bind_import(clause, scope, text(first(clause)), module, "", (whole, whole))
            else:
                terms = self.whole(module), self.member(module, TYPE + DEFAULT)
                self._bind_import(clause, scope, text(first(required) or clause), module, DEFAULT, terms)

    def _bind_import(
        self, at: Node, scope: Scope, local: str, module: int, name: str, terms: tuple[int, int]
    ) -> None:
        if module:
            scope.bind(local, lambda: terms[0])
            scope.bind(TYPE + local, lambda: terms[1])
            self.add_import(at, module, name, self.joined(Op.FIRST, terms))

    def import_by_call(self, call: Node) -> None:
        """Add the import that `require()` or `import()` is, with the names that are taken from it."""
        module, parent = self.module(first(field(call, "arguments"))), call.parent
        if not module:
            return
        while parent and parent.type in ("await_expression", "parenthesized_expression"):
            parent = parent.parent
        pattern = field(parent, "name") or field(parent, "left")
        taken = children(pattern) if pattern and pattern.type == "object_pattern" else []
        for one in taken or filter(None, [field(parent, "property")]):
            name = key_of(field(one, "key") or field(one, "left") or one)
            self.add_import(one, module, name, self.member(module, name))
        if not taken and not field(parent, "property"):
            self.add_import(call, module, "", module)

    @visits("export_statement")
    def _export(self, node: Node, scope: Scope) -> None:
        shape = scope.shape
        if shape == NOBODY:
            return
        is_default = child(node, "default", "=") is not None
        if source := field(node, "source"):
            self._pass_on(node, shape, self.module(source))
        elif declaration := field(node, "declaration"):
            for name in self._declared(declaration, scope):
                self._export_name(scope, name, DEFAULT if is_default else name)
        elif is_default and (value := field(node, "value") or first(node)):
            if value.type == "identifier":
                self._export_name(scope, text(value), DEFAULT)
            self.export_whole(value, scope, shape, with_members=child(node, "=") is not None)
        else:
            for one in children(child(node, "export_clause")):
                name = key_of(field(one, "name"))
                self._export_name(scope, name, key_of(field(one, "alias")) or name)

    def export_whole(self, value: Node, scope: Scope, shape: int, *, with_members: bool) -> None:
        self.add_member(shape, DEFAULT, partial(self.value, value, scope))
        if with_members:
            self.later(lambda: self.program.shapes[shape].bases.append(self.value(value, scope)))

    def _declared(self, declaration: Node, scope: Scope) -> list[str]:
        if declaration.type == "ambient_declaration":
            declaration = first(declaration) or declaration
        if name := field(declaration, "name"):
            return [text(name)]
        names: list[str] = []
        for one in children(declaration):
            self.take_apart(field(one, "name"), scope, int, lambda name, _: names.append(name))
        return names

    def _export_name(self, scope: Scope, name: str, exported: str) -> None:
        def export() -> None:
            for mark in ("", TYPE):
                if scope.holder(mark + name):
                    term = self.lookup(mark + name, scope, scope.end - 1)
                    self.program.shapes[scope.shape].members[mark + exported] = term

        self.later(export)

    def _pass_on(self, node: Node, number: int, module: int) -> None:
        shape, clause = self.program.shapes[number], child(node, "export_clause")
        for one in children(clause):
            name = key_of(field(one, "name"))
            terms = self.member(module, name), self.member(module, TYPE + name)
            exported = key_of(field(one, "alias")) or name
            shape.members[exported], shape.members[TYPE + exported] = terms
            if module:
                self.add_import(one, module, name, self.joined(Op.FIRST, terms), passes_on=True)
        if module and not clause:
            self.add_import(node, module, "", module, passes_on=True)
            if namespace := child(node, "namespace_export"):
                shape.members[key_of(first(namespace))] = module
            else:
                shape.bases.append(module)
