"""The regions of a Markdown file: frontmatter, fences, code spans, hidden text, headings and links.

All but the frontmatter come from the parser's events, in `parse`. The patterns here decide nothing: they
only spare a file the full parse where its answer is known without it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown.regions import Fence, Heading, Link, find_frontmatter
from uds_lsp.syntax.text import Edit, Span, apply_edits, covers, without_lone_cr

if TYPE_CHECKING:
    from uds_lsp.syntax.markdown.parse import Parse

__all__ = ["Fence", "Heading", "Link", "Markdown", "escape", "fenced", "inline_links", "without_links"]

_FENCE_LINE = compiled(r"```[^\n]*\n?")
_PLAIN_CLOSERS = ("```\n", "```\r\n", "```")
_MAYBE_HTML_BLOCK = compiled(r"\n {0,3}<")
_MAYBE_INDENTED = compiled(r"[-+*>\d.) ]{0,200}?(?: {4}|\t)")
_MAYBE_HIDDEN = (r"(?s)<!(?=--).*?(?:-->|\Z)", r"(?is)<(script|style|textarea)\b.*?(?:</\1|\Z)")
# What follows each mark that a destination can follow.
_MAYBE_DESTINATION = compiled(r"\][(:][\s>]*+(?!https?://)(<[^\n]*|[^\s\]]*+(?:\](?![(:])[^\s\]]*+)*+)")
_MAYBE_ADDRESS = compiled(
    r"""=(?i:(?<=href=)|(?<=src=)|(?<=srcset=)|(?<=poster=)|(?<=data=)|(?<=\s=))"""
    r"""\s*+(?=("[^"]{0,2000}|'[^']{0,2000}|[^\s>]{1,2000}))"""
)
_PLAIN_URL = compiled(r"""[^\s()<>\\&"']*+(?=\)|\s|\Z)""")
_ADDRESS = compiled(r"""(?i)\s(href|src|srcset|poster|data)\s*=\s*(?:"([^"&]*)"|'([^'&]*)'|)""")
_BEFORE_DEFINITION = compiled(r"[ \t>*+\d.-]*\[(?!\^)[^\]]*|[^\[\]]*")
_REACH = 2000
_START = attrgetter("span.start")


class Markdown:
    """Each region is found when first asked for, since most files need few of them."""

    def __init__(self, text: str) -> None:
        self.text = without_lone_cr(text)
        self.frontmatter = find_frontmatter(self.text)
        self.body_start = self.frontmatter.end if self.frontmatter else 0
        self._has_tags = "<" in text

    @cached_property
    def _body(self) -> "Parse":
        return self._parse([(self.body_start, self.text[self.body_start :])])

    def _parse(self, parts: list[tuple[int, str]]) -> "Parse":
        return _parser()(self.text, parts)

    # Code

    @cached_property
    def fences(self) -> list[Fence]:
        text = self.text
        # Where every mark starts a line, no list or quotation holds one. Unless HTML does, those lines are
        # enough, and the parser has a tenth of the work. A mark after a word opens and closes nothing.
        marks = [(found.start(), found[0]) for found in _FENCE_LINE.finditer(text, self.body_start)]
        lines = [(at, line) for at, line in marks if not at or text[at - 1] == "\n"]
        within = set(marks).difference(lines) if len(lines) < len(marks) else ()
        if self._first_tildes < 0 and all(_follows_word(text, at) for at, _ in within):
            fences = _plain_fences(lines)
            fences = self._parse([*lines, (len(text), "")]).fences if fences is None else fences
            if not self._has_tags or not self._may_have_html_block([fence.span for fence in fences]):
                return fences
        return self._body.fences

    def _may_have_html_block(self, fences: list[Span]) -> bool:
        """Say whether a line outside the fences starts with a tag, other than a comment of one line."""
        text = "\n" + self.text
        for found in _MAYBE_HTML_BLOCK.finditer(text, self.body_start, fences[-1].end if fences else 0):
            if not covers(fences, found.start()):
                line = text[found.end() : text.find("\n", found.end())]
                if not (line.startswith("!--") and "-->" in line):
                    return True
        return False

    @property
    def code_spans(self) -> list[Span]:
        """The code spans and the indented blocks."""
        return self._body.code_spans

    def fence_at(self, offset: int) -> Fence | None:
        if offset < self._first_fence_mark:
            return None
        index = bisect_right(self.fences, offset, key=_START)
        return self.fences[index - 1] if index and offset < self.fences[index - 1].span.end else None

    @cached_property
    def _first_fence_mark(self) -> int:
        marks = [at for at in (self.text.find("```", self.body_start), self._first_tildes) if at >= 0]
        return min(marks) if marks else len(self.text) + 1

    @cached_property
    def _first_tildes(self) -> int:
        one = self.text.find("~", self.body_start)  # One character is found ten times as fast.
        return self.text.find("~~~", one) if one >= 0 else -1

    def in_fence(self, offset: int) -> bool:
        return self.fence_at(offset) is not None

    def in_code(self, offset: int) -> bool:
        if self.fence_at(offset):
            return True
        # A span that holds the offset opens in the same paragraph.
        text, reach = self.text, max(0, offset - _REACH)
        paragraph = text.rfind("\n\n", reach, offset)
        paragraph = paragraph if paragraph >= 0 else text.rfind("\n\r\n", reach, offset)
        possible = (paragraph < 0 < reach) or text.find("`", max(paragraph, 0), offset) >= 0
        return (possible or self._may_be_indented(offset)) and covers(self.code_spans, offset)

    def in_code_block(self, offset: int) -> bool:
        """Say whether the text that starts a line is in a fence or in an indented block."""
        return self.in_fence(offset) or (self._may_be_indented(offset) and covers(self.code_spans, offset))

    def _may_be_indented(self, offset: int) -> bool:
        return _MAYBE_INDENTED.match(self.text, self.text.rfind("\n", 0, offset) + 1) is not None

    # Hidden text

    @cached_property
    def _maybe_hidden(self) -> list[list[Span]]:
        return [[Span(*found.span()) for found in re.finditer(one, self.text)] for one in _MAYBE_HIDDEN]

    def hidden_at(self, offset: int) -> Span | None:
        """Return the HTML comment, script or style around an offset, or None if a reader sees the text."""
        for spans in self._maybe_hidden if self._has_tags else ():
            if covers(spans, offset) and covers(hidden := self._body.hidden, offset):
                return hidden[bisect_right(hidden, Span(offset, len(self.text))) - 1]
        return None

    def is_inert(self, offset: int) -> bool:
        """Say whether markup at an offset has no effect: it is escaped, hidden or in code."""
        return self.text[offset - 1 : offset] == "\\" or bool(self.hidden_at(offset)) or self.in_code(offset)

    # Headings

    def headings(self) -> Iterator[Heading]:
        """Yield the headings of the outline. Taking only the title and the first section's is cheap."""
        end, top = self._top
        yield from [heading for heading in top if heading.in_outline]
        if end < len(self.text):
            yield from (one for one in self.all_headings if one.in_outline and one.span.start >= end)

    @property
    def all_headings(self) -> list[Heading]:
        """Every heading that has an anchor, also those in quotations and lists."""
        return self._body.headings

    def shown_text(self, heading: Heading) -> str:
        """Return a heading's text as a page has it, which is what its anchor is made from."""
        from uds_lsp.syntax.markdown.parse import shown_text

        start, end = heading.text_start, heading.text_start + len(heading.text)
        marks = set[int]()
        for link in self.links_in(Span(start, end)):
            if link.text:
                words = () if self.text[link.span.start] == "!" else range(link.text.start, link.text.end)
                marks |= set(range(link.span.start, link.span.end)).difference(words)
        return shown_text("".join(self.text[at] for at in range(start, end) if at not in marks))

    @cached_property
    def _top(self) -> tuple[int, list[Heading]]:
        """Where the first line that starts with `##` ends, and the headings up to there.

        What follows a line cannot change which block the line is in.
        """
        text, start = self.text, self.body_start
        section = text.find("\n##", max(start - 1, 0))
        if section >= 0 and (end := text.find("\n", section + 1) + 1):
            return end, self._parse([(start, text[start:end])]).headings
        return len(text), self.all_headings

    # Links

    @cached_property
    def links(self) -> list[Link]:
        """The links in the frontmatter's values and in the body, in order."""
        text = self.text
        if "](" not in text and "]:" not in text and not (self._has_tags and _MAYBE_ADDRESS.search(text)):
            return []
        return inline_links(text, Span(0, self.body_start)) + self._body.links

    def links_in(self, span: Span) -> list[Link]:
        """Return the links that start in a span."""
        written = self.text[span.start : span.end]
        if "](" not in written and "<" not in written and not ("[" in written and "]:" in self.text):
            return []
        first, last = (bisect_right(self.links, offset - 1, key=_START) for offset in (span.start, span.end))
        return self.links[first:last]

    def link_targets(self) -> list[Span]:
        """Return where the destinations of links, link definitions and HTML tags are written, in order."""
        return sorted(link.destination for link in self.links if link.kind != "reference")

    def possible_destinations(self) -> list[str]:
        """Return, with no parse, pieces of the text among which is every destination but web addresses."""
        found = _MAYBE_DESTINATION.findall(self.text) if "]" in self.text else []
        return found + _MAYBE_ADDRESS.findall(self.text) if self._has_tags else found

    def likely_urls(self) -> Iterator[str | None]:
        """Yield, with no full parse, URLs among which is that of each link in the body but web addresses.

        None stands for one that is so written that only the parser can read it.
        """
        text = self.text
        for found in _MAYBE_DESTINATION.finditer(text, self.body_start) if "]" in text else ():
            at = found.start()
            is_link = text[at + 1] == "(" or _BEFORE_DEFINITION.fullmatch(
                text, max(at - _REACH, text.rfind("\n", max(0, at - _REACH), at) + 1), at
            )
            if is_link and not self.in_fence(at):
                plain = _PLAIN_URL.match(text, found.start(1))
                yield plain[0] if plain else None
        for found in _ADDRESS.finditer(text, self.body_start) if self._may_have_addresses() else ():
            if not self.in_fence(found.start()):
                url = found[2] or found[3]
                yield url.strip() if url and found[1].lower() != "srcset" else None

    def _may_have_addresses(self) -> bool:
        """Say whether an attribute that holds an address may stand outside the fences."""
        found = _MAYBE_ADDRESS.finditer(self.text, self.body_start) if self._has_tags else ()
        return any(not self.in_fence(one.start()) for one in found)


def _plain_fences(lines: list[tuple[int, str]]) -> list[Fence] | None:
    """Return the fences, if their lines are by turns three marks with at most a word, and three alone."""
    if len(lines) % 2:
        return None
    fences = []
    for (start, opener), (end, closer) in zip(lines[::2], lines[1::2], strict=True):
        word = opener[3:].rstrip("\r\n")
        if closer not in _PLAIN_CLOSERS or (word and not word.isalnum()):
            return None
        fences.append(Fence(Span(start, end + 3), word.lower(), Span(start + len(opener), end)))
    return fences


def _follows_word(text: str, offset: int) -> bool:
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    return "[^" not in before and any(map(str.isalpha, before)) and not re.search(r"!!!|\?\?\?|===", before)


@cache
def _parser() -> "type[Parse]":
    """Import the parser when it is first needed, which a run from the cache never does."""
    from uds_lsp.syntax.markdown.parse import Parse

    return Parse


def inline_links(text: str, span: Span) -> list[Link]:
    """Return the `[text](url)` links in a stretch of any file, such as a YAML value."""
    if text.find("](", span.start, span.end) < 0:
        return []
    from uds_lsp.syntax.markdown import parse

    return parse.inline_links(text, span)


def without_links(line: str) -> str:
    """Return a line with each inline link replaced by its text."""
    marks = (
        Edit(start, end, "")
        for link in inline_links(line, Span(0, len(line)))
        if link.text
        for start, end in ((link.span.start, link.text.start), (link.text.end, link.span.end))
    )
    return apply_edits(line, marks)


def escape(text: str) -> str:
    """Return users' text as one line of Markdown that renders as that text, also in a table cell."""
    return re.sub(r"[\\`*_\[\]<>|~&#!$]", r"\\\g<0>", " ".join(text.split()))


def fenced(text: str, language: str = "") -> str:
    """Return users' text in a fence that it cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}{language}\n{text.removesuffix(chr(10))}\n{fence}"
