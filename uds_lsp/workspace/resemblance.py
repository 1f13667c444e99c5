"""Whether a page reads as a translation of another. It settles the layouts that names leave in doubt."""

import re
import unicodedata
from collections import Counter

from uds_lsp.base.patterns import compiled

_HEAD = 6000
_NOT_PROSE = compiled(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|<[^<>]{0,500}>|\]\([^()]{0,500}\)|https?://\S+")
_WORD = compiled(r"[^\W\d_]+")
_MARK = compiled(r"[A-Za-z0-9][\w./-]{3,}", re.ASCII)
_ENGLISH_WORDS = frozenset(
    re.findall(
        r"\S+",
        "the and with that this are you your from for of to is it be when how use by not or on each can",
    )
)
# Frequent words of other languages in Latin letters that English text does not have.
_OTHER_WORDS = frozenset(
    re.findall(
        r"\S+",
        "de la el los las del que una para con por um uma com da das der und ist mit nicht ein eine le les "
        "des et est pour dans une il di che non della sono questo questa gli yang dan untuk dengan ini dari "
        "adalah het een van voor och att og til det som jest nie na se je za pro bir ve ile bu ja ei az egy "
        "ang mga",
    )
)
_LAST_LATIN = "\u024f"
_ENGLISH, _OTHER_LATIN = "English", "another language in Latin letters"
_LINES_OF_A_COPY = 3


def in_another_language(text: str, original: str, *, english: bool) -> bool | None:
    """Say whether a text is in another language than its original, or return None if that cannot be told.

    `english` says whether the text is supposed to be in English.
    """
    own, other = _language(text), _language(original)
    if own == _ENGLISH:
        return english and other not in (_ENGLISH, "")
    if not own or own == other == _OTHER_LATIN:
        return None
    return own != other and not english


def is_only_english(text: str) -> bool:
    """Say whether a text has several of the frequent words of English, and no sign of another language."""
    words = set(_WORD.findall(text.lower()))
    # Words such as `is`, `of` and `for` are also those of other languages.
    enough = 2 if words & {"the", "and", "with"} else 4
    return (
        len(words & _ENGLISH_WORDS) >= enough and words.isdisjoint(_OTHER_WORDS) and "".join(words).isascii()
    )


def is_copy(text: str, original: str) -> bool:
    """Say whether a text is mostly its original's lines, as a translation is when it has just been begun."""
    own, other = (
        {line.strip() for line in one.splitlines() if _WORD.search(line)} for one in (text, original)
    )
    shared = len(own & other)
    return shared >= min(_LINES_OF_A_COPY, max(len(other), 2)) and shared * 2 > len(other)


def likeness(text: str, original: str) -> float:
    """Return the share of names, commands and addresses that two texts have in common."""
    own, other = (set(_MARK.findall(one)) for one in (text, original))
    return len(own & other) / (len(own | other) or 1)


def _language(text: str) -> str:
    """Return a name that differs between scripts, and between English and the rest, or "" if in doubt."""
    words = _WORD.findall(_NOT_PROSE.sub(" ", text[:_HEAD]).lower())
    accented = [word for word in words if not word.isascii()]
    letters = [char for word in accented for char in word if char > _LAST_LATIN]
    english = sum(word in _ENGLISH_WORDS for word in words)
    scripts = Counter(unicodedata.name(char, "").partition(" ")[0] for char in letters)
    del scripts["LATIN"]
    # A language switcher gives any page a few foreign words.
    if scripts.total() > 4 * english and scripts.total() * 8 > len(words):
        return "HIRAGANA" if scripts["HIRAGANA"] * 10 > scripts.total() else scripts.most_common(1)[0][0]
    other = sum(word in _OTHER_WORDS for word in words) + sum(word[0] <= _LAST_LATIN for word in accented)
    return "" if english == other else _ENGLISH if english > other else _OTHER_LATIN
