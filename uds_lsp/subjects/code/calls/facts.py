"""What the index keeps of a source file for the code graph."""

from msgspec import Raw

from uds_lsp.index.facts import Facts

_NO_PROGRAM = Raw(b"\xc0")


class CodeFacts(Facts, frozen=True):
    """The names say which files can bear on a question, so that only their programs are decoded."""

    skipped: str = ""  # Why the file is left out.
    package: str = ""
    defined: frozenset[str] = frozenset()  # The last parts of its definitions' names.
    called: frozenset[str] = frozenset()  # The names under which it calls or uses something.
    imported: frozenset[str] = frozenset()  # The names that it imports.
    modules: frozenset[str] = frozenset()  # The modules that it imports, as it spells them.
    extended: frozenset[str] = frozenset()  # The types that it adds methods to.
    aliases: frozenset[tuple[str, str]] = frozenset()  # A name, and another that it gives to the same thing.
    program: Raw = _NO_PROGRAM
