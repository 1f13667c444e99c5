"""Whether a project's `.gitignore` files name a path, which need not exist."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from uds_lsp.workspace.disk import is_under, relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import IGNORE_FILE

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def is_kept_out_of_git(workspace: Workspace, path: str, *, as_folder: bool = False) -> bool:
    """Say whether the project ignores a path. One person's own rules do not count, since CI lacks them."""
    folder = path
    while folder != workspace.root and is_under(folder := os.path.dirname(folder), workspace.root):
        if rules := workspace.derived(os.path.join(folder, IGNORE_FILE), _rules):
            ignored = rules.check_file(relative(path, folder) + "/" * as_folder).include
            if ignored is not None:  # The nearest file that names it decides.
                return ignored
    return False


def _rules(doc: Document) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    lines = []
    for line in doc.text.splitlines():
        with suppress(ValueError):  # Git passes over a line that is no pattern.
            GitIgnoreSpec.from_lines([line], backend="simple")
            lines.append(line)
    return GitIgnoreSpec.from_lines(lines, backend="simple")
