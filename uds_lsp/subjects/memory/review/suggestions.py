"""The review of a store: what to merge, retire, revise and group, and how healthy it is."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.wording import count, shorten
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.review import advice
from uds_lsp.subjects.memory.review.clusters import Cluster, clusters
from uds_lsp.subjects.memory.review.metrics import Metric, metrics
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.doubles import double_of, doubles_in_meaning
from uds_lsp.subjects.memory.store.stores import Store

_SPLIT_FROM, _JSONL_ABOVE = 100, 500


class Flagged(Struct, frozen=True):
    id: str
    insight: str
    reasons: list[str]


class Merge(Struct, frozen=True):
    keep: str
    merge: str
    similarity: float
    insights: list[str]


class Conflict(Struct, frozen=True):
    """Two lessons that seem to contradict each other."""

    ids: list[str]
    insights: list[str]


class LargeFile(Struct, frozen=True):
    path: str
    entries: int
    advice: Literal["split-by-topic", "use-jsonl"]


class Review(Struct, frozen=True, omit_defaults=True):
    entries: int
    archived: int
    problems: list[str]
    merge: list[Merge]
    retire: list[Flagged]
    stale: list[Flagged]
    revise: list[Flagged]
    aggregate: list[Cluster]
    storage: list[LargeFile]
    metrics: dict[str, Metric]
    warnings: list[str] = []  # Why the user's model took no part.
    sharpen: list[Flagged] = []  # Lessons with a trigger that is too broad to give hints.
    conflicts: list[Conflict] = []


def review(project: Project, store: Store) -> Review:
    store, now = lookup.current(project, store), today()
    settings = project.workspace.settings.memory
    merges, retire, stale, revise = [], list[Flagged](), list[Flagged](), list[Flagged]()
    conflicts: list[Conflict] = []
    in_meaning, warnings = doubles_in_meaning(project, store)
    for entry in store.entries:
        aged = list(filter(None, [advice.staleness(project, entry, now)]))
        for flagged, reasons in (
            (retire, [*lifecycle.reasons_to_retire(entry, settings, now), *store.half_retired(entry), *aged]),
            (stale, aged),
            (revise, advice.reasons_to_revise(project, entry)),
        ):
            if reasons:
                flagged.append(Flagged(entry.id, entry.insight, reasons))
        double = (double_of(project, store, entry) or in_meaning.get(entry)) if entry.id else None
        if double and double.is_opposed:
            conflicts.append(Conflict([double.entry.id, entry.id], [double.entry.insight, entry.insight]))
        elif double:
            kept, merged = advice.better_first(entry, double.entry)
            merges.append(Merge(kept.id, merged.id, double.similarity, [kept.insight, merged.insight]))
    return Review(
        len(store.entries),
        len(store.everything) - len(store.entries),
        lookup.problems(project, store),
        merges,
        retire,
        stale,
        revise,
        clusters(store),
        list(_large_files(project, store)),
        metrics(store, len(stale), now),
        warnings,
        [
            Flagged(entry.id, entry.insight, [advice.too_broad_for_hints(broad)])
            for entry in store.entries
            if (broad := advice.silent_triggers(entry))
        ],
        conflicts,
    )


def as_text(report: Review) -> str:
    def flagged(entries: list[Flagged]) -> list[str]:
        return [f"{one.id}  {shorten(one.insight)}\n    {'; '.join(one.reasons)}" for one in entries]

    def cluster(one: Cluster) -> str:
        ids = ", ".join(one.ids[:8]) + (f" and {len(one.ids) - 8:,} more" if len(one.ids) > 8 else "")
        what = f"Sum up the topic {shorten(one.tag)}" if one.tag else "Make a mental model of these entries"
        return f"{what}: {ids}"

    def metric(name: str, one: Metric) -> str:
        value = "-" if one.value is None else f"{one.value:g}"
        return (
            f"{name.replace('_', ' '):<20}{value:>6}  {one.health.replace('-', ' '):<15}(good: {one.healthy})"
        )

    sections = {
        "Conflict (uds-lsp memory retire ID, for the one that no longer holds)": [
            "\n    ".join(
                f"{id}  {shorten(text, 200)}" for id, text in zip(one.ids, one.insights, strict=True)
            )
            for one in report.conflicts
        ],
        "Merge (uds-lsp memory merge KEEP OTHER)": [
            f"{one.keep} {one.merge}  {one.similarity:.0%} alike: {shorten(one.insights[0], 200)}"
            + f"\n    and: {shorten(one.insights[1], 200)}" * (one.insights[0] != one.insights[1])
            for one in report.merge
        ],
        "Retire (uds-lsp memory retire ID)": flagged(report.retire),
        "Stale": flagged(report.stale),
        "Revise": flagged(report.revise),
        f"Sharpen ({advice.HOW_TO_SHARPEN})": flagged(report.sharpen),
        "Aggregate": list(map(cluster, report.aggregate)),
        "Storage": [
            f"{one.path} has {one.entries:,} entries: {one.advice.replace('-', ' ')}"
            for one in report.storage
        ],
        "Metrics": [metric(*pair) for pair in report.metrics.items()],
    }
    parts = ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join([summary(report), *parts]) + "\n"


def summary(report: Review) -> str:
    total = len([*report.merge, *report.retire, *report.revise, *report.aggregate, *report.storage])
    total += len(report.sharpen) + len(report.conflicts)
    entries = count(report.entries, "entry", "entries")
    return f"{entries}, {report.archived:,} retired, {count(total, 'suggestion')}"


def _large_files(project: Project, store: Store) -> Iterator[LargeFile]:
    for path, facts in store.files.items():
        size = len(facts.entries)
        if size >= _SPLIT_FROM and not facts.entries[0].archived and not path.lower().endswith(".jsonl"):
            name = project.workspace.relative(path)
            yield LargeFile(name, size, "use-jsonl" if size > _JSONL_ABOVE else "split-by-topic")
