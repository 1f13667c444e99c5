"""Python's calls, the functions that are handed to them, and tests of a class."""

from functools import partial

from tree_sitter import Node

from uds_lsp.syntax.source.program import Op
from uds_lsp.syntax.source.python.declarations import Declarations
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Scope

_LEAVING = ("return_statement", "raise_statement", "continue_statement", "break_statement")


class Python(Declarations):
    @visits("call")
    def _call(self, node: Node, scope: Scope) -> None:
        function = field(node, "function")
        if function and function.end_byte - function.start_byte == 10 and function.text == b"isinstance":
            self._narrow(node, scope)
        self.later(self._add_call, node, function, scope)

    def _narrow(self, test: Node, scope: Scope) -> None:
        """Give a name the class that `isinstance` tests for where that has held, and its others where not."""
        given = children(field(test, "arguments"))
        if len(given) != 2 or given[0].type != "identifier" or text(given[0]) not in scope.names:
            return
        name, tested = text(given[0]), partial(self.any_of, given[1], scope)

        def others() -> int:
            return self.of(Op.WITHOUT, self.lookup(name, scope, test.start_byte), tested())

        held, failed = (
            (others, tested) if test.parent and test.parent.type == "not_operator" else (tested, others)
        )
        node = whole = test.parent if held is others and test.parent else test
        while (parent := whole.parent) and parent.type == "boolean_operator" and child(parent, "and"):
            whole = parent
        then = field(parent, "consequence")
        end = (
            self.reach_of(whole).stop
            if parent and parent.type == "assert_statement"
            else (then or whole).end_byte
        )
        scope.narrow(name, held, range(test.end_byte, end))
        if parent and then and whole is node:
            statement = parent.parent if parent.type == "elif_clause" and parent.parent else parent
            leaves = statement is parent and any(one.type in _LEAVING for one in children(then))
            scope.narrow(
                name, failed, range(end, self.reach_of(statement).stop if leaves else statement.end_byte)
            )

    def _add_call(self, node: Node, function: Node, scope: Scope) -> None:
        self.add_call(field(function, "attribute") or function, scope, self.value(function, scope))
        for one in children(field(node, "arguments")):
            given = field(one, "value") if one.type == "keyword_argument" else one
            if given and given.type in ("identifier", "attribute"):
                self.add_use(given, scope, self.value(given, scope))

    @visits("decorator", "pair")
    def _use(self, node: Node, scope: Scope) -> None:
        if (named := field(node, "value") or first(node)) and named.type in ("identifier", "attribute"):
            self.later(lambda: self.add_use(named, scope, self.value(named, scope)))
