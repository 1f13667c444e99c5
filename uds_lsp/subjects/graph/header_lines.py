"""What documents state under their title, outside frontmatter: `- **Related**: SPEC-001`, a status."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import sentences
from uds_lsp.subjects.graph.columns import columns
from uds_lsp.subjects.graph.relations import STATUS_LABELS, SUPERSEDING, field_named
from uds_lsp.syntax.markdown import Heading, Markdown
from uds_lsp.syntax.text import Span, covers, line_at, next_line

_LABEL = r"[^\s*|:：\[`][^*|:：\n]{0,30}"
_EMOJI = r"(?:[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]{1,8}+[ \t]*+)?"
_EMPHASIS = r"(?:\*{1,3}|_{1,3}|</?(?:b|strong)>)?"
_LINE = compiled(
    rf"^[ \t>]*(?:[-*+][ \t]+)?{_EMOJI}{_EMPHASIS}{_EMOJI}({_LABEL}?){_EMPHASIS}"
    rf"[ \t]*[:：]{_EMPHASIS}[ \t]*([^\r\n]*)"
    rf"|^\|[ \t]*(?:\*\*)?({_LABEL}?)[:：]?(?:\*\*)?[ \t]*\|[ \t]*((?:\\\||[^|\r\n])*+)\|[ \t]*\r?$",
    re.MULTILINE,
)
_WRAPPED = compiled(r"\r?\n[ \t>]*[\[`A-Z][^:：\r\n]*(?=[\r\n]|\Z)")
_SECTION_TITLES = (
    r"[^\w\n#]{0,8}+(?:[\d.]+ +)?(?:(?P<status>status|狀態|状态)(?:\**[:：]\** *(?P<value>\S.*))?"
    r"|(?P<metadata>metadata|meta|基本資訊|基本信息)|(?P<links>links)|relations|dependencies"
    r"|related(?: (?:specs|decisions|adrs))?|依賴|依赖|相關|相关)(?: *[|/(（].*)?[:*]{0,3}"
)
_HEADER_SECTION = compiled(_SECTION_TITLES + "$", re.IGNORECASE)
_MAYBE_SECTION = compiled(rf"#[ \t]++(?i:{_SECTION_TITLES})[ \t#\r]*$", re.MULTILINE)
_MAYBE_UNDERLINED = rf"(?m)^ *(?i:{_SECTION_TITLES})[ \t\r]*\n *-"
# No label, and nothing that could hide the heading that follows, stands above the first section.
_BARE_TOP = compiled(r"[^:：|`~<#]*+(?:# [^:：|`~<#]*+)?(?<=\n)#{2,6} \w")
_FIRST_LINE = compiled(r"\S[^\r\n]*")
_MAX_SECTIONS = 200
_REACH = 4000  # A header is short. This bounds the search in a file with no sections.


class HeaderLine(Struct, frozen=True):
    label: str
    value: Span
    line: Span
    in_status: bool = False  # It is a sentence, a cell, or the first line of a `## Status` section.

    @property
    def is_status(self) -> bool:
        return self.label.lower() in STATUS_LABELS


def header_lines(markdown: Markdown) -> Iterator[HeaderLine]:
    """Yield the lines above the first section, and those in sections such as Status and Metadata."""
    text = markdown.text
    headings = (heading for heading in markdown.headings() if heading.level > 1)
    # The first section is cheap to find. The others take a full parse, so a title must promise something.
    promising = _MAYBE_SECTION.search(text, markdown.body_start) or (
        re.compile(r"\n--(?<!\n\n--)").search(text, markdown.body_start)
        and re.search(_MAYBE_UNDERLINED, text)
    )
    bare = None if promising else _BARE_TOP.match(text, markdown.body_start)
    if bare and not sentences.may_supersede(text, *bare.span()):
        return
    sections = list(islice(headings, _MAX_SECTIONS if promising else 1))
    ends = [*(section.span.start for section in sections), len(text)]
    top = _within_reach(text, markdown.body_start, ends[0])
    yield from _labelled(markdown, top, in_columns=True)
    if sentences.may_supersede(text, top.start, top.end):  # A notice under the title.
        yield from (line for line in _sentences(markdown, top) if line.label in SUPERSEDING)
    for section, end in zip(sections, ends[1:], strict=True):
        if title := _HEADER_SECTION.match(section.text[:300]):
            yield from _in_section(markdown, section, title, end)


def _in_section(markdown: Markdown, section: Heading, title: re.Match[str], end: int) -> Iterator[HeaderLine]:
    text, start, is_status = markdown.text, section.span.end, bool(title["status"])
    if not text[section.span.start : section.text_start].strip():
        start = line_at(text, next_line(text, start)).end  # Past its underline.
    body = _within_reach(text, start, end)
    labelled = list(_labelled(markdown, body, in_columns=is_status or bool(title["metadata"])))
    if title["value"]:
        value = Span(section.text_start + title.start("value"), section.text_start + title.end("value"))
        yield HeaderLine("status", value, section.span, in_status=True)
    elif first := _first_shown_line(markdown, start, end) if is_status else None:
        has_label = any(line.is_status and line.line.holds(first.start) for line in labelled)
        yield from () if has_label else [HeaderLine("status", first, first, in_status=True)]
    yield from labelled
    yield from _sentences(markdown, body, status=is_status, any_verb=is_status or bool(title["links"]))


def _within_reach(text: str, start: int, end: int) -> Span:
    return Span(start, min(end, text.find("\n", start + _REACH) + 1 or end))


def _first_shown_line(markdown: Markdown, start: int, end: int) -> Span | None:
    while found := _FIRST_LINE.search(markdown.text, start, end):
        if (hidden := markdown.hidden_at(found.start())) is None:
            return Span(*found.span())
        start = hidden.end
    return None


def superseding(text: str, status: Span) -> Iterator[HeaderLine]:
    """Yield the relations in a status such as `Accepted. Supersedes ADR-0004`."""
    for field, value in sentences.in_status(text, status):
        yield HeaderLine(field, value, status, in_status=True)


def _value_end(text: str, found: re.Match[str]) -> int:
    """Return where a value ends: an empty one goes on in the list below, and any goes on after a comma."""
    end = found.end()
    if not found[2].strip():
        marker = re.match(r"[ \t]*(?=[-*+][ \t])", found[0])
        deeper = f"{{{len(marker[0]) + 1},}}" if marker else "*"
        item = rf"\r?\n[ \t]{deeper}(?:[-*+]|\d{{1,3}}[.)])[ \t](?!\*\*)[^\r\n]*"
        # Formatters put a blank line before a list.
        items = re.compile(rf"(?:\r?\n[ \t]*)?(?:{item}){{1,200}}").match(text, end)
        return items.end() if items else end
    while end - found.end() < _REACH and text[found.start() : end].rstrip().endswith((",", "，", "、")):
        if (more := _WRAPPED.match(text, end)) is None:
            break
        end = more.end()
    return end


def _before_closing_emphasis(text: str, found: re.Match[str], end: int) -> int:
    """Return where a value ends, if one emphasis holds it and its label: `**Status: Accepted**`."""
    lead = text[found.start() : found.start(1)]
    mark, value = lead[len(lead.rstrip("*_")) :], text[found.start(2) : end].rstrip()
    is_open = mark and mark not in text[found.end(1) : found.start(2)]
    return found.start(2) + len(value) - len(mark) if is_open and value.endswith(mark) else end


def _is_shown(markdown: Markdown, offset: int) -> bool:
    return not markdown.in_code_block(offset) and not markdown.hidden_at(offset)


def _labelled(markdown: Markdown, span: Span, *, in_columns: bool) -> Iterator[HeaderLine]:
    """Yield the lines and table cells that have a label."""
    text, tables = markdown.text, []
    for table, cells in columns(text, span.start, span.end):
        tables.append(table)
        if in_columns and _is_shown(markdown, table.start):
            yield from (HeaderLine(label, cell, table, in_status=True) for label, cell in cells)
    for found in _LINE.finditer(text, span.start, span.end):
        if not covers(tables, found.start()) and _is_shown(markdown, found.start(1 if found[1] else 3)):
            if found[1]:
                last = _value_end(text, found) if field_named(found[1]) else found.end()
                value = Span(found.start(2), _before_closing_emphasis(text, found, last))
                yield HeaderLine(found[1].strip(), value, Span(found.start(), last))
            else:
                yield HeaderLine(found[3].strip(), Span(*found.span(4)), Span(*found.span()))


def _sentences(
    markdown: Markdown, span: Span, *, status: bool = False, any_verb: bool = False
) -> Iterator[HeaderLine]:
    for field, value, line in sentences.in_lines(markdown.text, span, status=status, any_verb=any_verb):
        if _is_shown(markdown, value.start):
            yield HeaderLine(field, value, line, in_status=True)
