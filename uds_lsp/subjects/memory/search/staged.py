"""The files of the next commit, as git's index has them."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from uds_lsp.base.errors import UserError
from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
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
    "--find-renames",
    "--no-ext-diff",
    "--diff-filter=d",
    "-z",
)
# The old and the new blob, and the file's name. A renamed file has its old name before that.
_ENTRY = compiled(r":\d+ \d+ (\w+) (\w+) (?:R\d+\0[^\0]+|\w+)\0([^\0]+)\0")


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
            yield project.workspace.with_text(path, text), _changed(before or "", text)


def _changed(before: str, text: str) -> list[Span]:
    """Return the lines that are new, whatever their indent. Of equal ones, the neighbours tell which."""
    if not 0 < len(before) <= MAX_FILE_BYTES:
        return []
    lines = split_lines(text)
    old, new = (["", *map(str.strip, one), ""] for one in (split_lines(before), lines))
    added, stood, ends = Counter(new) - Counter(old), set(pairwise(old)), list(accumulate(map(len, lines)))
    known = {
        at: ((above, line) in stood) + ((line, below) in stood)
        for at, (above, line, below) in enumerate(zip(new, new[1:], new[2:], strict=False))
    }
    found = []
    for at in sorted(known, key=lambda at: (known[at], -at)):
        if added[new[at + 1]] > 0 or not known[at]:  # With no old neighbour, it may have moved.
            added[new[at + 1]] -= 1
            found.append(Span(ends[at] - len(lines[at]), ends[at]))
    return sorted(found)
