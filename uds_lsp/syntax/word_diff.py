"""The words in which two texts differ, whatever their white space and line ends."""

from collections.abc import Iterator

import regex

from uds_lsp.syntax.diff import Block, changed_blocks
from uds_lsp.syntax.text import Span

# A script without spaces goes by characters. `\X` keeps an accent or an emoji in one piece.
_WORD = regex.compile(r"(?V1)\d+(?:[.-]\d+)+|[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+|(?!\s)\X")
_LINE = regex.compile(r"\S[^\r\n]*")
_FEW_LETTERS = 4  # What two changes have between them by chance, such as "the" or a table's bar.


def changed_words(old: str, was: Span, new: str, now: Span) -> Iterator[tuple[Span, Span]]:
    """Yield each change between a part of an old text and a part of a new one. Either span may be empty."""
    old_lines, new_lines = _found(_LINE, old, was), _found(_LINE, new, now)
    for start, end, new_start, new_end in changed_blocks(_texts(old, old_lines), _texts(new, new_lines)):
        gone, come = _over(old_lines, start, end, was.start), _over(new_lines, new_start, new_end, now.start)
        old_words, new_words = _found(_WORD, old, gone), _found(_WORD, new, come)
        words = _texts(new, new_words)
        for block in _joined(changed_blocks(_texts(old, old_words), words), words):
            yield _over(old_words, *block[:2], gone.start), _over(new_words, *block[2:], come.start)


def _found(pattern: regex.Pattern[str], text: str, within: Span) -> list[Span]:
    return [Span(*one.span()) for one in pattern.finditer(text, within.start, within.end)]


def _texts(text: str, spans: list[Span]) -> list[str]:
    return [text[span.start : span.end] for span in spans]


def _over(spans: list[Span], start: int, end: int, otherwise: int) -> Span:
    """Return what some of the spans cover. For none, that is the place where they would be."""
    if start < end:
        return Span(spans[start].start, spans[end - 1].end)
    at = spans[start].start if start < len(spans) else spans[-1].end if spans else otherwise
    return Span(at, at)


def _joined(blocks: Iterator[Block], words: list[str]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if joined and sum(map(str.isalnum, "".join(words[joined[-1][3] : block[2]]))) <= _FEW_LETTERS:
            joined[-1] = joined[-1][0], block[1], joined[-1][2], block[3]
        else:
            joined.append(block)
    return joined
