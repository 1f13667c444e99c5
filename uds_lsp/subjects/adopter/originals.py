"""A tree of canonical skills, standards and locales, and the texts that installing it gives."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import fingerprint, lines_of
from uds_lsp.subjects.adopter.layout import Slot, below
from uds_lsp.subjects.i18n.locales import chinese_script, subtags
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Genre, is_locale, place_of

ENGLISH = "en"
STANDARD_FOLDERS = ("ai/standards", "core")


class Original(Struct, frozen=True):
    locale: str
    text: str  # As we install it.
    upstream_text: str  # As `uds` does.
    # Of every text that an installer has made of it.
    fingerprints: frozenset[str]
    lines: frozenset[str]


class Originals:
    """Names are relative to the tree, with forward slashes. Every read stays inside `workspace`."""

    def __init__(self, workspace: Workspace, tree: str) -> None:
        self.workspace, self.tree = workspace, tree

    @cached_property
    def locales(self) -> list[str]:
        return list(filter(is_locale, self.entries("locales")))

    def locale_for(self, tag: str) -> str | None:
        """The folder that serves a tag, however either is spelled: `ja` serves `ja-JP`, `zh-TW` `zh-Hant`."""
        wanted = subtags(tag)
        for length in range(len(wanted), 0, -1):
            if found := [locale for locale in self.locales if subtags(locale) == wanted[:length]]:
                return found[0]
        script = chinese_script(tag)
        return next((locale for locale in self.locales if script and chinese_script(locale) == script), None)

    def path(self, name: str, locale: str = "") -> str:
        return below(self.tree, f"locales/{locale}/{name}" if locale else name)

    def has(self, name: str, locale: str = "") -> bool:
        path = self.path(name, locale)
        return (os.path.lexists(path) or path in self.workspace.buffers) and self.workspace.exists(path)

    def entries(self, name: str, locale: str = "") -> list[str]:
        with suppress(OSError):
            if real := self.workspace.resolve(self.path(name, locale)):
                return sorted(os.listdir(real))
        return []

    def source_of(self, slot: Slot) -> str | None:
        """The name of the file that is installed into a slot. Only a locale may have it."""
        if slot.skill:
            return f"skills/{slot.name}" if self.has(f"skills/{slot.main.name}") else None
        folder, _, file = slot.name.rpartition("/")
        if folder == "options":  # Upstream puts the chosen options of every group into one folder.
            names = [
                f"{top}/{group}/{file}" for top in ("ai/options", "options") for group in self.entries(top)
            ]
        elif folder:
            names = [f"ai/{slot.name}"]
        else:  # A `core/README.md` is no standard.
            names = [f"{top}/{file}" for top in STANDARD_FOLDERS]
            names = [name for name in names if place_of(self.path(name), self.tree).genre is not Genre.OTHER]
        return next(filter(self.has, names), None)

    def of(self, slot: Slot) -> Iterator[Original]:
        """The canonical file, then each variant."""
        if (name := self.source_of(slot)) is None:
            return
        for locale in ("", *self.locales):
            with suppress(UserError):
                if self.has(name, locale):
                    yield self.original(name, locale)

    def original(self, name: str, locale: str = "") -> Original:
        """Raises a UserError if it cannot be read."""
        doc = self.workspace.read(self.path(name, locale))
        translated_skill = locale and name.count("/") == 2 and name.endswith("/SKILL.md")
        canonical = self.workspace.read(self.path(name)).text if translated_skill else None
        return _original(self.path(name), self.tree, locale or ENGLISH, doc.text, canonical)


def at_hand(workspace: Workspace, slot: Slot) -> list[Originals]:
    """The trees that may hold a slot's original: the project, and its further roots."""
    trees = dict.fromkeys((slot.tree, workspace.root, *workspace.further_roots))
    return [Originals(workspace, tree) for tree in trees]


def closest(originals: list[Original], text: str) -> Original:
    lines = set(lines_of(text))
    return min(originals, key=lambda original: len(lines ^ original.lines))


@lru_cache(maxsize=256)  # An edited file that is open asks again with each keystroke.
def _original(path: str, tree: str, locale: str, text: str, canonical: str | None) -> Original:
    texts = [text]
    if canonical is not None:
        from uds_lsp.subjects.adopter.overlay import overlaid, upstream_overlays

        pair = Document(path, canonical, tree), Document(path, text, tree)
        texts = [overlaid(*pair), *upstream_overlays(*pair)]
    fingerprints = frozenset(fingerprint(Document(path, one, tree)) for one in set(texts))
    return Original(locale, texts[0], texts[-1], fingerprints, frozenset(lines_of("\n".join(texts))))
