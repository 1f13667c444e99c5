"""Translations that lie elsewhere than under `locales/`. Unlike other roles, theirs rests on other files."""

import os
import re
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.workspace import disk
from uds_lsp.workspace import locale_names as names
from uds_lsp.workspace.disk import is_under, relative
from uds_lsp.workspace.layout_evidence import PAGE_ENDINGS, LayoutEvidence
from uds_lsp.workspace.locale_names import locale_named
from uds_lsp.workspace.path_patterns import NAME, PATH, TAG, filled, parts_in
from uds_lsp.workspace.roles import Layout, Place, Role, is_locale, place_of
from uds_lsp.workspace.settings import Settings

_SUFFIX = compiled(r"[._-](?=([A-Za-z]{2,4}(?:[-_][A-Za-z0-9]{2,4}){0,2})$)")
_SHORT_END = compiled(r"[._-]\w{2,4}\.")
# Folders that gather translations of what lies above them.
_HOLDERS = frozenset(
    re.findall(
        r"\S+",
        "docs doc documentation translations translation translated i18n l10n intl lang langs languages "
        "locale locales localization localized readme readmes readme-i18n readme_i18n .github",
    )
)
# Any folder may have these, so that two folders share one says little.
_COMMON_PAGE = compiled(r"(?i)(?:readme|_?index|skill|claude|agents|changelog|license|overview)\.\w+")
_READ_PAGES, _COMPARED_PAGES = 3, 25
_OWN_ROLES = (Role.INSTALLED, Role.MEMORY, Role.SETTINGS)


class _Origin(Struct, frozen=True):
    """A folder of originals that a locale's folder mirrors."""

    folder: str
    tree: str
    layout: Layout


class Layouts:
    """Gives each file its place. It looks at the few files that bear on one, and never lists the project."""

    def __init__(self, settings: Settings, root: str) -> None:
        self._root, self._patterns, self._language = root, settings.translations, settings.language
        self._tagged: dict[str, bool] = {}  # By folder, whether its path has a locale's name.
        self._places: dict[str, Place] = {}
        self._origins: dict[str, list[_Origin]] = {}  # By folder with a locale's name, the likeliest first.
        self._disk = LayoutEvidence(self._language)  # What those two rest on.

    def is_settled(self, path: str, place: Place) -> bool:
        """Say, quickly, whether the path alone gave a file this place, and nothing else can change that."""
        if place.role in _OWN_ROLES or (place.carries_source and not self._patterns):
            return True
        return place.layout is None and not self._may_be_variant(path)

    def _may_be_variant(self, path: str) -> bool:
        if not path.endswith(PAGE_ENDINGS):
            return False
        folder, _, name = path.rpartition(os.sep)
        if folder not in self._tagged:
            self._tagged[folder] = any(map(locale_named, folder.removeprefix(self._root).split(os.sep)))
        return (
            self._tagged[folder]
            or bool(self._patterns)
            or bool(_SHORT_END.search(name[-14:]) and any(_suffixes(name)))
        )

    def place_of(self, path: str, base: str, top: str) -> Place:
        """Return a file's place. Its role counts from `base`, and its canonical file lies below `top`."""
        if known := self._places.get(path):
            return known
        place = place_of(path, base)
        if self.is_settled(path, place):
            return place
        self._disk.exists(path)
        found = self._by_setting(path, place) if top == self._root else None
        if found is None and place.role is not Role.VARIANT:
            found = self._by_suffix(path, place, top) or self._by_folder(path, place, top)
        if found and disk.islink(found.mirror):  # As when `docs/index.md` leads to the README.
            real = os.path.realpath(found.mirror)
            found = replace(found, mirror=real) if real != path and is_under(real, top) else None
        if found:
            original = place_of(found.mirror, base)
            place = replace(found, genre=original.genre, under_skills=original.under_skills)
        self._places[path] = place
        return place

    def forget_if_outdated(self, paths: Collection[str]) -> bool:
        """Drop every verdict if a change to one of these files may alter any, and say whether it did."""
        if not self._disk.rests_on(paths):
            return False
        self._places, self._origins, self._disk = {}, {}, LayoutEvidence(self._language)
        return True

    # The three ways to be a variant

    def _by_setting(self, path: str, place: Place) -> Place | None:
        for pattern in self._patterns:
            parts = parts_in(pattern.variant, relative(path, self._root))
            tag = parts.get(TAG, pattern.locale) if parts is not None else ""
            if parts is not None and (locale := locale_named(tag) or (tag if is_locale(tag) else "")):
                mirror = os.path.normpath(os.path.join(self._root, filled(pattern.canonical, parts)))
                # A pattern may fit by chance, as `<tag>/<path>` does `ui/README.md`.
                if mirror != path and (locale_named(tag) or pattern.locale or self._disk.exists(mirror)):
                    layout = Layout(pattern.canonical, pattern.variant, tag)
                    return _variant(place, self._root, locale, mirror, layout)
        return None

    def _by_suffix(self, path: str, place: Place, top: str) -> Place | None:
        """Return the place of a file such as `README.ja.md`, if its original exists."""
        folder, _, name = path.rpartition(os.sep)
        for stem, mark, tag, ending in _suffixes(name):
            for tree in _trees(folder, top, tag):
                for own in self._original_suffixes(tree + os.sep + stem, mark, tag, ending):
                    mirror = f"{tree}{os.sep}{stem}{own}{ending}"
                    # `setup-eu.md` and `user_id.md` are more often pages of their own than `setup.eu.md` is.
                    telling = mark == "." or (stem.isupper() and not names.has_other_meanings(tag))
                    if self._disk.exists(mirror) and self._disk.translates(
                        tag, [(path, mirror)], telling=telling
                    ):
                        inner = _inner(folder, tree, tag)
                        layout = Layout(f"{NAME}{own}{ending}", f"{inner}{NAME}{mark}{TAG}{ending}", tag)
                        return _variant(place, tree, locale_named(tag), mirror, layout)
        return None

    def _original_suffixes(self, stem: str, mark: str, tag: str, ending: str) -> Iterator[str]:
        """Yield what the original's name may have in place of a tag: the project's language, or nothing."""
        for name in () if self._disk.is_own_language(tag) else (*names.spellings(self._language), "EN"):
            marked, plain = f"{stem}{mark}{name}{ending}", stem + ending
            if not (self._disk.is_own_language(name) and self._disk.exists(marked)):
                continue
            if not (
                self._disk.exists(plain) and self._disk.translates(name, [(marked, plain)], telling=True)
            ):
                yield mark + name
        yield ""

    def _by_folder(self, path: str, place: Place, top: str) -> Place | None:
        """Return the place of a file in a folder such as `docs/ja`, even if it has no original itself."""
        folder = top
        for name in path[len(top) + 1 :].split(os.sep)[:-1]:
            folder += os.sep + name
            if locale_named(name) and (origins := self._origins_of(folder, top, path)):
                rest = path[len(folder) :]
                having = (one for one in origins if len(origins) == 1 or self._disk.exists(one.folder + rest))
                origin = next(having, origins[0])
                return _variant(place, origin.tree, locale_named(name), origin.folder + rest, origin.layout)
        return None

    # Which folder a locale's folder mirrors

    def _origins_of(self, folder: str, top: str, asking: str = "") -> list[_Origin]:
        """Return the folders whose files a folder mirrors. Before it has any, the `asking` file stands in."""
        if folder not in self._origins:
            pages = self._disk.pages_in(folder)
            if not pages:
                return (
                    self._weigh(folder, self._candidates(folder, top), [asking[len(folder) :]])
                    if asking
                    else []
                )
            origins = self._weigh(folder, self._candidates(folder, top), pages)
            if not origins and len(pages) > _READ_PAGES and names.is_unmistakable(os.path.basename(folder)):
                origins = self._weigh(
                    folder,
                    [*self._candidates(folder, top), *self._neighbour(folder, pages[:_COMPARED_PAGES])],
                    pages,
                )
            self._origins[folder] = origins
        return self._origins[folder]

    def _weigh(self, folder: str, candidates: Iterable[_Origin], pages: list[str]) -> list[_Origin]:
        """Return the candidates by how many of a folder's pages they have, or none if that is too few."""
        tag = os.path.basename(folder)
        mirrored = {
            origin: [page for page in pages if self._disk.exists(origin.folder + page)]
            for origin in candidates
        }
        origins = sorted(mirrored, key=lambda origin: -len(mirrored[origin]))
        if not origins or not (most := mirrored[origins[0]]):
            return []
        # A folder of one README may translate the README beside it or the one at the root.
        if len(most) <= _READ_PAGES and len(tied := [one for one in origins if mirrored[one] == most]) > 1:
            from uds_lsp.workspace.resemblance import likeness

            text = self._disk.text(folder + most[0])
            best = max(tied, key=lambda one: likeness(text, self._disk.text(one.folder + most[0])))
            origins.sort(key=lambda origin: origin != best)
        pairs = {page: origin.folder + page for origin in reversed(origins) for page in mirrored[origin]}
        telling = [page for page in pages if page in pairs and not _COMMON_PAGE.fullmatch(page[1:])]
        sample = [(folder + page, pairs[page]) for page in (telling or most)[:_READ_PAGES]]
        # Translations outlive their originals, so a folder that is plainly a locale's needs fewer.
        enough = len(pairs) * (4 if names.is_unmistakable(tag) else 2) >= len(pages)
        return origins if enough and self._disk.translates(tag, sample, telling=bool(telling)) else []

    def _candidates(self, folder: str, top: str) -> Iterator[_Origin]:
        """Yield where a locale folder's originals may be, the nearest first."""
        holder, tag = os.path.split(folder)
        for name in () if self._disk.is_own_language(tag) else names.spellings(self._language):
            sibling = holder + os.sep + name
            if self._disk.is_folder(sibling) and not self._origins_of(sibling, top):
                yield _Origin(sibling, holder, Layout(f"{name}/{PATH}", f"{TAG}/{PATH}", tag))
        for tree in _trees(holder, top):
            variant = f"{_inner(holder, tree)}{TAG}/{PATH}"
            yield _Origin(tree, tree, Layout(PATH, variant, tag))
            if tree != holder and not variant.startswith("docs/"):
                yield _Origin(tree + os.sep + "docs", tree, Layout(f"docs/{PATH}", variant, tag))

    def _neighbour(self, folder: str, pages: list[str]) -> Iterator[_Origin]:
        """Yield the folder beside a locale's, such as `common` or `src`, that has nearly all these pages."""
        holder, tag = os.path.split(folder)
        shared = {
            name: sum(self._disk.exists(holder + os.sep + name + page) for page in pages)
            for name in self._disk.folders_in(holder)
            if not locale_named(name)
        }
        name = max(shared, key=shared.__getitem__, default="")
        if name and shared[name] * 4 >= len(pages) * 3:
            yield _Origin(holder + os.sep + name, holder, Layout(f"{name}/{PATH}", f"{TAG}/{PATH}", tag))


def may_hold_variants(folder_name: str) -> bool:
    """Say whether a folder's name is a locale's, or that of one which gathers translations."""
    return folder_name.lower() in _HOLDERS or bool(locale_named(folder_name))


def tree_around(path: str, top: str) -> str:
    """Return the folder that holds a variant and its original, for a file whose project is unknown."""
    place = Layouts(Settings(), top).place_of(path, top, top)
    return place.tree if place.layout else ""


def _variant(place: Place, tree: str, locale: str, mirror: str, layout: Layout) -> Place:
    return Place(Role.VARIANT, place.form, tree=tree, locale=locale, mirror=mirror, layout=layout)


def _suffixes(name: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield each way to read a file's name as a stem, a mark, a locale's name and an ending."""
    ending = next(one for one in PAGE_ENDINGS if name.endswith(one))
    for found in _SUFFIX.finditer(name, max(1, len(name) - 24), len(name) - len(ending)):
        if locale_named(found[1]):
            yield name[: found.start()], found[0], found[1], ending


def _trees(folder: str, top: str, tag: str = "") -> Iterator[str]:
    """Yield a folder, and those above it for as long as each only gathers translations."""
    yield folder
    while folder != top:
        folder, name = os.path.split(folder)
        if name.lower() not in _HOLDERS and not (tag and locale_named(name) == locale_named(tag)):
            return
        yield folder


def _inner(folder: str, tree: str, tag: str = "") -> str:
    """Return the start of a pattern: the way from a tree down to a folder."""
    return "".join(f"{TAG if name == tag else name}/" for name in folder[len(tree) :].split(os.sep) if name)
