"""A project: its index, kept current as buffers and the disk change."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from uds_lsp.base.turns import drafting
from uds_lsp.index.facts import File
from uds_lsp.index.index import Index
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.disk import signature
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import is_indexed
from uds_lsp.workspace.walk import Listing

_MANY = 200  # Changed files that are worth reading on every core.


class Project(Index):
    def replacing(self, path: str, span: Span, text: str) -> Callable[[], Change]:
        """Return the plan of a fix that replaces one span."""
        return lambda: edited(self.workspace.read(path), [Edit(span.start, span.end, text)])

    def include(self, path: str) -> None:
        """Index a file that the listing may leave out."""
        if path not in self._files and (current := signature(path)):
            self._put(path, File(path, self.workspace.place_of(path), current))

    def set_text(self, path: str, text: str) -> None:
        """Put an editor's buffer over the file on disk."""
        self._put(path, File(path, self.workspace.set_buffer(path, text).place))

    def edit(self, path: str, text: str) -> set[object]:
        """Do `set_text`, and return what that changed, in the terms of `consulting`."""
        changed: set[object] = {path} if path in self._files else {path, Listing}
        role = self.workspace.place_of(path).role
        before = {kind: table.outward(path) for kind, table in self._tables.items() if role in table.roles}
        self.set_text(path, text)
        return changed | {kind for kind, seen in before.items() if self._tables[kind].outward(path) != seen}

    def changed_since(self, version: int) -> list[str]:
        """Return the files that have come, gone or changed since a version. New settings give new tables."""
        return list(takewhile(lambda path: self._changed_at[path] > version, reversed(self._changed_at)))

    def close(self, path: str) -> None:
        if self.workspace.buffers.pop(path, None):
            self._put(path, None)
            self.refresh([path])

    @contextmanager
    def draft(self) -> Iterator[Callable[[str, str], None]]:
        """Yield a `set_text` whose effects are undone on leaving."""
        undo: dict[str, tuple[Document | None, File | None]] = {}

        def set_text(path: str, text: str) -> None:
            undo.setdefault(path, (self.workspace.buffers.get(path), self.files.get(path)))
            self.set_text(path, text)

        with drafting():
            try:
                yield set_text
            finally:
                for path, (buffer, file) in undo.items():
                    del self.workspace.buffers[path]
                    if buffer:
                        self.workspace.buffers[path] = buffer
                    self._put(path, file)

    def refresh(self, paths: Collection[str], ignored: Collection[str] = ()) -> None:
        """Take in files that may have been written, created or deleted, and drop those now `ignored`."""
        workspace = self.workspace
        if workspace.settings_path in paths:
            settings = workspace.settings
            workspace.load_settings()
            if workspace.settings != settings:
                self._start_again()
        if self._listing and self._listing.truncated:
            return
        listed = self._listing.files if self._listing else {}
        candidates = {path for path in paths if is_indexed(path)}
        present = {path: found for path in candidates if path not in ignored and (found := signature(path))}
        new = present.keys() - listed.keys() if self._listing else set()
        unreached = new - workspace.listing(only=new).files.keys() if new else new
        fresh: dict[str, File | None] = {}
        if workspace.layouts.forget_if_outdated(candidates):
            self._place_again()
        for path in candidates:
            workspace.forget(path)
            listed.pop(path, None)
            file = None
            if path in present and path not in unreached and (self._listing or path in self._files):
                listed[path] = present[path]
                file = File(path, workspace.place_of(path), present[path])
            if path not in workspace.buffers:
                fresh[path] = file
        if len(fresh) > _MANY:
            self.read_ahead([table.kind for table in self._tables.values()], [*filter(None, fresh.values())])
        for path, file in fresh.items():
            self._put(path, file)

    def catch_up(self) -> None:
        """Compare the whole project with the disk, for an answer that cannot wait for the watcher."""
        if self._listing and not self._listing.truncated:
            self.refresh(self.outdated([self.workspace.settings_path]))
            known, now = self.listing, self.workspace.listing()
            known.folders.update(now.folders)
            known.nested_projects = now.nested_projects
            self.refresh(*now.changes_since(known.files))

    def outdated(self, paths: Iterable[str]) -> set[str]:
        """Return those of these closed files that are not on disk as the index has them."""
        return {
            path
            for path in paths
            if path not in self.workspace.buffers
            and (self._files[path].signature if path in self._files else None) != signature(path)
        }

    def catch_up_in(self, folder: str) -> bool:
        """Take in every file below a folder, even an excluded one, and say whether any had changed."""
        tops = [] if os.path.islink(folder) else os.walk(folder)
        on_disk = {
            path for top, _, names in tops for name in names if is_indexed(path := top + os.sep + name)
        }
        inside = folder + os.sep
        changed = self.outdated(on_disk | {path for path in self.files if path.startswith(inside)})
        self.refresh(changed)
        for path in changed & on_disk:
            self.include(path)
        return bool(changed)

    def _place_again(self) -> None:
        """Read anew the files that have become variants or ceased to be."""
        workspace = self.workspace
        moved = {path: file for path, file in self._files.items() if self._is_misplaced(file)}
        workspace.forget_places(moved)
        fresh = [
            File(path, workspace.place_of(path), file.signature)
            for path, file in moved.items()
            if path not in workspace.buffers
        ]
        if len(fresh) > _MANY:
            self.read_ahead([table.kind for table in self._tables.values()], fresh)
        for path in moved:
            self._put(path, None)  # The tables of its old role let go of it.
        for file in fresh:
            self._put(file.path, file)
        for path in moved.keys() & workspace.buffers.keys():
            self.set_text(path, workspace.buffers[path].text)

    def work_ahead(self) -> bool:
        """Do a moment of the work that the tables have put off, and say whether any is left."""
        return any(table.work_ahead() for table in self._tables.values())

    def take_over(self, fresh: "Project") -> None:
        """Take the settings, files and tables of a newer index of this project. The buffers stay."""
        fresh.workspace.buffers = self.workspace.buffers
        self.workspace, self._listing, self._tables = fresh.workspace, fresh._listing, fresh._tables
        self._files, self._unlisted, self._half_read = fresh._files, fresh._unlisted, fresh._half_read
        self._cache, self._unsaved = fresh._cache, fresh._unsaved
        self._put_buffers_back()

    def _put_buffers_back(self) -> None:
        self.version += 1
        for path, doc in list(self.workspace.buffers.items()):
            self.set_text(path, doc.text)

    def _start_again(self) -> None:
        """Index anew under other settings, keeping the editor's buffers."""
        loaded = bool(self._tables)
        self._files, self._unlisted, self._tables, self._listing = {}, {}, {}, None
        self._put_buffers_back()
        if loaded:
            self.load()

    def _put(self, path: str, file: File | None) -> None:
        self.version += 1
        self._changed_at.pop(path, None)
        self._changed_at[path] = self.version
        old = self._files.pop(path, None)
        if file:
            self._files[path] = file
        if either := file or old:
            for table in self._tables.values():
                if either.place.role in table.roles:
                    table.update(path, file.place if file else None, self.facts(table.kind, file))
