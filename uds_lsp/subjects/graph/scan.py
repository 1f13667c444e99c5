"""Find the ids that a text mentions: in relation values, in wiki-links and in plain prose."""

import re
import string
from collections.abc import Callable, Container, Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Mention
from uds_lsp.subjects.graph.relations import RELATED_STANDARDS, SUPERSEDING
from uds_lsp.syntax.markdown import Link, Markdown, inline_links
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.links import local_path, words_of

_REST = r"(?:[-_.][A-Za-z0-9]+){0,40}"
# Not inside a longer word, and not after `name#`, which is another project's id.
_PLAIN = compiled(rf"(?<![A-Za-z0-9])(?<![A-Za-z0-9][_#]){ids.SHAPE}{ids.END}")
# Every id has this, and a pattern that starts with a literal is found thirty times as fast.
_NUMBER = compiled(r"-[0-9](?<=[A-Z0-9]..)(?<![^A-Z0-9][0-9]{4}..)(?<!-[0-9]{2}..)")  # But no date.
# Ids of other shapes: `ADR 7`, `SPEC #7`, `SPEC-CLI-NOTIFY`, `ADR-Operator-0002`. `DEC 24` is a date.
_PADDED = r"(?: ?#| (?=0[0-9]{2}))"
_SPACED_END = r"(?P<number>[0-9]{1,6}+)(?![A-Za-z0-9]|[.-][0-9])"
_MIXED = r"(?:-[A-Z][A-Za-z]*+){1,3}-[0-9]++(?![A-Za-z])"
_IRREGULAR = {
    "ADR": rf"ADR(?:(?: ?#|[ \xa0]){_SPACED_END}|{_MIXED}|{ids.WORDS})",
    "SPEC": rf"SPEC(?:{_PADDED}{_SPACED_END}|{ids.WORDS})",
    "DEC": rf"DEC(?:{_PADDED}{_SPACED_END}|{ids.WORDS})",
}
_IRREGULAR_PATTERNS = [(word, compiled(pattern)) for word, pattern in _IRREGULAR.items()]
_SPACED = compiled(rf"(?i:(X?ADR|DEC|X?SPEC))(?: ?#|[ \xa0_])?{_SPACED_END}")
_UNNUMBERED = compiled(rf"(?:X?SPEC|DEC|X?ADR){ids.WORDS}(?:-[a-z][A-Za-z0-9]*+){{0,40}}+(?![/#])")
_ID_CHARACTERS = string.ascii_uppercase + string.digits + "-"
_STEM_REST = compiled(r"(?:-[A-Za-z0-9]+){1,40}")
# Wiki-links are no part of CommonMark. The groups are the name and the anchor.
WIKI_LINK = compiled(
    r"\[\[[ \t]*([^\[\]\n|#\\]{0,200})(?:\\?#([^\[\]\n|]{0,300}))?(?:\\?\|[^\[\]\n]{0,300})?\]\]"
)
_NAME = compiled(rf"(?i:{ids.SHAPE}){ids.END}{_REST}", re.ASCII)
_WORD = compiled(r"(\w[\w./-]{0,200})[\"'`\]]*[ \t]*(?=[,(（\r\n]|\Z)")
_PADDING = compiled(r"[\s\"'`*_,;，、；+&/|>\]-]+|\[|and\b|(?:ADR ?|the )(?=\[)|[與与和及]|~~.*?~~|\d+[.)] ")
_REMARK = compiled(r"(?:[^,;，、；\n(（\[]|[(（][^()（）\n]{0,300}[)）]|[(（]|\[(?!\[))*")
_ATTACHMENT = compiled(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|canvas|excalidraw|drawio|csv)$")


class Scanner:
    """Collects a file's mentions. Where two readings start at one offset, the first one given wins."""

    def __init__(self, text: str, markdown: Markdown | None = None) -> None:
        self._text = text
        self._markdown = markdown
        self._taken: set[int] = set()
        self.mentions: dict[str, list[Mention]] = {}
        self.replacing: list[str] = []
        self.linked: set[str] = set()  # The words in wiki-links' paths, and "#" if one has an anchor.

    def add(self, mention: Mention) -> None:
        if mention.start not in self._taken:
            self._taken.add(mention.start)
            key = ids.key(mention.name)
            self.mentions.setdefault(key, []).append(mention)
            if mention.field in SUPERSEDING and key not in self.replacing[-1:]:
                self.replacing.append(key)

    def skip(self, offset: int) -> None:
        self._taken.add(offset)

    def relation(self, start: int, end: int, field: str, owner: int = 0, *, words: bool = True) -> None:
        """Read a relation's value: items apart by commas, each an id or a link, perhaps with a remark.

        `words` also takes items of any other shape, since a frontmatter id may have any.
        """
        text, at = self._text, start
        if (found := _NAME.fullmatch(text, start, end)) and "." not in found[0]:  # As most values are.
            self.add(Mention(found[0], start, end, field, owner))
            return
        markdown = self._markdown
        written = markdown.links_in(Span(start, end)) if markdown else inline_links(text, Span(start, end))
        links = {link.span.start: link for link in written if link.kind != "definition"}
        in_body = markdown if markdown and start >= markdown.body_start else None
        while at < end:
            if in_body and (hidden := in_body.hidden_at(at)):
                at = hidden.end
                continue
            if found := _NAME.match(text, at, end):
                if not text.startswith(("/", "#"), found.end()) or _NAME.match(text, found.end() + 1, end):
                    name = ids.ENDING.sub("", found[0])
                    self.add(Mention(name, at, at + len(name), field, owner))
                    at = found.end()
                    continue
            elif found := _SPACED.match(text, at, end):
                self.add(Mention(f"{found[1].upper()}-{found['number']}", *found.span(), field, owner))
                at = found.end()
                continue
            elif not words and (found := _UNNUMBERED.match(text, at, end)):
                self.add(Mention(found[0], *found.span(), field, owner))
                at = found.end()
                continue
            elif found := WIKI_LINK.match(text, at, end):
                self._wiki(found, field, owner)
                at = found.end()
                continue
            elif (link := links.get(at)) and (self._link(link, field, owner) or link.kind == "inline"):
                at = link.span.end
                continue
            elif found := _PADDING.match(text, at, end):
                at = found.end()
                continue
            elif (
                words
                and (found := _WORD.match(text, at, end))
                and (field == RELATED_STANDARDS or "/" not in found[1])
            ):
                self.add(Mention(ids.stem_of(found[1]), *found.span(1), field, owner))
            remark = _REMARK.match(text, at, end)
            at = max(at + 1, remark.end() if remark else at)

    def wiki_links(self, start: int, end: int, field: str, hidden: Callable[[int], bool]) -> None:
        for found in WIKI_LINK.finditer(self._text, start, end):
            if not hidden(found.start()):
                self._wiki(found, field, 0)

    def plain(self, hidden: Callable[[int], bool] | None = None, found: list[Mention] | None = None) -> None:
        """Add the ids that nothing else has claimed. `found` spares the search, if it has been made."""
        for mention in plain_mentions(self._text, self._taken) if found is None else found:
            if mention.start not in self._taken and not (hidden and hidden(mention.start)):
                self.add(mention)

    def _wiki(self, found: re.Match[str], field: str, owner: int) -> None:
        written = found[1].rstrip()
        name = written
        if found[2]:
            self.linked.add("#")
        if "/" in written or "." in written:
            self.linked |= words_of(written) if "/" in written else set()
            field = "" if _ATTACHMENT.search(written) else field
            name = ids.ENDING.sub("", written) if _is_id_alone(written) else ids.stem_of(written)
        start = found.start(1) + written.rfind(name)
        # After the id comes a title, unless the name is a file's stem with spaces in it.
        end = start + len(name.split(" ", 1)[0] if " " in name and ids.leading(name) else name)
        if name:
            self.add(Mention(name, start, end, field, owner))

    def _link(self, link: Link, field: str, owner: int) -> bool:
        """Add a link as a mention of its target, and say whether that could be a document."""
        target = local_path(link.url)
        if not ids.ENDING.search(target):
            return False
        if link.label:  # With its brackets, since an id in it is a mention of its own.
            start, end = link.label.start - 1, link.label.end + 1
        else:
            written = self._text[link.destination.start : link.destination.end].partition("#")[0]
            start, end = (
                link.destination.start + written.rfind("/") + 1,
                link.destination.start + len(written),
            )
        self.add(Mention(ids.stem_of(target), start, end, field, owner, target))
        return True


def _is_id_alone(name: str) -> bool:
    """Say whether a wiki-link's name is an id with a title or a part, and no path to a file with an id."""
    return bool(ids.leading(name)) and not ids.leading(name.partition("/")[2].rpartition("/")[2])


def plain_mentions(text: str, taken: Container[int] = ()) -> Iterator[Mention]:
    """Yield every id in a text as a mention that makes no edge. Those at `taken` may be left out."""
    for start, end in plain_ids(text, taken):
        rest = _STEM_REST.match(text, end)
        yield Mention(text[start : rest.end() if rest else end], start, end)
    yield from _irregular_ids(text)


def _irregular_ids(text: str) -> Iterator[Mention]:
    """Yield the mentions that `plain_ids` does not find: with a space, with no number, or in mixed case."""
    for word, pattern in _IRREGULAR_PATTERNS:
        for found in pattern.finditer(text) if word in text else ():
            before = text[max(0, found.start() - 80) : found.start()]
            lead = before[len(before.rstrip(_ID_CHARACTERS)) :].lstrip("-")
            start, end = found.start() - len(lead), found.end()
            if re.search(r"[A-Za-z0-9][_#]?\Z", text[max(0, start - 2) : start]):
                continue
            if found["number"]:
                if lead == "X" or re.fullmatch(r"(?:[A-Z]\w*-)*", lead):
                    yield Mention(f"{lead}{word}-{found['number']}", start, end)
                continue
            is_mixed = not found[0].isupper()
            if is_mixed or (lead in ("", "X") and not ids.leading(found[0])):
                rest = _STEM_REST.match(text, end)
                yield Mention(text[start : rest.end() if rest else end], start, end)


def plain_ids(text: str, taken: Container[int] = ()) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each id in its regular shape, but for those that start at `taken`."""
    done = 0
    for number in _NUMBER.finditer(text):
        if (at := number.start()) >= done:
            reach = max(done, at - ids.LONGEST)
            start = reach + len(text[reach:at].rstrip(_ID_CHARACTERS))
            found = None if start in taken else _PLAIN.search(text, start, at + ids.LONGEST_NUMBER)
            if found and found.start() < at and found.start() not in taken:
                yield found.span()
            done = found.end() if found and found.start() < at else at
