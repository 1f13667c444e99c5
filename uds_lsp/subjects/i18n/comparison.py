"""What the texts of a variant and its canonical file show side by side, kept until either changes."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from uds_lsp.index.cache import CacheFile
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.subjects.i18n.alignment import Alignment, align_outlines
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.syntax.text import Span


class Difference(Struct, frozen=True, array_like=True, gc=False):
    """A line of a code block that is not as in the canonical file, or is absent."""

    kind: Literal["command", "number", "absent"]
    source: Span
    target: Span  # For an absent command, the first line of the block.
    wanted: str = ""  # The number or the command in the canonical file.
    found: str = ""


class Changes(Struct, frozen=True, array_like=True, gc=False):
    """What the canonical file has had done to it that the variant has not."""

    changed: tuple[int, ...] = ()  # Sections of the canonical file.
    removed: tuple[int, ...] = ()  # Sections of the variant whose source is gone.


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

    def between(self, canonical: File, variant: File, source: Outline, target: Outline) -> Comparison:
        if self._file is None and self.project.is_listed:  # For a few files, comparing is quicker.
            self._file = CacheFile(self.project.root, "-comparisons", dict[str, Comparison])
            self._by_variant = (self._file.load() or {}) | self._by_variant
        known = self._by_variant.get(variant.path)
        if known is None or known.checksums != (source.checksum, target.checksum):
            texts = (self.project.workspace.read(file.path).text for file in (canonical, variant))
            known = compare(source, target, *texts, locale=variant.place.locale)
            self._by_variant[variant.path], self._unsaved = known, True
        return known

    def changes(
        self, comparison: Comparison, blobs: tuple[str, str], find: Callable[[], Changes | None]
    ) -> Changes | None:
        if comparison.blobs != blobs or comparison.changes is None:
            comparison.changes, comparison.blobs = find(), blobs
            self._unsaved |= comparison.changes is not None
        return comparison.changes

    def save(self) -> None:
        if self._file and self._unsaved:
            files = self.project.paths_read()
            self._file.save({path: one for path, one in self._by_variant.items() if path in files})
            self._unsaved = False


def compare(
    source: Outline, target: Outline, source_text: str, target_text: str, *, locale: str
) -> Comparison:
    from uds_lsp.subjects.i18n.own_text import is_copy

    alignment = align_outlines(source, target, source_text, target_text)
    found = differences_in(alignment, source_text, target_text, locale)
    bodies = source_text[source.sections[0].own.start :], target_text[target.sections[0].own.start :]
    return Comparison(
        (source.checksum, target.checksum), alignment.pairs, alignment.fenced, found, is_copy(*bodies, locale)
    )


def differences_in(alignment: Alignment, source_text: str, target_text: str, locale: str) -> list[Difference]:
    """Return the commands and numbers that differ in all the paired sections."""
    from uds_lsp.subjects.i18n.code_blocks import differences

    ours, theirs = alignment.canonical.sections, alignment.variant.sections
    return [
        found
        for source, target in alignment.pairs.items()
        if (ours[source].blocks and theirs[target].blocks)
        or (alignment.canonical.by_keys and ours[source].shape)
        for found in differences(ours[source], source_text, theirs[target], target_text, locale)
    ]
