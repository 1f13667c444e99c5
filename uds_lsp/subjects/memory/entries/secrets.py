"""Text that looks like a credential. Lessons are shared and committed, so none may hold one."""

import re
import string
from bisect import bisect_right
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.credentials.forms import placed_in
from uds_lsp.subjects.memory.entries.facts import Named
from uds_lsp.syntax.text import Span, with_line_ending

_SHORTEST_TOKEN = 17
_IN_TOKENS = (string.ascii_letters + string.digits + "_+/=.~:@|%-").encode()
_TOKEN_MARKS = bytes(ord("x") if byte in _IN_TOKENS else ord(" ") for byte in range(256))
# The escapes of JSON and of YAML's double quotes, with YAML's way to fold a line there.
_ESCAPE = r"""(?:\\u[\da-fA-F]{4})+|\\x[\da-fA-F]{2}|\\U000[\da-fA-F]{5}|\\\r?\n[ \t]*|\\[nrt"/\\ ]"""


def secrets_in(text: str) -> list[Named]:
    """Return each credential's kind and place, in order and with no overlap."""
    plain = _Unescaped(text)
    merged: list[Named] = []
    for one in sorted((*_issued_in(plain.text), *placed_in(plain.text)), key=lambda one: one.span.start):
        span = Span(plain.source_offset(one.span.start), plain.source_offset(one.span.end))
        if merged and span.start < (last := merged[-1]).span.end:
            merged[-1] = Named(last.name, Span(last.span.start, max(last.span.end, span.end)))
        else:
            merged.append(Named(one.name, span))
    return merged


def storable(field: str, text: str) -> str:
    """Return a user's text as it will be saved, or raise an error if it must not be."""
    if found := secrets_in(text):
        raise UserError(
            f"`{field}` holds what looks like {found[0].name}, so nothing was saved. Take it out."
        )
    if re.search(r"[\ud800-\udfff]", text):
        raise UserError(f"`{field}` is not valid UTF-8, so nothing was saved.")
    return with_line_ending(text).strip()


def unescaped(text: str) -> str:
    return _Unescaped(text).text


def _issued_in(text: str) -> Iterator[Named]:
    """Try the table only at long stretches that are not plain words, so that most stores never load it."""
    marks = text.encode("ascii", "replace").translate(_TOKEN_MARKS) + b" "
    end = 0
    while (start := marks.find(b"x" * _SHORTEST_TOKEN, end)) >= 0:
        end = marks.index(b" ", start)
        if any(map(_could_be_drawn, re.findall(r"[A-Za-z\d]{8,}", text[start:end]))):
            from uds_lsp.subjects.memory.entries.credentials.issued import issued_in

            yield from issued_in(text, Span(start, end))


def _could_be_drawn(piece: str) -> bool:
    """Say whether letters and digits are more than a word, a number or a name such as `useEffectOnce`."""
    return not re.fullmatch(r"[a-z]{0,15}+(?:[A-Z][a-z]{2,15}+)*+|\d+", piece)


class _Unescaped:
    """A text as its reader will see it, and the way back to offsets in the source."""

    def __init__(self, source: str) -> None:
        self._ends = [0]  # Of each escape, in `text`.
        self._shifts = [0]  # How much longer the source is up to there.
        self.text = re.sub(_ESCAPE, self._decoded, source) if "\\" in source else source

    def source_offset(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._ends, offset) - 1]

    def _decoded(self, found: re.Match[str]) -> str:
        letter = found[0][1]
        if letter in "xuUnrt":
            meant = found[0].encode().decode("unicode_escape")
        else:
            meant = "" if letter in "\r\n" else letter
        self._shifts.append(self._shifts[-1] + len(found[0]) - len(meant))
        self._ends.append(found.end() - self._shifts[-1])
        return meant
