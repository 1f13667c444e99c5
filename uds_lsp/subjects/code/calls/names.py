"""The names under which a file calls things. They narrow the search for a definition's callers."""

from collections.abc import Iterator

from uds_lsp.syntax.source.program import CONSTRUCTOR, NOBODY, Op, Program, plain

ANY = ""  # In place of a name, for what a function returns: it may be any local function.


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def names_of(program: Program, number: int, *, as_type: bool = False) -> set[str]:
    """Return the names by which a term reaches a function or a class or, `as_type`, an instance's class."""
    names, pending = set(), [number]
    for one in pending:
        term, further = program.terms[one], list[int]()
        match term.op:
            case Op.MEMBER if term.name.startswith(CONSTRUCTOR):
                names |= names_of(program, term.parts[0], as_type=True)
            case Op.MEMBER | Op.GLOBAL:
                names.add(plain(term.name))
            case Op.FUNCTION | Op.SHAPE:
                owner = (program.shapes if term.op is Op.SHAPE else program.signatures)[term.number]
                if owner.definition != NOBODY:
                    names.add(last_part(program.definitions[owner.definition].name))
            case Op.EITHER | Op.BOTH | Op.FIRST:
                further += term.parts
            case Op.INSTANCE if as_type:
                further += term.parts[:1]
            case Op.RESULT | Op.AWAITED | Op.ITEM if not as_type:
                names.add(ANY)
        pending += [part for part in further if part not in pending]
    return names


def type_names(program: Program, number: int) -> set[str]:
    """Return the names of the class that a term is, or is an instance of."""
    return names_of(program, number, as_type=True)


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
