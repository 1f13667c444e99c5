"""Copies of installed texts in the user's cache, since their tree may be gone when one is wanted."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import digest
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import cache_folder, read_text


def keep(texts: Iterable[str]) -> None:
    from uds_lsp.workspace.writes import replace_files

    folder = _folder()
    named = {digest(text).removeprefix("sha256:"): text for text in texts}
    new = {name: text.encode() for name, text in named.items() if not disk.exists(f"{folder}/{name}")}
    with suppress(OSError):
        replace_files(folder, new, durable=False)


def kept_text(recorded: str) -> str | None:
    """Return the copy that has a recorded digest, or None if the cache has none."""
    with suppress(UserError):
        if re.fullmatch(r"sha256:[0-9a-f]{64}", recorded):  # It comes from the project, and names a file.
            text = read_text(os.path.join(_folder(), recorded.removeprefix("sha256:")))
            return text if digest(text) == recorded else None
    return None


def _folder() -> str:
    return os.path.join(cache_folder(), "originals")
