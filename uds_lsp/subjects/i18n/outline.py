"""A file as a list of sections: the unit in which a variant is compared with its canonical file."""

from bisect import bisect_right

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.index.versions import text_digest
from uds_lsp.syntax.text import Span

# In a comment, it marks a section that was copied from the canonical file and is still to be translated.
TRANSLATE_MARK = "uds-lsp: translate"
# In a comment, with a hash, it says which text of the canonical file a variant follows.
SYNCED_MARK = "uds-lsp: synced"
OPENING = "(opening text)"
NUMBER = "0"


def checksum_of(text: str) -> int:
    return int.from_bytes(text_digest(text)[:8])


class Section(Struct, frozen=True, array_like=True, gc=False):
    """A heading with its text or, in YAML, a key or a list item that has an `id`."""

    title: str  # The heading's text, or the dotted path of keys.
    level: int
    heading: Span
    own: Span  # From the heading to the first subsection.
    whole: Span  # With the subsections.
    digest: int  # Of the own text, whatever its white space.
    # A letter for each block, list item and table row of the own text. In YAML it is NUMBER or empty.
    shape: str = ""
    blocks: tuple[Span, ...] = ()  # The fenced code blocks, with their fences.
    pending: bool = False  # It has the mark.
    keys: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.title or OPENING


class Outline(Facts, frozen=True):
    """The first section is the text before any heading, which may be empty."""

    sections: tuple[Section, ...]
    checksum: int  # Of the whole text.
    by_keys: bool = False  # The file is YAML.
    synced: str = ""  # The hash in a `uds-lsp: synced` comment, which stands in for `source_hash`.

    @property
    def size(self) -> int:
        """How many sections there are to translate. Of YAML, only the two outer levels of keys count."""
        deepest = 2 if self.by_keys else 6
        return max(1, sum(0 < one.level <= deepest for one in self.sections))

    def section_at(self, offset: int) -> int:
        """Return the index of the last section that starts at or before an offset."""
        return max(0, bisect_right(self.sections, offset, key=lambda section: section.own.start) - 1)

    def outermost(self, indexes: list[int]) -> list[int]:
        """Return these sections without the YAML keys that lie within others of them."""
        paths = {self.sections[at].keys for at in indexes} - {()}
        return [at for at in indexes if self.sections[at].keys[:-1] not in paths]

    def parent_of(self, index: int) -> int:
        """Return the index of the section that holds this one, or 0 for one at the top."""
        level = self.sections[index].level
        return next((at for at in range(index - 1, 0, -1) if self.sections[at].level < level), 0)
