"""How much a trigger says by itself: `os.fork` and `push --force` much, and `.map(` nothing."""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from itertools import pairwise

from uds_lsp.base.patterns import compiled
from uds_lsp.base.word_lists import lines_of

_KEYWORDS = """
and as assert async await break case catch class const continue def default defer del delete do elif else
except false finally for from func function go if import in instanceof is lambda let new nil none not null of
or raise range return self static switch this throw true try typeof undefined var void while with yield
"""
_EVERYDAY = """
abs add all any append apply args array assign at body bool boolean buffer bytes call clear client clone close
commit compile concat config console contains context copy count create ctx data date datetime db debug decode
dict document dump dumps each encode endswith entries enumerate env environ equal err error errorf errors
exception execute exists extend fetch file filter find first float floor fmt foreach form format get getattr
getenv hasattr has headers id includes index indexof info input insert int isinstance items join json key keys
last len length list load loads log logger logging lower make map match math max message min model name next
now number object objects open os params parse parsefloat path pop post print printf println process
props push put query re read reduce remove render replace req request res resp response result reverse round
run save search send session set setattr settimeout size slice some sort sorted splice split sprintf
start startswith state status str string stringify strings strip sub substring sum test text then time
timezone tolowercase tostring trim type update upper url usecallback useeffect usememo useref usestate user
value values warn warning window write zip
"""
COMMON = frozenset((_KEYWORDS + _EVERYDAY).split())
_NAME = compiled(r"[^\W\d]\w*|\d+")


def names_in(text: str) -> list[str]:
    return _NAME.findall(text.lower())


def is_everyday(trigger: str) -> bool:
    """Say whether a trigger is only syntax, or the name of something that nearly every program uses."""
    return COMMON.issuperset(names_in(trigger)) and not re.search(r"\w\W*[\s(=]\W*\w", trigger)


def is_rare(trigger: str) -> bool:
    """Say whether few programs have a trigger: its one name, or any two of its names side by side.

    What working programs are full of is seldom a fault, so only a rare trigger means anything by itself.
    """
    names = names_in(trigger)
    if len(names) == 1:
        return _following(names[0]) is None and not names[0].isdecimal()
    return any(second not in (_following(first) or ()) for first, second in pairwise(names))


@lru_cache(maxsize=1 << 14)
def _following(name: str) -> list[str] | None:
    """Return the names that often follow one that many programs have, or None for any other name."""
    alone, followed = _widely_used()
    at = bisect_left(followed, f"{name}:")
    if at < len(followed) and followed[at].startswith(f"{name}:"):
        return followed[at].split()[1:]
    return [] if f" {name} " in alone else None


@cache
def _widely_used() -> tuple[str, list[str]]:
    """Return the names that have no followers, and the sorted lines of the others. A hook asks for few."""
    lines = lines_of(__file__, "widely_used.txt")
    alone = " ".join(line for line in lines if ":" not in line)
    return f" {alone} ", sorted(line for line in lines if ":" in line)
