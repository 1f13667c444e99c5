"""The entries of a project's memory stores."""

import os
from collections import Counter
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING

from uds_lsp.base.lazy import cached_property
from uds_lsp.index.table import Table
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.entries.schema import INVALID
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place, Role, store_folder

if TYPE_CHECKING:
    from uds_lsp.subjects.memory.store.doubles import Doubles
    from uds_lsp.subjects.memory.store.triggers import Matcher


def id_keys(id: str) -> tuple[str, str]:
    """Return an id in upper case as it is written, and with the zeros that a person may leave out."""
    series, number = ids.split(id.upper())
    return id.upper(), f"{series}-{number:0>4}"


class Store:
    """One `.memory/` folder at one moment. A change makes a new one, so what is derived stays true."""

    def __init__(self, folder: str, files: dict[str, MemoryFacts]) -> None:
        self.folder = folder
        self.tree = os.path.dirname(folder)  # The files that its lessons are for.
        self.files = dict(sorted(files.items()))

    @cached_property
    def everything(self) -> list[Entry]:
        return [entry for facts in self.files.values() for entry in facts.entries]

    @cached_property
    def entries(self) -> list[Entry]:
        """Those that are not retired."""
        return [entry for entry in self.everything if not entry.archived]

    @cached_property
    def index_path(self) -> str | None:
        return next((path for path, facts in self.files.items() if facts.index), None)

    @cached_property
    def numbers(self) -> dict[Entry, int]:
        """Each entry's place in `entries`, which is its bit in a set of them."""
        return dict(zip(self.entries, count(), strict=False))

    @cached_property
    def insights(self) -> list[str]:
        return list(map(attrgetter("insight"), self.entries))

    @cached_property
    def labels(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each entry's category and tags."""
        return list(map(attrgetter("category", "tags"), self.entries))

    @cached_property
    def by_trigger(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for trigger in entry.triggers:
                found.setdefault(trigger, []).append(entry)
        return found

    @cached_property
    def triggers(self) -> "Matcher":
        from uds_lsp.subjects.memory.store.triggers import matcher

        return matcher(frozenset(self.by_trigger))

    @cached_property
    def ranks(self) -> dict[Entry, int]:
        """Each entry's place among entries that are all equally relevant."""
        from uds_lsp.subjects.memory.entries.lifecycle import best_first

        return {entry: rank for rank, entry in enumerate(best_first(dict.fromkeys(self.entries, 1.0)))}

    @cached_property
    def invalid_by_day(self) -> Counter[str]:
        verdicts = (verdict for entry in self.everything for verdict in entry.feedback)
        return Counter(verdict.date for verdict in verdicts if verdict.result == INVALID)

    @cached_property
    def _by_id(self) -> tuple[dict[str, Entry], dict[str, list[Entry]]]:
        """Each id's first entry, and all those of an id that several have. A keystroke redoes this."""
        ordered = [*self.entries, *filter(attrgetter("archived"), self.everything)]
        keys = list(map(str.upper, map(attrgetter("id"), ordered)))
        first = dict(zip(reversed(keys), reversed(ordered), strict=True))
        shared: dict[str, list[Entry]] = {}
        for id, entry in zip(keys, ordered, strict=True) if len(first) < len(keys) else ():
            if first[id] is not entry:
                shared.setdefault(id, [first[id]]).append(entry)
        return first, shared

    def named(self, id: str) -> list[Entry]:
        """Return the entries with this id, the retired ones last."""
        first, shared = self._by_id
        key = id.upper() if id.upper() in first else id_keys(id)[1]
        return (shared.get(key) or [first[key]]) if id and key in first else []

    def half_retired(self, entry: Entry) -> list[str]:
        """Return a reason to retire an entry if it is in use though the archive has its copy."""
        copied = any(one.archived and one.insight == entry.insight for one in self.named(entry.id))
        return ["its retirement was left half done, so it is in the archive too"] * copied

    def twins(self, entry: Entry) -> list[Entry]:
        """Return the other entries with an id. Its own copy in the archive is a half-done retirement."""
        return [
            other
            for other in self.named(entry.id)
            if other is not entry and (other.archived == entry.archived or other.insight != entry.insight)
        ]


class Stores(Table[MemoryFacts]):
    kind = MemoryFacts
    roles = (Role.MEMORY,)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._files: dict[str, dict[str, MemoryFacts]] = {}
        self._stores: dict[str, Store] = {}
        self.doubles: dict[
            str, Doubles
        ] = {}  # By folder. They outlive a `Store`, since most edits are small.

    def update(self, path: str, place: Place | None, facts: MemoryFacts | None) -> None:
        folder = store_folder(path, place or self.workspace.place_of(path))
        self._stores.pop(folder, None)
        files = self._files.setdefault(folder, {})
        if facts:
            files[path] = facts
        else:
            files.pop(path, None)
        if not files:
            del self._files[folder]

    def at(self, folder: str) -> Store:
        if folder not in self._stores:
            self._stores[folder] = Store(folder, self._files.get(folder, {}))
        return self._stores[folder]

    def around(self, path: str) -> Store | None:
        """Return the nearest store above a file or folder."""
        folders = [folder for folder in self._files if is_under(path, os.path.dirname(folder))]
        return self.at(max(folders, key=len)) if folders else None

    def all(self) -> list[Store]:
        return [self.at(folder) for folder in sorted(self._files)]
