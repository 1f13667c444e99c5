"""What the index keeps of a SKILL.md."""

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span


class Misread(Struct, frozen=True, array_like=True, gc=False):
    """A value that is valid YAML but not what was meant."""

    key: str
    span: Span  # All that was meant.
    cut_at: int | None = None  # Where ` #` ends it early; None if it reads as a list.


class SkillFacts(Facts, frozen=True):
    top: Span
    name: str | None  # None if absent.
    name_span: Span
    description_length: int
    description_span: Span
    misread: tuple[Misread, ...]
