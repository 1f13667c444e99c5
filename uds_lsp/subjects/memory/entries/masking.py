"""Hide a file's credentials in whatever is taken from it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.memory.entries.facts import Named
from uds_lsp.subjects.memory.entries.secrets import unescaped
from uds_lsp.syntax.text import Span

MASK = "********"
_DISTINCT = 8  # A shorter password may be an ordinary word elsewhere.


class Mask:
    """The secrets of one text, and every other place where it repeats one."""

    def __init__(self, text: str, secrets: Sequence[Named]) -> None:
        self._text = text
        places = {one.span for one in secrets}
        for secret in {text[span.start : span.end] for span in places if span.end - span.start >= _DISTINCT}:
            at = -len(secret)
            while (at := text.find(secret, at + len(secret))) >= 0:
                places.add(Span(at, at + len(secret)))
        self.spans: list[Span] = []
        for span in sorted(places):
            last = self.spans.pop() if self.spans and span.start < self.spans[-1].end else span
            self.spans.append(Span(last.start, max(last.end, span.end)))
        self._ends = [span.end for span in self.spans]

    def within(self, part: Span) -> list[Span]:
        """Return the secrets that overlap a part of the text."""
        first, last = bisect_right(self._ends, part.start), bisect_right(self._ends, part.end)
        return [span for span in self.spans[first : last + 1] if span.start < part.end]

    def reaching(self, part: Span) -> list[Span]:
        """Return the secrets that a part of the text may hold once it is read. An alias can bring in any."""
        return self.spans if self._text.find("*", part.start, part.end) >= 0 else self.within(part)

    def blanked(self) -> str:
        """Return the text with a star for each character of a secret, so that offsets and lines stay."""
        parts, done = list[str](), 0
        for span in self.spans:
            parts += (self._text[done : span.start], re.sub(r"\S", "*", self._text[span.start : span.end]))
            done = span.end
        return "".join(parts) + self._text[done:]

    def over(self, taken: str, source: Span) -> str:
        """Return a value or a message that was made from a part of the text, without the secrets there."""
        return _without(taken, self._pieces(self.reaching(source)))

    def over_other(self, text: str) -> str:
        """Return a text from any other file without the secrets that it repeats."""
        return _without(text, self._distinct)

    @cached_property
    def _distinct(self) -> list[str]:
        return [piece for piece in self._pieces(self.spans) if len(piece) >= _DISTINCT]

    def _pieces(self, spans: Sequence[Span]) -> set[str]:
        """Reading a value undoes its escapes and folds its lines, so a secret is looked for word by word."""
        written = (self._text[span.start : span.end] for span in spans)
        spellings = [form for one in written for form in (one, unescaped(one), one.replace("''", "'"))]
        return {word for form in spellings for word in (form, *form.split()) if len(word) > 3}


def _without(text: str, pieces: Iterable[str]) -> str:
    for piece in sorted(pieces, key=len, reverse=True):
        text = text.replace(piece, MASK)
        for size in range(3, min(len(piece), 300)) if "…" in text else ():  # A quotation cut short.
            text = text.replace(f"{piece[:size]}…", f"{MASK}…")
    return text
