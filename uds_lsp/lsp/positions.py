"""The one place where offsets become the client's lines and columns, and back."""

from bisect import bisect_right
from collections.abc import Callable

from lsprotocol import types

from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Span

# The codec that counts an encoding's units, and the bytes in one unit.
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
BOM = "\ufeff"


class Mapper:
    """For one text. `text` is called only for a line that is not ASCII and not remembered."""

    __slots__ = ("_codec", "_last", "_lead", "_remembered", "_starts", "_text", "_width")

    def __init__(self, lines: Lines, text: Callable[[], str], encoding: str, bom: bool = False) -> None:
        self._starts, self._remembered, self._text = lines.starts, lines.remembered, text
        self._codec, self._width = CODECS[encoding]
        # We drop a BOM that the client keeps in its buffer, and its columns on the first line count it.
        self._lead = self._units(BOM) if bom else 0
        self._last = (-1, "", 0, 0)  # A line, its text, and a column in code points and in units.

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        column = offset - self._starts[line]
        if column and self._remembered is not None and self._remembered.get(line) != "":
            column = self._convert(line, column)
        return line, column if line else column + self._lead

    def range(self, span: Span) -> types.Range:
        return types.Range(types.Position(*self.place(span.start)), types.Position(*self.place(span.end)))

    def range_as_json(self, span: Span) -> dict[str, dict[str, int]]:
        (line, column), (end_line, end_column) = self.place(span.start), self.place(span.end)
        return {
            "start": {"line": line, "character": column},
            "end": {"line": end_line, "character": end_column},
        }

    def offset(self, position: types.Position) -> int:
        """Return the offset of a position. One past the end of its line, or of the text, means that end."""
        if position.line >= len(self._starts):
            return len(self._text())
        row = self._row(position.line).rstrip("\r\n")
        units = max(0, position.character - (0 if position.line else self._lead))
        before = row[:units].encode(self._codec)[: units * self._width].decode(self._codec, "ignore")
        return self._starts[position.line] + len(before)

    def span(self, where: types.Range) -> Span:
        return Span(*sorted((self.offset(where.start), self.offset(where.end))))

    def _row(self, line: int) -> str:
        end = self._starts[line + 1] if line + 1 < len(self._starts) else None
        return self._text()[self._starts[line] : end]

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec)) // self._width

    def _convert(self, line: int, column: int) -> int:
        """Return a column in units. It goes on from the last one, so a long line costs one pass."""
        known, row, done, units = self._last
        if known != line:
            remembered = (self._remembered or {}).get(line)
            row, done, units = self._row(line) if remembered is None else remembered, 0, 0
        units += self._units(row[done:column]) - self._units(row[column:done])
        self._last = (line, row, column, units)
        return units


def carried_over(offset: int, old: str, new: str) -> int | None:
    """Return where an offset in an earlier text is now, or None if it lies among the changes."""
    if old[: offset + 1] == new[: offset + 1] or old == new:
        return offset
    return len(new) - len(old[offset:]) if new.endswith(old[max(0, offset - 1) :]) else None
