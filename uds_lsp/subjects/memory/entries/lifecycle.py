"""What an entry's numbers and dates say about it: the standard's thresholds."""

from collections.abc import Iterator
from datetime import date
from itertools import takewhile

from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.schema import INVALID, NEEDS_REVISION
from uds_lsp.workspace.memory_settings import MemorySettings

STREAK = 3
REVISION_COST = 0.05  # What one `needs-revision` takes from the confidence.
_PROVEN_ABOVE, _MANY_USES = 0.9, 10
_LOW_HIT_RATE = 0.3


def days_since(day: str, now: date) -> int:
    return (now - date.fromisoformat(day)).days


def within(day: str, days: int, now: date) -> bool:
    """Say whether fewer than `days` have passed. A teammate's clock may be a day ahead of ours."""
    return bool(day and days) and -1 <= days_since(day, now) < days


def hit_rate(entry: Entry) -> float | None:
    return min(1.0, entry.times_useful / entry.times_surfaced) if entry.times_surfaced else None


def is_proven(entry: Entry) -> bool:
    return entry.confidence > _PROVEN_ABOVE and max(entry.times_surfaced, entry.times_useful) >= _MANY_USES


def is_trusted(entry: Entry, settings: MemorySettings) -> bool:
    """Say whether an entry has the confidence to surface.

    A new entry starts at that floor, so one `needs-revision` would hide it before a review lists it. Such
    verdicts therefore count only while there are enough of them to ask for a revision.
    """
    if entry.confidence >= settings.min_confidence:
        return True
    asked = sum(one.result == NEEDS_REVISION for one in entry.feedback)
    forgiven = asked if _open_requests(entry) < settings.revise_after else 0
    return round(entry.confidence + forgiven * REVISION_COST, 6) >= settings.min_confidence


def _open_requests(entry: Entry) -> int:
    """Count the `needs-revision` verdicts since the entry was last revised."""
    revised = entry.revised_at
    return sum(one.result == NEEDS_REVISION and (not revised or one.date > revised) for one in entry.feedback)


def streak(entry: Entry, result: str, after: str = "") -> int:
    """Count the latest verdicts in a row that have this result. Merged logs are not in order."""
    latest = sorted(entry.feedback, key=lambda verdict: verdict.date)[::-1]
    return len(list(takewhile(lambda one: one.result == result and (not after or one.date > after), latest)))


def expiry(entry: Entry, now: date) -> str:
    expired = entry.type == "temporal" and entry.expires_at and days_since(entry.expires_at, now) > 0
    return f"it expired on {entry.expires_at}" if expired else ""


def reasons_to_retire(entry: Entry, settings: MemorySettings, now: date) -> Iterator[str]:
    if entry.confidence < settings.retire_below:
        yield f"its confidence is below {settings.retire_below:g}"
    since = entry.last_surfaced or entry.created_at
    doubtful = since and entry.confidence < settings.dormant_below
    if doubtful and "last_surfaced" not in entry.faulty and days_since(since, now) >= settings.dormant_days:
        yield f"it has not surfaced since {since} and its confidence is below {settings.dormant_below:g}"
    if (invalid := sum(verdict.result == INVALID for verdict in entry.feedback)) >= settings.retire_after:
        yield f"it was marked invalid {invalid} times"


def reasons_to_revise(entry: Entry, settings: MemorySettings) -> Iterator[str]:
    revised = entry.revised_at
    if (asked := _open_requests(entry)) >= settings.revise_after:
        yield f"it was marked needs-revision {asked} times"
    if entry.feedback and (invalid := streak(entry, INVALID, revised)) >= STREAK:
        yield f"it was marked invalid {invalid} times in a row"
    ignored = entry.times_surfaced >= _MANY_USES and (hit_rate(entry) or 0) < _LOW_HIT_RATE
    if ignored and (not revised or entry.last_surfaced > revised):
        yield f"it was useful {entry.times_useful} of the {entry.times_surfaced} times that it surfaced"


def ranked(scores: dict[Entry, float]) -> list[Entry]:
    """Sort by the standard's order: relevance, confidence, hit rate, then the newest."""

    def order(entry: Entry) -> tuple[object, ...]:
        rate = hit_rate(entry)
        return scores[entry], entry.confidence, -1 if rate is None else rate, entry.created_at, entry.id

    return sorted(scores, key=order, reverse=True)


def best_first(scores: dict[Entry, float]) -> list[Entry]:
    """Sort for surfacing, in which proven entries come first."""
    return sorted(ranked(scores), key=lambda entry: not is_proven(entry))
