"""Search the text of every file, for what the index does not know: fences, JSON, plain text."""

import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain

from uds_lsp.base.patterns import compiled
from uds_lsp.base.turns import checkpoint
from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.namesakes import Namesakes
from uds_lsp.subjects.graph.rename.edits import Renaming
from uds_lsp.subjects.graph.rename.spelling import pattern_of
from uds_lsp.syntax.text import Span, covers, without_lone_cr
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.roles import is_indexed

_LARGEST = 16 << 20
_FILES_NAMED, _LINES_NAMED = 20, 5
_BUSY_SECONDS, _REST_SECONDS = 0.005, 0.05
# The end of a longer id, or of another project's name.
_NOT_OURS = compiled(r"(?:[A-Za-z0-9]|[A-Z]{2}-)\Z")
_OTHER_PROJECT = compiled(r"(?<![\w.-])[\w-]+#\Z")


def files_holding(project: Project, names: Collection[str]) -> list[str]:
    """Return the indexed files that have one of these names in their text."""
    wanted = [name.encode() for name in names]
    texts = _texts(list(project.files) if wanted else (), _buffers(project))
    return [path for path, data in texts if any(name in data for name in wanted)]


class Leftovers:
    """The mentions that a rename leaves. It copies what it needs of the index, so any thread may search."""

    def __init__(self, renaming: Renaming, change: Change) -> None:
        project, self._node, self._moved = renaming.project, renaming.node, renaming.moved
        self._workspace, self._edited = project.workspace, {file.path: file for file in change}
        self._indexed, self._folders = list(project.files), list(project.listing.folders)
        self._texts = _buffers(project) | {file.path: file.before or "" for file in change}
        declared = renaming.graph.declared.get(ids.key(self._node.id), ())
        self._namesakes = Namesakes([one for one in declared if one.id == self._node.id], project.root)

    def notice(self) -> str:
        """Return a message that names their files and lines, or "" if there are none."""
        places = sorted(self._places())
        more = f"; and {len(places) - _FILES_NAMED:,} more" if len(places) > _FILES_NAMED else ""
        named, files = "; ".join(places[:_FILES_NAMED]), count(len(places), "file")
        return f"The rename left {self._node.id} in {files}. Check {named}{more}." if places else ""

    def _places(self) -> Iterator[str]:
        stems = {ids.stem_of(path) for path in self._moved}
        names = [self._node.id, *(one for one in stems if not ids.leading(one) and re.search(r"\d-\w", one))]
        patterns = [re.compile(pattern_of(name)) for name in dict.fromkeys(names)]
        for path, data in _texts(_giving_way(chain(self._indexed, self._unindexed())), self._texts):
            lower = data.lower().decode("utf-8", "replace").removeprefix("\ufeff")
            found = [one.start() for pattern in patterns for one in pattern.finditer(lower)]
            if found and path in self._edited:
                changed = sorted(Span(edit.start, edit.end) for edit in self._edited[path].edits)
                found = [start for start in found if not covers(changed, start)]
            if found and self._means_it(path):
                text = without_lone_cr(data.decode("utf-8", "replace").removeprefix("\ufeff"))
                if lines := list(_lines(text, sorted(found))):
                    shown = ", ".join(map(str, lines[:_LINES_NAMED])) + ", …" * (len(lines) > _LINES_NAMED)
                    yield f"{self._workspace.relative(self._moved.get(path, path))}:{shown}"

    def _means_it(self, path: str) -> bool:
        """Say whether the id in a file means the renamed document, and not another folder's record."""
        named = list(self._namesakes.best_first(path))
        return not named or self._node in named

    def _unindexed(self) -> Iterator[str]:
        indexed = set(self._indexed)
        for folder in self._folders:
            with suppress(OSError), os.scandir(folder) as entries:
                paths = [entry.path for entry in entries if entry.is_file(follow_symlinks=False)]
                others = (path for path in paths if path not in indexed and not is_indexed(path))
                yield from (path for path in others if not self._workspace.is_excluded(path))


def _lines(text: str, offsets: list[int]) -> Iterator[int]:
    line, counted, last = 1, 0, 0
    for offset in offsets:
        if re.match(r"[a-z]+ [1-9]", text[offset : offset + 40]):
            continue  # `spec 2` in lower case is a word and a count.
        before = text[max(0, offset - 100) : offset]
        if not _NOT_OURS.search(before[-3:]) and not (before.endswith("#") and _OTHER_PROJECT.search(before)):
            line, counted = line + text.count("\n", counted, offset), offset
            if line != last:
                yield (last := line)


def _giving_way(paths: Iterable[str]) -> Iterator[str]:
    """Yield the paths, and rest whenever other threads have been busy: a request would run at half speed."""
    seen = time.process_time() - time.thread_time()
    for path in paths:
        if (used := time.process_time() - time.thread_time()) - seen > _BUSY_SECONDS:
            seen = used
            time.sleep(_REST_SECONDS)
        yield path


def _buffers(project: Project) -> dict[str, str]:
    return {path: doc.text for path, doc in project.workspace.buffers.items()}


def _texts(paths: Iterable[str], known: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    """Yield the bytes of each text file. Few hold what is looked for, so none is made a document."""
    for path in paths:
        checkpoint()
        if path in known:
            yield path, known[path].encode("utf-8", "replace")
        else:
            with suppress(OSError), open(path, "rb") as file:
                if b"\0" not in (head := file.read(8192)):
                    yield path, head if len(head) < 8192 else head + file.read(_LARGEST)
