"""The headings of a plainly written file, which need no parse of its paragraphs, lists and tables."""

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown import Heading, Markdown
from uds_lsp.syntax.markdown.parse import heading_in
from uds_lsp.syntax.text import Span

# A line that may be a heading, an underline or the start of HTML.
_LINE = compiled(r"\n( {0,3})(?:(#{1,6})(?=[ \t\r\n]|\Z)[^\n]*|[-=]+[ \t\r]*(?=\n|\Z)|(<)[^\n]*)")
_RAW_HTML = compiled(r"(?i)<(?:[!?]|pre|script|style|textarea)")
_MAY_HIDE = compiled(r"<(?:!--(?![^\n]*-->)|(?i:script|style|textarea)\b)")
_BLANK_LINE = compiled(r"\n[ \t\r]*\n")


def outline_headings(markdown: Markdown) -> list[Heading]:
    """Return what `Markdown.headings` yields, without the full parse wherever the answer is known."""
    found = _plain_headings(markdown)
    return list(markdown.headings()) if found is None else found


def _plain_headings(markdown: Markdown) -> list[Heading] | None:
    """Return the headings, or None if HTML, an underline or indentation leaves any in doubt."""
    text = markdown.text
    padded = "\n" + text  # So a match starts at the offset that its line has in the text.
    if _MAY_HIDE.search(text):
        return None
    fences = [fence.span for fence in markdown.fences]
    starts = [markdown.body_start, *(span.end + 1 for span in fences)]
    headings = []
    for start, end in zip(starts, [*(span.start for span in fences), len(text)], strict=True):
        html_end = 0
        for line in _LINE.finditer(padded, start - (start > markdown.body_start), end + 1):
            at = line.start()
            if line[2]:
                if line[1] or at < html_end:
                    return None
                heading = heading_in(text, Span(at, line.end() - 1), len(line[2]))
                headings += [heading] * heading.in_outline
            elif line[3]:
                if line[0].lstrip().startswith("<!--") and line[0].rstrip().endswith("-->"):
                    continue
                if _RAW_HTML.search(line[0]):
                    return None
                if at >= html_end:
                    blank = _BLANK_LINE.search(text, at)
                    html_end = blank.start() if blank else len(text)
            elif at > markdown.body_start and padded[padded.rfind("\n", 0, at) : at].strip():
                return None
    return headings
