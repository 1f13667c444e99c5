"""The files of the next commit, as git's index has them."""

import os
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import in_repository, object_texts, run_git

_LIST = (
    "diff",
    "--cached",
    "--raw",
    "--no-abbrev",
    "--relative",
    "--no-renames",
    "--no-ext-diff",
    "--diff-filter=d",
    "-z",
)
_ENTRY = compiled(r":\d+ \d+ \w+ (\w+) \w+\0([^\0]+)\0")  # The new blob, and the file's name.


def staged(project: Project) -> Iterator[Document]:
    """Yield the text files that are staged."""
    root = project.root
    if not in_repository(root):
        raise UserError("--staged needs a git repository, and this project is in none.")
    blobs = {}
    for blob, name in _ENTRY.findall(os.fsdecode(run_git(root, *_LIST))):
        path = os.path.normpath(os.path.join(root, name))
        if not disk.isfile(path) or os.path.getsize(path) <= MAX_FILE_BYTES:
            blobs[path] = blob
    texts = list(object_texts(root, list(blobs.values())))
    if len(texts) < len(blobs):
        raise UserError("git could not read all of the staged files.")
    for path, text in zip(blobs, texts, strict=True):
        if text is not None and len(text) <= MAX_FILE_BYTES and "\0" not in text:
            yield project.workspace.with_text(path, text)
