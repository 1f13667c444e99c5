"""What documents state under their title, outside frontmatter: `- **Related**: SPEC-001`, a status."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from uds_lsp.subjects.graph.relations import field_named
from uds_lsp.syntax.markdown import Markdown
from uds_lsp.syntax.text import Span, line_at, next_line

_LABEL = r"[^\s*|:：\[`][^*|:：\n]{0,30}"
_LINE = re.compile(
    rf"^[ \t>]*(?:[-*+][ \t]+)?(?:\*\*|__)?({_LABEL}?)(?:\*\*|__)?[ \t]*[:：](?:\*\*|__)?[ \t]*([^\r\n]*)"
    rf"|^\|[ \t]*(?:\*\*)?({_LABEL}?)[:：]?(?:\*\*)?[ \t]*\|[ \t]*((?:\\\||[^|\r\n])*+)\|[ \t]*\r?$",
    re.MULTILINE,
)
_SENTENCE = re.compile(
    r"^[ \t>*_-]*(super[sc]eded by|super[sc]edes|depends on)[*_]*[ \t]+([^\r\n]*)",
    re.MULTILINE | re.IGNORECASE,
)
_IN_STATUS = re.compile(
    r"(?i)(?:^|[.;,(—-]|\band\b)[\s*_\"']*(?:part(?:ial)?ly )?"
    r"(super[sc]ede(?:d by|s))[*_]*:?[ \t]+(?=(.{0,500}))"
    r"|(?<![未不將将])被 ?([^\n]{1,200}?) ?取代"
)
_WRAPPED = re.compile(r"\r?\n[ \t>]*[\[`A-Z][^:：\r\n]*(?=[\r\n]|\Z)")
_STATUS_LABELS = ("status", "狀態", "状态")
_SECTION_TITLES = (
    r"(?:[\d.]+ +)?(?:(status|狀態|状态)|metadata|meta|links|relations|dependencies|related"
    r"(?: (?:specs|decisions|adrs))?|依賴|依赖|相關|相关|基本資訊|基本信息)(?: *[|/(（].*)?:?"
)
_HEADER_SECTION = re.compile(_SECTION_TITLES + "$", re.IGNORECASE)
_MAYBE_SECTION = re.compile(rf"#[ \t]++(?i:{_SECTION_TITLES})[ \t#\r]*$", re.MULTILINE)
_MAYBE_UNDERLINED = rf"(?m)^ *(?i:{_SECTION_TITLES})[ \t\r]*\n *-"
# No label, and nothing that could hide the heading that follows, stands above the first section.
_BARE_TOP = re.compile(r"[^:：|`~<#]*+(?:# [^:：|`~<#]*+)?(?<=\n)#{2,6} \w")
_FIRST_LINE = re.compile(r"\S[^\r\n]*")
_MAX_SECTIONS = 200
_REACH = 4000  # A header is short. This bounds the search in a file with no sections.


class HeaderLine(Struct, frozen=True):
    label: str
    value: Span
    line: Span
    in_status: bool = False  # A sentence or the first line of a `## Status` section.

    @property
    def is_status(self) -> bool:
        return self.label.lower() in _STATUS_LABELS


def header_lines(markdown: Markdown) -> Iterator[HeaderLine]:
    """Yield the lines above the first section, and those in sections such as Status and Metadata."""
    text = markdown.text
    headings = (heading for heading in markdown.headings() if heading.level > 1)
    # The first section is cheap to find. The others take a full parse, so a title must promise something.
    promising = _MAYBE_SECTION.search(text, markdown.body_start) or (
        re.compile(r"\n--(?<!\n\n--)").search(text, markdown.body_start)
        and re.search(_MAYBE_UNDERLINED, text)
    )
    if not promising and _BARE_TOP.match(text, markdown.body_start):
        return
    sections = list(islice(headings, _MAX_SECTIONS if promising else 1))
    ends = [*(section.span.start for section in sections), len(text)]
    yield from _lines(markdown, markdown.body_start, ends[0])
    for section, end in zip(sections, ends[1:], strict=True):
        if title := _HEADER_SECTION.match(section.text[:80]):
            start = section.span.end
            if not text[section.span.start : section.text_start].strip():
                start = line_at(text, next_line(text, start)).end  # Past its underline.
            if title[1] and (first := _first_shown_line(markdown, start, end)):
                yield HeaderLine("status", first, first, in_status=True)
            yield from _lines(markdown, start, end, sentences=bool(title[1]))


def _first_shown_line(markdown: Markdown, start: int, end: int) -> Span | None:
    while found := _FIRST_LINE.search(markdown.text, start, end):
        if (hidden := markdown.hidden_at(found.start())) is None:
            return Span(*found.span())
        start = hidden.end
    return None


def superseding(text: str, status: Span) -> Iterator[HeaderLine]:
    """The relations in a status such as `Accepted. Supersedes ADR-0004`; not `will be superseded by`."""
    written = text[status.start : status.end]
    for found in _IN_STATUS.finditer(written):
        label, value = found[1] or "被取代", found.span(2 if found[1] else 3)
        yield HeaderLine(
            label, Span(status.start + value[0], status.start + value[1]), status, in_status=True
        )


def _value_end(text: str, found: re.Match[str]) -> int:
    """A value goes on in the list below an empty one, and on the next line after a comma."""
    end = found.end()
    if not found[2].strip():
        marker = re.match(r"[ \t]*(?=[-*+][ \t])", found[0])
        deeper = f"{{{len(marker[0]) + 1},}}" if marker else "*"
        items = re.compile(rf"(?:\r?\n[ \t]{deeper}[-*+][ \t](?!\*\*)[^\r\n]*){{1,200}}").match(text, end)
        return items.end() if items else end
    while end - found.end() < _REACH and text[found.start() : end].rstrip().endswith((",", "，", "、")):
        if (more := _WRAPPED.match(text, end)) is None:
            break
        end = more.end()
    return end


def _is_shown(markdown: Markdown, offset: int) -> bool:
    return not markdown.in_code_block(offset) and not markdown.hidden_at(offset)


def _lines(markdown: Markdown, start: int, end: int, *, sentences: bool = False) -> Iterator[HeaderLine]:
    text = markdown.text
    if end > start + _REACH:
        end = min(end, text.find("\n", start + _REACH) + 1 or end)
    for found in _LINE.finditer(text, start, end):
        if _is_shown(markdown, found.start(1 if found[1] else 3)):
            if found[1]:
                last = _value_end(text, found) if field_named(found[1]) else found.end()
                yield HeaderLine(found[1].strip(), Span(found.start(2), last), Span(found.start(), last))
            else:
                yield HeaderLine(found[3].strip(), Span(*found.span(4)), Span(*found.span()))
    for found in _SENTENCE.finditer(text, start, end) if sentences else ():
        if _is_shown(markdown, found.start(1)):
            yield HeaderLine(found[1], Span(*found.span(2)), Span(*found.span()), in_status=True)
