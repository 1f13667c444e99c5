"""The words of a text, and texts that share most of theirs. Nothing here knows what a word means."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

# Scripts that put no space between words: Thai, kana, Han and, for its particles, Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|ies|es|e|y|(?<!s)s)$")
_FILLERS = frozenset(
    "a an and are as at be by can do does for from has have how i if in into is it its of on or so than "  # noqa: SIM905
    "that the then this to was we what when which why will with you your".split()
)
_MAX_COMPARED = 200  # Of an insight's words. It is meant to be one sentence.


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=1 << 15)
def terms(text: str) -> frozenset[str]:
    """Word stems, and pairs of characters where there are no spaces. Each is a part of the folded text."""
    found, fillers = set[str](), set[str]()
    for run, word in _WORD.findall(folded(text)):
        if run:
            found.update(run[at : at + 2] for at in range(max(1, len(run) - 1)))
        elif word in _FILLERS:
            fillers.add(word)
        else:
            found.add(_stem(word))
    return frozenset(found or fillers)


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


class Likeness:
    """Finds the texts that are like a given one without visiting the others.

    A set of texts is an integer with one bit for each, so one `&` handles them all.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._terms = [terms(text) for text in texts]
        self._holders: dict[str, int] = {}
        for number, own in enumerate(self._terms):
            bit = 1 << number
            for term in own:
                self._holders[term] = self._holders.get(term, 0) | bit

    def like(self, text: str, above: float, among: int) -> Iterator[tuple[int, float]]:
        """Yield each similar text's number and similarity: twice the shared terms over those of both."""
        own = terms(text)
        if not 0 < len(own) <= _MAX_COMPARED or not among:
            return
        # Even a text with no further terms has to share this many.
        spare = len(own) - int(above * len(own) / (2 - above))
        lacking = [among] * (spare + 1)  # At each index, the texts that lack at most that many terms.
        for term in own:
            holders = self._holders.get(term, 0)
            for misses in range(spare, 0, -1):
                lacking[misses] = lacking[misses] & holders | lacking[misses - 1]
            lacking[0] &= holders
        seen = 0
        for candidates in lacking:  # The closest first.
            fresh, seen = candidates & ~seen, candidates
            while fresh:
                number = (fresh & -fresh).bit_length() - 1
                fresh &= fresh - 1
                other = self._terms[number]
                if (similarity := 2 * len(own & other) / (len(own) + len(other))) > above:
                    yield number, similarity


likeness = lru_cache(maxsize=4)(Likeness)  # Most edits to a store leave its insights as they are.
