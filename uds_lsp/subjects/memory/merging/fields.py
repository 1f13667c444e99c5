"""Unite two branches' values of one entry, or of the index."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile
from typing import Any

from uds_lsp.subjects.memory.entries.schema import INVALID, VALID, number_of
from uds_lsp.subjects.memory.merging.versions import RENUMBERED, Fields
from uds_lsp.syntax.yaml.tree import same_key

_COUNTS = ("times_surfaced", "times_useful", "times_not_useful", "total_entries")
_LATEST = ("last_surfaced", "last_counted", "revised_at", "retired_at")
_EITHER = ("merged_into", RENUMBERED)  # Both values are true, and the other one is recorded elsewhere.
_INHERITED = ("stats", "feedback", "tags", "triggers", "not_here", "every_use")


class Uniter:
    """Where two edits of a value cannot both hold, it takes one side's and notes the key."""

    def __init__(self, *, prefer_theirs: bool = False) -> None:
        self.conflicts: list[str] = []
        self._prefer_theirs = prefer_theirs

    def entry(self, base: Fields, ours: Fields, theirs: Fields, base_of: Callable[[str], Fields]) -> Fields:
        """Return an entry's united fields. `base_of` gives another entry's fields in the base, by its id."""
        base = base or _common_past(ours, theirs)
        for id in _listed(ours, "merged_from"):
            if id in _listed(theirs, "merged_from") and id not in _listed(base, "merged_from"):
                base = with_gains(base, {}, base_of(str(id)))  # Both took in its counts, which count once.
        sides = [side.get("confidence") for side in (base, ours, theirs)]
        judged = [len(_listed(side, "feedback")) > len(_listed(base, "feedback")) for side in (ours, theirs)]
        with suppress(ArithmeticError):
            was, mine, other = (Decimal(str(one)) for one in sides)
            if was not in (mine, other) and (all(judged) or (any(judged) and mine != other)):
                moved = {"confidence": float(min(Decimal(1), max(Decimal(0), mine + other - was)))}
                ours, theirs = ours | moved, theirs | moved
        return self.fields(base, ours, theirs)

    def fields(self, base: Fields, ours: Fields, theirs: Fields, *, counts: bool = False) -> Fields:
        """Return the united keys of a map. With `counts`, every whole number in it is a count."""
        united = {
            key: self._value(same_key(key), base.get(key), ours.get(key), theirs.get(key), counts)
            for key in ours | theirs
        }
        return {key: value for key, value in united.items() if value is not None}

    def _value(self, key: str, base: Any, ours: Any, theirs: Any, counts: bool) -> Any:
        if base in (ours, theirs):
            return theirs if base == ours else ours
        present = [one for one in (base, ours, theirs) if one is not None]
        if all(isinstance(one, dict) for one in present):
            return self.fields(base or {}, ours or {}, theirs or {}, counts=key == "by_category") or None
        if all(isinstance(one, list) for one in present):
            return _items(base or [], ours or [], theirs or [], repeats=key == "feedback")
        if (counts or key in _COUNTS) and all(str(one).isdecimal() for one in present):
            return max(0, int(ours or 0) + int(theirs or 0) - int(base or 0))
        if ours == theirs or key in _EITHER:
            return ours or theirs
        if key in _LATEST or key == "last_id":
            return max(ours or "", theirs or "", key=lambda one: (number_of(str(one)), str(one)))
        self.conflicts.append(key)
        return theirs if self._prefer_theirs else ours


def with_gains(heir: Fields, before: Fields, after: Fields) -> Fields:
    """Return an entry with what another, which was merged into it, gained from `before` to `after`."""
    parts = ({key: one[key] for key in _INHERITED if key in one} for one in (before, heir, after))
    return heir | Uniter().fields(*parts)


def _items(base: list[Any], ours: list[Any], theirs: list[Any], *, repeats: bool) -> list[Any]:
    """Return our items less those that they removed, with those that they added.

    In a log, with its `repeats`, two equal items are two people's verdicts of one day.
    """
    united, added = list(ours), list(theirs)
    for item in base:
        if item in added:
            added.remove(item)
        elif item in united:
            united.remove(item)
    return united + [item for item in added if repeats or item not in united]


def _listed(fields: Fields, key: str) -> list[Any]:
    return value if isinstance(value := fields.get(key), list) else []


def _common_past(ours: Fields, theirs: Fields) -> Fields:
    """Return the log and counts that two copies share, for a lesson that reached both but not the base."""
    pairs = zip(_listed(ours, "feedback"), _listed(theirs, "feedback"), strict=False)
    log = [pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    def before(side: Fields, key: str, result: str) -> int:
        stats, later = side.get("stats"), _listed(side, "feedback")[len(log) :]
        count = str(stats.get(key, 0)) if isinstance(stats, dict) else ""
        since = sum(isinstance(one, dict) and one.get("result") == result for one in later)
        return max(0, int(count) - since) if count.isdecimal() else 0

    causes = {"times_surfaced": "", "times_useful": VALID, "times_not_useful": INVALID}
    stats = {key: min(before(side, key, result) for side in (ours, theirs)) for key, result in causes.items()}
    less_judged = min(ours, theirs, key=lambda side: len(_listed(side, "feedback")))
    past = {"feedback": log, "stats": {key: str(count) for key, count in stats.items() if count}}
    return {key: one for key, one in (past | {"confidence": less_judged.get("confidence")}).items() if one}
