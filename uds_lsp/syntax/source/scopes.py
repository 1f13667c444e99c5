"""Lexical scopes, and the names that are bound in them."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from uds_lsp.syntax.source.program import NOBODY, UNKNOWN

if TYPE_CHECKING:
    from tree_sitter import Node

# It gives a term, and is called only when all of the file's names are bound and the term is needed.
Later = Callable[[], int]
EVERYWHERE = range(sys.maxsize)


def unknown() -> int:
    return UNKNOWN


class Binding:
    """One value of a name. It holds from the start of `reach`, and within that it hides earlier values."""

    __slots__ = ("_later", "_term", "declared", "narrows", "reach")

    def __init__(self, later: Later, reach: range = EVERYWHERE, *, declared: bool = False) -> None:
        self._later, self.reach = later, reach
        self.declared = declared  # It has a declared type, which later assignments do not change.
        self.narrows = False  # It does not hold past its reach.
        self._term: int | None = None

    def term(self) -> int:
        if self._term is None:
            self._term = UNKNOWN  # For a value that is defined by itself.
            self._term = self._later()
        return self._term


class Scope:
    __slots__ = (
        "bound",
        "caller",
        "end",
        "every",
        "function",
        "names",
        "parent",
        "returns",
        "shape",
        "this",
        "wildcards",
    )

    def __init__(self, parent: "Scope | None", end: int) -> None:
        self.parent, self.end = parent, end
        self.names: dict[str, list[Binding]] = {}
        self.wildcards: list[Binding] = []  # What all members of are in scope, as after `import *`.
        self.shape = NOBODY  # The class or module that this is the body of.
        self.returns: list[tuple[Node, Scope]] = []
        self.bound: set[str] = parent.bound if parent else set()  # The names of all the file's scopes.
        self.every: list[Scope] = parent.every if parent else []  # All the file's scopes.
        self.every.append(self)
        self.caller: int = parent.caller if parent else NOBODY  # The named function around it.
        self.function: Scope = parent.function if parent else self  # The function or module around it.
        self.this: Later = parent.this if parent else unknown

    def dissolve(self) -> None:
        """Break the cycles between the file's scopes and their bindings, which hold the syntax tree."""
        while self.every:
            scope = self.every.pop()
            del scope.names, scope.wildcards, scope.returns, scope.function, scope.this

    def bind(self, name: str, later: Later, reach: range = EVERYWHERE, *, declared: bool = False) -> None:
        self.bound.add(name)
        self.names.setdefault(name, []).append(Binding(later, reach, declared=declared))

    def narrow(self, name: str, later: Later, reach: range) -> None:
        """Give a name another type within `reach` only, as a test of its class does."""
        self.bind(name, later, reach)
        self.names[name][-1].narrows = True

    def holder(self, name: str) -> "Scope | None":
        """Return the nearest scope that binds a name."""
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope


def reaching(bindings: list[Binding], byte: int) -> list[Binding]:
    """Return the values that a name can have at a place, the latest first."""
    found = []
    for binding in reversed(bindings):
        if byte in binding.reach if binding.narrows else binding.reach.start <= byte:
            found.append(binding)
            if byte in binding.reach:
                break
    return found
