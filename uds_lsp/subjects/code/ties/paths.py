"""Find the files that a path in a document means."""

import os
import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.ties.facts import NamedPath, Setting

# Nearly every project has a file of such a name, so a document may well mean another's.
_COMMON = compiled(
    "index|main|app|mod|lib|__init__|__main__|setup|config|settings|utils?|types|helpers|constants|common"
    "|server|client|tests?|conftest|cli|example|foo|bar|file|script|node|next|vue"
)


class Paths:
    """A set of files, by their names from the project's root, with forward slashes."""

    def __init__(self, names: Iterable[str]) -> None:
        self._sorted = sorted(names)
        self._files = set(self._sorted)
        self._by_last_name: dict[str, list[str]] = {}  # The files and the folders.
        self._folders: set[str] = set()
        for name in self._sorted:
            folder, _, last = name.rpartition("/")
            self._by_last_name.setdefault(last, []).append(name)
            while folder and folder not in self._folders:
                self._folders.add(folder)
                above, _, last = folder.rpartition("/")
                self._by_last_name.setdefault(last, []).append(folder)
                folder = above

    def __contains__(self, name: str) -> bool:
        return name in self._files or name in self._folders

    def is_folder(self, name: str) -> bool:
        return name in self._folders

    def below(self, folder: str) -> list[str]:
        """Return the files at any depth in a folder."""
        return self._sorted[bisect_left(self._sorted, folder + "/") : bisect_left(self._sorted, folder + "0")]

    @cached_property
    def _sorts(self) -> set[tuple[str, str]]:
        return set(map(_sort_of, self._sorted))

    def has_neighbour(self, name: str) -> bool:
        """Say whether a path's folder holds a file with its ending."""
        return _sort_of(name) in self._sorts

    def ending_in(self, tail: str) -> list[str]:
        """Return the files and folders whose last segments are these."""
        same = self._by_last_name.get(tail.rpartition("/")[2], ())
        return [name for name in same if name == tail or name.endswith("/" + tail)]

    def meant(self, named: NamedPath, document: str) -> str | None:
        """Return the file or folder that a document means, or None if it could be several or an example."""
        written = named.path.rstrip("/")
        if written.rpartition("/")[2] not in self._by_last_name:
            return None
        bare, doubtful = "/" not in written, named.setting not in (Setting.PROSE, Setting.ASIDE)
        if named.setting is Setting.LINK or not (bare and (doubtful or is_common(written))):
            exact = next((name for name in readings(named, document) if name in self), None)
            if exact or named.setting is Setting.LINK:
                return exact
        if named.setting is Setting.EXAMPLE or written.startswith("/") or (bare and doubtful):
            return None
        tail = written.lstrip("./") if written.startswith(("./", "../")) else written
        if is_common(tail) and (doubtful or "/" not in tail):
            return None
        if named.setting is Setting.TREE:  # Its top may be the project's own folder.
            return inner if (inner := tail.partition("/")[2]) in self._files and "/" in inner else None
        found = self.ending_in(tail)
        if len(found) > 1:  # A copy in a fixture or a vendored folder does not make it doubtful.
            found = [name for name in found if not _is_copy(name)]
        return found[0] if len(found) == 1 and not _is_copy(found[0].removesuffix(tail)) else None


def readings(named: NamedPath, document: str) -> Iterator[str]:
    """Yield what a path could be from the root, counting from each folder that it may start at."""
    written, folder = named.path.rstrip("/"), posixpath.dirname(document)
    if written.startswith("/"):
        yield written[1:]
    elif named.setting is Setting.LINK or written.startswith("../"):
        yield posixpath.normpath(posixpath.join(folder, written))
    else:
        written = written.removeprefix("./")
        while folder:  # A package's documents count from the package.
            yield f"{folder}/{written}"
            folder = posixpath.dirname(folder)
        yield written


def respelled(named: NamedPath, document: str, old: str, new: str, moved_to: str = "") -> str:
    """Return a path for a file's new place that counts from the same folder as the written one, if it can.

    `moved_to` is where the document goes, if it moves too.
    """
    written = named.path.rstrip("/")
    # Any other `../` counts from some source file, as the import in a sample does.
    if written.startswith("../") and old in readings(named, document):
        path = posixpath.relpath(new, posixpath.dirname(moved_to or document) or ".")
    elif "/" not in written:
        path = posixpath.basename(new)
    else:
        tail = re.sub(r"^(?:\.{0,2}/)+", "", written)
        path = written.removesuffix(tail) + new.removeprefix(old.removesuffix(tail))
    return path + "/" * named.path.endswith("/")


def is_common(name: str) -> bool:
    return _COMMON.fullmatch(name.rpartition("/")[2].partition(".")[0].lower()) is not None


def absolute(root: str, name: str) -> str:
    return os.path.normpath(os.path.join(root, name))


def _sort_of(name: str) -> tuple[str, str]:
    return posixpath.dirname(name), posixpath.splitext(name)[1]


def _is_copy(name: str) -> bool:
    folders = ("fixtures", "__fixtures__", "testdata", "vendor", "third_party", "examples", "dist")
    return any(folder in folders for folder in name.split("/")[:-1])
