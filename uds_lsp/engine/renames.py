"""Which file has taken over the findings of one that is gone. Git is not asked: a clone may lack history."""

from collections import Counter
from collections.abc import Mapping, Sequence

from uds_lsp.engine.fingerprints import Fingerprint

_ByFile = Mapping[str, Sequence[Fingerprint]]


def earlier_names(gone: _ByFile, arrived: _ByFile) -> dict[str, str]:
    """Return the name that each renamed file had. One file has one successor, so a copy is a new file.

    A successor has one of the same findings on the same line of text. Of several, it is the one with the
    most, and then the one whose path is most alike.
    """
    holders: dict[tuple[str, str, str], list[str]] = {}
    for old, entries in gone.items():
        for mark in _marks(entries):
            holders.setdefault(mark, []).append(old)
    parts = {name: set(name.split("/")) for name in (*gone, *arrived)}
    pairs = sorted(
        (-shared, -len(parts[new] & parts[old]), new, old)
        for new, entries in arrived.items()
        for old, shared in Counter(old for mark in _marks(entries) for old in holders.get(mark, ())).items()
    )
    found: dict[str, str] = {}
    taken: set[str] = set()
    for _, _, new, old in pairs:
        if new not in found and old not in taken:
            found[new] = old
            taken.add(old)
    return found


def _marks(entries: Sequence[Fingerprint]) -> set[tuple[str, str, str]]:
    return {entry.mark for entry in entries}
