"""The review conditions that look beyond an entry: at the project's files, and at the other entries."""

import os
import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.store import manifests
from uds_lsp.subjects.memory.store.stores import Store, group_of

_ALIKE_IN_GROUP = 0.6  # Enough where the category and the tags are the same too.
_MAX_TRIED = 10  # Entries with the same id are passed over, and a bad merge can leave thousands.
_PATH = re.compile(
    r"(?<![\w/.:@~$*{}<>\\-])(?:\./)?((?:\.?[\w-]+/)+[\w.-]*\w\.[A-Za-z]\w{0,7})(?![\w/*{<-])", re.ASCII
)


class Double(Struct, frozen=True):
    """Another entry that says nearly the same."""

    entry: Entry
    similarity: float


def staleness(project: Project, entry: Entry, now: date) -> str:
    """Return the reason why an entry no longer holds, or ""."""
    if entry.type == "versioned" and entry.version_bound:
        tree = os.path.dirname(entry.store)
        return manifests.outdated(project.workspace, tree, entry.version_bound)
    return lifecycle.expiry(entry, now)


def reasons_to_revise(project: Project, entry: Entry) -> list[str]:
    gone = (f"it names {path}, which is gone" for path in _gone_paths(project, entry))
    return [*lifecycle.reasons_to_revise(entry, project.workspace.settings.memory), *gone]


def double_of(project: Project, store: Store, entry: Entry) -> Double | None:
    """Return the closest near duplicate among the earlier entries, so that each pair is named once."""
    numbers = store.numbers
    earlier = (1 << numbers.get(entry, len(numbers))) - 1
    above = project.workspace.settings.memory.merge_above
    for least, among in (
        (above, earlier),
        (min(above, _ALIKE_IN_GROUP), earlier & store.groups.get(group_of(entry), 0)),
    ):
        for number, similarity in islice(store.alike.like(entry.insight, least, among), _MAX_TRIED):
            if store.entries[number].id not in ("", entry.id):
                return Double(store.entries[number], round(similarity, 2))
    return None


def better_first(one: Entry, other: Entry) -> tuple[Entry, Entry]:
    """Return the entry to keep in a merge, and the one to give up."""
    return (other, one) if (-other.confidence, other.id) < (-one.confidence, one.id) else (one, other)


def _gone_paths(project: Project, entry: Entry) -> Iterator[str]:
    """Yield the missing paths that an entry names in the project's folders. Others are likely examples."""
    text = f"{entry.insight}\n{entry.context}\n{entry.resolution}"
    for name in dict.fromkeys(_PATH.findall(text)) if "/" in text else ():
        tree = os.path.dirname(entry.store)
        path = project.workspace.resolve(os.path.join(tree, name))
        ours = os.path.join(tree, name.partition("/")[0]) in project.listing.folders
        if ours and path and not os.path.exists(path) and path not in project.workspace.buffers:
            yield name
