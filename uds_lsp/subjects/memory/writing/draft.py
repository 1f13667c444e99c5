"""A change to a store: planned step by step on copies of its files."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.schema import ENTRY, PERSONAL_PREFIX
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.subjects.memory.reading.read import read_memory
from uds_lsp.subjects.memory.sharing import pushes
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.syntax.text import edits_between
from uds_lsp.syntax.yaml.edit import YamlEditor
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.syntax.yaml.values import Value
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.disk import check_text, is_under
from uds_lsp.workspace.document import Document


class Draft:
    def __init__(self, project: Project, store: Store) -> None:
        self.project, self.store = project, store
        self.archive = ""  # The file that takes in an entry which another gives up.
        self._counts: dict[tuple[str, str], int] = {}  # The pushes that it brings, as `pushes` names them.
        self._before: dict[str, str | None] = {}
        self._docs: dict[str, Document] = {}  # In the order of their first edit.

    def doc(self, path: str) -> Document:
        if path in self._docs:
            return self._docs[path]
        workspace = self.project.workspace
        return workspace.read(path) if workspace.exists(path) else workspace.with_text(path, "")

    def node(self, entry: Entry) -> Node:
        for node in layout_of(self.doc(entry.path)).entries:
            if node.start == entry.span.start and node.text_at("id") == entry.id:
                return node
        raise UserError(f"{self.project.workspace.relative(entry.path)} has just changed. Try again.")

    def edit(self, path: str, plan: Callable[[Document], YamlEditor], *, grows: int = 0) -> None:
        """Edit a file's copy. `grows` is the number of entries that it must gain."""
        doc, name = self.doc(path), self.project.workspace.relative(path)
        try:
            after = doc.after(plan(doc).finish())
            check_text(after.text)
        except UserError as error:
            raise UserError(f"{name}: {error}") from error
        if after.text == doc.text:
            return
        old, new = self.store.files.get(path), read_memory(after)
        gained = len(new.entries if new else ()) - len(old.entries if old else ())
        if (new and new.broken) or gained != grows:
            raise UserError(f"{name} is laid out in a way that this edit would break, so it is left alone.")
        self._before.setdefault(path, doc.text if self.project.workspace.exists(path) else None)
        self._docs[path] = after
        files = {known: facts for known, facts in self.store.files.items() if known != path}
        self.store = Store(self.store.folder, files | ({path: new} if new else {}))

    def update(self, changes: Mapping[Entry, Mapping[str, Value]]) -> None:
        """Merge values into entries: a map sets its keys, a list adds its items, and a scalar replaces."""
        for path in dict.fromkeys(entry.path for entry in changes):
            own = {self.node(entry): values for entry, values in changes.items() if entry.path == path}
            self.edit(path, partial(_merged, own))

    def add_pushes(self) -> None:
        """Add this person's waiting pushes to the counts. One that cannot be written now goes on waiting."""
        files: dict[str, dict[Entry, dict[tuple[str, str], pushes.Pushed]]] = {}
        for name, entry, pushed in _waiting(self.store):
            files.setdefault(entry.path, {}).setdefault(entry, {})[name] = pushed
        for path, own in files.items():
            # An editor's buffer may be discarded, and the counts with it.
            if path in self.project.workspace.buffers or not os.access(path, os.W_OK):
                continue
            with suppress(UserError):
                self.update({entry: {"stats": _pushed(entry, one.values())} for entry, one in own.items()})
                self._counts |= {name: pushed.waiting for one in own.values() for name, pushed in one.items()}

    def note_written(self) -> None:
        """Note that the change has been made, so that its pushes are not counted again."""
        if self._counts:
            pushes.note_delivered(self.store.folder, self._counts)

    def change(self) -> Change:
        """Return the change. Files are written in the order of their first edit."""
        edits = {
            path: edits_between(text or "", self._docs[path].text) for path, text in self._before.items()
        }
        return [
            FileChange(path, before, tuple(edits[path]), safekeeps=path == self.archive)
            for path, before in self._before.items()
        ]


def _waiting(store: Store) -> Iterator[tuple[tuple[str, str], Entry, pushes.Pushed]]:
    """Yield the waiting pushes with their entries. One may have been renumbered or reworded since."""
    known = pushes.pushes_in(store.folder)
    waiting = {(key, id): one for key, ids in known.items() for id, one in ids.items() if one.waiting}
    worded: dict[str, list[Entry]] = {}
    for entry in store.everything if waiting else ():
        worded.setdefault(pushes.key_of(entry), []).append(entry)
    for (key, id), pushed in waiting.items():
        named = [
            one
            for one in store.named(id.replace(PERSONAL_PREFIX, "MEM-"))
            if one.created_at == pushed.created_at
        ]
        alike = worded.get(key, [])
        for entry in ([one for one in named if one in alike] or alike or named)[:1]:
            if not {"stats", *ENTRY["stats"].fields}.intersection(entry.faulty):
                yield (key, id), entry, pushed


def _pushed(entry: Entry, own: Collection[pushes.Pushed]) -> dict[str, Value]:
    return surfaced_stats(entry, sum(one.waiting for one in own), max(one.day for one in own))


def surfaced_stats(entry: Entry, times: int, day: str) -> dict[str, Value]:
    """Return the stats after some more pushes. `last_counted` keeps their day from resting a teammate."""
    return {
        "times_surfaced": entry.times_surfaced + times,
        "last_surfaced": max(day, entry.last_surfaced),
        "last_counted": max(day, entry.last_counted),
    }


def _merged(changes: Mapping[Node, Mapping[str, Value]], doc: Document) -> YamlEditor:
    editor = doc.editor()
    for node, values in changes.items():
        editor.merge(values, node)
    return editor


def draft_of(project: Project, store: Store) -> Draft:
    """Start a change to the store as it is on disk now, unless it must not be written."""
    if project.workspace.extent.depth == 0 or not is_under(store.folder, project.root):
        raise UserError("There is no project here to keep memories in. Open a project's folder.")
    store = lookup.current(project, store)
    refuse_broken(project, store)
    draft = Draft(project, store)
    draft.add_pushes()
    return draft


def refuse_broken(project: Project, store: Store) -> None:
    if found := lookup.problems(project, store):
        raise UserError(f"The memory store cannot be read in full, so it is left alone. {found[0]}")
