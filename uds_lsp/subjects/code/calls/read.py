"""From a source file's text to its facts."""

import gc

import msgspec

from uds_lsp.index.subject import imported
from uds_lsp.subjects.code.calls.facts import CodeFacts
from uds_lsp.subjects.code.calls.names import aliases_in, last_part, names_of, type_names
from uds_lsp.subjects.code.calls.skipping import reason_in_path, reason_in_text
from uds_lsp.syntax.source import language_of
from uds_lsp.syntax.source.program import Op, Program
from uds_lsp.workspace.document import Document

_READERS = {
    "javascript": "javascript.calls:JavaScript",
    "typescript": "javascript.calls:JavaScript",
    "python": "python.calls:Python",
    "go": "go:Go",
    "rust": "rust.declarations:Rust",
    "java": "java.declarations:Java",
}


def read_program(path: str, text: str) -> Program:
    """Return the program of a text in one of the languages that we have a grammar for."""
    reader = imported(f"uds_lsp.syntax.source.{_READERS[language_of(path)]}")
    program: Program = reader.of_text(path, text).read()
    gc.collect(0)  # Any cycle that is left holds the syntax tree, and indexing pauses the collector.
    return program


def program_in(doc: Document) -> Program:
    """Return the program of any version of a file. It is empty for one that is left out."""
    is_read = language_of(doc.path) and not _reason_to_skip(doc)
    return read_program(doc.path, doc.text) if is_read else Program()


def _reason_to_skip(doc: Document) -> str:
    return reason_in_path(doc.name, 0) or reason_in_text(doc.name, doc.text)


def read_code(doc: Document) -> CodeFacts | None:
    if not language_of(doc.path):
        return None
    if reason := _reason_to_skip(doc):
        return CodeFacts(reason)
    program = read_program(doc.path, doc.text)
    callees = {site.callee for site in (*program.calls, *program.uses)}
    return CodeFacts(
        package=program.package,
        defined=frozenset(last_part(one.name) for one in program.definitions),
        called=frozenset(name for callee in callees for name in names_of(program, callee)),
        imported=frozenset(one.name for one in program.imports),
        modules=frozenset(term.name for term in program.terms if term.op is Op.MODULE),
        extended=frozenset(name for one in program.shapes for name in type_names(program, one.extends)),
        aliases=frozenset(aliases_in(program)),
        program=msgspec.Raw(msgspec.msgpack.encode(program)),
    )
