"""The nodes and edges of the code graph."""

from msgspec import Struct

from uds_lsp.syntax.source.program import Program
from uds_lsp.syntax.text import Span

_START = Span(0, 0)


class Symbol(Struct, frozen=True, order=True, gc=False, cache_hash=True):
    """A function, a class, or the module that a file is."""

    path: str
    name: str = ""  # With the classes and functions around it: `Class.method`. A module has none.
    kind: str = "module"  # Otherwise "function" or "class".
    span: Span = _START
    name_span: Span = _START
    line: int = 1  # Lines count from 1.
    end_line: int = 1
    in_interface: bool = False  # An interface or a trait declares it, and it has no body.


class CallEdge(Struct, frozen=True, order=True, gc=False):
    caller: Symbol  # The named function around the call, or else the module.
    callee: Symbol
    offset: int  # In the caller's file.
    line: int


class ImportEdge(Struct, frozen=True, gc=False):
    path: str  # The file that imports.
    target: str
    name: str  # Empty for the whole module.
    symbol: Symbol | None  # The definition that the name stands for, if it is one.
    offset: int
    line: int
    passes_on: bool  # It is a re-export.


def symbols_of(path: str, program: Program) -> list[Symbol]:
    return [
        Symbol(path, one.name, one.kind, one.span, one.name_span, one.line, one.end_line, one.in_interface)
        for one in program.definitions
    ]
