"""The marks laid out on the lines of both files, so that an editor has only to draw them."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from uds_lsp.base.wording import count, shorten
from uds_lsp.index.operations import Pointer
from uds_lsp.subjects.i18n.behind import Earlier
from uds_lsp.subjects.i18n.desk.facing import facing, line_of, lines_of
from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.subjects.i18n.desk.marks import Look, Mark, Step
from uds_lsp.syntax.text import Span, line_at, with_line_ending
from uds_lsp.syntax.word_diff import changed_words
from uds_lsp.workspace.document import Document, Location

_LINES_IN_SIGHT, _TEXT_IN_SIGHT = 20, 800  # Of half a small window, where long lines wrap.


class Band(Struct, frozen=True):
    """Some lines, counted from 0, with a note to show above the first."""

    state: Look
    first: int
    last: int
    note: str
    gap: bool = False  # It stands for text that this file lacks, and covers none.
    step: Step | None = None


class Words(Struct, frozen=True):
    kind: Literal["added", "deleted", "differs"]
    location: Pointer  # Empty for deleted words.
    text: str = ""  # The deleted words.
    brief: str = ""  # A note on them, of one short line.


class Sheet(Struct, frozen=True):
    uri: Pointer
    facing: list[int]  # For each line, the line of the other file to show beside it.
    bands: list[Band] = []  # From the top.
    words: list[Words] = []
    stops: list[int] = []  # The lines that the keys for next and previous lead to, from the top.


def sheets_of(job: Job, marks: list[Mark], earlier: Earlier | None) -> tuple[Sheet, Sheet]:
    """Return the canonical file's sheet and the variant's."""
    forth, back = facing(job)
    source, target = Sheet(Pointer(job.source.path), forth), Sheet(Pointer(job.doc.path), back)
    for mark in reversed(marks):  # Of two on one line, the first decides what faces it.
        gap = mark.target.start == mark.target.end
        first, last = (_gap_line(job.doc, mark.target.start),) * 2 if gap else lines_of(job.doc, mark.target)
        target.bands.append(Band(mark.state, first, last, mark.target_note, gap, mark.step))
        if mark.source:
            start, end = lines_of(job.source, mark.source)
            source.bands.append(Band(mark.state, start, end, mark.source_note))
            back[first], forth[start] = start, first
            if gap:
                forth[start : end + 1] = [first] * (end + 1 - start)
            if earlier and mark.was:
                changes = list(_changes(earlier.doc, mark.was, job.source, mark.source))
                source.words.extend(words for _, words in changes)
                for line in _out_of_sight(job.source, start, [line for line, _ in changes]):
                    source.stops.append(line)
                    if forth[line] > first:
                        target.stops.append(forth[line])
                        back[forth[line]] = line
    for one in job.verdict.differences:
        source.words.append(Words("differs", _at(job.source, one.source)))
        if one.kind in ("command", "number"):
            target.words.append(Words("differs", _at(job.doc, one.target)))
    for sheet in (source, target):
        sheet.bands.sort(key=lambda band: (band.first, not band.gap))
        sheet.stops[:] = sorted({*sheet.stops, *(one.first for one in sheet.bands if one.state != "edited")})
    return source, target


def _out_of_sight(doc: Document, top: int, changed: list[int]) -> Iterator[int]:
    """Yield each changed line that is too far below the top, or the last one yielded, to show with it."""
    for line in changed:
        if line - top > _LINES_IN_SIGHT or doc.lines.starts[line] - doc.lines.starts[top] > _TEXT_IN_SIGHT:
            yield (top := line)


def _gap_line(doc: Document, offset: int) -> int:
    """Return the line for a gap. A blank one before it tells it apart from the section that follows."""
    line = line_of(doc, offset)
    above = line_at(doc.text, doc.lines.starts[max(0, line - 1)])
    return line - 1 if line and not doc.text[above.start : above.end].strip() else line


def _changes(then: Document, was: Span, doc: Document, now: Span) -> Iterator[tuple[int, Words]]:
    """Yield the changed words, each with its line."""
    for old, new in changed_words(then.text, was, doc.text, now):
        text, instead = with_line_ending(then.text[old.start : old.end]), doc.text[new.start : new.end]
        if "--" in text + instead and not (text + instead).strip("|-: \r\n"):  # A rule has no words.
            continue
        if text:
            first, *others = filter(str.strip, text.split("\n"))
            brief = f"{'Was' if instead else 'Deleted'} “{shorten(first, 100)}”"
            brief += f" and {count(len(others), 'more line')}" * bool(others)
            yield line_of(doc, new.start), Words("deleted", _at(doc, Span(new.start, new.start)), text, brief)
        if instead:
            yield line_of(doc, new.start), Words("added", _at(doc, new))


def _at(doc: Document, span: Span) -> Pointer:
    return Pointer(Location(doc.path, span))
