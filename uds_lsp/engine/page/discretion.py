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


def discreet(root: str, projects: Collection[Project]) -> Callable[[str], str]:
    """Return the function that makes a text fit to be shown.

    The memory's own answers are masked already. But a title or a link in any other file may repeat a secret.
    """
    files = [(one, file) for one in projects for file in one.files.values() if file.place.role is Role.MEMORY]
    masks = [mask for project, file in files if (mask := mask_for(project, file)) and mask.spans]
    home = os.path.expanduser("~")
    folders = {cache_folder(): "(cache)", home: "~", os.path.realpath(home): "~", root: "."}
    names = {
        spelling: name
        for folder, name in folders.items()
        if os.path.dirname(folder) != folder
        for spelling in (folder, folder.replace(os.sep, "/"))
    }
    # Only a whole path: with the project in /app, src/app/x.py and /apple are none of the machine's.
    paths = re.compile(
        rf"(?<![\w.~-])(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?![\w-])"
    )

    @cache
    def shown(text: str) -> str:
        for mask in masks:
            text = mask.over_other(text)
        return printable(
            paths.sub(lambda found: names[found[0]], text) if any(map(text.__contains__, names)) else text
        )

    return shown
