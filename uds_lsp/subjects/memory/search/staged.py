"""The files of the next commit, as git's index has them."""

import os
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.index.project import Project
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import run_git

_LIST = (
    "diff",
    "--cached",
    "--name-only",
    "--relative",
    "--no-renames",
    "--no-ext-diff",
    "--diff-filter=d",
    "-z",
)


def staged(project: Project) -> Iterator[Document]:
    """Yield the text files that are staged."""
    root = project.root
    if run_git(root, "rev-parse", "--is-inside-work-tree").strip() != b"true":
        raise UserError("--staged needs a git repository, and this project is in none.")
    for name in map(os.fsdecode, run_git(root, *_LIST).split(b"\0")[:-1]):
        path = os.path.normpath(os.path.join(root, name))
        if os.path.isfile(path) and os.path.getsize(path) > MAX_FILE_BYTES:
            continue
        data = run_git(root, "cat-file", "blob", f":./{name}")
        if len(data) <= MAX_FILE_BYTES and b"\0" not in data:
            yield project.workspace.with_text(path, data.decode("utf-8-sig", "replace"))
