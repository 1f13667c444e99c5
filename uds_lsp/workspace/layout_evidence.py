"""What the disk says about translations, and a record of what was looked at, to tell when to look again."""

import os
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress

from uds_lsp.base.patterns import compiled
from uds_lsp.workspace import disk
from uds_lsp.workspace import locale_names as names
from uds_lsp.workspace.disk import NotTextError, UnreadableError, read_text, signature

PAGE_ENDINGS = (".md", ".mdx", ".markdown", ".ai.yaml", ".ai.yml", ".MD")
_OUR_MARK = compiled(r"uds-lsp: (?:translate|synced)\b")  # Only a translation is given these comments.
_SAMPLED_PAGES, _SAMPLED_FOLDERS = 100, 200


class LayoutEvidence:
    """It reads the disk and not an editor's buffers, so that the editor and the command line agree."""

    def __init__(self, language: str) -> None:
        """`language` is the locale of the project's canonical files."""
        self._language = names.locale_named(language) or language
        self._present: dict[str, bool] = {}
        self._read: set[str] = set()
        self._searched: set[str] = set()  # The folders in which any new page may matter.

    def rests_on(self, paths: Collection[str]) -> bool:
        """Say whether what has happened to these files on disk may change an answer that was given."""
        searched = tuple(folder + os.sep for folder in self._searched)

        def matters(path: str) -> bool:
            if path not in self._present:
                return path.endswith(PAGE_ENDINGS) and path.startswith(searched)
            return path in self._read or self._present[path] != disk.isfile(path)

        return any(map(matters, paths))

    def exists(self, path: str) -> bool:
        if path not in self._present:
            self._present[path] = disk.isfile(path)
        return self._present[path]

    def is_folder(self, path: str) -> bool:
        self._searched.add(path)
        return disk.isdir(path) and not disk.islink(path)

    def folders_in(self, folder: str) -> list[str]:
        self._searched.add(folder)
        return [entry.name for entry in _entries(folder) if _is_searched(entry)][:_SAMPLED_FOLDERS]

    def pages_in(self, folder: str) -> list[str]:
        """Return a folder's first pages, the least deep first, each as the rest of its path."""
        self._searched.add(folder)
        paths = list(_first_pages(folder))
        self._present.update(dict.fromkeys(paths, True))
        return [path[len(folder) :] for path in paths]

    def text(self, path: str) -> str:
        """Return as much of a file's text as can be read."""
        self._read.add(path)
        try:
            return read_text(path) if signature(path) else ""
        except UnreadableError as error:
            return error.salvaged if isinstance(error, NotTextError) else ""

    def is_own_language(self, tag: str) -> bool:
        """Say whether a locale's name stands for the language of the canonical files."""
        locale, own = names.locale_named(tag), self._language
        return locale in (own, names.language_of(own)) or (own == "en" and locale in ("en-US", "en-GB"))

    def translates(self, tag: str, pairs: list[tuple[str, str]], *, telling: bool) -> bool:
        """Say whether files are translations of those that they mirror, by their text if names leave doubt.

        Their names are `telling` if they would hardly mirror others by chance.
        """
        own = self.is_own_language(tag)
        if not own and (names.is_unmistakable(tag) or (telling and not names.has_other_meanings(tag))):
            return True
        from uds_lsp.workspace.resemblance import in_another_language, is_copy

        english = names.language_of(names.locale_named(tag)) == "en"
        texts = [(self.text(page), self.text(original)) for page, original in pairs]
        if not own and any(_OUR_MARK.search(text) for text, _ in texts):
            return True
        verdicts = [in_another_language(*pair, english=english) for pair in texts]
        if own or any(verdicts):
            return any(verdicts)
        return any(is_copy(*pair) for pair in texts) or (telling and False not in verdicts)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as listed:
        return sorted(listed, key=lambda entry: entry.name)
    return []


def _is_searched(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and entry.name[0] != "." and entry.name != "node_modules"


def _first_pages(folder: str) -> Iterator[str]:
    pending, pages = deque([folder]), 0
    for _ in range(_SAMPLED_FOLDERS):
        if not pending:
            return
        for entry in _entries(pending.popleft()):
            if _is_searched(entry):
                pending.append(entry.path)
            elif entry.name.endswith(PAGE_ENDINGS) and entry.is_file(follow_symlinks=False):
                yield entry.path
                if (pages := pages + 1) == _SAMPLED_PAGES:
                    return
