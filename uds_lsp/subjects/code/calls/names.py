"""The names under which a file calls things. They narrow the search for a definition's callers."""

from collections.abc import Iterator

from uds_lsp.syntax.source.program import CONSTRUCTOR, NOBODY, Op, Program, plain

ANY = ""  # In place of a name, for what a function returns: it may be any local function.


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def names_of(program: Program, number: int) -> set[str]:
    """Return the names by which a term reaches a function or a class."""
    term = program.terms[number]
    match term.op:
        case Op.MEMBER if term.name.startswith(CONSTRUCTOR):
            return type_names(program, term.parts[0])
        case Op.MEMBER | Op.GLOBAL:
            return {plain(term.name)}
        case Op.FUNCTION | Op.SHAPE:
            definition = (program.shapes if term.op is Op.SHAPE else program.signatures)[
                term.number
            ].definition
            return set() if definition == NOBODY else {last_part(program.definitions[definition].name)}
        case Op.EITHER | Op.BOTH | Op.FIRST:
            return {name for part in term.parts for name in names_of(program, part)}
        case Op.RESULT | Op.AWAITED | Op.ITEM:
            return {ANY}
    return set()


def type_names(program: Program, number: int) -> set[str]:
    """Return the names of the class that a term is, or is an instance of."""
    term = program.terms[number]
    if term.op in (Op.INSTANCE, Op.FIRST, Op.BOTH):
        parts = term.parts[:1] if term.op is Op.INSTANCE else term.parts
        return {name for part in parts for name in type_names(program, part)}
    return names_of(program, number)


def aliases_in(program: Program) -> Iterator[tuple[str, str]]:
    """Yield each name that the file passes on under another, with that other name."""
    for shape in program.shapes:
        for member, term in shape.members.items():
            if term and not member.startswith(CONSTRUCTOR):
                other = plain(member)
                yield from ((name, other) for name in names_of(program, term) if name != other)
        if shape.definition != NOBODY:  # A class is made by its base's constructor if it has none.
            other = last_part(program.definitions[shape.definition].name)
            yield from ((name, other) for base in shape.bases for name in type_names(program, base))
