"""JavaScript's calls and JSX elements, the functions that are handed to them, and tests of a type."""

from functools import partial

from tree_sitter import Node

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.source import Parsed
from uds_lsp.syntax.source.javascript.declarations import Declarations
from uds_lsp.syntax.source.javascript.types import GUARDED
from uds_lsp.syntax.source.javascript.values import BUILT_IN, SAME, called_by
from uds_lsp.syntax.source.program import CONSTRUCTOR, Op
from uds_lsp.syntax.source.reader import child, children, field, first, text, visits
from uds_lsp.syntax.source.scopes import Scope

_FIRST_WORD = compiled(rb"[\w$\x80-\xff]*")
# What a call of the project's code can start with, other than a name that the file binds.
_STARTS = {
    "",
    "this",
    "super",
    "new",
    "await",
    "async",
    *(name.partition(".")[0] for name in BUILT_IN | SAME),
}
_PLAIN = "[(identifier) (member_expression object: [(identifier) (this)])]"
_IMPORTS = (b"require", b"import")


class JavaScript(Declarations):
    patterns = f"(arguments {_PLAIN} @node) (pair value: {_PLAIN} @node) (array (identifier) @node)"

    def __init__(self, source: Parsed) -> None:
        super().__init__(source)
        self._calls: list[tuple[Node, Scope]] = []
        self._uses: list[tuple[Node, Scope]] = []

    @visits("call_expression", "new_expression")
    def _call(self, node: Node, scope: Scope) -> None:
        if (
            self.source.data.startswith(_IMPORTS, node.start_byte)
            and text(called_by(node)).encode() in _IMPORTS
        ):
            self.import_by_call(node)
        else:
            self._calls.append((node, scope))

    @visits("identifier", "member_expression", by_pattern=True)
    def _argument(self, node: Node, scope: Scope) -> None:
        # A function that is handed to `expect` is mostly looked at, not run.
        if not self.source.data.endswith(b"expect(", 0, node.start_byte):
            self._uses.append((node, scope))

    @visits("jsx_opening_element", "jsx_self_closing_element")
    def _element(self, node: Node, scope: Scope) -> None:
        name = field(node, "name")
        if name and (name.type != "identifier" or not text(name)[:1].islower()):
            self.later(self._add_call, name, scope)
        for attribute in node.children_by_field_name("attribute"):
            handler = first(child(attribute, "jsx_expression"))
            if handler and handler.type in ("identifier", "member_expression"):
                self._uses.append((handler, scope))

    def finish(self) -> None:
        """Add the calls. Most start with a name from outside the project, which their first word shows."""
        starts = {name.encode() for name in self.top.bound | _STARTS}
        data, word = self.source.data, _FIRST_WORD.match
        for node, scope in reversed(
            self._calls
        ):  # The inner calls of a chain come first, for the outer to use.
            if (found := word(data, node.start_byte)) and found[0] in starts and (called := called_by(node)):
                self.later(self._add_call, called, scope)
        for node, scope in self._uses:
            if (found := word(data, node.start_byte)) and found[0] in starts:
                self.later(self._add_use, node, scope)

    def _add_call(self, called: Node, scope: Scope) -> None:
        if callee := self.value(called, scope):
            callee = self.member(callee, CONSTRUCTOR) if called.type == "super" else callee
            self.add_call(called.child_by_field_name("property") or called, scope, callee)
            term = self.program.terms[callee]
            if term.op is Op.MEMBER and term.name in ("bind", "call", "apply"):
                self.add_use(called, scope, term.parts[0])

    def _add_use(self, node: Node, scope: Scope) -> None:
        self.add_use(node, scope, self.value(node, scope))

    @visits("if_statement")
    def _narrow(self, node: Node, scope: Scope) -> None:
        """Give a name the type that `instanceof` or a type guard tests for, where the test has held."""
        tests, then = children(field(node, "condition")), field(node, "consequence")
        for test in tests:
            kind, name = test.type, None
            operator = text(field(test, "operator")) if kind == "binary_expression" else ""
            if operator == "&&":
                tests += children(test)
            elif operator == "instanceof":
                name = field(test, "left")
            elif kind == "call_expression" and not self.is_javascript:
                name = first(field(test, "arguments"))
            if then and name and name.type == "identifier":
                scope.narrow(
                    text(name), partial(self._tested, test, name, scope), range(test.end_byte, then.end_byte)
                )

    def _tested(self, test: Node, name: Node, scope: Scope) -> int:
        if right := field(test, "right"):
            return self.of(Op.INSTANCE, self.value(right, scope))
        return self.joined(Op.FIRST, [self.member(self.value(test, scope), GUARDED), self.value(name, scope)])
