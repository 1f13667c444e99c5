"""The parts of a Markdown file, as data, and the search for its frontmatter."""

from typing import Literal

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Span

_OPENER = compiled(r"(\s*\n)?---[ \t]*\r?\n")
_CLOSER = compiled(r"\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_FIRST_KEY = compiled(r"(?:[ \t]*(?:#.*)?\r?\n){0,50}[\w\"'-]+[ \t]*:")
_UNCLOSED_END = compiled(r"\n[ \t\r]*\n(?![ \t])")


class Frontmatter(Struct, frozen=True):
    opener: int
    yaml: Span
    end: int  # Where the body starts.
    closed: bool


class Fence(Struct, frozen=True):
    span: Span  # With both fence lines.
    language: str  # In lower case; "" if untagged.
    content: Span


class Heading(Struct, frozen=True):
    level: int
    span: Span  # The whole line, without an underline.
    text: str
    text_start: int
    # False for one inside a quotation or a list, and for lines that only happen to stand above a rule.
    in_outline: bool = True


class Link(Struct, frozen=True):
    """A link, an image, a link definition, or an address in an HTML tag."""

    kind: Literal["inline", "reference", "definition", "html"]
    span: Span  # All of it; in HTML, the tag.
    url: str  # With Markdown's escapes and entities resolved, but not its percent signs.
    destination: (
        Span  # Where the URL is written, without brackets or quotes. A reference has its definition's.
    )
    text: Span | None = None
    label: Span | None = None  # What ties a reference to its definition. In `[a]` and `[a][]` it is the text.


def find_frontmatter(text: str) -> Frontmatter | None:
    opener = _OPENER.match(text)
    if opener is None:
        return None
    start, dashes = opener.end(), len(opener[1] or "")
    closer = _CLOSER.search(text, start - 1)
    # After blank lines, or with no closing line, the dashes may be a rule: then a key must follow.
    if (dashes or not closer) and not _FIRST_KEY.match(text, start):
        return None
    if closer:
        return Frontmatter(dashes, Span(start, closer.start() + 1), closer.end(), closed=True)
    blank = _UNCLOSED_END.search(text, start)
    end = blank.start() + 1 if blank else len(text)
    return Frontmatter(dashes, Span(start, end), end, closed=False)
