"""Which section of a variant translates which section of its canonical file."""

from msgspec import Struct

from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.workspace.document import Document


class Alignment(Struct, frozen=True):
    """Sections are given by their index in the outlines."""

    canonical: Outline
    variant: Outline
    pairs: dict[int, int]  # From the canonical's section to the variant's.

    @property
    def missing(self) -> list[int]:
        """The canonical's sections that have no counterpart."""
        return [index for index in range(len(self.canonical.sections)) if index not in self.pairs]

    @property
    def extra(self) -> list[int]:
        """The variant's sections that have no counterpart."""
        paired = set(self.pairs.values())
        return [index for index in range(len(self.variant.sections)) if index not in paired]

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


def align(canonical: Document, variant: Document) -> Alignment:
    from uds_lsp.subjects.i18n.pairing import pair_sections
    from uds_lsp.subjects.i18n.read_outline import outline_of

    source, target = outline_of(canonical), outline_of(variant)
    return Alignment(source, target, pair_sections(source, target, canonical.text, variant.text))
