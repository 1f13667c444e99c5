"""What the index keeps of a Markdown file's links and anchors."""

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span


class LinkOutline(Facts, frozen=True):
    """What a file's links may lead to, read without a parse. If all of it is there, no link is broken."""

    paths: tuple[str, ...]  # Decoded, and from the file's folder.
    anchors: tuple[tuple[str, str], ...]  # Each with its path, which is "" for the file itself.
    bundled: tuple[str, ...]  # Paths from a skill's folder.
    is_whole: bool  # False if a link is written in a way that only the parser can read.


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """A link to a local file or anchor, or a path in a code span that leads into a skill's own folders."""

    path: str  # Decoded; "" for an anchor in the same file.
    span: Span  # Of the path.
    anchor: str = ""  # Decoded.
    anchor_span: Span | None = None
    in_code: bool = False
    # For a path in code: the text says that the file comes with the skill.
    is_claimed: bool = False
    # For a path in code: the names near it, any of which may be another skill that has the file.
    names_near: tuple[str, ...] = ()


class LinkFacts(Facts, frozen=True):
    references: tuple[Reference, ...]  # Without placeholders and examples.


class AnchorFacts(Facts, frozen=True):
    names: frozenset[str]  # Every spelling, as `anchor_key` gives it.
    is_whole: bool  # False if the page takes in other files, which have anchors of their own.
