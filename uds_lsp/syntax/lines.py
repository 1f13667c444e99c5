"""The line index: offsets to lines and back, without keeping the text."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec import Struct


class Lines(Struct, frozen=True, array_like=True, gc=False):
    packed_starts: bytes
    # Editors count columns in UTF-8 or UTF-16 units, which takes the text of the line. None: the text
    # is ASCII. Otherwise the lines worth remembering, with "" for those that are ASCII.
    remembered: dict[int, str] | None = None

    @classmethod
    def of(cls, text: str, remember: Iterable[int] = ()) -> "Lines":
        """Index `text`, remembering the lines around the given offsets."""
        # One byte stands for each code point, and only LF, CRLF and CR end a line of bytes.
        rows = (text.encode("latin-1", "replace") + b" ").splitlines(keepends=True)
        starts = array("I", accumulate(map(len, rows), initial=0))
        end = starts.pop()
        if text.isascii():
            return cls(starts.tobytes())
        remembered = {}
        for line in {bisect_right(starts, offset) - 1 for offset in remember}:
            row = text[starts[line] : (starts[line + 1] if line + 1 < len(starts) else end) - 1]
            remembered[line] = "" if row.isascii() else row
        return cls(starts.tobytes(), remembered)

    @property
    def starts(self) -> Sequence[int]:
        return memoryview(self.packed_starts).cast("I")

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column in code points, both from 0."""
        starts = self.starts
        line = bisect_right(starts, offset) - 1
        return line, offset - starts[line]
