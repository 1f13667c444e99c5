"""Small pieces of messages: counts, quotations of users' text, and near matches for a mistyped name."""

import re
from collections.abc import Collection

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
# What leads up to a command of GitHub Actions or Azure Pipelines. The bracketed kinds work in mid-line too.
_LOG_COMMAND = (
    r"(?im)^[^\S\n]*(?=::(?:error|warning|notice|debug|echo|(?:end)?group|stop-commands|save-state"
    r"|(?:add|set|remove|internal-set)-[a-z-]+)(?:::| ))|##(?:vso)?(?=\[)"
)


def nearest(name: str, known: Collection[str], limit: int = 3, cutoff: int = 60) -> list[str]:
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        name[:200],
        sorted(known) if isinstance(known, set) else list(known),  # Of equals, the first is taken.
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=limit,
        score_cutoff=cutoff,
    )
    return [match for match, _, _ in found]


def did_you_mean(name: str, known: Collection[str]) -> str:
    """Return a sentence to add to a message, with a space before it, or nothing."""
    names = nearest(name, known)
    return f" Did you mean {' or '.join(names)}?" if names else ""


def shorten(text: str, width: int = 60) -> str:
    """Return one line of at most `width` characters, for quoting users' text in a message."""
    flat = " ".join(text[: width * 8].split())
    return flat if len(flat) <= width else flat[: width - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Return text of any number of lines with nothing that would steer a terminal or a CI log."""
    text = re.sub(f"[{_CONTROLS}]", "\ufffd", text)
    return re.sub(_LOG_COMMAND, r"\g<0>\\", text) if "::" in text or "##" in text else text


def printable_line(text: str) -> str:
    """Return a file's name or the like as printable text that stays on its line."""
    return printable(text.replace("\n", "\ufffd"))


def printable_json(text: str) -> str:
    """Return JSON that means the same, with escapes for whatever would steer a terminal or a CI log."""
    for pattern in (f"[{_CONTROLS}]", r"#(?=#(?i:vso)?\[)"):  # Apart, they take a third of the time.
        text = re.sub(pattern, lambda found: f"\\u{ord(found[0]):04x}", text)
    return text


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)
