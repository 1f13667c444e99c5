"""Whether two insights that are worded alike also say the same.

"Use pnpm instead of yarn" has all the words of its opposite, and a model finds the two as close as any.
"""

import re
from collections.abc import Set
from enum import Enum, auto
from itertools import product

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.words import is_unspaced
from uds_lsp.subjects.memory.store.clauses import (
    MAX_READ,
    THING,
    as_compared,
    clauses_of,
    content_of,
    opposites,
)

_COMPARABLE = 0.5  # With a smaller share of their words in common, no clause has a counterpart.
_COUNTERPART = 0.6  # The share of a clause's words that its counterpart has.
_PREFIXES = ("un", "in", "im", "dis", "de")
_RELATION = (
    r"\b(?:before|after|(?<!rather )than|then|from|replace|(?:overrid|overwrit|supersed)es?|beats"
    r"|wins over)\b|再|然后|覆盖|比(?![对较例如])"
)
# What stands second in an order or a comparison.
_SECOND = compiled(rf"(?:{_RELATION}){THING}|([^,;。]*?)之?[前后](?!端)")
_NUMBER = compiled(
    r"(?<![\w.])\d+(?:\.\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|once|twice)\b"
    r"|[一两二三四五六七八九十]+(?=[次天秒层条个])",
    re.ASCII,
)
# A product or an identifier: it has a capital that begins no sentence, or an underscore.
_NAME = compiled(r"(?<![.:;!?] )(?<!^)\b[A-Z]\w+|\b[A-Za-z]+[A-Z_]\w+", re.ASCII)


class Agreement(Enum):
    SAME = auto()  # Nothing in the wording sets them apart.
    OPPOSED = auto()
    APART = auto()  # They are about different things, so both may hold.


def agreement(one: str, other: str) -> Agreement:
    texts = as_compared(one), as_compared(other)
    ours, theirs = map(content_of, texts)
    if 2 * len(ours & theirs) <= _COMPARABLE * (len(ours) + len(theirs)):
        return Agreement.SAME
    only_ours, only_theirs = ours - theirs, theirs - ours
    pairs = _opposite_pairs(only_ours, only_theirs)
    numbers = [set(_NUMBER.findall(text)) for text in texts]
    explained = {word for pair in pairs for word in pair} | content_of(" ".join(numbers[0] | numbers[1]))
    fewer, more = sorted((len(only_ours - explained), len(only_theirs - explained)))
    is_denied = _denies(one, other) or _denies(other, one)
    if is_denied and not pairs and any(map(_is_a_denial, only_ours | only_theirs)):
        is_denied = False
    # Two turns cancel out: "A is shorter than B" is "B is longer than A", and "not safe" is "unsafe".
    is_turned = is_denied ^ bool(pairs) ^ _are_swapped(*texts)
    disagree = is_turned or bool(numbers[0] - numbers[1] and numbers[1] - numbers[0])
    if not fewer:
        return Agreement.OPPOSED if disagree else Agreement.SAME
    # Each has words of its own. A single one is its subject, while several may be a paraphrase.
    is_named = _has_own_name(one, texts[1]) and _has_own_name(other, texts[0])
    return Agreement.APART if more == 1 and (disagree or is_named) else Agreement.SAME


def _has_own_name(insight: str, other: str) -> bool:
    """Say whether an insight names something that the other lacks. PostgreSQL is Postgres by its start."""
    text = insight[:MAX_READ]
    names = _NAME.findall(text) if not text.isupper() and not text.istitle() else []
    names += re.findall("[A-Za-z]{2,}", text) if any(map(is_unspaced, text)) else ()
    return any(name.lower()[:6].rstrip("s") not in other for name in names)


def _denies(one: str, other: str) -> bool:
    """Say whether an insight rules out what the other asks for, and does not rule out too."""
    theirs = clauses_of(other)
    for words in (clause.words for clause in clauses_of(one) if clause.is_denied):
        asked, denied = (
            max((len(words & clause.words) for clause in theirs if clause.is_denied is side), default=0)
            for side in (False, True)
        )
        is_shared = any(clause.is_denied and clause.words <= words for clause in theirs)
        if asked > denied and asked >= _COUNTERPART * len(words) and not is_shared:
            return True
    return False


def _opposite_pairs(ours: Set[str], theirs: Set[str]) -> list[tuple[str, str]]:
    """Return the opposite words of two texts. One that has both, as in "off on CI", takes no side."""
    sided = (
        [one for one in own if not any(_are_opposites(one, two) for two in own)] for own in (ours, theirs)
    )
    return [(one, other) for one, other in product(*sided) if _are_opposites(one, other)]


def _are_opposites(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) > 2 and long.removesuffix(short) in _PREFIXES:
        return True
    return any((line, not side) in opposites().get(other, ()) for line, side in opposites().get(one, ()))


def _is_a_denial(word: str) -> bool:
    return any(denies for _, denies in opposites().get(word, ()))


def _are_swapped(one: str, other: str) -> bool:
    """Say whether two things have changed places in an order or a comparison."""
    ours, theirs = (content_of(" ".join(map("".join, _SECOND.findall(text)))) for text in (one, other))
    return bool((ours - theirs) & content_of(other) and (theirs - ours) & content_of(one))
