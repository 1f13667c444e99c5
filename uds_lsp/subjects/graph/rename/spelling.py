"""The ways to write one id, and the same ways to write another."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import ids

_PARTS = compiled(r"(.*?)([-_ \xa0#]*)(\d+)", re.DOTALL)


def pattern_of(id: str) -> str:
    """Return a pattern, in lower case, for an id with any padding: `adr-0010`, `adr 10`, `adr #0010`."""
    if not ids.is_id(id):
        return re.escape(id.lower()) + "(?![a-z0-9])"
    series, number = ids.split(id)
    return rf"{re.escape(series.lower())}(?:[-_]|[ \xa0](?!\d+\.\d)| ?#|)0*{int(number)}(?![a-z0-9])"


def respelled(written: str, old: str, new: str) -> str:
    """Return the new id with the letter case, separator and zero padding that the writer gave the old one."""
    if written != old and ids.is_id(old) and (parts := _PARTS.fullmatch(written)):
        series, same = ids.split(new)[0], ids.split(new)[0] == ids.split(old)[0]
        new = (parts[1] + parts[2] if same else f"{series}-") + renumbered(parts[3], old, new)
    return new.lower() if written.islower() and not old.islower() else new


def renumbered(digits: str, old: str, new: str) -> str:
    """Return the new id's number, padded as these digits of the old one are."""
    number = ids.split(new)[1]
    if digits == ids.split(old)[1]:
        return number
    return f"{int(number):0{len(digits) if len(digits) > 1 and digits[0] == '0' else 0}}"
