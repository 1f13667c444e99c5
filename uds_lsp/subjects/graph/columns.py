"""A table that states a document's status or relations in columns, under their names."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.graph.relations import STATUS_LABELS, field_named
from uds_lsp.syntax.text import Span

_TABLE = r"(?m)^([^\n|]*+\|.*)\n[ \t|:]*+-[-| \t:]*+\r?((?:\n[^\n|]*+\|.*)+)"
_CELL = r"(?:\\\||\[\[[^\]\n]*+\]\]|[^|\r\n])++"
_STATE = (
    r"(?i)(?::[a-z_]+:|[\W_])*+(?:accepted|active|approved|archived|deprecated|done|draft|implemented|obsolete"
    r"|part(?:ial)?ly|proposed|rejected|replaced|super[sc]ede|withdrawn|已|被|草)"
)
_DATES = ("date", "日期")


def columns(text: str, start: int, end: int) -> Iterator[tuple[Span, list[tuple[str, Span]]]]:
    """Yield each such table with its labels and values, the latest first.

    It has one row, or one for each date. Any other table with a Status column lists other things.
    """
    for table in re.compile(_TABLE).finditer(text, start, end) if text.find("|", start, end) >= 0 else ():
        labels = [text[cell.start : cell.end].strip("*_: ").lower() for cell in _cells(text, *table.span(1))]
        if not any(label in STATUS_LABELS or field_named(label) for label in labels):
            continue
        rows = [_cells(text, *line.span()) for line in re.compile(".+").finditer(text, *table.span(2))]
        if len(labels) == 2 and labels[1] not in STATUS_LABELS and not field_named(labels[1]):
            # `| Status | Accepted |` may be the first of the labelled rows, in the place of a header.
            is_state = rows[0] and re.match(_STATE, text[rows[0][0].start : rows[0][0].end])
            if not is_state and labels[1] not in _DATES:
                continue
        is_history = labels[0] in (*_DATES, *STATUS_LABELS) and any(label in _DATES for label in labels)
        values = [
            (label, cell)
            for row in (reversed(rows) if len(rows) == 1 or is_history else ())
            for label, cell in zip(labels, row, strict=False)
            if label in STATUS_LABELS or field_named(label)
        ]
        yield Span(*table.span()), values


def _cells(text: str, start: int, end: int) -> list[Span]:
    cells = []
    for cell in re.compile(_CELL).finditer(text, start, end):
        words = cell[0].strip()
        if words or (cell.start() > start and text.startswith("|", cell.end())):
            first = cell.start() + cell[0].find(words)
            cells.append(Span(first, first + len(words)))
    return cells
