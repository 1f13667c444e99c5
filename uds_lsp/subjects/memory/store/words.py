"""Insights that share most of their words. Unlike a search, this keeps "not" and knows no synonyms."""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.words import UNSPACED, folded
from uds_lsp.subjects.memory.store.bit_sets import BitSets

_WORD = rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+)"  # Compiled on use, which takes 10 ms.
_ENDING = compiled(r"(?<=[a-z]{3})(?:ing|ed|ies|es|e|y|(?<!s)s)$")
FILLERS = frozenset(
    "a an and are as at be by can do does for from has have how i if in into is it its of on or so than "  # noqa: SIM905
    "that the then this to was we what when which why will with you your".split()
)
_MAX_COMPARED = 200  # Of an insight's words. It is meant to be one sentence.


@lru_cache(maxsize=1 << 15)
def terms(text: str) -> frozenset[str]:
    """Return the word stems, and pairs of characters where there are no spaces."""
    found, fillers = set[str](), set[str]()
    for run, word in re.findall(_WORD, folded(text)):
        if run:
            found.update(run[at : at + 2] for at in range(max(1, len(run) - 1)))
        elif word in FILLERS:
            fillers.add(word)
        else:
            found.add(stem(word))
    return frozenset(found or fillers)


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """Return what "pin", "pins" and "pinning" share."""
    root = _ENDING.sub("", word)
    return root[:-1] if len(root) > 2 and root[-1] == root[-2] and root[-1].isalpha() else root


def keys_of(text: str) -> tuple[str | int, ...]:
    """Return what `alike` finds a text by: its terms, and their number."""
    return *terms(text), len(terms(text))


def alike(texts: BitSets[str], text: str, above: float, among: int) -> Iterator[tuple[int, float]]:
    """Yield the number and similarity of each text like this one, without visiting the others.

    `texts` has them by `keys_of`. The similarity is twice the shared terms over the terms of both.
    """
    own = terms(text)
    if not 0 < len(own) <= _MAX_COMPARED or not among:
        return
    # Even a text with no further terms has to share this many.
    spare = len(own) - int(above * len(own) / (2 - above))
    lacking = [among] * (spare + 1)  # At each index, the texts that lack at most that many terms.
    for term in own:
        holders = texts.having.get(term, 0)
        for misses in range(spare, 0, -1):
            lacking[misses] = lacking[misses] & holders | lacking[misses - 1]
        lacking[0] &= holders
    seen = 0
    for misses, candidates in enumerate(lacking):  # The closest first.
        fresh, seen, shared = candidates & ~seen, candidates, len(own) - misses
        if fresh:  # Only those with few enough terms of their own are alike.
            sizes = (size for size in range(shared, 3 * len(own)) if 2 * shared / (len(own) + size) > above)
            fresh &= reduce(or_, (texts.having.get(size, 0) for size in sizes), 0)
        while fresh:
            number = (fresh & -fresh).bit_length() - 1
            fresh &= fresh - 1
            yield number, 2 * shared / (len(own) + len(terms(texts.items[number])))
