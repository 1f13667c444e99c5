"""The code that depends on a change without a call to follow.

It reads a constant, names a class, or still uses what was deleted. The evidence is the name, in a definition
of a file that imports it or shares its package.
"""

import os
import re
from collections.abc import Collection, Iterator

from uds_lsp.base.turns import checkpoint
from uds_lsp.subjects.code.calls.symbols import Symbol
from uds_lsp.subjects.code.impact.changed import ChangedCode
from uds_lsp.subjects.code.ties.ties import Ties
from uds_lsp.syntax.source.program import DEFAULT, NOBODY, Op, Program, plain

_PACKAGE_IS_FOLDER = (".go", ".java")
_NOT_CODE = r"//[^\n]*|/\*(?s:.*?)\*/|(?<!\S)# [^\n]*|\"\"\"(?s:.*?)\"\"\""


def readers_of(ties: Ties, changed: ChangedCode) -> dict[str, list[Symbol]]:
    """Return the definitions that hold each changed name of a file which no call leads to."""
    names = _uncalled_names(ties, changed)
    found: dict[str, list[Symbol]] = {}
    for path, (bare, dotted) in _files_seeing(ties, changed.path, names).items() if names else ():
        checkpoint()
        for name, reader in _holders(ties, path, bare, dotted):
            if not (path == changed.path and changed.covers(reader.name)):
                found.setdefault(name, []).append(reader)
    return found


def _uncalled_names(ties: Ties, changed: ChangedCode) -> set[str]:
    """Return the changed constants and classes at the top of a file, and the names that it has lost."""
    program = ties.code.program(changed.path)
    kinds = {one.name: one.kind for one in program.definitions}
    present = _names_at_top(program)
    lost = _names_at_top(changed.old.program) - present if changed.old else set()
    changing = present if changed.whole else present.intersection(changed.symbols)
    return lost | {name for name in changing if kinds.get(name) != "function"}


def _names_at_top(program: Program) -> set[str]:
    """Return what a file itself defines outside any class or function."""
    imported = {one.term for one in program.imports}
    members = program.shapes[0].members if program.shapes else {}
    if DEFAULT in members and (exported := program.terms[members[DEFAULT]]).op is Op.SHAPE:
        shape = program.shapes[exported.number]
        members = members | shape.members if shape.definition == NOBODY else members  # `module.exports = {}`
    names = {plain(name) for name, term in members.items() if not term or term not in imported}
    return (names | {one.name for one in program.definitions if one.name.isidentifier()}) - {DEFAULT}


def _files_seeing(ties: Ties, path: str, names: set[str]) -> dict[str, tuple[set[str], set[str]]]:
    """Return each file that can use these names, with those that it has bare and those behind a module."""
    code, found = ties.code, dict[str, tuple[set[str], set[str]]]()
    for edge in code.importers(path):
        bare, dotted = found.setdefault(edge.path, (set(), set()))
        own = edge.symbol.name if edge.symbol else edge.name
        bare.update(names & {own, edge.name})
        dotted.update(names if own in ("", DEFAULT) else ())
    for other in code.files_missing(path) if path not in code.paths else ():
        imported = {one.name for one in code.program(other).imports}
        found[other] = names & imported, names - imported
    folder, ending = os.path.dirname(path), os.path.splitext(path)[1]
    for other in code.paths if ending in _PACKAGE_IS_FOLDER else code.paths & {path}:
        if other.endswith(ending) and os.path.dirname(other) == folder:
            found[other] = names, set()
    return found


def _holders(
    ties: Ties, path: str, bare: Collection[str], dotted: Collection[str]
) -> Iterator[tuple[str, Symbol]]:
    """Yield each of these names in a file's code, with the innermost definition that holds it."""
    doc = ties.project.workspace.document(path) if bare or dotted else None
    if doc is None:
        return
    meanings = {name: name for name in bare} | {f".{name}": name for name in dotted}
    renames = " as " in doc.text and any(f"{name} as " in doc.text for name in bare)
    for name, alias in re.findall(r"\b(\w+) as (\w+)", doc.text) if renames else ():
        meanings |= {alias: name} if name in bare else {}
    words = (
        re.escape(one) if one[0] == "." else rf"(?<![\w$])(?<![^.]\.){re.escape(one)}" for one in meanings
    )
    definitions = ties.code.definitions(path)
    for found in re.finditer(rf"{_NOT_CODE}|({'|'.join(words)})(?![\w$])", doc.text):
        around = (one for one in reversed(definitions) if one.span.holds(found.start()))
        if found[1] and (holder := next(around, None)):
            yield meanings[found[1]], holder
