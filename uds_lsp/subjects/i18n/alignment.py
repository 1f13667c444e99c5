"""Which section of a variant translates which section of its canonical file."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.outline import Outline, Section
from uds_lsp.workspace.document import Document

_TITLE_WORD = compiled(r"[a-z0-9]+")
_HEADING = compiled(r"\n(#{1,6}) ")


class Alignment(Struct, frozen=True):
    """Sections are given by their index in the outlines."""

    canonical: Outline
    variant: Outline
    pairs: dict[int, int]  # From the canonical's section to the variant's.
    # The canonical's sections that the variant has inside a fence, with the section that holds that fence.
    fenced: dict[int, int] = {}

    @property
    def missing(self) -> list[int]:
        """The canonical's sections that have no counterpart."""
        indexes = range(len(self.canonical.sections))
        return [index for index in indexes if index not in self.pairs and index not in self.fenced]

    @property
    def extra(self) -> list[int]:
        """The variant's sections that have no counterpart."""
        paired = set(self.pairs.values())
        return [index for index in range(len(self.variant.sections)) if index not in paired]

    def in_doubt(self, missing: Iterable[int]) -> set[int]:
        """Return those of the missing sections that a freely rewritten one nearby could stand for."""
        sources, targets = self.canonical.sections, self.variant.sections
        if self.canonical.by_keys:
            return set()
        sure = [
            (0, 0),
            *sorted(one for one in self.pairs.items() if one[0] and _match(sources[one[0]], targets[one[1]])),
        ]
        settled, doubtful = {target for _, target in sure}, set()
        for index in missing:
            after = bisect_left(sure, (index, 0))
            end = sure[after][1] if after < len(sure) else len(targets)
            # One more on each side, since two sections may have changed places.
            nearby = set(range(max(1, sure[after - 1][1] - 1), min(end + 2, len(targets)))) - settled
            if any(targets[at].level == sources[index].level for at in nearby):
                doubtful.add(index)
        return doubtful

    def source_of(self, index: int) -> int | None:
        """Return the canonical's section that a section of the variant translates, if any."""
        return next((source for source, target in self.pairs.items() if target == index), None)

    def place_for(self, index: int) -> int:
        """Return the offset in the variant at which a missing section of the canonical belongs."""
        sources, targets = self.canonical.sections, self.variant.sections
        level = sources[index].level
        for before in range(index - 1, 0, -1):
            if before in self.pairs and sources[before].level <= level:
                target = targets[self.pairs[before]]
                return target.whole.end if sources[before].level == level else target.own.end
            level = min(level, sources[before].level)
        return targets[0].own.end


def _match(source: Section, target: Section) -> bool:
    """Say whether two paired sections plainly are one: by a word in their titles, or by all their blocks."""
    if source.shape.strip("p") == target.shape.strip("p") or source.title == target.title:
        return True
    return not set(_TITLE_WORD.findall(source.title.lower())).isdisjoint(
        _TITLE_WORD.findall(target.title.lower())
    )


def align(canonical: Document, variant: Document) -> Alignment:
    from uds_lsp.subjects.i18n.read_outline import outline_of

    return align_outlines(outline_of(canonical), outline_of(variant), canonical.text, variant.text)


def align_outlines(source: Outline, target: Outline, source_text: str, target_text: str) -> Alignment:
    from uds_lsp.subjects.i18n.pairing import pair_sections

    pairs = pair_sections(source, target, source_text, target_text)
    return Alignment(source, target, pairs, _fenced(source, target, pairs, source_text, target_text))


def _fenced(source: Outline, target: Outline, pairs: dict[int, int], *texts: str) -> dict[int, int]:
    """Find the sections whose headings only seem to be missing.

    A fence within a fence of the same length ends the outer one. Where only one file has that fault, the
    same line is a heading in one and an example in the other.
    """

    def levels(section: Section, text: str) -> Counter[int]:
        return Counter(
            len(marks) for span in section.blocks for marks in _HEADING.findall(text, span.start, span.end)
        )

    found: dict[int, int] = {}
    before, spare = 0, None
    for index, section in enumerate(source.sections if not source.by_keys else ()):
        if index in pairs:
            before, spare = index, None
        elif (host := target.sections[pairs[before]]).blocks and section.level > 1:
            if spare is None:
                spare = levels(host, texts[1]) - levels(source.sections[before], texts[0])
            if spare[section.level] > 0:
                spare[section.level] -= 1
                spare.subtract(levels(section, texts[0]))
                found[index] = pairs[before]
    return found
