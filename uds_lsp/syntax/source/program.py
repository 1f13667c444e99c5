"""What one source file defines, imports and calls, in a form that is the same for every language.

A file alone cannot say what `store.open().read()` calls, so each expression and type is kept as a `Term`, to
be evaluated when the other files are at hand. Local variables are gone by then: a name is replaced by the
term of what it was bound to. Terms refer to each other by their place in `Program.terms`.
"""

from enum import IntEnum

from msgspec import Struct

from uds_lsp.syntax.text import Span

UNKNOWN = 0  # The term of everything that we cannot follow.
NOBODY = -1  # In place of a definition's number: the module, or something without a name.
# Marks before a member's name, for the languages in which one name can stand for two things.
TYPE, STATIC, FIELD = "<", "^", "."
ARITY = "/"  # After a Java method's name, and before the number of its parameters.
CONSTRUCTOR = "()"  # The member that runs when a class is instantiated.
DEFAULT = "default"  # The member that is a JavaScript module's default export, or its `module.exports`.
CONFTEST = "conftest.py"  # In place of a module: all the files that give pytest fixtures to a test.


class Op(IntEnum):
    NOTHING = 0
    GLOBAL = 1  # `name`, which the file does not bind. Its package may.
    MODULE = 2  # What an import calls `name`.
    SHAPE = 3  # The shape with this `number`.
    FUNCTION = 4  # The signature with this `number`.
    MEMBER = 5  # The member `name` of the part.
    RESULT = 6  # What calling the first part gives. Then come `number` type arguments, and the arguments.
    INSTANCE = 7  # A value of the type that the first part names. The others are its type arguments.
    VARIABLE = 8  # A type variable, which is told from others by `number`. The part is its bound.
    PARAMETER = 9  # What the part, a function, takes at position `number`.
    CONTAINER = 10  # A standard container of the kind `name`, which holds the parts.
    AWAITED = 11
    ELEMENT = 12  # What a loop over the part gives.
    ITEM = 13  # What indexing the part gives, at the position `number` if that is not negative.
    EITHER = 14  # Any of the parts.
    BOTH = 15  # A value with the members of all the parts.
    FIRST = 16  # The first of the parts that is known.
    WITHOUT = 17  # The first part, where a test has shown that it is not the second.


class Term(Struct, frozen=True, array_like=True, gc=False):
    op: Op
    parts: tuple[int, ...] = ()
    name: str = ""
    number: int = 0


class Shape(Struct, array_like=True, gc=False):
    """Something that has members: a module, class, interface, object literal or `impl` block."""

    definition: int = NOBODY
    members: dict[str, int] = {}
    bases: list[int] = []  # Where further members come from.
    interfaces: list[int] = []  # What it implements without taking members from it.
    variables: list[int] = []
    extends: int = UNKNOWN  # The type that these members are added to, in Go and Rust.
    structural: bool = (
        False  # A Go interface or a Python protocol, which a type implements by having its methods.
    )


class Signature(Struct, array_like=True, gc=False):
    """A function, a function's type, or a type alias, which is a function of its type variables."""

    definition: int = NOBODY
    returns: int = UNKNOWN
    parameters: list[int] = []
    variables: list[int] = []
    alias: bool = False


class Defined(Struct, array_like=True, gc=False):
    name: str  # With the classes and functions around it: `Class.method`.
    kind: str
    span: Span
    name_span: Span
    line: int  # Lines count from 1.
    end_line: int
    local: bool = False  # It is inside a function, which may hand it out under any name.
    shape: int = NOBODY  # The shape that it is a method of, under the name `member`.
    member: str = ""
    in_interface: bool = False  # An interface or a trait declares it, and it has no body.


class Site(Struct, frozen=True, array_like=True, gc=False):
    """A call, or a use of a function that is no call, such as handing it to another."""

    caller: int
    callee: int
    offset: int
    line: int


class Import(Struct, frozen=True, array_like=True, gc=False):
    module: int  # The term of what it is taken from.
    name: str  # Empty for the whole module.
    term: int
    offset: int
    line: int
    passes_on: bool = False  # It is a re-export.


class Program(Struct, array_like=True, gc=False):
    package: str = ""  # As Go and Java declare it.
    definitions: list[Defined] = []
    terms: list[Term] = []
    shapes: list[Shape] = []  # The first is the module.
    signatures: list[Signature] = []
    calls: list[Site] = []
    uses: list[Site] = []
    imports: list[Import] = []


def plain(member: str) -> str:
    """Return a member's name without the marks around it."""
    return member.lstrip(TYPE + STATIC + FIELD).partition(ARITY)[0]


def words(names: str) -> frozenset[str]:
    """Return the set of the names in a text."""
    return frozenset(names.split())
