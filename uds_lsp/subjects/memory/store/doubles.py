"""Entries of a store that are worded alike, and so say the same or the opposite."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.index.search.model_choice import ModelError, loaded_model
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.store.agreement import Agreement, agreement
from uds_lsp.subjects.memory.store.bit_sets import BitSets
from uds_lsp.subjects.memory.store.stores import Store, Stores
from uds_lsp.subjects.memory.store.words import alike, keys_of

_ALIKE_IN_GROUP = 0.6  # Enough where the category and the tags are the same too.
_MAX_TRIED = 10  # Entries with the same id are passed over, and a bad merge can leave thousands.


class Double(Struct, frozen=True):
    """Another entry that says nearly the same, or else contradicts this one."""

    entry: Entry
    similarity: float
    is_opposed: bool


class Doubles:
    """A store's entries by their words and by their group, kept from one version of it to the next."""

    def __init__(self) -> None:
        self.by_word = BitSets(keys_of)
        self.by_group = BitSets(_groups)


def double_of(project: Project, store: Store, entry: Entry) -> Double | None:
    """Return the closest among the entries before this one, so that each pair is named once."""
    kept = Stores.of(project).doubles
    doubles = kept[store.folder] = kept.get(store.folder) or Doubles()
    texts, groups = doubles.by_word.follow(store.insights), doubles.by_group.follow(store.labels).having
    earlier = (1 << store.numbers.get(entry, len(store.entries))) - 1
    same_group = sum(groups.get(group, 0) for group in _groups((entry.category, entry.tags)))
    above = project.workspace.settings.memory.merge_above
    for least, among in ((above, earlier), (min(above, _ALIKE_IN_GROUP), earlier & same_group)):
        for number, similarity in islice(alike(texts, entry.insight, least, among), _MAX_TRIED):
            if double := _double(entry, store.entries[number], similarity):
                return double
    return None


def doubles_in_meaning(
    project: Project, store: Store, new: Entry | None = None
) -> tuple[dict[Entry, Double], list[str]]:
    """Return the closest earlier entry for each entry, or just for a `new` one, as the user's model sees it.

    With it comes the reason why a model that is chosen could not be used.
    """
    entries = [*store.entries, new] if new else store.entries
    above, found = project.workspace.settings.memory.merge_above, dict[Entry, Double]()
    try:
        model = loaded_model() if len(entries) > 1 else None
        texts, least = [entry.insight for entry in entries], min(above, _ALIKE_IN_GROUP)
        if model is None:
            return {}, []
        from uds_lsp.index.search.databases import database_name  # Only a model needs SQLite here.

        name = database_name(project.root, f"{project.workspace.relative(store.folder)} insights")
        for later, earlier, similarity in model.alike(name, texts, least, len(store.entries) if new else 0):
            entry, other = entries[later], entries[earlier]
            grouped = set(_groups((entry.category, entry.tags))) & set(_groups((other.category, other.tags)))
            best = found[entry].similarity if entry in found else 0.0
            is_close = (similarity > above or grouped) and similarity > best
            if is_close and (double := _double(entry, other, similarity)):
                found[entry] = double
    except ModelError as error:
        return {}, [f"{error} Entries were compared by their words alone."]
    return found, []


def _double(entry: Entry, other: Entry, similarity: float) -> Double | None:
    """Return what to make of an entry that is alike, or None if it is no rival."""
    if other.id in ("", entry.id) or (found := agreement(entry.insight, other.insight)) is Agreement.APART:
        return None
    return Double(other, round(similarity, 2), found is Agreement.OPPOSED)


def _groups(labels: tuple[str, tuple[str, ...]]) -> Iterator[tuple[str, frozenset[str]]]:
    """Yield what entries with the same category and the same tags share. One with no tags is in no group."""
    if labels[1]:
        yield labels[0], frozenset(map(str.casefold, labels[1]))
