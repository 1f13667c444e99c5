"""A tree of canonical skills, standards and locales, and the texts that installing it gives."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.hashes import fingerprint, lines_of
from uds_lsp.subjects.adopter.layout import Slot, below
from uds_lsp.subjects.i18n.drift import variants_of
from uds_lsp.subjects.i18n.locales import chinese_script, subtags
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import UnreadableError, relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import NoGitError, in_repository, revisions_of
from uds_lsp.workspace.roles import Genre, is_locale, place_of

ENGLISH = "en"
STANDARD_FOLDERS = ("ai/standards", "core")
OPTION_FOLDERS = ("ai/options", "options")


class Original(Struct, frozen=True):
    locale: str
    texts: tuple[str, ...]  # As each installer writes it: ours first, and the latest `uds` last.
    # Of every text that an installer has made of it.
    fingerprints: frozenset[str]
    lines: frozenset[str]

    @property
    def text(self) -> str:
        return self.texts[0]

    @property
    def upstream_text(self) -> str:
        return self.texts[-1]


class Originals:
    """The files of one tree. Names count from it, with forward slashes, and no read leaves `project`."""

    def __init__(self, project: Project, tree: str) -> None:
        self.project, self.workspace, self.tree = project, project.workspace, tree

    @cached_property
    def locales(self) -> list[str]:
        return list(filter(is_locale, self.entries("locales")))

    def locale_for(self, tag: str) -> str | None:
        """Return the folder that serves a tag: `ja` serves `ja-JP`, and `zh_tw` serves `zh-Hant`."""
        wanted = subtags(tag)
        for length in range(len(wanted), 0, -1):
            if found := [locale for locale in self.locales if subtags(locale) == wanted[:length]]:
                return found[0]
        script = chinese_script(tag)
        return next((locale for locale in self.locales if script and chinese_script(locale) == script), None)

    def path(self, name: str, locale: str = "") -> str:
        return below(self.tree, f"locales/{locale}/{name}" if locale else name)

    def has(self, name: str) -> bool:
        return self.is_file(self.path(name))

    def is_file(self, path: str) -> bool:
        return (disk.lexists(path) or path in self.workspace.buffers) and self.workspace.exists(path)

    def variant(self, name: str, locale: str) -> str | None:
        """Return the path of a file's variant. As in `coverage`, a mirror wins over any other."""
        mirror = self.path(name, locale)
        if disk.lexists(mirror) or mirror in self.workspace.buffers:
            return mirror
        canonical = self.workspace.resolve(self.path(name))
        named = self._variants_naming(canonical, locale) if canonical else []
        return max((file.path for file in named if file.place.tree == self.tree), default=None)

    def _variants_naming(self, canonical: str, locale: str) -> list[File]:
        return [file for file in variants_of(self.project, canonical) if file.place.locale == locale]

    def entries(self, name: str, locale: str = "") -> list[str]:
        real = self.workspace.resolve(self.path(name, locale))
        return disk.names_in(real) if real else []

    def source_of(self, slot: Slot) -> str | None:
        """Return the name of the file that is installed into a slot. It may exist in a locale only."""
        if slot.is_command:  # The commands for Gemini are converted, and so have no original here.
            return name if self.has(name := f"skills/commands/{slot.name}") else None
        if slot.skill:
            return f"skills/{slot.name}" if self.has(f"skills/{slot.main.name}") else None
        folder, _, file = slot.name.rpartition("/")
        if folder == "options":  # Upstream puts the chosen options of every group into one folder.
            names = [f"{top}/{group}/{file}" for top in OPTION_FOLDERS for group in self.entries(top)]
        elif folder:
            names = [f"ai/{slot.name}"]
        else:  # A `core/README.md` is no standard.
            names = [f"{top}/{file}" for top in STANDARD_FOLDERS]
            names = [name for name in names if place_of(self.path(name), self.tree).genre is not Genre.OTHER]
        return next(filter(self.has, names), None)

    def of(self, slot: Slot) -> Iterator[Original]:
        """Yield the canonical file of a slot, then each variant."""
        if (name := self.source_of(slot)) is None:
            return
        for locale in ("", *self.locales):
            with suppress(UserError):
                if (path := self.file_of(name, locale)) and self.is_file(path):
                    yield self.original(name, path, locale)

    def earlier(self, slot: Slot, locale: str) -> Iterator[Original]:
        """Yield the texts that git's history has of a slot's canonical file and its variant, newest first."""
        name = self.source_of(slot)
        if name is None or not in_repository(self.tree):
            return
        for folder in dict.fromkeys((self.locale_for(locale) or "", "")):
            with suppress(NoGitError, UnreadableError):
                if (path := self.file_of(name, folder)) and self.is_file(path):
                    canonical = self._canonical_skill(name, folder)
                    for old in revisions_of(path):
                        yield _original(self.path(name), self.tree, folder or ENGLISH, old.text, canonical)

    def file_of(self, name: str, locale: str) -> str | None:
        """Return the path that has a file's text in a locale, or with "" the canonical text."""
        if not locale:
            return path if disk.lexists(path := self.path(name)) or path in self.workspace.buffers else None
        if disk.lexists(self.path(name)) or not name.startswith("skills/"):
            return self.variant(name, locale)
        # A file that only the translated skill has lies beside its SKILL.md, whatever that folder is called.
        skill, _, inner = name.removeprefix("skills/").partition("/")
        path = below(self.skill_folder(skill, locale), inner)
        return path if disk.lexists(path) else None

    def skill_folder(self, skill: str, locale: str) -> str:
        """Return the folder of a skill's translated files, which may have kept an earlier name."""
        main = self.variant(f"skills/{skill}/SKILL.md", locale)
        if main and place_of(main, self.tree).under_skills and main.endswith(f"{os.sep}SKILL.md"):
            return os.path.dirname(main)
        return self.path(f"skills/{skill}", locale)

    def original(self, name: str, path: str, locale: str) -> Original:
        """Return the file at `path` as it is installed for `name`. Raise a UserError if it is unreadable."""
        text, canonical = self.workspace.read(path).text, self._canonical_skill(name, locale)
        return _original(self.path(name), self.tree, locale or ENGLISH, text, canonical)

    def text(self, name: str, path: str, locale: str) -> str:
        """Return the `text` of that original, without the cost of the rest."""
        text, canonical = self.workspace.read(path).text, self._canonical_skill(name, locale)
        return next(_installed_texts(self.path(name), self.tree, text, canonical))

    def _canonical_skill(self, name: str, locale: str) -> str | None:
        """Return the text from which a translated SKILL.md takes keys, or None for any other file."""
        return self.workspace.read(self.path(name)).text if locale and is_skill(name) else None


def is_skill(name: str) -> bool:
    """Say whether a name in a tree is that of a skill's main file."""
    return name.count("/") == 2 and name.endswith("/SKILL.md")


def at_hand(project: Project, slot: Slot) -> list[Originals]:
    """Return the trees that may hold a slot's original: the project, and its further roots."""
    trees = dict.fromkeys((slot.tree, project.root, *project.workspace.further_roots))
    return [Originals(project, tree) for tree in trees]


def closest(originals: list[Original], text: str) -> Original:
    """Return the original that shares most lines with a text."""
    lines = set(lines_of(text))
    return min(originals, key=lambda original: len(lines ^ original.lines))


@lru_cache(maxsize=256)  # An edited file that is open asks again with each keystroke.
def _original(path: str, tree: str, locale: str, text: str, canonical: str | None) -> Original:
    texts = tuple(_installed_texts(path, tree, text, canonical))
    fingerprints = frozenset(fingerprint(Document(path, one, tree)) for one in set(texts))
    return Original(locale, texts, fingerprints, frozenset(lines_of("\n".join(texts))))


def _installed_texts(path: str, tree: str, text: str, canonical: str | None) -> Iterator[str]:
    """Yield a file as each installer writes it, ours first. `canonical` is given for a translated skill."""
    if not is_skill(relative(path, tree)):
        yield text
        return
    from uds_lsp.subjects.adopter.skill_text import other_installers_texts, portable, translated

    doc = Document(path, text, tree)
    if canonical is None:
        yield from dict.fromkeys((portable(doc), text))
    else:
        english = Document(path, canonical, tree)
        yield translated(english, doc)
        yield from other_installers_texts(english, doc)
