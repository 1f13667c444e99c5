"""Split a text into words: in one letter case and one Chinese script, and with identifiers taken apart."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from uds_lsp.base.converters import converter
from uds_lsp.base.patterns import compiled

# Scripts that put no space between words: Thai, kana, Han and, for its particles, Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_RANGES = list(zip(UNSPACED[::3], UNSPACED[2::3], strict=True))
_PART = compiled(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Forms that OpenCC leaves as they are, since both scripts have them in other words.
_VARIANTS = str.maketrans("著佔妳", "着占你")


def is_unspaced(character: str) -> bool:
    """Say whether a character is of a script without spaces. A pattern for that takes 10 ms to compile."""
    return character >= UNSPACED[0] and any(low <= character <= high for low, high in _RANGES)


def folded(text: str) -> str:
    """Return a text as it is compared: in lower case, and with Chinese in the Simplified script."""
    return _one_script(text).casefold()


def runs(text: str) -> Iterator[str]:
    """Yield a text's words and identifiers in their own case, and its stretches of an unspaced script."""
    for run in re.findall(r"[\w\u0e00-\u0e7f]+" if not text.isascii() else r"\w+", _one_script(text)):
        start = 0
        for at in range(1, len(run)) if not run.isascii() else ():
            if is_unspaced(run[at]) != is_unspaced(run[at - 1]):
                yield run[start:at]
                start = at
        yield run[start:]


@lru_cache(maxsize=1 << 15)
def forms(run: str) -> tuple[str, ...]:
    """Return a word without case or accents and then, for an identifier such as `useEffect`, its parts."""
    if not run.isascii():
        letters = unicodedata.normalize("NFD", run.casefold().replace("_", ""))
        return ("".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f"),)
    whole, parts = run.replace("_", "").lower(), _PART.findall(run)
    if len(parts) < 2 or ("_" not in run and not run.isalpha()):
        return (whole,) if whole else ()
    return whole, *map(str.lower, parts)


def indexed(text: str) -> str:
    """Return a text for the full-text index, in which each character of an unspaced script is a word."""
    return " ".join(" ".join(run if is_unspaced(run[0]) else forms(run)) for run in runs(text))


def _one_script(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text.replace("\0", " ").encode(errors="replace").decode())
    return str(converter("t2s").convert(text)).translate(_VARIANTS) if max(text) >= "\u3400" else text
