"""A page gets published, so no text on it may hold a lesson's credential or a path of this machine."""

import os
import re
from collections.abc import Callable, Collection
from functools import cache

from uds_lsp.base.wording import printable
from uds_lsp.engine.reports.rows import mask_for
from uds_lsp.index.project import Project
from uds_lsp.workspace.disk import cache_folder
from uds_lsp.workspace.roles import Role

# With the project in /app, neither src/app/x.py nor /apple is a path of the machine.
_START, _END = r"(?<![\w.~-])", r"(?![\w-])"


def discreet(root: str, projects: Collection[Project]) -> Callable[[str], str]:
    """Return the function that makes a text fit to be shown.

    The memory's own answers are masked already. But a title or a link in any other file may repeat a secret.
    """
    files = [(one, file) for one in projects for file in one.files.values() if file.place.role is Role.MEMORY]
    masks = [mask for project, file in files if (mask := mask_for(project, file)) and mask.spans]
    names = _folder_names(root)
    folders = re.compile(f"{_START}(?:{'|'.join(map(re.escape, names))}){_END}")
    # A long title or quotation may be cut short in the middle of one.
    starts = {re.escape(name[:size]) for name in names for size in range(4, len(name))}
    cut_short = f"{_START}(?:{'|'.join(starts)})…"

    @cache
    def shown(text: str) -> str:
        for mask in masks:
            text = mask.over_other(text)
        if any(map(text.__contains__, names)):
            text = folders.sub(lambda found: names[found[0]], text)
        return printable(re.sub(cut_short, "…", text) if "…" in text else text)

    return shown


def _folder_names(root: str) -> dict[str, str]:
    """Return what stands for each spelling of the machine's folders, the longest first."""
    home = os.path.expanduser("~")
    folders = {cache_folder(): "(cache)", home: "~", os.path.realpath(home): "~", root: "."}
    return {
        spelling: folders[folder]
        for folder in sorted(folders, key=len, reverse=True)
        if os.path.dirname(folder) != folder
        for spelling in (folder, folder.replace(os.sep, "/"))
    }
