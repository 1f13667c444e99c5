"""What the texts of a variant and its canonical file show side by side, kept until either changes."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Literal

from msgspec import Struct
from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from uds_lsp.index.cache import CacheFile
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.index.workers import in_chunks
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.alignment import Alignment, align_outlines
from uds_lsp.subjects.i18n.outline import Outline, checksum_of
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.consulting import unconsulted
from uds_lsp.workspace.disk import read_text
from uds_lsp.workspace.roles import Role

_FEW = 12  # After this many comparisons one at a time, the rest are made together.


class Difference(Struct, frozen=True, array_like=True, gc=False):
    """A line of a code block that is not as in the canonical file, or is absent."""

    kind: Literal["command", "number", "absent", "block"]
    source: Span
    target: Span  # For an absent command, the first line of the block. For a block, the heading.
    wanted: str = ""  # The number or the command in the canonical file.
    found: str = ""


class Changes(Struct, frozen=True, array_like=True, gc=False):
    """What the canonical file has had done to it that the variant has not."""

    changed: tuple[int, ...] = ()  # Sections of the canonical file.
    removed: tuple[int, ...] = ()  # Sections of the variant whose source is gone.
    pairs: dict[int, int] | None = None  # Where the history shows that the texts alone pair them wrongly.


class Comparison(Struct, array_like=True, gc=False):
    checksums: tuple[int, int]
    pairs: dict[int, int]
    fenced: dict[int, int]
    differences: list[Difference]
    is_copy: bool
    # The changes are found later, and hold for as long as the same two committed texts are the start.
    blobs: tuple[str, str] = ("", "")
    changes: Changes | None = None


class Comparisons(Store):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._by_variant: dict[str, Comparison] = {}
        self._file: CacheFile[dict[str, Comparison]] | None = None
        self._unsaved = False
        self._misses = 0
        self._in_editor: dict[str, tuple[Alignment, Comparison]] = {}  # The last of each pair with a buffer.

    def between(self, canonical: File, variant: File, source: Outline, target: Outline) -> Comparison:
        if not (canonical.signature and variant.signature):
            return self._as_edited(canonical, variant, source, target)
        if self._file is None and self.project.is_listed:  # For a few files, comparing is quicker.
            self._file = CacheFile(self.project.root, "comparisons", dict[str, Comparison])
            self._by_variant = (self._file.load() or {}) | self._by_variant
        if not self._has(variant, source, target):
            self._misses += 1
            if self._misses == _FEW and self._file:
                self._compare_ahead()
        if not self._has(variant, source, target):
            texts = (self.project.workspace.read(file.path).text for file in (canonical, variant))
            self._by_variant[self._key(variant)] = compare(
                source, target, *texts, locale=variant.place.locale
            )
            self._unsaved = True
        return self._by_variant[self._key(variant)]

    def _as_edited(self, canonical: File, variant: File, source: Outline, target: Outline) -> Comparison:
        """Compare what is in an editor. Typing within a paragraph leaves the pairs as they were."""
        before, last = self._in_editor.get(variant.path, (None, None))
        if last and last.checksums == (source.checksum, target.checksum):
            return last
        source_text, target_text = (
            self.project.workspace.read(file.path).text for file in (canonical, variant)
        )
        locale = variant.place.locale
        if before and last and _same_form(before.canonical, source) and _same_form(before.variant, target):
            now = Alignment(source, target, last.pairs)
            found = _differences_after(before, last.differences, now, (source_text, target_text), locale)
            is_copy = last.is_copy
            if is_copy or target.checksum != before.variant.checksum:
                is_copy = _is_copy(source, target, source_text, target_text, locale)
            fresh = Comparison((source.checksum, target.checksum), last.pairs, last.fenced, found, is_copy)
        else:
            fresh = compare(source, target, source_text, target_text, locale=locale)
        self._in_editor[variant.path] = Alignment(source, target, fresh.pairs), fresh
        return fresh

    def _key(self, variant: File) -> str:
        """Return what a comparison is kept under, which holds in any checkout."""
        return f"{variant.place.locale} {variant.path.removeprefix(self.project.root)}"

    def _has(self, variant: File, source: Outline, target: Outline) -> bool:
        known = self._by_variant.get(self._key(variant))
        return known is not None and known.checksums == (source.checksum, target.checksum)

    def _compare_ahead(self) -> None:
        """Compare on every core the saved variants that are about to be asked for."""
        project, orders = self.project, []
        with unconsulted():
            pairs = [pair for pair in outlined_pairs(project) if all(file.signature for file in pair)]
            project.read_ahead([Outline], {file.path: file for pair in pairs for file in pair}.values())
            for canonical, variant in pairs:
                source, target = project.facts(Outline, canonical), project.facts(Outline, variant)
                if (
                    source
                    and target
                    and source.by_keys == target.by_keys
                    and not self._has(variant, source, target)
                ):
                    orders.append(
                        (canonical.path, variant.path, variant.place.locale, encode((source, target)))
                    )
        results = chain.from_iterable(in_chunks(_compare_saved, orders, list[Comparison | None]))
        found = {
            self._key(project.known_file(order[1])): one
            for one, order in zip(results, orders, strict=True)
            if one
        }
        self._by_variant |= found
        self._unsaved |= bool(found)

    def changes(
        self, comparison: Comparison, blobs: tuple[str, str], find: Callable[[], Changes | None]
    ) -> Changes | None:
        if comparison.blobs != blobs or comparison.changes is None:
            comparison.changes, comparison.blobs = find(), blobs
            self._unsaved |= comparison.changes is not None
        return comparison.changes

    def save(self) -> None:
        if self._file and self._unsaved:
            keys = (self._key(self.project.known_file(path)) for path in self.project.paths_read())
            self._file.save({key: self._by_variant[key] for key in keys if key in self._by_variant})
            self._unsaved = False


def outlined_pairs(project: Project) -> Iterator[tuple[File, File]]:
    """Yield, with its canonical file first, each variant that has been outlined, as one in a check is."""
    for file in list(project.files.values()) if project.is_listed else ():
        is_wanted = file.place.role is Role.VARIANT and Outline.__name__ in file.facts
        if is_wanted and (canonical := drift.canonical_of(project, file)):
            yield canonical, file


def _compare_saved(canonical: str, variant: str, locale: str, outlines: bytes) -> Comparison | None:
    source, target = decode(outlines, type=tuple[Outline, Outline])
    try:
        return compare(source, target, read_text(canonical), read_text(variant), locale=locale)
    except Exception:  # It is tried again for that file alone, which reports the fault.
        return None


def compare(
    source: Outline, target: Outline, source_text: str, target_text: str, *, locale: str
) -> Comparison:
    alignment = align_outlines(source, target, source_text, target_text)
    found = differences_in(alignment, source_text, target_text, locale)
    is_copy = _is_copy(source, target, source_text, target_text, locale)
    # Those of the texts, so that nothing is kept for an outline whose file has changed meanwhile.
    checksums = checksum_of(source_text), checksum_of(target_text)
    return Comparison(checksums, alignment.pairs, alignment.fenced, found, is_copy)


def _is_copy(source: Outline, target: Outline, source_text: str, target_text: str, locale: str) -> bool:
    from uds_lsp.subjects.i18n.own_text import is_copy

    return is_copy(
        source_text[source.sections[0].own.start :], target_text[target.sections[0].own.start :], locale
    )


def _same_form(before: Outline, now: Outline) -> bool:
    """Say whether an edit touched one section at most, and left its level and its blocks alone."""
    if before.checksum == now.checksum or len(before.sections) != len(now.sections):
        return before.checksum == now.checksum
    pairs = list(zip(before.sections, now.sections, strict=True))
    edited = [(old, new) for old, new in pairs if old.digest != new.digest or old.keys != new.keys]
    return len(edited) < 2 and all(
        (old.level, old.shape, old.keys) == (new.level, new.shape, new.keys) for old, new in edited
    )


def _differences_after(
    before: Alignment, known: list[Difference], now: Alignment, texts: tuple[str, str], locale: str
) -> list[Difference]:
    """Return the differences after an edit. Those in the sections that it did not touch have only moved."""
    sources, targets = _shifts(before.canonical, now.canonical), _shifts(before.variant, now.variant)
    edited = {
        ours: theirs for ours, theirs in now.pairs.items() if ours not in sources or theirs not in targets
    }
    found = differences_in(Alignment(now.canonical, now.variant, edited), *texts, locale)
    for one in known:
        if (ours := before.canonical.section_at(one.source.start)) not in edited:
            source, target = _moved(one.source, sources[ours]), _moved(one.target, targets[now.pairs[ours]])
            found.append(replace(one, source=source, target=target))
    return found


def _shifts(before: Outline, now: Outline) -> dict[int, int]:
    """Return how far each section has moved that has kept its text."""
    return {
        index: new.own.start - old.own.start
        for index, (old, new) in enumerate(zip(before.sections, now.sections, strict=True))
        if old.digest == new.digest and old.own.end - old.own.start == new.own.end - new.own.start
    }


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def differences_in(alignment: Alignment, source_text: str, target_text: str, locale: str) -> list[Difference]:
    """Return the commands and numbers that differ in all the paired sections."""
    from uds_lsp.subjects.i18n.code_blocks import differences

    ours, theirs = alignment.canonical.sections, alignment.variant.sections
    return [
        found
        for source, target in alignment.pairs.items()
        if ours[source].blocks or (alignment.canonical.by_keys and ours[source].shape)
        for found in differences(ours[source], source_text, theirs[target], target_text, locale)
    ]
