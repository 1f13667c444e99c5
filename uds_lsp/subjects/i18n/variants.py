"""Which variants may translate which file, and where a file's variant belongs in each locale."""

import os
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.index.table import Table
from uds_lsp.subjects.i18n.facts import Tracing
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.locale_names import locale_named, spelled_like, spellings
from uds_lsp.workspace.path_patterns import NAME, PATH, TAG, filled, parts_in
from uds_lsp.workspace.roles import Form, Genre, Layout, Place, Role

_UNDER_LOCALES = f"locales/{TAG}/{PATH}"


class _Use(Struct, frozen=True):
    """One locale's use of a layout."""

    locale: str
    layout: Layout

    @property
    def is_suffix(self) -> bool:
        return self.layout.canonical.startswith(NAME)

    def path_for(self, canonical: str, tree: str, tag: str = "") -> str:
        """Return a file's variant, under this locale's name or another, or "" if the layout has none."""
        parts = parts_in(self.layout.canonical, relative(canonical, tree))
        if parts is None:
            return ""
        name = filled(self.layout.variant, parts | {TAG: tag or self.layout.tag})
        return os.path.normpath(os.path.join(tree, name))


def variant_path(project: Project, canonical: str, locale: str) -> str:
    """Return where a file's variant is or belongs. A new locale follows the layout that the others use."""
    return Variants.of(project).path_in(canonical, locale)


def source_paths(path: str, place: Place, written: str) -> list[str]:
    """Return what a `source` may name: from the variant's folder or, with no leading dot, from its tree."""
    if not written or "://" in written:
        return []
    written = written.replace("\\", "/")
    bases = [os.path.dirname(path)] + ([] if written.startswith(".") else [place.tree])
    return [os.path.normpath(os.path.join(base, written.lstrip("/"))) for base in bases]


class Variants(Table[Tracing]):
    kind = Tracing
    roles = (Role.VARIANT,)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._by_target: dict[str, set[str]] = {}
        self._entries: dict[str, tuple[Place, set[str]]] = {}
        self._uses: dict[str, Counter[_Use]] = {}  # By tree.
        # One `SKILL.ja.md` shows where every skill's translation belongs, and so for each genre.
        self._suffixes: dict[Genre, Counter[_Use]] = {}

    def naming(self, path: str) -> list[str]:
        """Return the variants that mirror a file or name it as their `source`."""
        return sorted(self._by_target.get(path, ()))

    def all(self) -> list[str]:
        return sorted(self._entries)

    def paths_of(self, canonical: str) -> dict[str, str]:
        """Return where a file's variant is or belongs, in each locale whose layout reaches the file."""
        found = {place.locale: path for path, place in self._mirroring(canonical)}
        for tree, use in self._reaching(canonical):
            if use.locale not in found and (path := use.path_for(canonical, tree)) not in self._entries:
                found[use.locale] = path
        return dict(sorted(found.items()))

    def path_in(self, canonical: str, locale: str) -> str:
        """Return where a file's variant is or belongs in one locale, which need not exist yet."""
        wanted, root = locale_named(locale) or locale, self.workspace.root
        for known, path in self.paths_of(canonical).items():
            if (locale_named(known) or known).lower() == wanted.lower():
                return path
        for tree, use in self._models(canonical, is_known=bool(locale_named(wanted))):
            usable = TAG in use.layout.variant or use.locale.lower() == wanted.lower()
            path = use.path_for(canonical, tree, spelled_like(wanted, use.layout.tag)) if usable else ""
            if path and path not in self._entries:
                return path
        return os.path.normpath(os.path.join(root, "locales", wanted, relative(canonical, root)))

    def awaits_translation(self, path: str) -> bool:
        """Say whether a page lies in a folder of originals, such as `docs/en`, that is translated whole."""
        place, root = self.workspace.place_of(path), self.workspace.root
        if place.form is not Form.MARKDOWN or place.role not in (Role.OTHER, Role.ROOT_INSTRUCTIONS):
            return False
        return any(
            not use.is_suffix
            and use.layout.variant != _UNDER_LOCALES
            and (tree != root or use.layout.canonical != PATH)
            for tree, use in self._reaching(path)
        )

    def _models(self, canonical: str, *, is_known: bool) -> Iterator[tuple[str, _Use]]:
        """Yield the layouts that a new locale may follow, with their trees, the best first.

        A locale whose name is not known for one would not be found again in the layouts that need no setting.
        """
        root, settings = self.workspace.root, self.workspace.settings
        for one in settings.translations:
            yield root, _Use(one.locale, Layout(one.canonical, one.variant, one.locale))
        for tree, use in self._reaching(canonical):
            if is_known or use.layout.variant == _UNDER_LOCALES:
                yield tree, use
        if not is_known:
            return
        # The first translation of `docs/en/x.md` or `x.en.md` goes where that name makes room for it.
        name, (stem, ending) = relative(canonical, root), os.path.splitext(canonical)
        for tag in spellings(settings.language):
            above, found, _ = f"/{name}".rpartition(f"/{tag}/")
            if found:
                yield os.path.normpath(root + above), _Use("", Layout(f"{tag}/{PATH}", f"{TAG}/{PATH}", tag))
            if stem.endswith(f".{tag}"):
                layout = Layout(f"{NAME}.{tag}{ending}", f"{NAME}.{TAG}{ending}", tag)
                yield os.path.dirname(canonical), _Use("", layout)
        for uses in self._uses.values():
            yield from ((os.path.dirname(canonical), use) for use in +uses if use.is_suffix)

    def _mirroring(self, canonical: str) -> Iterator[tuple[str, Place]]:
        places = ((path, self._entries[path][0]) for path in self.naming(canonical))
        return ((path, place) for path, place in places if place.mirror == canonical)

    def _reaching(self, path: str) -> Iterator[tuple[str, _Use]]:
        """Yield the layouts that have a place for a file, with their trees, the likeliest first."""
        folder = tree = os.path.dirname(path)
        while True:
            uses = [use for use, _ in (+self._uses[tree]).most_common()] if tree in self._uses else []
            yield from ((tree, use) for use in uses if use.path_for(path, tree))
            if tree == os.path.dirname(tree) or any(use.layout.variant == _UNDER_LOCALES for use in uses):
                break
            tree = os.path.dirname(tree)
        if self._suffixes and (genre := self.workspace.place_of(path).genre) in self._suffixes:
            yield from (
                (folder, use)
                for use, _ in (+self._suffixes[genre]).most_common()
                if use.path_for(path, folder)
            )

    def _count(self, place: Place, step: int) -> None:
        use = _Use(place.locale, place.layout or Layout(PATH, _UNDER_LOCALES, place.locale))
        self._uses.setdefault(place.tree, Counter())[use] += step
        if use.is_suffix and place.genre is not Genre.OTHER:
            self._suffixes.setdefault(place.genre, Counter())[use] += step

    def update(self, path: str, place: Place | None, facts: Tracing | None) -> None:
        if old := self._entries.pop(path, None):
            self._count(old[0], -1)
            for target in old[1]:
                self._by_target[target].discard(path)
                if not self._by_target[target]:
                    del self._by_target[target]
        if place:
            source = facts.source if facts else None
            targets = {place.mirror, *source_paths(path, place, source.text if source else "")}
            self._entries[path] = place, targets
            self._count(place, 1)
            for target in targets:
                self._by_target.setdefault(target, set()).add(path)
