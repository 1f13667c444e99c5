"""Groups of entries that one higher lesson could sum up."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.store.stores import Store

_RELATED, _SAME_TAG = 3, 5
_TOP = "mental-model"


class Cluster(Struct, frozen=True):
    into: Literal["mental-model", "topic-summary"]
    tag: str  # That a topic's entries share.
    ids: list[str]


def clusters(store: Store) -> list[Cluster]:
    return [*_related(store), *_topics(store.entries)]


def _related(store: Store) -> Iterator[Cluster]:
    """Yield the groups of one category that `related` joins, unless a higher entry explains them."""
    neighbours: dict[Entry, set[Entry]] = {}
    for entry in store.entries:
        for found in map(store.named, entry.related):
            if found and not found[0].archived:
                neighbours.setdefault(entry, set()).add(found[0])
                neighbours.setdefault(found[0], set()).add(entry)
    seen: set[Entry] = set()
    for entry in store.entries:
        if entry in seen or entry not in neighbours:
            continue
        seen.add(entry)
        group, explained = [entry], set()
        for member in group:  # It grows as we go.
            for other in neighbours[member]:
                if other.category != entry.category:
                    explained.update([member] * _sums_up(other, entry))
                elif other not in seen:
                    seen.add(other)
                    group.append(other)
        if entry.category == _TOP and any(len(one.related) >= _RELATED for one in group):
            continue  # One of these mental models sums up the others.
        if len(group) - len(explained) >= _RELATED:
            yield Cluster("mental-model", "", sorted(member.id for member in group))


def _sums_up(higher: Entry, entry: Entry) -> bool:
    """Say whether one entry is a step above another, on the way from pitfall to pattern to mental model."""
    from_pitfalls = (higher.category, entry.category) == ("pattern", "pitfall")
    return higher.category == _TOP or (from_pitfalls and len(higher.related) >= _RELATED)


def _topics(entries: Iterable[Entry]) -> list[Cluster]:
    tagged: dict[str, list[str]] = {}
    for entry in entries:
        for tag in dict.fromkeys(map(str.casefold, entry.tags)):
            tagged.setdefault(tag, []).append(entry.id)
    topics = [Cluster("topic-summary", tag, ids) for tag, ids in tagged.items() if len(ids) >= _SAME_TAG]
    return sorted(topics, key=lambda topic: (-len(topic.ids), topic.tag))
