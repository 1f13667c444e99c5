"""Changes as patches that `git apply` takes, and that are safe to print."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import groupby

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import printable
from uds_lsp.engine.reports.rows import mask_of
from uds_lsp.syntax.diff import unified_diff
from uds_lsp.syntax.text import split_lines
from uds_lsp.workspace.changes import FileChange
from uds_lsp.workspace.disk import has_bom, relative
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Role

_HUNK = compiled(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
# These only lay out text, and files as people save them have them.
_LAYOUT = compiled("[\v\f\x85\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class _Line(Struct, frozen=True):
    text: str  # With its sign and its line end.
    old: int  # Its number before the change, or that of the next line if it is new.
    new: int


def patch_of(workspace: Workspace, file: FileChange, folder: str) -> str | None:
    """Return one file's patch, or None if it would show a credential or steer a terminal or a CI log.

    A patch with such text masked would not apply. It can only go without some of the lines around a change.
    """
    bom = "\ufeff" * (not file.creates and os.path.isfile(file.path) and has_bom(file.path))
    before, after = bom + (file.before or ""), bom + file.after
    old = "/dev/null" if file.before is None else _quoted(f"a/{relative(file.path, folder)}")
    new = _quoted(f"b/{relative(file.move_to or file.path, folder)}")
    whole = unified_diff(before, after, old, new)
    is_memory = workspace.place_of(file.path).role is Role.MEMORY
    secret_before, secret_after = (
        _lines_with_secrets(text) if is_memory else set() for text in (before, after)
    )
    if not (secret_before or secret_after or _steers(whole)):
        return whole

    def is_unfit(line: _Line) -> bool:
        secret = line.new in secret_after if line.text[0] == "+" else line.old in secret_before
        return secret or _steers(line.text)

    hunks = [_narrowed(hunk, is_unfit) for hunk in _hunks(whole)]
    return None if None in hunks else f"--- {old}\n+++ {new}\n" + "".join(filter(None, hunks))


def _quoted(name: str) -> str:
    """Return a file's name as git writes one that holds a control character, a quote or the like."""
    if printable(name) == name and not re.search(r'["\\\t\n\ud800-\udfff]', name):
        return name
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\#' else f"\\{byte:03o}"
        for byte in os.fsencode(name)
    )
    return f'"{"".join(escaped)}"'


def _steers(text: str) -> bool:
    plain = _LAYOUT.sub("", text).replace("\r", "\n")
    return printable(plain) != plain


def _lines_with_secrets(text: str) -> set[int]:
    pairs = zip(split_lines(text), split_lines(mask_of(text).blanked()), strict=True)
    return {number for number, (line, blanked) in enumerate(pairs, 1) if line != blanked}


def _hunks(patch: str) -> Iterator[list[_Line]]:
    lines: list[_Line] = []
    for text in re.findall(r"[^\n]*\n(?:\\ [^\n]*\n)?", patch)[2:]:
        if header := _HUNK.match(text):
            yield from [lines] if lines else ()
            lines, old, new = [], max(1, int(header[1])), max(1, int(header[2]))
        else:
            lines.append(_Line(text, old, new))
            old, new = old + (text[0] != "+"), new + (text[0] != "-")
    yield from [lines] if lines else ()


def _narrowed(hunk: list[_Line], is_unfit: Callable[[_Line], bool]) -> str | None:
    """Return a hunk with as many lines around its changes as are fit to show. Git needs at least one."""
    changed = [number for number, line in enumerate(hunk) if line.text[0] != " "]
    for context in (3, 2, 1):
        kept = {near for number in changed for near in range(number - context, number + context + 1)}
        runs = groupby(enumerate(hunk), key=lambda pair: pair[0] in kept)
        parts = [[line for _, line in run] for is_kept, run in runs if is_kept]
        if not any(is_unfit(line) for part in parts for line in part):
            return "".join(map(_written, parts))
    return None


def _written(lines: list[_Line]) -> str:
    old, new = (sum(line.text[0] != sign for line in lines) for sign in "+-")
    header = f"@@ -{lines[0].old if old else 0},{old} +{lines[0].new if new else 0},{new} @@\n"
    return header + "".join(line.text for line in lines)
