"""The shapes of a requirement's id inside its spec."""

import re
from functools import lru_cache

from uds_lsp.base.patterns import compiled

# These mean a requirement wherever they stand, in any letter case. Any other prefix does so only in a
# section about requirements, and in upper case.
USUAL = ("AC", "FR", "NFR", "REQ", "SC", "US", "BR")
_USUAL = "|".join(USUAL)
_NUMBER = r"[0-9]{1,6}+(?:[.-][0-9]{1,6}+){0,3}(?:[a-z](?![A-Za-z]))?"
# `AC-1`, `FR-001a`, `AC-2.1`, `AC-011-003`, `FR-AUTH-001`, `NFR-P1`, `AC1`.
PREFIXED = (
    rf"(?:(?:{_USUAL})(?:-[A-Z]{{1,2}})?|[A-Z]{{1,8}}+(?:-[A-Z][A-Z0-9]{{0,15}}+){{0,3}}-){_NUMBER}"
    r"(?![A-Za-z0-9])"
)
NUMBERED = r"[0-9]{1,3}+(?:\.[0-9]{1,3}+){0,2}+"  # Kiro's `1` and `1.2`.
REQUIREMENT_WORD = r"(?:[Rr]equirements?|REQUIREMENTS?|Requisitos?|Requerimientos?|需求|要件|要求|요구사항)"
STORY_WORD = r"(?:User [Ss]tory|ユーザーストーリー|使用者故事|用户故事)"
_PART = compiled(r"[^\W\d_]+|\d+")


@lru_cache(maxsize=4096)
def key(local: str) -> str:
    """Return what is the same in `FR-001`, `fr_1` and `FR1`, or in `Task Counting` and `task-counting`."""
    return "-".join(part.lstrip("0") or "0" for part in _PART.findall(local.casefold()))


def keys_cited(local: str) -> list[str]:
    """Return the key of a local id and, for one like `AC-2.1` or `AC-2a`, those of what it is a part of."""
    keys = [key(local)]
    while keys[0].partition("-")[0].upper() in USUAL and (
        found := re.fullmatch(r"(.*\d)-(?:\d+|[a-z])", keys[-1])
    ):
        keys.append(found[1])
    return keys


def slug(name: str) -> str:
    """Return the local id of a requirement that has only a name."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


def prefix(local: str) -> str:
    """Return `AC` of `AC-1` and of `AC1`, or "" for a number or a slug."""
    found = re.match(r"[A-Z]+", local)
    return found[0] if found else ""
