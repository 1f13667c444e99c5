"""How alike two sections in any two languages are, by what a translation leaves as it is.

That is their heading levels, their blocks, their lengths in proportion, and the words in ASCII that both
files have: names, code and numbers.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import log

from rapidfuzz.distance import Indel

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.outline import Section

_WORDS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256)).lower()
_FEWEST_WORDS = 2  # Two sections may share one word by chance.
_BOX = "[ ]"
_MARKS = (f"- {_BOX}", f"{_BOX} ")  # A checklist has both, and so counts twice.
_NUMERALS = "一二三四五六七八九"
_NUMERAL = compiled(f"[{_NUMERALS}](?=[：:、）).． ]|$)")


def _words_of(text: str) -> set[bytes]:
    """Return the words and numbers in ASCII, in lower case, and a word for each telling mark."""
    words = set(text.encode("ascii", "replace").translate(_WORDS).split())
    if _BOX in text:
        words.update(mark.encode() for mark in _MARKS if mark in text)
    return words


def _title_words(title: str) -> set[bytes]:
    if not title.isascii():
        title = _NUMERAL.sub(lambda found: f" {_NUMERALS.index(found[0]) + 1} ", title)
    return _words_of(title)


class Scores:
    """How likely two sections are to be counterparts. Above zero, a pair is better than two gaps."""

    def __init__(self, ours: Sequence[Section], theirs: Sequence[Section], *texts: str) -> None:
        sides = list(zip((ours, theirs), texts, strict=True))
        words = [[_words_of(text[one.own.start : one.own.end]) for one in side] for side, text in sides]
        titles = [[_title_words(one.title) for one in side] for side, _ in sides]
        shared = _telling(*words)
        in_titles = set().union(*titles[0]) & set().union(*titles[1])
        self.ours, self.theirs = (
            [
                (
                    one.level,
                    one.shape,
                    log(one.own.end - one.own.start + 40),
                    body & shared,
                    title & in_titles,
                )
                for one, body, title in zip(side, words[at], titles[at], strict=True)
            ]
            for at, (side, _) in enumerate(sides)
        )
        self.shift = theirs[1].level - ours[1].level if _all_shifted(ours, theirs) else 0
        self.stretch = _stretch(ours, theirs)

    def between(self, source: int, target: int) -> float:
        return self.row(source, range(target, target + 1))[0]

    def abridges(self, source: int, target: int) -> bool:
        """Say whether the target has telling words, and most of them are the source's."""
        words = self.theirs[target][3]
        return 2 * len(words & self.ours[source][3]) > len(words)

    def may_be_part(self, source: int, target: int) -> bool:
        """Say whether a target could be what is left of the source, by its words and kinds of block."""
        (_, shape, _, _, _), (_, other_shape, _, words, _) = self.ours[source], self.theirs[target]
        return set(other_shape) <= set(shape) and (not words or self.abridges(source, target))

    def is_within(self, source: int, target: int, owner: int | None) -> bool:
        """Say whether a target has the source's text, and little else but that of its own source."""
        explained = set() if owner is None else self.ours[owner][3]
        ours, theirs = self.ours[source][3] - explained, self.theirs[target][3] - explained
        shared = len(ours & theirs)
        return shared >= _FEWEST_WORDS and 2 * shared > max(len(ours), len(theirs))

    def row(self, source: int, targets: range) -> list[float]:
        """Return the scores of one section with a run of others.

        The weights were set on real translations. Shared words count most, and words that only one of the
        two has count against them.
        """
        level, shape, size, words, title = self.ours[source]
        level, size, count, alike = (
            level + self.shift,
            size + self.stretch,
            len(words),
            Indel.normalized_similarity,
        )
        scores = []
        for other_level, other_shape, other_size, other_words, other_title in self.theirs[
            targets.start : targets.stop
        ]:
            score = 1.0 if level == other_level else -1.5
            score += 2.0 if shape == other_shape else 2.5 * alike(shape, other_shape) - 1.0
            gap = abs(size - other_size)
            score -= gap if gap < 1.2 else 1.2
            if total := count + len(other_words):
                score += (12 * len(words & other_words) - 0.8 * total) / (total + 4)
            if title or other_title:
                total = len(title) + len(other_title)
                score += (7 * len(title & other_title) - 0.7 * total) / (total + 1)
            scores.append(score + 0.6)
        return scores


def _telling(ours: list[set[bytes]], theirs: list[set[bytes]]) -> set[bytes]:
    """Return the words that both files have in about as many sections, as they do if none is translated."""
    there = Counter(chain.from_iterable(theirs))
    here = Counter(filter(there.__contains__, chain.from_iterable(ours)))
    most = max(3, len(ours) // 3)
    return {word for word, count in here.items() if count <= most and count <= 2 * there[word] + 1}


def _all_shifted(ours: Sequence[Section], theirs: Sequence[Section]) -> bool:
    """Say whether one file has all its headings a level deeper than the other's."""
    shift = theirs[1].level - ours[1].level
    if not shift:
        return False
    here, there = (bytes(one.level + 6 for one in side[1:]) for side in (ours, theirs))
    return Indel.similarity(bytes(level + shift for level in here), there) > Indel.similarity(here, there)


def _stretch(ours: Sequence[Section], theirs: Sequence[Section]) -> float:
    """Return the logarithm of how much longer a section usually gets, going by those of the same shape."""
    sizes = {one.shape: one.own.end - one.own.start + 40 for one in ours}
    ratios = sorted(
        (one.own.end - one.own.start + 40) / sizes[one.shape] for one in theirs if one.shape in sizes
    )
    return log(ratios[len(ratios) // 2]) if ratios else 0.0
