"""The review of a store: what to merge, retire, revise and group, and how healthy it is."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.wording import count, shorten
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.review import advice
from uds_lsp.subjects.memory.review.metrics import Metric, metrics
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.doubles import double_of
from uds_lsp.subjects.memory.store.stores import Store

_RELATED_PITFALLS, _SAME_TAG = 3, 5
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


class Cluster(Struct, frozen=True):
    into: Literal["mental-model", "topic-summary"]
    tag: str  # That a topic's entries share.
    ids: list[str]


class LargeFile(Struct, frozen=True):
    path: str
    entries: int
    advice: Literal["split-by-topic", "use-jsonl"]


class Review(Struct, frozen=True):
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


def review(project: Project, store: Store) -> Review:
    store, now = lookup.current(project, store), today()
    settings = project.workspace.settings.memory
    merges, retire, stale, revise = [], list[Flagged](), list[Flagged](), list[Flagged]()
    for entry in store.entries:
        aged = list(filter(None, [advice.staleness(project, entry, now)]))
        for flagged, reasons in (
            (retire, [*lifecycle.reasons_to_retire(entry, settings, now), *store.half_retired(entry), *aged]),
            (stale, aged),
            (revise, advice.reasons_to_revise(project, entry)),
        ):
            if reasons:
                flagged.append(Flagged(entry.id, entry.insight, reasons))
        if entry.id and (double := double_of(project, store, entry)):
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
        [*_related_pitfalls(store), *_topics(store.entries)],
        list(_large_files(project, store)),
        metrics(store, len(stale), now),
    )


def as_text(report: Review) -> str:
    def flagged(entries: list[Flagged]) -> list[str]:
        return [f"{one.id}  {shorten(one.insight)}\n    {'; '.join(one.reasons)}" for one in entries]

    def cluster(one: Cluster) -> str:
        ids = ", ".join(one.ids[:8]) + (f" and {len(one.ids) - 8:,} more" if len(one.ids) > 8 else "")
        what = f"Sum up the topic {shorten(one.tag)}" if one.tag else "Make a mental model of these pitfalls"
        return f"{what}: {ids}"

    def metric(name: str, one: Metric) -> str:
        value = "-" if one.value is None else f"{one.value:g}"
        return (
            f"{name.replace('_', ' '):<20}{value:>6}  {one.health.replace('-', ' '):<15}(good: {one.healthy})"
        )

    sections = {
        "Merge (uds-lsp memory merge KEEP OTHER)": [
            f"{one.keep} {one.merge}  {one.similarity:.0%} alike: {shorten(one.insights[0])}"
            for one in report.merge
        ],
        "Retire (uds-lsp memory retire ID)": flagged(report.retire),
        "Stale": flagged(report.stale),
        "Revise": flagged(report.revise),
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
    entries = count(report.entries, "entry", "entries")
    return f"{entries}, {report.archived:,} retired, {count(total, 'suggestion')}"


def _related_pitfalls(store: Store) -> Iterator[Cluster]:
    """Yield the groups of pitfalls that `related` joins, without those that a mental model relates to."""
    neighbours: dict[Entry, set[Entry]] = {}
    for entry in store.entries:
        for other in (
            found[0] for found in map(store.named, entry.related) if found and not found[0].archived
        ):
            neighbours.setdefault(entry, set()).add(other)
            neighbours.setdefault(other, set()).add(entry)
    seen: set[Entry] = set()
    for entry in store.entries:
        if entry.category == "pitfall" and entry not in seen:
            seen.add(entry)
            group, explained = [entry], set()
            for member in group:  # It grows as we go.
                for other in neighbours.get(member, ()):
                    if other.category == "mental-model":
                        explained.add(member)
                    elif other.category == "pitfall" and other not in seen:
                        seen.add(other)
                        group.append(other)
            if len(group) - len(explained) >= _RELATED_PITFALLS:
                yield Cluster("mental-model", "", sorted(member.id for member in group))


def _topics(entries: Iterable[Entry]) -> list[Cluster]:
    tagged: dict[str, list[str]] = {}
    for entry in entries:
        for tag in dict.fromkeys(map(str.casefold, entry.tags)):
            tagged.setdefault(tag, []).append(entry.id)
    topics = [Cluster("topic-summary", tag, ids) for tag, ids in tagged.items() if len(ids) >= _SAME_TAG]
    return sorted(topics, key=lambda topic: (-len(topic.ids), topic.tag))


def _large_files(project: Project, store: Store) -> Iterator[LargeFile]:
    for path, facts in store.files.items():
        size = len(facts.entries)
        if size >= _SPLIT_FROM and not facts.entries[0].archived and not path.lower().endswith(".jsonl"):
            name = project.workspace.relative(path)
            yield LargeFile(name, size, "use-jsonl" if size > _JSONL_ABOVE else "split-by-topic")
