"""A project as it was before some of its files changed."""

import os
from collections.abc import Collection, Mapping

from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.walk import Listing


class EarlierWorkspace(Workspace):
    """The other files come from the disk."""

    def __init__(self, root: Root, texts: Mapping[str, str], new: Collection[str]) -> None:
        """`texts` are those that files had, which may be deleted now. The `new` files were not there."""
        self._new = new
        super().__init__(root)
        for path, text in texts.items():
            self.set_buffer(path, text)
        self.load_settings(self.buffers.get(self.settings_path))

    def listing(self, only: Collection[str] | None = None, below: Collection[str] | None = None) -> Listing:
        listing = super().listing(only, below)
        listing.files = {path: found for path, found in listing.files.items() if path not in self._new}
        return listing

    def has(self, path: str) -> bool:
        if any(is_under(old, path) for old in self.buffers):
            return True
        if not any(is_under(new, path) for new in self._new):
            return super().has(path)
        inside = (os.path.join(top, name) for top, _, names in os.walk(path) for name in names)
        return any(file not in self._new for file in inside)

    def resolve(self, path: str) -> str | None:
        real = super().resolve(path)
        return None if real in self._new else real
