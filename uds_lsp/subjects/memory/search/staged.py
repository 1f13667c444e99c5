"""The files of the next commit, as git's index has them."""

import os
from collections.abc import Iterator
from itertools import accumulate

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.syntax.diff import changed_blocks
from uds_lsp.syntax.text import Span, split_lines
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
_ENTRY = compiled(r":\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0")  # The old and the new blob, and the file's name.


def staged(project: Project) -> Iterator[tuple[Document, list[Span]]]:
    """Yield the text files that are staged, each with the lines that the commit changes."""
    root = project.root
    if not in_repository(root):
        raise UserError("--staged needs a git repository, and this project is in none.")
    blobs = {}
    for old, new, name in _ENTRY.findall(os.fsdecode(run_git(root, *_LIST))):
        path = os.path.normpath(os.path.join(root, name))
        if not disk.isfile(path) or os.path.getsize(path) <= MAX_FILE_BYTES:
            blobs[path] = old, new
    texts = list(object_texts(root, [new for _, new in blobs.values()]))
    if len(texts) < len(blobs):
        raise UserError("git could not read all of the staged files.")
    committed = object_texts(root, [old for old, _ in blobs.values()])
    for path, text in zip(blobs, texts, strict=True):
        before = next(committed, None)
        if text is not None and len(text) <= MAX_FILE_BYTES and "\0" not in text:
            yield project.workspace.with_text(path, text), _changed(before, text) if before else []


def _changed(before: str, text: str) -> list[Span]:
    """Return the runs of new lines, whatever their indent and ends, and the line above any that went."""
    lines = split_lines(text)
    starts = [0, *accumulate(map(len, lines))]
    blocks = changed_blocks(*([line.strip() for line in one] for one in (split_lines(before), lines)))
    return [Span(starts[min(first, end - 1)], starts[end] - 1) for _, _, first, end in blocks if end]
