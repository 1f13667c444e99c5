"""The line index: offsets to lines and back, without keeping the text."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import add

from msgspec import Struct

from uds_lsp.syntax.text import without_lone_cr


class Lines(Struct, frozen=True, array_like=True, gc=False):
    packed_starts: bytes
    # Editors count columns in UTF-8 or UTF-16 units, which takes the text of the line. None: the text
    # is ASCII. Otherwise the lines worth remembering, with "" for those that are ASCII.
    remembered: dict[int, str] | None = None

    @classmethod
    def of(cls, text: str, remember: Iterable[int] = ()) -> "Lines":
        """Index `text`, remembering the lines around the given offsets."""
        rows = without_lone_cr(text).split("\n")
        starts = array("I", map(add, accumulate(map(len, rows), initial=0), range(len(rows))))
        if text.isascii():
            return cls(starts.tobytes())
        wanted = {bisect_right(starts, offset) - 1 for offset in remember}
        return cls(starts.tobytes(), {line: "" if rows[line].isascii() else rows[line] for line in wanted})

    @property
    def starts(self) -> Sequence[int]:
        return memoryview(self.packed_starts).cast("I")

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column in code points, both from 0."""
        starts = self.starts
        line = bisect_right(starts, offset) - 1
        return line, offset - starts[line]
