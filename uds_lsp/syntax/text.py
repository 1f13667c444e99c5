"""Spans and edits. Every offset counts code points in text that has no BOM."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec import Struct

from uds_lsp.base.patterns import compiled

_LINE_END = compiled(r"\r\n?|\n")


class Span(Struct, frozen=True, array_like=True, order=True, gc=False):
    start: int
    end: int

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def holds(self, offset: int) -> bool:
        """Say whether an offset is inside or at an edge, since a cursor just after a word is on it."""
        return self.start <= offset <= self.end


def covers(spans: Sequence[Span], offset: int) -> bool:
    """Say whether an offset is in one of these spans, which are sorted and do not overlap."""
    index = bisect_right(spans, Span(offset, 1 << 62))
    return index > 0 and offset < spans[index - 1].end


class Edit(Struct, frozen=True, array_like=True, gc=False):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. Insertions at one offset keep their order."""
    parts: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < done:
            raise ValueError(f"edits overlap at offset {edit.start}")
        parts += (text[done : edit.start], edit.text)
        done = edit.end
    return "".join([*parts, text[done:]])


def split_lines(text: str) -> list[str]:
    """Return the lines with their ends. Unlike str.splitlines, only LF, CRLF and CR end a line."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def edits_between(old: str, new: str) -> list[Edit]:
    """Return small edits that turn `old` into `new`: one per changed line or run of lines."""
    from rapidfuzz.distance import Levenshtein

    before, after = split_lines(old), split_lines(new)
    starts = [0, *accumulate(map(len, before))]
    edits = []
    for op in Levenshtein.opcodes(before, after, score_hint=16):
        if op.tag == "replace":
            pairs = zip(range(op.src_start, op.src_end), after[op.dest_start : op.dest_end], strict=True)
            edits += [_trimmed(starts[line], before[line], text) for line, text in pairs]
        elif op.tag != "equal":
            added = "".join(after[op.dest_start : op.dest_end])
            edits.append(Edit(starts[op.src_start], starts[op.src_end], added))
    return edits


def _trimmed(start: int, old: str, new: str) -> Edit:
    if old.endswith("\r\n") != new.endswith("\r\n"):  # An edit may not split a CRLF.
        return Edit(start, start + len(old), new)
    from rapidfuzz.distance import Postfix, Prefix

    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return Edit(start + head, start + len(old) - tail, new[head : len(new) - tail])


def line_ending(text: str) -> str:
    """Return the line end that new lines in this text should have."""
    found = _LINE_END.search(text)
    return found[0] if found else "\n"


def with_line_ending(text: str, ending: str = "\n") -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", ending)


def without_lone_cr(text: str) -> str:
    """Return the text with LF for each lone CR, so that `^` and `\\n` find all lines."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def line_at(text: str, offset: int) -> Span:
    """Return the line around an offset, without its end."""
    start = text.rfind("\n", 0, offset) + 1
    start = max(start, text.rfind("\r", start, offset) + 1)
    end = _LINE_END.search(text, offset)
    return Span(start, end.start() if end else len(text))


def next_line(text: str, offset: int) -> int:
    """Return where the line after the one around an offset starts, or the end of the text."""
    end = _LINE_END.search(text, offset)
    return end.end() if end else len(text)


def first_line(text: str) -> Span:
    """Return the first line that is not blank, where a finding about a whole file goes."""
    first = re.search(r"\S", text)
    return line_at(text, first.start()) if first else Span(0, 0)
