"""The shape of an id, and the kinds that prefixes stand for."""

import re
from functools import lru_cache

# Upper-case segments that end at the first all-digit one. The bounds keep a scan linear.
SHAPE = r"(?:(?:MEM|PRJ)-[0-9]{4}|[A-Z][A-Z0-9]{0,31}(?:-[0-9]{0,8}[A-Z][A-Z0-9]{0,31}){0,8})-[0-9]{1,20}"
LONGEST, LONGEST_NUMBER = 360, 32  # With room to spare, before and from the hyphen of its number.
END = r"(?![A-Za-z0-9])"
_LEADING = re.compile(SHAPE + END, re.IGNORECASE | re.ASCII)

SPEC, DECISION, CONTEXT, MEMORY, STANDARD = "spec", "decision", "context", "memory", "standard"
DOCUMENT = "document"  # Of a kind that we do not know.
CODE_KINDS = ("function", "class", "module")
KINDS = {"SPEC": SPEC, "XSPEC": SPEC, "DEC": DECISION, "ADR": DECISION, "XADR": DECISION, "PRJ": CONTEXT}


def leading(name: str) -> str:
    """The id that a name starts with, in whatever letter case it has, or ""."""
    found = _LEADING.match(name)
    return found[0] if found else ""


def is_id(name: str) -> bool:
    return name.isupper() and leading(name) == name


def prefix(name: str) -> str:
    return name.partition("-")[0].upper()


def split(id: str) -> tuple[str, str]:
    """The series (`SPEC-FLOW`) and the number."""
    series, _, number = id.rpartition("-")
    return series, number


@lru_cache(maxsize=1 << 16)
def key(name: str) -> str:
    """What the index files a name under: the same for all spellings that could be one artifact.

    For a name that starts with an id it is upper case, and for any other name it starts with a space.
    """
    if id := leading(name):
        series, number = split(id)
        return f"{series.upper()}-{int(number)}"
    return " " + name.lower()
