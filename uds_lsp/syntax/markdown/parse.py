"""The one reading of Markdown: fences, code, headings, links and HTML, from the parser's events."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.markdown.dialects import as_commonmark
from uds_lsp.syntax.markdown.regions import Fence, Heading, Link
from uds_lsp.syntax.text import Span, covers

_OPTIONS = pyromark.Options.ENABLE_FOOTNOTES
_INFO_END = compiled(r"[\s,{:]")
# These are compiled when first used, since most runs read no link.
# The parser says where a link is. These two only find the parts inside it.
_DESTINATION = r"[ \t]*(?:\r?\n[ \t>]*)?(?:<((?:\\.|[^>\\])*+)>|([^ \t\r\n]*))"
_LABEL = r"(?s)\[((?:\\.|[^\[\]\\])*+)\]"
_MAX_REPEATS = 4  # How often one label's definition is looked for again.

_Range = Any  # The parser's {"start": byte, "end": byte}.


class Parse:
    """One pass over some parts of a text, joined. Each result is worked out when it is first asked for."""

    def __init__(self, text: str, parts: list[tuple[int, str]]) -> None:
        """Each part is a piece of the text, with its offset."""
        self._text = text
        self._parts = [(parts[0][0], as_commonmark(parts[0][1])), *parts[1:]]
        self._source = "".join([part for _, part in self._parts])
        self._read_events(_OPTIONS)
        # Tables cost events for each cell, and matter only where stray marks of two rows make a pair.
        if self._with_bar and self._may_join_rows():
            self._read_events(_OPTIONS | pyromark.Options.ENABLE_TABLES)

    def _may_join_rows(self) -> bool:
        """Say whether a code span or an inline tag runs over both a line's end and a cell's."""
        data = self._source.encode()
        return any(b"\n" in data[where["start"] : where["end"]] for where in self._with_bar)

    def _read_events(self, options: pyromark.Options) -> None:
        self._fences: list[tuple[_Range, str]] = []
        self._code: list[_Range] = []
        self._headings: list[tuple[_Range, str]] = []
        self._html: list[tuple[_Range, bool]] = []
        self._links: list[tuple[_Range, Any, int]] = []  # With the byte after the last event of its text.
        self._with_bar: list[_Range] = []  # The code spans and inline tags that hold a `|`.
        opened: list[Any] = []
        last: _Range = None
        event: Any
        for event, where in pyromark.events_with_range(self._source, options=options):
            if "Text" in event:
                pass
            elif "Start" in event:
                tag = event["Start"]
                if tag.__class__ is str:
                    if tag == "HtmlBlock":
                        self._html.append((where, True))
                elif "Heading" in tag:
                    self._headings.append((where, tag["Heading"]["level"]))
                elif block := tag.get("CodeBlock"):
                    if block == "Indented":
                        self._code.append(where)
                    else:
                        self._fences.append((where, block["Fenced"]))
                elif link := tag.get("Link") or tag.get("Image"):
                    opened.append((where, link))
            elif "End" in event:
                if opened and event["End"] in ("Link", "Image"):
                    start, link = opened.pop()
                    self._links.append((where, link, where["start"] if last is start else last["end"]))
            elif "Code" in event:
                self._code.append(where)
                if "|" in event["Code"]:
                    self._with_bar.append(where)
            elif "InlineHtml" in event:
                self._html.append((where, False))
                if "|" in event["InlineHtml"]:
                    self._with_bar.append(where)
            last = where

    @property
    def fences(self) -> list[Fence]:
        offsets = _Offsets(self._parts)
        return [_fence(self._text, offsets.span(where), info) for where, info in self._fences]

    @cached_property
    def code_spans(self) -> list[Span]:
        return list(map(_Offsets(self._parts).span, self._code))

    @cached_property
    def headings(self) -> list[Heading]:
        offsets = _Offsets(self._parts)
        found = (
            heading_in(self._text, offsets.span(where), int(level[1])) for where, level in self._headings
        )
        return [one for one in found if not (self._html and covers(self.hidden, one.text_start))]

    @cached_property
    def hidden(self) -> list[Span]:
        if not self._html:
            return []
        from uds_lsp.syntax.markdown.tags import hidden_spans

        return hidden_spans(self._text, self._html_pieces)

    @cached_property
    def _html_pieces(self) -> list[tuple[Span, bool]]:
        offsets = _Offsets(self._parts)
        return [(offsets.span(where), is_block) for where, is_block in self._html]

    @cached_property
    def links(self) -> list[Link]:
        definitions = list(self._definitions())
        found = [*definitions, *self._uses(definitions), *self._links_in_html()]
        shown = (
            link for link in found if link.kind == "definition" or not covers(self.hidden, link.span.start)
        )
        return sorted(shown, key=lambda link: link.span.start)

    def _definitions(self) -> Iterator[Link]:
        """Yield the link definitions, and after them those that repeat a label and so have no effect."""
        text, source, start = self._text, self._source, self._parts[0][0]
        seen: set[int] = set()
        for _ in range(_MAX_REPEATS):
            if source.count("]:") <= len(seen):
                return
            offsets, known = _Offsets([(start, source)]), len(seen)
            for definition in pyromark.reference_definitions(source, options=_OPTIONS).values():
                span = offsets.span(definition["span"])
                if span.start not in seen and (label := re.compile(_LABEL).match(text, span.start)):
                    seen.add(span.start)
                    destination = _destination(text, label.end() + 1, span.end)
                    yield Link(
                        "definition", span, definition["dest"], destination, None, Span(*label.span(1))
                    )
            if len(seen) == known:
                return
            # The parser reports a label once. With these labels made unique, it reports the next of each.
            letters = list(source)
            for number, offset in enumerate(seen):
                letters[offset + 1 - start] = chr(0xF0000 + number % 0x20000)
            source = "".join(letters)

    def _uses(self, definitions: list[Link]) -> Iterator[Link]:
        text, offsets = self._text, _Offsets(self._parts)
        defined = {
            label_key(text[one.label.start : one.label.end]): one
            for one in reversed(definitions)
            if one.label
        }
        for where, link, after_text in self._links:
            span, form = offsets.span(where), link["link_type"]
            closer = text.find("]", offsets.at(after_text), span.end)
            words = Span(text.find("[", span.start, span.end) + 1, closer)
            if form == "Inline":
                destination = _destination(text, closer + 2, span.end - 1)
                yield Link("inline", span, link["dest_url"], destination, words)
            elif form in ("Reference", "Collapsed", "Shortcut"):
                label = Span(closer + 2, span.end - 1) if form == "Reference" else words
                span = Span(span.start, closer + 3) if form == "Collapsed" else span
                if definition := defined.get(label_key(text[label.start : label.end])):
                    yield Link("reference", span, link["dest_url"], definition.destination, words, label)

    def _links_in_html(self) -> Iterator[Link]:
        if not self._html:
            return
        from uds_lsp.syntax.markdown.tags import addresses, holds_markdown

        for piece, is_block in self._html_pieces:
            yield from addresses(self._text, piece)
            if is_block and holds_markdown(self._text, piece):
                yield from inline_links(self._text, piece)


def inline_links(text: str, span: Span) -> list[Link]:
    """Return the `[text](url)` links in a stretch that is no Markdown block, such as a YAML value."""
    links = []
    for line in re.compile(r"\S.*").finditer(text, span.start, span.end):
        if "](" in line[0]:
            # A letter in front keeps the line from being taken for a block of any kind.
            found = Parse(text, [(line.start() - 1, "x" + line[0])]).links
            links += [link for link in found if link.kind == "inline"]
    return links


def shown_text(line: str) -> str:
    """Return the text of a line with no emphasis, tags, escapes or entities."""
    events: Any = pyromark.events(f"x {line} x")  # So it is no block, and keeps the space at its ends.
    texts = (event.get("Text") or event.get("Code", "") for event in events if isinstance(event, dict))
    return "".join(texts)[2:-2]


def label_key(label: str) -> str:
    """Return what is the same in all spellings of one reference's label."""
    return " ".join(re.sub(r"\n[ \t>]*", " ", label).split()).casefold()


def _destination(text: str, start: int, end: int) -> Span:
    found = re.compile(_DESTINATION).match(text, start, max(start, end))
    assert found
    return Span(*found.span(found.lastindex or 0))


def _fence(text: str, span: Span, info: str) -> Fence:
    start = text.find("\n", span.start, span.end) + 1 or span.end
    last_line = text.rfind("\n", span.start, span.end) + 1
    closed = last_line >= start and text[last_line : span.end].rstrip().endswith(("```", "~~~"))
    language = (info if info.isalpha() else _INFO_END.split(info.strip(), maxsplit=1)[0]).lower()
    return Fence(span, language, Span(start, last_line if closed else span.end))


def heading_in(text: str, span: Span, level: int) -> Heading:
    """Return the heading that is written in a span."""
    written = text[span.start : span.end].rstrip("\r\n")
    line = text.rfind("\n", 0, span.start) + 1
    in_outline = text[line : span.start] in ("", " ", "  ", "   ")
    if "\n" in written:
        written = written.rpartition("\n")[0].rstrip("\r")
        words, start = written.strip(), span.start
        in_outline &= "\n" not in words and (level == 1 or not re.search("[:：|]", words))
    else:
        words = written[level:].lstrip()
        start = span.start + len(written) - len(words)
        bare = words.rstrip().rstrip("#")
        words = bare.rstrip() if bare[-1:] in " \t" else words.rstrip()
    return Heading(level, Span(line, span.start + len(written)), words, start, in_outline and bool(words))


class _Offsets:
    """Converts UTF-8 offsets in the joined parts to offsets in the text.

    It counts from the last offset, so it is quick for those that come roughly in order. It never goes back
    to an earlier part.
    """

    def __init__(self, parts: list[tuple[int, str]]) -> None:
        self._later = [(start, part.encode()) for start, part in reversed(parts)]
        self._char, self._data = self._later.pop()
        self._base = self._byte = 0

    def span(self, where: _Range) -> Span:
        start, end = where["start"], where["end"]
        if self._later or self._base or start < self._byte:
            return Span(self.at(start), self.at(end))
        first = self._char + len(self._data[self._byte : start].decode())
        self._char, self._byte = first + len(self._data[start:end].decode()), end
        return Span(first, self._char)

    def at(self, byte: int) -> int:
        while self._later and byte >= self._base + len(self._data):
            self._base += len(self._data)
            self._byte, (self._char, self._data) = 0, self._later.pop()
        byte -= self._base
        if byte >= self._byte:
            self._char += len(self._data[self._byte : byte].decode())
        else:
            self._char -= len(self._data[byte : self._byte].decode())
        self._byte = byte
        return self._char
