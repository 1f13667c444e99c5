"""The sections that a root instruction file marks as universal, in any of the standard's three ways."""

import itertools
import re
from collections.abc import Iterator

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown import Heading, Markdown
from uds_lsp.syntax.text import Span

_UNIVERSAL = r"(?:universal|通用|汎用|共通)"
_SPECIFIC = r"(?:project[- ‑]specific|專案(?:特定|專屬|特有)|项目(?:特定|专属|特有)|プロジェクト固有)"
_LABEL = rf"(?:(?P<universal>{_UNIVERSAL})|{_SPECIFIC})"
_IN_HEADING = compiled(rf"(?i)^[\W\d_]*{_LABEL}")
_AFTER_HEADING = compiled(rf"(?i)(?:[(\[（]|[-–—:|] )[\W_]*{_LABEL}[\W_]*$")
_COMMENT = compiled(rf"(?i)<!--\s*(?P<end>/|end\b[ :]*)?(?:begin |start )?{_LABEL}(?P<last>[ :]*end\s*-->)?")
_NOTE = compiled(rf"(?im)^ {{0,3}}>[^\w\n]*(?:\[!\w+\][^\w]*)?_*{_LABEL}")
# "Universal links" and "Universal rendering" are features of a product, and one title is the name of UDS.
_ABOUT_RULES = compiled(
    r"(?i)(?! dev\w* standards)(?:(?: (?:[\w-]+ )?(?:standards?|rules?|guidelines?|conventions?|principles?"
    r"|practices?|instructions?|sections?|content|policies|guidance|requirements|behaviou?r|workflows?)"
    r"| ?(?:標準|标准|規則|规则|規範|规范|準則|准则|原則|原则|ルール|規約))?"
    r"[*_]*(?:[\W_]*$|\s*[:：(（/|&]| [–—-] | for | and ))"
)
_LABEL_ALONE = compiled(r"(?:<!--(?:(?!-->)[\s\S])*-->|(?: {0,3}>.*\n)++)\s*")
_GENERATED = compiled(r"(?s)<!--\s*UDS:[\w:-]*START\s*-->.*?<!--\s*UDS:[\w:-]*END\s*-->")


class _Marked(Struct, frozen=True):
    span: Span
    is_universal: bool


def universal_sections(markdown: Markdown) -> list[Span]:
    """Return the universal stretches of a file, in order. A file that marks no other kind has none."""
    if not re.search(f"(?i){_SPECIFIC}", markdown.text):
        return []
    headings = list(markdown.headings())
    marked = [*_by_headings(markdown, headings), *_by_lines(markdown, headings)]
    if all(one.is_universal for one in marked):
        return []
    generated = [Span(*found.span()) for found in _GENERATED.finditer(markdown.text)]
    cuts = sorted(
        {at for span in (*(one.span for one in marked), *generated) for at in (span.start, span.end)}
    )
    found = []
    for start, end in itertools.pairwise(cuts):
        around = [one for one in marked if one.span.start <= start < one.span.end]
        # The mark that came last decides.
        is_universal = (
            around and max(around, key=lambda one: (one.span.start, not one.is_universal)).is_universal
        )
        if is_universal and not any(span.start <= start < span.end for span in generated):
            found.append(Span(start, end))
    return found


def _by_headings(markdown: Markdown, headings: list[Heading]) -> Iterator[_Marked]:
    for heading in headings:
        label = _AFTER_HEADING.search(heading.text) or _IN_HEADING.match(heading.text)
        if label is None or (label["universal"] and not _ABOUT_RULES.match(heading.text, label.end())):
            continue
        if label["universal"] and re.search(f"(?i){_SPECIFIC}", heading.text):
            continue  # "Universal vs Project-Specific" explains the two.
        end = _end_of(markdown, headings, heading.span.start, heading.level)
        yield _Marked(Span(heading.span.start, end), bool(label["universal"]))


def _by_lines(markdown: Markdown, headings: list[Heading]) -> Iterator[_Marked]:
    """Yield what each comment and each quoted note marks, which ends at the next of them at the latest."""
    text = markdown.text
    labels = [
        label
        for label in sorted([*_COMMENT.finditer(text), *_NOTE.finditer(text)], key=re.Match.start)
        if not markdown.in_code(label.start())
        and (_is_comment(label) or not label["universal"] or _ABOUT_RULES.match(_rest_of_line(label)))
    ]
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        if _is_comment(label) and (label["end"] or label["last"]):
            continue
        start = label.start()
        above = next((one for one in reversed(headings) if one.span.start < start), None)
        below = next((one for one in headings if one.span.start > start), None)
        opens_section = above is not None and not text[above.span.end : start].strip(" \t\r\n=-")
        leads_heading = below is not None and _LABEL_ALONE.fullmatch(text, start, below.span.start)
        if below and leads_heading and not (opens_section and above and above.level < below.level):
            # It stands before a heading, and so covers that section and those beside it.
            end = _end_of(markdown, headings, below.span.start, below.level - 1)
        else:
            end = _end_of(markdown, headings, start, above.level if above else 0)
        yield _Marked(
            Span(start, min(end, following.start()) if following else end), bool(label["universal"])
        )


def _is_comment(label: re.Match[str]) -> bool:
    return label.re.pattern == _COMMENT.pattern


def _rest_of_line(label: re.Match[str]) -> str:
    return label.string[label.end() : label.end() + 200].partition("\n")[0]


def _end_of(markdown: Markdown, headings: list[Heading], start: int, level: int) -> int:
    """Return where the first heading after `start` with this level or a higher one is."""
    later = (one.span.start for one in headings if one.span.start > start and one.level <= level)
    return next(later, len(markdown.text))
