"""An insight as clauses, each of which asks for something or rules it out."""

import re
from functools import cache

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.base.word_lists import lines_of
from uds_lsp.index.search.words import UNSPACED
from uds_lsp.subjects.memory.store.words import FILLERS, stem

_NOT = (
    r"\b(?:not|never|no(?: longer|n|body)?|cannot|\w+['’]t|avoid|refrain|g[ai]ve up|abandoned"
    r"|stop(?:ped)?(?= \w+ing\b)|forbid\w*|banned|prohibited|discouraged|mistake|forg[eo]t\w*)\b"
    r"|忘[记了]?|不(?!同|然|管|论|到|了)|[别勿没]|未(?!来)|禁止|严禁|避免|无[需须法]"
)
_NEGATION = compiled(_NOT)
# A thing that a sentence names. It ends with its clause, or where the circumstances begin.
THING = r"(.*?)(?= (?:in|on|for|at|to|with|or|so|because|since|when|if) |[,;。]|$)"
_REJECTED = compiled(rf"(?:\b(?:instead of|rather than|without|in favou?r of)\b|而[不非]是?){THING}")
_PREFERRED = compiled(r"(\b(?:prefer|favou?r|choose|pick|use)\b[^,;]*?(?= over )|\bprefer \S+(?= to )) \w+")
# A negation in a reason or a condition does not turn the advice round.
_ASIDE = compiled(
    r"(?:\b(?:because|since|so|otherwise|when\w*|if|which|whose|to (?:avoid|stop|prevent))\b"
    r"|(?<!note|sure|know|mind|ware)(?<!remember)(?<!assume) that\b"
    r"|, (?:or|as)\b|因为|否则|不然|为了|以免|如果)[^,;。]*"
)
# "Never deploy without a backup" asks for the backup, as "Always deploy with one" does.
_ON_CONDITION = compiled(
    rf"(?:{_NOT})(?P<deed>[^,;。]*?)\b(?:without|unless|until)\b|[没不未](?P<need>[^,;。]*?)(?:就|,就?)不"
)
_EMPTY = frozenset(
    "always must should use using prefer all any every our only please make sure still anymore now".split()  # noqa: SIM905
    + list("的了要用使应该必须一定请再是都就把在里可以能得有会需")
)


class Clause(Struct, frozen=True):
    words: frozenset[str]
    is_denied: bool


def clauses_of(text: str) -> list[Clause]:
    """Return the clauses that give a folded text's advice, without its reasons and conditions."""
    advice = _ASIDE.sub(",", text)
    text = advice if content_of(advice) else text  # A condition that comes first may have no comma.
    text = _ON_CONDITION.sub(lambda found: f"{found['deed'] or found['need'] or ''} ", text)
    text = _PREFERRED.sub(r"\1 rather than", text)
    rejected = [Clause(content_of(thing), True) for thing in _REJECTED.findall(text)]
    found = [
        Clause(content_of(part), len(_NEGATION.findall(part)) % 2 == 1)
        for part in re.split(r"[;,。]|[.:] |\b(?:and|but)\b", _REJECTED.sub(" ", text))
    ]
    return [one for one in (*found, *rejected) if one.words]


def content_of(text: str) -> frozenset[str]:
    """Return what a text is about: its stems and Chinese characters, less negations and empty words."""
    words = _word().findall(_NEGATION.sub(" ", text))
    return frozenset(
        stem(word) for word in words if word not in _EMPTY and (word not in FILLERS or word in opposites())
    )


@cache
def opposites() -> dict[str, set[tuple[int, bool]]]:
    """Return for each stem its lines in the list of opposites, and whether it is on the denying side."""
    found: dict[str, set[tuple[int, bool]]] = {}
    for number, line in enumerate(lines_of(__file__, "opposites.txt")):
        for denies, side in zip((False, True), line.split("|"), strict=True):
            for word in side.split():
                found.setdefault(stem(word), set()).add((number, denies))
    return found


@cache
def _word() -> re.Pattern[str]:
    listed = sorted((word for word in opposites() if not word.isascii()), key=len, reverse=True)
    others = rf"[{UNSPACED}]|\d+(?:\.\d+)*\b|[^\W_{UNSPACED}]+|[=<>#$&*+?|{{}}]+|!=+"
    return re.compile("|".join([*listed, others]))
