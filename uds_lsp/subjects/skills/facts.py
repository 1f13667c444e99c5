"""What the index keeps of a SKILL.md."""

from enum import StrEnum

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Edit, Span


class Misread(Struct, frozen=True, array_like=True, gc=False):
    """A value that is valid YAML but not what was meant."""

    key: str
    span: Span  # All that was meant.
    cut_at: int | None = None  # Where ` #` ends it early; None if it reads as a list.


class Framing(StrEnum):
    """What keeps a tool from finding a frontmatter."""

    BLANK_ABOVE = "blank above"
    TEXT_ABOVE = "text above"
    OPENER = "opener"
    INVISIBLE = "invisible"  # A character that cannot be seen, on the opener's line.
    CLOSER = "closer"
    EARLY_CLOSER = "early closer"  # An indented `---` inside a value.


class Misframed(Struct, frozen=True, array_like=True, gc=False):
    fault: Framing
    span: Span
    edits: tuple[Edit, ...] = ()  # Those that mend it.


class Field(Struct, frozen=True, array_like=True, gc=False):
    """A top-level key of the frontmatter, with aliases followed."""

    key: str
    key_span: Span
    span: Span  # Of the value, or of the key where the value is empty or takes several lines.
    text: str  # "" for a list or a map.
    reads_as: str = ""  # "a list", "a map", "a number", "a date" or "true or false"; "" for text and null.
    quotable: bool = False  # Quotes around `span` would make it the text that it looks like.
    meant: str = ""  # The known key that this one nearly is.


class SkillFacts(Facts, frozen=True):
    top: Span
    fields: tuple[Field, ...]
    misread: tuple[Misread, ...]
    misframed: tuple[Misframed, ...]
    tag: Span | None  # The first `<tag>` in the description.
    positional: Span | None  # The first `$1` in the body of a skill that takes no arguments.
    description_unread: bool = False  # It has one, on a line that YAML cannot read.

    def field(self, key: str) -> Field | None:
        """Return the field with this key, or else the one that is a near miss of it."""
        exact = next((one for one in self.fields if one.key == key), None)
        return exact or next((one for one in self.fields if one.meant == key), None)

    def text(self, key: str) -> str:
        field = self.field(key)
        return field.text if field else ""
