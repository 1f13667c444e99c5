"""Whether two insights that are worded alike also say the same.

"Use pnpm instead of yarn" has all the words of its opposite, and a model finds the two as close as any.
"""

import re
from collections.abc import Set
from enum import Enum, auto
from functools import lru_cache
from itertools import product

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.words import folded, is_unspaced
from uds_lsp.subjects.memory.store.clauses import THING, Clause, clauses_of, content_of, opposites

_MAX_READ = 400
_COMPARABLE = 0.5  # With a smaller share of their words in common, no clause has a counterpart.
_COUNTERPART = 0.6  # The share of a clause's words that its counterpart has.
_PREFIXES = ("un", "dis")
_RELATION = (
    r"\b(?:before|after|(?<!rather )than|then|from|replace|(?:overrid|overwrit|supersed)es?|beats"
    r"|wins over)\b|再|然后|覆盖|比(?![对较例如])"
)
# What stands second in an order or a comparison.
_SECOND = compiled(rf"(?:{_RELATION}){THING}|(?:^|(?<=[,;。]))([^,;。]*?)[前后](?!端)")
# Two amounts rule each other out. Two versions, statuses or tickets do not.
_NUMBER = r"(?:\d+(?:\.\d+)?|two|three|four|five|six|seven|eight|nine|ten)"
_UNIT = r" ?(?:%|(?:m?s|m|h|[kmg]i?b|px|second|minute|hour|day|week|month|year)\b|[次天秒分小层条个])"
_AMOUNT = compiled(
    rf"(?<![\w.]){_NUMBER}(?={_UNIT}| [a-z]+s\b)|\b(?:once|twice)\b"
    rf"|(?:(?<= to | is | of )|(?<=size |most )|(?<=least |limit )|(?<=timeout )|(?<==)){_NUMBER}\b"
    r"|[一两二三四五六七八九十]+(?=[次天秒层条个])",
    re.ASCII,
)
# A product or an identifier: it has a capital that begins no sentence, or an underscore.
_NAME = compiled(r"(?<![.:;!?] )(?<!^)\b[A-Z]\w+|\b[A-Za-z]+[A-Z_]\w+", re.ASCII)


class Agreement(Enum):
    SAME = auto()  # Nothing in the wording sets them apart.
    OPPOSED = auto()
    APART = auto()  # They are about different things, so both may hold.


class _Wording:
    """What is read of one insight, which may be compared with many."""

    def __init__(self, insight: str) -> None:
        self._written = " ".join(insight[:_MAX_READ].split())
        self.text = re.sub(r"(?<=\d)[,_](?=\d{3}\b)", "", folded(self._written)[:_MAX_READ])
        self.words = content_of(self.text)
        self.amounts = set(_AMOUNT.findall(self.text))

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.text)

    @cached_property
    def second(self) -> frozenset[str]:
        return content_of(" ".join(map("".join, _SECOND.findall(self.text))))

    @cached_property
    def names(self) -> list[str]:
        """The start of each name, so that PostgreSQL is Postgres."""
        text = self._written
        found = _NAME.findall(text) if not text.isupper() and not text.istitle() else []
        if not text.isascii() and any(map(is_unspaced, text)):
            found += re.findall("[A-Za-z]{2,}", text)
        return [name.lower()[:6].rstrip("s") for name in found]


_wording_of = lru_cache(maxsize=1 << 14)(_Wording)


def agreement(insight: str, other_insight: str) -> Agreement:
    if insight == other_insight:
        return Agreement.SAME
    one, other = _wording_of(insight), _wording_of(other_insight)
    if 2 * len(one.words & other.words) <= _COMPARABLE * (len(one.words) + len(other.words)):
        return Agreement.SAME
    ours, theirs = one.words - other.words, other.words - one.words
    pairs = _opposite_pairs(ours, theirs)
    # "Skips the hook" says what "does not run the hook" does.
    is_denied = any(
        _denies(denier, asker) and (pairs or not any(map(_is_a_denial, own)))
        for denier, asker, own in ((one, other, theirs), (other, one, ours))
    )
    is_swapped = bool((one.second - other.second) & other.words and (other.second - one.second) & one.words)
    # Two turns cancel out: "A is shorter than B" is "B is longer than A", and "not safe" is "unsafe".
    disagree = is_denied ^ bool(pairs) ^ is_swapped
    explained = {word for pair in pairs for word in pair}
    if one.amounts - other.amounts and other.amounts - one.amounts:
        disagree = True
        explained |= content_of(" ".join(one.amounts | other.amounts))
    fewer, more = sorted((len(ours - explained), len(theirs - explained)))
    if not fewer:
        return Agreement.OPPOSED if disagree else Agreement.SAME
    # Each has words of its own. A single one is its subject, while several may be a paraphrase.
    if more == 1 and (disagree or (_has_own_name(one, other) and _has_own_name(other, one))):
        return Agreement.APART
    is_reversed = disagree and (_opens_by_denying(one, other) or _opens_by_denying(other, one))
    return Agreement.OPPOSED if is_reversed else Agreement.SAME


def _opens_by_denying(one: _Wording, other: _Wording) -> bool:
    """Say whether an insight begins by ruling out just what the other begins by asking for."""
    return any(
        ours.is_denied and not theirs.is_denied and len(ours.words) > 1 and ours.words <= theirs.words
        for ours, theirs in zip(one.clauses[:1], other.clauses[:1], strict=False)
    )


def _has_own_name(one: _Wording, other: _Wording) -> bool:
    return any(name not in other.text for name in one.names)


def _denies(one: _Wording, other: _Wording) -> bool:
    """Say whether an insight rules out what the other asks for, and does not rule out too."""
    for words in (clause.words for clause in one.clauses if clause.is_denied):
        theirs = other.clauses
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
