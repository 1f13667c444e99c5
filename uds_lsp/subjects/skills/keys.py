"""Which known key a mistyped one stands for."""

import re
from collections.abc import Collection
from functools import lru_cache

from uds_lsp.subjects.skills.loaders import KEYS

# Words that lie near a known key, and that authors and other tools use in their own right.
_IN_THEIR_OWN_RIGHT = frozenset(
    [
        "agents",
        "models",
        "mode",
        "modes",
        "path",
        "content",
        "contents",
        "contexts",
        "contact",
        "names",
        "hook",
        "spell",
        "game",
        "same",
        "licenses",
        "whentoload",
        "whennottouse",
    ]
)
# What an agent's frontmatter, or a slip of memory, calls a skill's key.
_OTHER_NAMES = {"tools": "allowed-tools", "desc": "description", "argshint": "argument-hint"}


def _letters(key: str) -> str:
    return re.sub(r"[-_ ]", "", key.lower())


_BY_LETTERS = {_letters(key): key for key in KEYS} | _OTHER_NAMES


def meant_by(key: str, present: Collection[str]) -> str:
    """Return the known key that this one nearly is, or "". A key that is `present` too is not meant."""
    meant = "" if key in KEYS or len(key) > 40 else _nearest_key(_letters(key))
    return "" if meant in present else meant


@lru_cache(maxsize=1024)
def _nearest_key(letters: str) -> str:
    if letters in _BY_LETTERS or letters in _IN_THEIR_OWN_RIGHT:
        return _BY_LETTERS.get(letters, "")
    for known, key in _BY_LETTERS.items():
        slips = 1 if len(known) < 10 else 2 if len(known) < 20 else 3
        # The first test spares most runs the import.
        if len(set(letters) ^ set(known)) <= 2 * slips and abs(len(known) - len(letters)) <= slips:
            from rapidfuzz.distance import OSA

            if key in KEYS and known not in _OTHER_NAMES and OSA.distance(letters, known) <= slips:
                return key
    return ""
