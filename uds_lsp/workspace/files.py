"""A project's files: where they may be, and their text, with the editor's buffer over the disk's."""

import os
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from uds_lsp.base.errors import UserError
from uds_lsp.base.turns import checkpoint
from uds_lsp.workspace.consulting import consult
from uds_lsp.workspace.disk import (
    Signature,
    UnreadableError,
    exists,
    is_under,
    lexists,
    read_text,
    relative,
    signature,
)
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import GitError, tracked_but_ignored
from uds_lsp.workspace.layouts import Layouts
from uds_lsp.workspace.roles import SETTINGS_FILE, Place, place_of
from uds_lsp.workspace.roots import Root, holds_home
from uds_lsp.workspace.settings import Settings, read_settings
from uds_lsp.workspace.shares import allow_share, is_on_other_share
from uds_lsp.workspace.spelling import is_miscased, real_path
from uds_lsp.workspace.walk import Listing, filter_for, walk

T = TypeVar("T")
BASELINE_FILE = os.path.join(".uds", "baseline.json")
_KEPT_DOCUMENTS = 32


class Workspace:
    """Every path here is absolute, with symbolic links resolved."""

    def __init__(self, root: Root) -> None:
        allow_share(root.path)
        self.extent = root
        self.root = root.path
        self._inside = self.root.rstrip(os.sep) + os.sep
        self.settings_path = os.path.join(self.root, SETTINGS_FILE)
        self.buffers: dict[str, Document] = {}
        self._recent: dict[str, tuple[Signature, Document]] = {}
        self._derived: dict[tuple[str, object], tuple[object, Any]] = {}
        self._excluded: dict[str, bool] = {}
        self.settings = Settings()
        self.layouts = Layouts(self.settings, self.root)
        self._tracked: dict[str, list[str]] = {}  # By root, the files that git tracks and would ignore.
        self.git_failure = ""  # Why git did not tell those when it was last asked.
        self.further_roots: list[str] = []
        self.load_settings()

    def load_settings(self, given: Document | None = None) -> None:
        """Read these settings, or else the saved ones, so that the editor and the command line agree."""
        real = self.resolve(self.settings_path)
        saved = given or (self._saved(real) if real else None)
        settings = read_settings(saved)[0] if saved else Settings()
        if settings != self.settings:
            self.settings, self.layouts = settings, Layouts(settings, self.root)
            self._derived = {}  # Its documents had the places of the old settings.
        folders = map(self.further_root, self.settings.roots)
        self.further_roots = [folder for folder in folders if folder]
        self._excluded = {}

    def further_root(self, written: str) -> str | None:
        """Return the folder that an entry of `roots` names, if it is one that we may read."""
        path = os.path.join(self.root, written.replace("\0", ""))
        if is_on_other_share(path):
            return None
        folder = real_path(path)
        usable = os.path.isdir(folder) and not holds_home(folder) and not is_under(self.root, folder)
        return folder if usable else None

    def listing(self, only: Collection[str] | None = None, below: Collection[str] | None = None) -> Listing:
        """List the project's files, or of a whole listing `only` some, or those at and `below` some paths."""
        if only is None and below is None:
            self.ask_git_again()
        listing, wanted = Listing(), filter_for(only or (), below or ()) if only or below else None
        walk(
            self.extent,
            self.settings.exclude,
            listing,
            wanted=wanted,
            tracked=self._tracked.get(self.root, ()),
        )
        nested = list(dict.fromkeys(listing.nested_projects))
        for folder in self.further_roots:
            walk(Root(folder), (), listing, wanted=wanted, tracked=self._tracked.get(folder, ()))
        listing.nested_projects = nested
        return listing

    def ask_git_again(self) -> set[str]:
        """Find the files that git tracks against its ignore rules, and return those that changed."""
        known, roots = self._tracked, [self.root] * (self.extent.depth is None) + self.further_roots
        try:
            self._tracked, self.git_failure = {root: tracked_but_ignored(root) for root in roots}, ""
        except GitError as error:
            self.git_failure = str(error)
        return set().union(*known.values()) ^ set().union(*self._tracked.values())

    def base_of(self, path: str) -> str:
        """Return the folder that a file's role counts from: the root or further root that holds it."""
        for folder in self.further_roots:
            if is_under(path, folder):
                return folder
        return self.extent.base if path.startswith(self._inside) else ""

    def place_of(self, path: str) -> Place:
        base = self.base_of(path)
        if not base and not path.startswith(self._inside):
            return place_of(path, base)
        return self.layouts.place_of(path, base, base or self.root)

    def with_text(self, path: str, text: str) -> Document:
        """Return a document for a text that the file does not have, or does not have yet."""
        return Document(path, text, self.base_of(path), self.place_of(path))

    def owns(self, path: str) -> bool:
        """Say whether we report on this path and may write it."""
        if self.further_roots and any(is_under(path, folder) for folder in self.further_roots):
            return False
        return path.startswith(self._inside) or path == self.root or path in self.buffers

    def is_excluded(self, path: str) -> bool:
        """Say whether the settings leave out a file that was opened or named outright."""
        if not self.settings.exclude or signature(path) is None:
            return False
        if path not in self._excluded:
            reached = [Listing(), Listing()]
            for listing, exclude in zip(reached, ((), self.settings.exclude), strict=True):
                walk(Root(self.root), exclude, listing, wanted=filter_for([path]), git_ignores=False)
            self._excluded[path] = path in reached[0].files and path not in reached[1].files
        return self._excluded[path]

    def resolve(self, path: str) -> str | None:
        """Return the real path, unless it leads out of the project and its further roots."""
        consult(path)
        if path in self.buffers:
            return path
        if is_on_other_share(path):
            return None
        real = os.path.realpath(path.replace("\0", ""))
        return real if any(is_under(real, top) for top in (self.root, *self.further_roots)) else None

    def own_path(self, name: str, folder: str = "") -> str:
        """Return the real path of a file or folder that a user names, from a folder or the root."""
        path = self.resolve(os.path.join(folder or self.root, name))
        if path is None or not self.owns(path):
            raise UserError(f"{name} lies outside the project, so it is not read.")
        if not os.path.exists(path):
            raise UserError(f"{name} does not exist.")
        return real_path(path)

    def exists(self, path: str) -> bool:
        real = self.resolve(path)
        return real is not None and (real in self.buffers or signature(real) is not None)

    def has(self, path: str) -> bool:
        """Say whether anything lies at a path, even a folder or a link, as a sign of what a project is."""
        return lexists(path)

    def is_present(self, path: str) -> bool:
        """Say whether a path leads to a file or a folder, of any kind and anywhere."""
        return exists(path) and not is_miscased(path)

    def relative(self, path: str) -> str:
        return relative(path, self.root)

    def document(self, path: str) -> Document | None:
        """Return the text of a file, or None if it is missing, unreadable or outside the project."""
        real = self.resolve(path)
        consult(real)
        return (self.buffers.get(real) or self._saved(real)) if real else None

    def read(self, path: str) -> Document:
        """Return the text of a file, or raise an error that names the cause."""
        checkpoint()
        if doc := self.document(path):
            return doc
        try:
            if not self.exists(path):
                raise UnreadableError("There is no such file in the project.")
            return self.with_text(path, read_text(path))
        except UnreadableError as error:
            raise UnreadableError(f"{self.relative(path)}: {error}") from error

    def derived(
        self, path: str, compute: Callable[[Document], T], listed: Signature | None = None
    ) -> T | None:
        """Return `compute` of a file, such as a manifest, which is kept until the file changes.

        The signature that the index has `listed` for the file spares asking the disk.
        """
        consult(path)
        version = self.buffers.get(path) or listed or signature(path) or signature(self.resolve(path) or "")
        known = self._derived.get((path, compute))
        if known is None or known[0] != version:
            doc = self.document(path) if version else None
            known = self._derived[path, compute] = (version, compute(doc) if doc else None)
        result: T | None = known[1]
        return result

    def set_buffer(self, path: str, text: str) -> Document:
        doc = self.buffers[path] = self.with_text(path, text)
        return doc

    def forget(self, path: str) -> None:
        """Drop what was read from a file, for a change too quick to show in its signature."""
        self._recent.pop(path, None)

    def forget_places(self, paths: Collection[str]) -> None:
        """Drop what was made of files whose place has changed, though their text has not."""
        self._derived = {key: known for key, known in self._derived.items() if key[0] not in paths}

    def _saved(self, real: str) -> Document | None:
        if (current := signature(real)) is None:
            return None
        known = self._recent.pop(real, None)
        if known is None or known[0] != current or known[1].place != self.place_of(real):
            try:
                known = current, self.with_text(real, read_text(real))
            except UnreadableError:
                return None
        self._recent[real] = known
        if len(self._recent) > _KEPT_DOCUMENTS:
            del self._recent[next(iter(self._recent))]
        return known[1]
