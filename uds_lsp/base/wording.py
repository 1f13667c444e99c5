"""Small pieces of messages: counts, quotations of users' text, and near matches for a mistyped name."""

import re
from collections.abc import Collection


def nearest(name: str, known: Collection[str], limit: int = 3, cutoff: int = 60) -> list[str]:
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        name[:200],
        list(known),
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=limit,
        score_cutoff=cutoff,
    )
    return [match for match, _, _ in found]


def did_you_mean(name: str, known: Collection[str]) -> str:
    """A sentence to add to a message, with a space before it, or nothing."""
    names = nearest(name, known)
    return f" Did you mean {' or '.join(names)}?" if names else ""


def shorten(text: str, width: int = 60) -> str:
    """One line of at most `width` characters, for quoting users' text in a message."""
    flat = " ".join(text[: width * 8].split())
    return flat if len(flat) <= width else flat[: width - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Return users' text with nothing that would steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]", "\ufffd", text)


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)
