"""The standard's measures of a store, each with its health band."""

from collections import Counter
from datetime import date
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from uds_lsp.subjects.memory.entries.lifecycle import within
from uds_lsp.subjects.memory.entries.schema import INVALID, VALID
from uds_lsp.subjects.memory.store.stores import Store

Health = Literal["good", "warning", "action-needed", "unknown"]
_MONTH = 30
_COVERED = 5


class Metric(Struct, frozen=True):
    value: float | None  # None where there is nothing to divide by.
    health: Health
    healthy: str  # The range that counts as good.


def metrics(store: Store, stale: int, now: date) -> dict[str, Metric]:
    """Return the store's metrics. Fractions keep a value that is on a boundary from slipping over it."""
    entries = store.entries
    surfaced = sum(entry.times_surfaced for entry in entries)
    useful = sum(min(entry.times_useful, entry.times_surfaced) for entry in entries)
    verdicts = sum(one.result in (VALID, INVALID) for entry in entries for one in entry.feedback)
    new = sum(within(entry.created_at, _MONTH, now) for entry in store.everything)
    retired = sum(entry.archived and within(entry.retired_at, _MONTH, now) for entry in store.everything)
    sizes = Counter(entry.category for entry in entries if entry.category)
    covered = sum(size >= _COVERED for size in sizes.values())
    confidence = sum(round(entry.confidence * 10**6) for entry in entries)
    orphans = sum(not entry.times_surfaced and not entry.last_surfaced for entry in entries)
    return {
        "average_confidence": _above(confidence, len(entries) * 10**6, "0.6", "0.4"),
        "hit_rate": _above(useful, surfaced, "0.6", "0.3"),
        "stale_share": _below(stale, len(entries), "0.1", "0.25"),
        "orphan_share": _below(orphans, len(entries), "0.15", "0.3"),
        "feedback_ratio": _above(verdicts, surfaced, "0.3"),
        "monthly_growth": Metric(new, "good" if 5 <= new <= 20 else "warning", "5 to 20"),
        "retirement_rate": _below(retired, new, "0.2"),
        "covered_categories": Metric(covered, "good" if covered >= 6 else "warning", "6 or more"),
    }


def _above(part: int, whole: int, good: str, bad: str = "0") -> Metric:
    if not whole:
        return Metric(None, "unknown", f"above {good}")
    share = Fraction(part, whole)
    return _rated(share, f"above {good}", good=share > Fraction(good), bad=share < Fraction(bad))


def _below(part: int, whole: int, good: str, bad: str = "") -> Metric:
    if not whole:
        return Metric(None, "unknown", f"below {good}")
    share = Fraction(part, whole)
    return _rated(
        share, f"below {good}", good=share < Fraction(good), bad=bool(bad) and share > Fraction(bad)
    )


def _rated(share: Fraction, healthy: str, *, good: bool, bad: bool) -> Metric:
    return Metric(round(float(share), 3), "good" if good else "action-needed" if bad else "warning", healthy)
