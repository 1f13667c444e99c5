"""The HTML in a Markdown file, which the Markdown parser finds but does not read."""

import re
from collections.abc import Iterator
from html import unescape

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown.regions import Link
from uds_lsp.syntax.text import Span

_TOKEN = compiled(r"""<!--|<([A-Za-z][\w.:-]*+)((?:[^<>"']++|"[^"]*+"|'[^']*+')*+)>""")
_ATTRIBUTE = compiled(r"""([^\s"'=/]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_ADDRESSES = ("href", "src", "srcset", "poster", "data")
_CANDIDATE = compiled(r"([^\s,]\S*?)(?:,+(?=\s|\Z)|\s[^,]*|\Z)")  # Of a srcset: a URL, then its size.
_RAW_TEXT = ("script", "style", "textarea")
_BLANK_LINE = compiled(r"\n[ \t\r]*\n")


def hidden_spans(text: str, pieces: list[tuple[Span, bool]]) -> list[Span]:
    """Return the comments, and the content of scripts and styles.

    Each piece is a stretch of HTML, with whether it is a block.
    """
    hidden: list[Span] = []
    at = 0
    for piece, is_block in pieces:
        at = max(at, piece.start)
        while at < piece.end and (token := _TOKEN.search(text, at, piece.end)):
            at = token.end()
            if token[1] is None:
                closer = text.find("-->", token.start() + 2)
                at = closer + 3 if closer >= 0 else len(text)
                hidden.append(Span(token.start(), at))
            elif token[1].lower() in _RAW_TEXT:
                # Prose names a tag and never closes it, so in a paragraph the search ends with the paragraph.
                blank = None if is_block else _BLANK_LINE.search(text, at)
                end = re.compile(f"(?i)</{token[1]}").search(text, at, blank.start() if blank else len(text))
                if end or is_block:
                    at = end.start() if end else piece.end
                    hidden.append(Span(token.end(), at))
    return hidden


def addresses(text: str, piece: Span) -> Iterator[Link]:
    """Yield the addresses in the attributes of the tags in a stretch of HTML."""
    for token in _TOKEN.finditer(text, piece.start, piece.end):
        for attribute in _ATTRIBUTE.finditer(text, *token.span(2)) if token[1] else ():
            name, value = attribute[1].lower(), attribute.lastindex or 1
            if name in _ADDRESSES and value > 1:
                start, end = attribute.span(value)
                if name == "srcset":
                    spans = [found.span(1) for found in _CANDIDATE.finditer(text, start, end)]
                else:
                    written = attribute[value]
                    spans = [(end - len(written.lstrip()), start + len(written.rstrip()))]
                for start, end in spans:
                    if start < end:
                        yield Link("html", Span(*token.span()), unescape(text[start:end]), Span(start, end))


def holds_markdown(text: str, block: Span) -> bool:
    """Say whether a site generator reads a block as Markdown: `<div markdown>`, or MDX's `<Tabs>`."""
    return any(
        re.match("[A-Z][a-z]", token[1])
        or any(found[1] == "markdown" for found in _ATTRIBUTE.finditer(token[2]))
        for token in _TOKEN.finditer(text, block.start, block.end)
        if token[1]
    )
