"""Read the requirements that a document states: in headings, list items, table rows and paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import shorten
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.layouts import member_of
from uds_lsp.subjects.graph.requirements import local_ids
from uds_lsp.subjects.graph.requirements.facts import RequirementFacts, Statement
from uds_lsp.subjects.graph.requirements.local_ids import NUMBERED, PREFIXED, REQUIREMENT_WORD, STORY_WORD
from uds_lsp.syntax.markdown import Heading, without_links
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_MARKS = r"[*_`\[]{0,4}"
_BULLET = r"(?:[-*+]|[0-9]{1,3}[.)])[ \t]+(?:\[[ xX~-]\][ \t]+)?"
# An outline number or an emoji may come first: `### 3.1 FR-1`.
_HEADING_LEAD = rf"(?:{NUMBERED}\.? +|[^\w\s*`\[]{{1,3}} +)?{_MARKS}"
_HEADING = compiled(
    rf"{_HEADING_LEAD}(?:(?:{REQUIREMENT_WORD}[ :：]*{_MARKS})?(?P<id>{PREFIXED})"
    rf"|{REQUIREMENT_WORD} *(?P<number>{NUMBERED})(?![0-9A-Za-z])"
    rf"|{STORY_WORD} *(?P<story>[0-9]{{1,3}}[a-z]?)\b"
    r"|(?i:requirement)[*_]*[:：][*_ \t]*(?P<name>\S.*))"
)
_NUMBERED_HEADING = compiled(rf"({NUMBERED})\.? ")
_LINE = compiled(
    rf"^(?P<indent>[ \t]*+)(?:(?P<bullet>{_BULLET})|(?P<row>\|[ \t]*))?(?P<marks>{_MARKS})(?P<id>{PREFIXED})",
    re.MULTILINE,
)
_LABELLED = compiled(
    rf"^(?:[-*] )?\**(?:{REQUIREMENT_WORD} ?)?ID\**[:：][* `]*(?P<id>{PREFIXED})", re.MULTILINE
)
_CRITERION = compiled(
    rf"^(?P<indent> {{0,3}})(?:[-*+] +)?\**(?P<number>{NUMBERED})"
    r"(?:(?<=\.[0-9])|(?<=\.[0-9]{2})|(?=[.)]))[.):*]*[ \t]+",
    re.MULTILINE,
)
_CRITERIA_LABEL = compiled(
    r"^(?:#+ |\*\*)[^\n]{0,20}(?:(?i:criteri|critér)|[基准標标][準准]|条件|기준|조건)", re.MULTILINE
)
_ABOUT_REQUIREMENTS = compiled(r"(?i)requirement|criteri|requisito|需求|要件|要求|驗收|验收|요구")
_SEPARATOR = compiled(r"[*_`\]]*[ \t]*(?:[:：(（\[|—–]|[-.] )")
# `AC-1, AC-2` and `AC-1 to AC-3` speak of requirements that are stated elsewhere.
_SEVERAL = compiled(rf"[*_`\]]*[ \t]*(?:[,，、/&+~～–-]|\.\.+|and|to|through)[ \t]*{_MARKS}{PREFIXED}")
# What closes the marks around an id, and the separator. A title may itself start with a backtick.
_TITLE_LEAD = compiled(r"(?:[*_`\]]+(?=[\s:：|—–.]|\Z))?[ \t]*(?:[:：|—–]|[-.](?= ))?(?:[*_]+(?=\s))?[ \t]*")
_BLOCK_START = compiled(rf"{_BULLET}|[#|>]|```|~~~|---|[0-9]+\.[0-9]+\.? |{_MARKS}{PREFIXED}[*_]*[:：]")
_LINES = compiled(r"\n([ \t]*)([^\n]*)")
_LONGEST_TITLE = 160


class _Style(IntEnum):
    """Where a document has one id in several styles, the first of these states it and the others cite it."""

    HEADING = 0
    ITEM = 1
    NUMBER = 2
    ROW = 3
    TASK = 4  # A check box is a criterion in some specs, and work on one in others.


class _Found(Struct, frozen=True):
    style: _Style
    statement: Statement


def read_requirements(doc: Document) -> RequirementFacts | None:
    if doc.place.form is not Form.MARKDOWN:
        return None
    outline = _Outline(doc)
    best: dict[str, Statement] = {}
    member = member_of(doc.name)
    numbered = outline.by_numbers() if member and member.states_numbers else ()
    for found in sorted(
        (*outline.in_headings(), *outline.in_lines(), *outline.in_labels(), *numbered),
        key=lambda one: one.style,
    ):
        best.setdefault(found.statement.key, found.statement)
    # A series has a first member, which tells `PERF-001` from `SHA-256` in a list of requirements.
    series = {
        "",
        *local_ids.USUAL,
        *(local_ids.prefix(one.local) for one in best.values() if one.key.endswith("-1")),
    }
    stated = (one for one in best.values() if local_ids.prefix(one.local) in series)
    ordered = sorted(stated, key=lambda statement: statement.extent.start)
    return RequirementFacts(tuple(_with_parents(ordered))) if ordered else None


def _with_parents(statements: list[Statement]) -> Iterator[Statement]:
    around: list[Statement] = []
    for statement in statements:
        while around and around[-1].extent.end < statement.extent.end:
            around.pop()
        yield replace(statement, parent=around[-1].local) if around else statement
        around.append(statement)


class _Outline:
    def __init__(self, doc: Document) -> None:
        self._markdown, self._text = doc.markdown, doc.markdown.text
        self._headings = list(doc.markdown.headings())
        self._starts = [heading.span.start for heading in self._headings]
        self._ends = [len(self._text)] * len(self._headings)
        self._on_topic: list[bool] = []  # Whether each heading, or one above it, is about requirements.
        above: list[int] = []
        for index, heading in enumerate(self._headings):
            while above and self._headings[above[-1]].level >= heading.level:
                self._ends[above.pop()] = heading.span.start
            named = heading.level > 1 and _ABOUT_REQUIREMENTS.search(heading.text) is not None
            self._on_topic.append(named or bool(above and self._on_topic[above[-1]]))
            above.append(index)

    def in_headings(self) -> Iterator[_Found]:
        for index, heading in enumerate(self._headings):
            end = heading.text_start + len(heading.text)
            found = _HEADING.match(self._text, heading.text_start, end)
            if found is None or not found.lastgroup or (index == 0 and heading.level == 1):
                continue
            part, extent = found.lastgroup, Span(heading.span.start, self._ends[index])
            local, title = found[part], self._text[found.end() : end]
            if part == "name":
                local, title = local_ids.slug(found[part]), found[part]
            elif part == "story":
                local = f"US{local}"
            elif part == "id" and not self._states(found):
                continue
            if local:
                title = _title(title) or self._first_sentence(heading, extent.end)
                yield self._found(_Style.HEADING, local, title, Span(*found.span(part)), extent)
            if part == "number":
                yield from self._criteria(local, Span(heading.span.end, extent.end))

    def in_labels(self) -> Iterator[_Found]:
        """Yield the sections that have their id in a line below the heading: `**ID**: REQ-001`."""
        for found in _LABELLED.finditer(self._text, self._markdown.body_start):
            index = bisect_right(self._starts, found.start()) - 1
            if index > 0 and self._states(found) and not self._markdown.in_fence(found.start()):
                title, extent = (
                    _title(self._headings[index].text),
                    Span(self._starts[index], self._ends[index]),
                )
                yield self._found(_Style.ITEM, found["id"], title, Span(*found.span("id")), extent)

    def by_numbers(self) -> Iterator[_Found]:
        """Yield what Kiro states with no word before the number: `### 2.1 Title` and `2.1 WHEN ...`."""
        for index, heading in enumerate(self._headings):
            end, body = heading.text_start + len(heading.text), Span(heading.span.end, self._ends[index])
            found = _NUMBERED_HEADING.match(self._text, heading.text_start, end)
            if found and heading.level > 2 and self._on_topic[index]:
                title, extent = _title(self._text[found.end() : end]), Span(heading.span.start, body.end)
                yield self._found(_Style.NUMBER, found[1], title, Span(*found.span(1)), extent)
                if _CRITERIA_LABEL.search(
                    self._text, body.start, _next(self._starts, body.start, body.end) + 80
                ):
                    yield from self._criteria(found[1], body)
        for found in _CRITERION.finditer(self._text, self._markdown.body_start):
            if "." in found["number"] and not self._markdown.is_inert(found.start("number")):
                yield self._criterion(_Style.NUMBER, found["number"], found)

    def _criteria(self, number: str, section: Span) -> Iterator[_Found]:
        """Yield Kiro's numbered criteria. The second of requirement 1 is `1.2`."""
        label = _CRITERIA_LABEL.search(self._text, section.start, section.end)
        done = 0
        for found in _CRITERION.finditer(self._text, label.end() if label else section.start, section.end):
            at, written = found.start("number"), found["number"]
            in_full = written.startswith(f"{number}.")
            if at >= done and (in_full or "." not in written) and not self._markdown.is_inert(at):
                criterion = self._criterion(_Style.ITEM, written if in_full else f"{number}.{written}", found)
                # A numbered list inside a criterion holds no others.
                done = 0 if in_full else criterion.statement.extent.end
                yield criterion

    def _criterion(self, style: _Style, local: str, found: re.Match[str]) -> _Found:
        end = self._item_end(found.end(), len(found["indent"]))
        title = _title(self._text[found.end() : end])
        return self._found(style, local, title, Span(*found.span("number")), Span(found.start(), end))

    def in_lines(self) -> Iterator[_Found]:
        text, markdown = self._text, self._markdown
        lines = [
            found
            for found in _LINE.finditer(text, markdown.body_start)
            if not markdown.in_code_block(found.start("marks"))
            and not markdown.hidden_at(found.start("id"))
            and self._states(found)
        ]
        paragraphs = [found.start() for found in lines if not found["bullet"] and not found["row"]]
        for found in lines:
            separated = _SEPARATOR.match(text, found.end()) is not None
            if not (separated or "**" in found["marks"] or self._is_listed(found)):
                continue
            line_end = end if (end := text.find("\n", found.end())) >= 0 else len(text)
            if found["row"]:
                style, end = _Style.ROW, line_end
                cells = re.split(r"(?<!\\)\|", text[found.end() : end])
                title = next((cell for cell in map(_title, cells) if _has_words(cell)), "")
            elif found["bullet"]:
                style = _Style.TASK if "[" in found["bullet"] else _Style.ITEM
                end = self._item_end(found.end(), len(found["indent"]))
                title = _title(text[found.end() : end])
            else:
                style = _Style.ITEM
                end = min(_next(self._starts, line_end, len(text)), _next(paragraphs, line_end, len(text)))
                title = _title(text[found.end() : end])
            yield self._found(style, found["id"], title, Span(*found.span("id")), Span(found.start(), end))

    def _states(self, found: re.Match[str]) -> bool:
        """Say whether the id that starts a line or a heading can be that of a requirement stated there."""
        prefix = local_ids.prefix(found["id"])
        if _SEVERAL.match(self._text, found.end()) or ids.standard_kind(ids.prefix(found["id"])):
            return False
        return prefix in local_ids.USUAL or self._is_on_topic(found.end())

    def _is_listed(self, found: re.Match[str]) -> bool:
        """Say whether an id with only a space after it starts an item in a list of requirements."""
        is_usual = local_ids.prefix(found["id"]) in local_ids.USUAL
        return bool(found["bullet"]) and is_usual and self._is_on_topic(found.end())

    def _is_on_topic(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and self._on_topic[index - 1]

    def _item_end(self, offset: int, indent: int) -> int:
        """Return where a list item ends: it takes the lines that are indented further, or run on from it."""
        after_blank = False
        for line in _LINES.finditer(self._text, offset):
            if not line[2].strip():
                after_blank = True
            elif len(line[1]) > indent or not (after_blank or _BLOCK_START.match(line[2])):
                after_blank = False
            else:
                return line.start()
        return len(self._text)

    def _first_sentence(self, heading: Heading, end: int) -> str:
        """Return the title of a requirement whose heading has none, as Kiro's has."""
        body = self._text[heading.span.end : end].lstrip()
        return (
            "" if body.startswith(("#", "```", "|")) else _title(re.sub(r"^\*\*[^*\n]{1,30}\*\*", "", body))
        )

    def _found(self, style: _Style, local: str, title: str, span: Span, extent: Span) -> _Found:
        end = extent.start + len(self._text[extent.start : extent.end].rstrip())
        return _Found(style, Statement(local, local_ids.key(local), title, span, Span(extent.start, end)))


def _next(offsets: list[int], after: int, default: int) -> int:
    index = bisect_right(offsets, after)
    return offsets[index] if index < len(offsets) else default


def _has_words(cell: str) -> bool:
    return any(map(str.isalpha, re.sub(PREFIXED, "", cell)))


def _title(rest: str) -> str:
    """Return the first line of what follows an id, as a reader sees it."""
    lead = _TITLE_LEAD.match(rest)
    line = rest[lead.end() if lead else 0 :][:1000].lstrip().partition("\n")[0]
    line = without_links(line.removeprefix("- ")).replace("**", "")
    return shorten(" ".join(line.split()), _LONGEST_TITLE)
