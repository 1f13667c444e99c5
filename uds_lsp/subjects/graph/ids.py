"""The shape of an id, and the kinds that prefixes stand for."""

import re
from functools import lru_cache

from uds_lsp.base.patterns import compiled

# Upper-case segments that end at the first all-digit one. The bounds keep a scan linear.
SHAPE = r"(?:(?:MEM|PRJ)-[0-9]{4}|[A-Z][A-Z0-9]{0,31}(?:-[0-9]{0,8}[A-Z][A-Z0-9]{0,31}){0,8})-[0-9]{1,20}"
LONGEST, LONGEST_NUMBER = 360, 32  # With room to spare, before and from the hyphen of its number.
END = r"(?![A-Za-z0-9])"
_LEADING = compiled(SHAPE + END, re.IGNORECASE | re.ASCII)
ENDING = compiled(r"\.(?:md|markdown|mdx|ai\.ya?ml|ya?ml)$", re.IGNORECASE)
IN_SPECS_FOLDER = compiled(r"(?i)(?:^|/)spec(?:ification)?s?/")

SPEC, DECISION, CONTEXT, MEMORY, STANDARD = "spec", "decision", "context", "memory", "standard"
DOCUMENT = "document"  # Of a kind that we do not know.
CODE_KINDS = ("function", "class", "module")
KINDS = {"SPEC": SPEC, "XSPEC": SPEC, "DEC": DECISION, "ADR": DECISION, "XADR": DECISION, "PRJ": CONTEXT}
# An organisation's name before one of our prefixes: `ACME-ADR-0001`.
_QUALIFIED = compiled(r"[A-Z][A-Z0-9]*+(?:-[A-Z][A-Z0-9]*+){0,2}?-(?:ADR|DEC|SPEC)(?=-|\Z)")
# What follows a prefix in an id with no number, `SPEC-CLI-NOTIFY`, unless it is a placeholder or a guide.
WORDS = (
    r"(?!-(?:X{2,}|N{2,}|Y{2,}|ID|NAME|README|INDEX|GUIDE|PROCESS|LOG|FORMAT|TEMPLATE)(?![A-Za-z0-9]))"
    r"(?:-[A-Z][A-Z0-9]{0,31}+(?![A-Za-z0-9])){1,8}+(?!-[0-9])"
)
_UNNUMBERED = compiled(rf"(?:X?SPEC|DEC|X?ADR){WORDS}|X?SPEC-(?!x+\b|n+\b)[a-z][\w.-]*")


def unnumbered(stem: str) -> str:
    """Return the id of a file that has one of our prefixes and no number, or ""."""
    found = _UNNUMBERED.match(stem)
    return found[0] if found else ""


def leading(name: str) -> str:
    """Return the id that a name starts with, in whatever letter case it has, or ""."""
    found = _LEADING.match(name)
    return found[0] if found else ""


def is_id(name: str) -> bool:
    return name.isupper() and leading(name) == name


def prefix(name: str) -> str:
    """Return the part of an id that tells its kind: `SPEC` of `SPEC-CLI-1`, `ACME-ADR` of `ACME-ADR-1`."""
    first = name.partition("-")[0].upper()
    qualified = None if first in KINDS else _QUALIFIED.match(name.upper())
    return qualified[0] if qualified else first


def standard_kind(prefix: str) -> str:
    """Return the kind that a prefix stands for in any project, or ""."""
    return KINDS.get(prefix.rpartition("-")[2], "")


def split(id: str) -> tuple[str, str]:
    """Return the series (`SPEC-FLOW`) and the number."""
    series, _, number = id.rpartition("-")
    return series, number


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Return what the index files a name under, which is the same for all spellings of one artifact.

    For a name that starts with an id it is upper case, and for any other name it starts with a space.
    """
    if id := leading(name):
        series, number = split(id)
        return f"{series.upper()}-{int(number)}"
    return " " + name.lower()


def stem_of(path: str) -> str:
    """Return a document's file name without its ending."""
    return ENDING.sub("", path.replace("\\", "/").rpartition("/")[2])
