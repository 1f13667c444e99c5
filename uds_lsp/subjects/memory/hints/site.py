"""The stretches of a file around one place, in which the signs of a fault and of its remedy are sought."""

import re
from itertools import takewhile

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.syntax.text import Span

_FUNCTION = compiled(
    r"\b(?:def|func|function|fn|fun)\b|=>(?=\s*[{(]?\s*$)"
    r"|^\s*(?!(?:if|for|while|switch|catch|else|try|with|return|synchronized|match)\b)"
    r"(?:[\w<>\[\],.?]+ )*[\w$]+\(.*(?:\{|\bthrows .*)\s*$"
)
_DECORATORS = compiled(r"(?m)(?:^[ \t]*@.*\n)*\Z")
_SHORT, _LONG = 300, 1500


class Site:
    """Each view is the file's text without its comments, unless it says otherwise."""

    def __init__(self, code: CodeText, span: Span) -> None:
        self._code, self._text, self._span = code, code.plain, span

    @property
    def file(self) -> str:
        return self._text

    @property
    def path(self) -> str:
        return self._code.name

    @property
    def lead(self) -> str:
        """What stands right before the place."""
        return self._text[max(0, self._span.start - _SHORT) : self._span.start]

    @property
    def after(self) -> str:
        """What stands right behind the place."""
        return self._text[self._span.end : self._span.end + _LONG]

    @property
    def opening(self) -> str:
        """What leads up to the innermost bracket that is open at the place's end, with that bracket."""
        opener = self._code.opener(self._span.end)
        return self._text[max(0, opener - _SHORT) : opener + 1]

    @property
    def statement(self) -> str:
        return self._of(self._statement)

    @property
    def line(self) -> str:
        """The place's line and the one above it, with their comments."""
        text, start = self._code.text, self._span.start
        before = text[max(0, start - _LONG) : start].split("\n")[-2:]
        return "\n".join(before) + text[start : start + _LONG].partition("\n")[0]

    @property
    def body(self) -> str:
        """The block that the statement opens, or else the rest of its line."""
        return self._text[self._span.end : self._code.block_end(self._statement.start)]

    @property
    def remarks(self) -> str:
        """The statement and its block, with their comments and with those right above."""
        text, start = self._code.text, self._statement.start
        above = self._text[max(0, start - _LONG) : start]
        start -= len(above) - len(above.rstrip())
        return text[start : max(self._statement.end, self._code.block_end(self._statement.start))]

    @property
    def near(self) -> str:
        """The innermost block around the place, or the one that it opens."""
        is_head = self._code.block_end(self._statement.start) > self._statement.end
        start = self._statement.start if is_head or not self._heads else self._heads[0].start
        return self._text[start : self._code.block_end(start)]

    @property
    def blocks(self) -> str:
        """The first line of each block around the place in its own function, the nearest first."""
        return "\n".join(map(self._of, takewhile(lambda head: head != self._owner, self._heads)))

    @property
    def around(self) -> str:
        """The place's own line, the first line of every block around it, and its function's decorators."""
        own = self._text[self._statement.start : self._span.end]
        return "\n".join([own, *map(self._of, self._heads), self.owner])

    @property
    def owner(self) -> str:
        """The decorators and the signature of the function that the place is in, or nothing."""
        if not self._owner:
            return ""
        start = self._owner.start
        above = _DECORATORS.search(self._text[max(0, start - _SHORT) : start])
        opened = self._code.bare.find("(", start, self._owner.end)
        end = max(self._owner.end, self._code.closed(opened + 1) if opened >= 0 else 0)
        return (above[0] if above else "") + self._text[start : min(end, self._span.start)]

    @property
    def named(self) -> str:
        """The statement, and the name of its function."""
        return f"{self.statement}\n{re.split(r'[(]', self._of(self._owner) if self._owner else '')[0]}"

    @property
    def function(self) -> str:
        """The function that the place is in or, outside any, the code near it."""
        return self._of(self._function)

    @property
    def earlier(self) -> str:
        """The function up to the place."""
        return self._text[self._function.start : self._span.start]

    @property
    def later(self) -> str:
        """The function from the place on."""
        return self._text[self._span.end : self._function.end]

    @cached_property
    def _statement(self) -> Span:
        return self._code.statement(self._span)

    @cached_property
    def _heads(self) -> list[Span]:
        return list(self._code.heads(self._statement))

    @cached_property
    def _owner(self) -> Span | None:
        first = Span(self._statement.start, self._span.end)
        own = [first] if re.match(r"\s*(?:async )?def ", self._of(first)) else []
        return next(
            (one for one in (*own, *self._heads) if _FUNCTION.search(self._code.bare[one.start : one.end])),
            None,
        )

    @cached_property
    def _function(self) -> Span:
        if self._owner:
            return Span(self._owner.start, self._code.block_end(self._owner.start))
        return Span(max(0, self._span.start - _LONG), self._span.end + _LONG)

    def _of(self, span: Span) -> str:
        return self._text[span.start : span.end]
