"""From the changed lines of a source file to the definitions that they bear on."""

import re
from collections.abc import Iterable
from itertools import accumulate

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.impact.changed import ChangedCode
from uds_lsp.subjects.code.impact.old_version import read_old
from uds_lsp.syntax.diff import changed_blocks
from uds_lsp.syntax.source import source_of
from uds_lsp.syntax.source.program import DEFAULT, Program
from uds_lsp.syntax.text import split_lines, with_line_ending
from uds_lsp.workspace.document import Document

_IMPORT = compiled(
    r"\s*(?:(?:import|from|(?:pub )?use|package) +[^\s=]|export +(?:type +)?\{|\} +from\b"
    r"|(?:const|let|var) [^=]+= *require\([^()]*\)[\w.]*;?\s*$)"
)
_LOCAL_NAME = compiled(r"\bas +([\w$]+)|\b(?:import|const|let|var) +([\w$]+) *(?:,|=|from\b)")


def add_differences(old: Document, new: Document, after: Program, code: ChangedCode) -> bool:
    """Add the definitions that two versions of a file differ in, and say whether any line differs.

    `after` is the program of the new one.
    """
    blocks = list(changed_blocks(*(split_lines(with_line_ending(doc.text)) for doc in (old, new))))
    if not blocks:
        return False
    code.old = read_old(old)
    before = code.old.program
    add_lines(old, before, (number for block in blocks for number in range(*block[:2])), code)
    add_lines(new, after, (number for block in blocks for number in range(*block[2:4])), code)
    was = _sources(old, before)
    for name, source in _sources(new, after).items():
        if was.get(name, source) != source:  # The same lines now run other code.
            for found in re.finditer(rf"(?<![\w$.]){re.escape(name)}(?![\w$])", new.text):
                around = (one.name for one in reversed(after.definitions) if one.span.holds(found.start()))
                code.add_symbol(next(around, ""))
    return True


def add_lines(doc: Document, program: Program, numbers: Iterable[int], code: ChangedCode) -> None:
    """Add the definitions that hold these lines, from 0. Any other line of code stands for the whole file."""
    text = with_line_ending(doc.text)
    source, lines = source_of(doc.path, text), split_lines(text)
    starts, imports = [0, *accumulate(map(len, lines))], {one.line - 1 for one in program.imports}
    for number in numbers:
        line = lines[number] if number < len(lines) else ""
        if not line.strip(" \t\n;,(){}[]"):
            continue
        # A definition may start in mid-line, after `export const`.
        first = starts[number] + len(line) - len(line.lstrip())
        ends = (first, starts[number] + len(line.rstrip(" \t\n;,")) - 1)
        if owner := next(filter(None, map(source.owner, ends)), None):
            code.add_symbol(owner.name)
        elif not _IMPORT.match(line) and not all(map(source.in_comment, ends)):
            is_listed = number in imports and "(" not in line  # One name of an import of several lines.
            code.whole |= not is_listed


def _sources(doc: Document, program: Program) -> dict[str, str]:
    """Return each name that a file imports, with where it comes from."""
    lines, found = split_lines(with_line_ending(doc.text)), {}
    for one in program.imports:
        term = program.terms[one.module]
        words = [term.name, one.name]
        while term.parts:  # Rust names a module by a path.
            term = program.terms[term.parts[0]]
            words.insert(0, term.name)
        line = "".join(lines[one.line - 1 : one.line])
        if one.name in ("", DEFAULT):
            local = _LOCAL_NAME.search(line)
        else:
            local = re.search(rf"\b{re.escape(one.name)} +as +([\w$]+)", line)
        source = " ".join(words)
        for name in [local[local.lastindex or 1]] if local else re.findall(r"[\w$]+", source)[-1:]:
            found[name] = source
    return found
