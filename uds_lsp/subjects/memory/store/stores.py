"""The entries of a project's memory stores."""

import os
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from uds_lsp.index.table import Table
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.entries.schema import INVALID
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place, Role, store_folder

if TYPE_CHECKING:
    from uds_lsp.subjects.memory.store.triggers import Matcher
    from uds_lsp.subjects.memory.store.words import Likeness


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
        return {entry: number for number, entry in enumerate(self.entries)}

    @cached_property
    def alike(self) -> "Likeness":
        from uds_lsp.subjects.memory.store.words import likeness

        return likeness(tuple(entry.insight for entry in self.entries))

    @cached_property
    def groups(self) -> dict[object, int]:
        """The set of entries in each group, as `group_of` names it."""
        found: dict[object, int] = {}
        for number, entry in enumerate(self.entries):
            if entry.tags:
                found[group_of(entry)] = found.get(group_of(entry), 0) | 1 << number
        return found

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
    def searched_text(self) -> dict[Entry, str]:
        from uds_lsp.subjects.memory.store.words import folded

        return {one: folded(" \n".join((one.insight, one.context, *one.tags))) for one in self.everything}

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
    def _by_id(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in sorted(self.everything, key=lambda entry: entry.archived):
            found.setdefault(entry.id.upper(), []).append(entry)
        return found

    def named(self, id: str) -> list[Entry]:
        """Return the entries with this id, the retired ones last."""
        if found := self._by_id.get(id.upper()):
            return found if id else []
        series, number = ids.split(id.upper())
        return self._by_id.get(f"{series}-{number:0>4}", [])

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


def group_of(entry: Entry) -> object:
    """Return what entries with the same category and the same tags share."""
    return entry.category, frozenset(map(str.casefold, entry.tags))
