"""Carrying what was cached of a file over to a checkout at another path."""

import os
from collections.abc import Sequence

from msgspec.msgpack import encode

from uds_lsp.workspace.disk import is_under


class Move:
    """Facts name their own file and the folders around it by absolute paths, and no other file."""

    def __init__(self, old_root: str, new_root: str) -> None:
        self._old, self._new = old_root, new_root
        self._sign = os.fsencode(old_root)

    def path(self, old: str) -> str:
        return self._new + old[len(self._old) :] if is_under(old, self._old) else old

    def packed(self, values: Sequence[bytes], old_path: str, text: bytes) -> list[bytes] | None:
        """Return a file's MessagePack values as they would be read at its new path, or None if in doubt."""
        if self._old == self._new or not any(self._sign in value for value in values):
            return list(values)
        if self._sign.lower() in text.lower():
            return None  # What the author wrote could not be told from what we added.
        try:
            return [self._swapped(value, old_path) for value in values]
        except ValueError:
            return None

    def _swapped(self, data: bytes, old: str) -> bytes:
        """Replace a path and the folders above it. MessagePack has no offsets, so lengths may change."""
        if self._sign not in data:
            return data
        above = os.path.dirname(old)
        if not is_under(old, self._old) or above == old:
            raise ValueError("The old root is part of something else.")
        return encode(self.path(old)).join(self._swapped(part, above) for part in data.split(encode(old)))
