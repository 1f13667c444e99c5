"""The name and the text of a new document, in the style that its neighbours have."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import quote

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.header_lines import HeaderLine, header_lines
from uds_lsp.subjects.graph.relations import field_named
from uds_lsp.syntax.markdown import escape
from uds_lsp.syntax.text import line_at
from uds_lsp.syntax.yaml.tree import same_key
from uds_lsp.syntax.yaml.values import Bare, Value, plain_value
from uds_lsp.syntax.yaml.write import frontmatter_lines
from uds_lsp.workspace.document import Document

UNTITLED = "Untitled"
_DATE_LABEL = compiled(
    r"(?i)date|(?:created|(?:last[ _-])?(?:updated|modified))(?:[ _-](?:at|on))?|.{0,4}日期"
)
# Even where all neighbours agree on these, a new document has yet to earn them.
_EARNED = compiled(r"(?i)review|approv|verif|decide|implement|confidence|version")
_TABLE_RULE = compiled(r"\|[ :|-]+\|?\s*")
_SEPARATOR = r"[\]`*]*\s*[:：.—–-]?\s*"


class NewDocument(Struct, frozen=True):
    id: str
    title: str  # Plain text, or "" if it has none yet.
    status: str
    supersedes: Node | None = None


class Neighbour:
    """A document beside which a new one is written."""

    def __init__(self, node: Node, doc: Document) -> None:
        self.node, self.doc = node, doc
        self.headings = list(doc.markdown.headings())
        self.title = next((heading for heading in self.headings[:1] if heading.level == 1), None)
        self.lines = list(header_lines(doc.markdown))
        self.status = next((line for line in self.lines if line.is_status), None)
        number = ids.split(node.id)[1].lstrip("0") or "0"
        self.number = re.compile(rf"(?<!\d)0*{re.escape(number)}(?!\d)")

    @cached_property
    def title_lead(self) -> str:
        """Return what stands before the title in its heading, such as `10. ` or `SPEC-003: `."""
        series = re.escape(ids.split(self.node.id)[0])
        lead = rf"(?i)[\[`*]*(?:{series}[ #-]*)?{self.number.pattern}{_SEPARATOR}"
        found = re.match(lead, self.title.text) if self.title else None
        return found[0] if found else ""

    @property
    def is_named_by_number(self) -> bool:
        """Say whether its file's name has only the id's number, and the folder or the text says the rest."""
        in_text = ids.prefix(self.node.id) in self.title_lead or self.node.origin is Origin.FRONTMATTER
        numbered = self.number.fullmatch(os.path.basename(self.doc.path).partition("-")[0])
        return self.node.origin is Origin.RECORD or bool(in_text and numbered)

    @property
    def shape(self) -> tuple[bool, ...]:
        """Return what tells one style from another."""
        in_section = bool(self.status and self.status.in_status)
        return bool(self.doc.header.items), bool(self.status), in_section, bool(self.title_lead)

    def renumbered(self, text: str, id: str) -> str:
        """Return text that holds this document's id or number with another's, padded alike."""
        (old_series, _), (series, number) = ids.split(self.node.id), ids.split(id)
        whole = re.compile(rf"(?i){re.escape(old_series)}-{self.number.pattern}")
        if found := whole.search(text):
            return whole.sub(id.lower() if found[0].islower() else id, text, 1)
        digits = number.lstrip("0") or "0"
        text = self.number.sub(lambda old: digits.zfill(len(old[0]) * old[0].startswith("0")), text, 1)
        return text.replace(old_series, series)


class HouseStyle:
    """Follows the first of the neighbours that have the commonest shape."""

    def __init__(self, neighbours: Sequence[Neighbour]) -> None:
        written = [one for one in neighbours if one.doc.header.items or one.headings]
        shapes = Counter(one.shape for one in written)
        self._neighbours = neighbours
        self._model = max(written, key=lambda one: shapes[one.shape], default=None)
        self._alike = [one for one in written if self._model and one.shape == self._model.shape]

    def file_name(self, new: NewDocument) -> str:
        model = self._model or next(iter(self._neighbours), None)
        words, lead = re.findall(r"[^\W_]+", new.title)[:8], new.id
        if model is None:
            return f"{'-'.join([lead, *map(str.lower, words)])[:120]}.md"
        stem, ending = os.path.splitext(os.path.basename(model.doc.path))
        if model.is_named_by_number and ids.prefix(new.id) == ids.prefix(model.node.id):
            old_lead = stem.partition("-")[0]
            lead, words = ids.split(new.id)[1].zfill(len(old_lead)), words or [UNTITLED]
        elif old_lead := ids.leading(stem):
            lead = new.id.lower() if old_lead.islower() else new.id
        slug = stem[len(old_lead) :]
        if old_lead and not slug:
            words = []
        joiner = "-" if "-" in slug[1:] else next((mark for mark in "_ " if mark in slug[1:]), "-")
        words = [word[0].upper() + word[1:] if slug[1:2].isupper() else word.lower() for word in words]
        first = slug[0] if old_lead and slug[:1] in ("_", " ") else "-"
        return (lead + first * bool(words) + joiner.join(words))[:120] + ending

    def lines(self, new: NewDocument) -> list[str]:
        model, title = self._model, escape(new.title or UNTITLED)
        if model is None:
            keys: dict[str, Value] = {"id": new.id, "title": new.title or UNTITLED, "status": new.status}
            return [*frontmatter_lines(keys | {"date": today()} | self._relation(new)), "", f"# {title}", ""]
        blocks = [[f"# {model.renumbered(model.title_lead, new.id)}{title}"], *self._body(model, new)]
        lines = [line for block in blocks if block for line in (*block, "")]
        if not (keys := dict(self._keys(model, new))):
            return lines
        spaced = model.doc.text[model.doc.markdown.body_start :][:1] in "\r\n"
        return [*frontmatter_lines(keys), *[""] * spaced, *lines]

    def reference(self, id: str) -> str:
        """Return an id as the neighbours' frontmatter names others: bare, or as a wiki-link."""
        values = (
            item.text
            for one in self._neighbours
            for key, value in one.doc.header.pairs()
            if field_named(key.value)
            for item in value.scalars()
            if item.text
        )
        forms = Counter(text.startswith("[[") for text in values)
        return f"[[{id}]]" if forms[True] > forms[False] else id

    def _relation(self, new: NewDocument) -> dict[str, Value]:
        return {"supersedes": [self.reference(new.supersedes.id)]} if new.supersedes else {}

    def _keys(self, model: Neighbour, new: NewDocument) -> Iterator[tuple[str, Value]]:
        """Yield the keys that say which document this is, and those that all its neighbours share."""
        header = model.doc.header
        for key, node in header.pairs():
            name, texts = same_key(key.value), [item.text for item in node.scalars()]
            if name == "id":
                yield key.value, new.id
            elif name == "title":
                lead = model.title_lead if node.text.startswith(model.title_lead) else ""
                yield key.value, model.renumbered(lead, new.id) + (new.title or UNTITLED)
            elif name == "status":
                yield key.value, _cased(new.status, node.text)
            elif _DATE_LABEL.fullmatch(name):
                yield key.value, today()
            elif field_named(name) or _EARNED.search(name):
                continue
            elif texts == [model.node.id]:
                yield key.value, [new.id] if node.kind == "list" else new.id
            elif all(one.number.fullmatch(one.doc.header.text_at(key.value)) for one in self._alike):
                number = model.renumbered(node.text, new.id)
                yield key.value, number if node.style else Bare(number)
            elif any(texts) and self._all_have(key.value, texts):
                with suppress(UserError):
                    yield key.value, plain_value(node)
        if new.supersedes and (header.get("status") or not model.status):
            yield from [] if header.get("status") else [("status", new.status)]
            yield from self._relation(new).items()

    def _all_have(self, key: str, texts: list[str]) -> bool:
        nodes = [one.doc.header.get(key) for one in self._alike]
        return len(nodes) > 1 and all(
            node and [item.text for item in node.scalars()] == texts for node in nodes
        )

    def _body(self, model: Neighbour, new: NewDocument) -> Iterator[list[str]]:
        """Yield the header lines, and then the sections that most neighbours have, each as a block."""
        sections = [heading for heading in model.headings if heading.level == 2]
        starts = [0, *(section.span.start for section in sections), len(model.doc.text)]
        used = Counter(name for one in self._alike for name in {h.text for h in one.headings if h.level == 2})
        for section, start, end in zip([None, *sections], starts, starts[1:], strict=False):
            lines = self._header_lines(model, new, start, end)
            if section and (lines or used[section.text] * 2 > max(2, len(self._alike))):
                yield [f"## {section.text}"]
            yield lines

    def _header_lines(self, model: Neighbour, new: NewDocument, start: int, end: int) -> list[str]:
        """Return the model's lines of status, date and id in a part of its text, with the new values."""
        text, lines, seen = model.doc.text, [], set[str]()
        for line in (line for line in model.lines if start <= line.line.start < end):
            old, label = text[line.value.start : line.value.end].strip(), line.label.lower()
            if label in seen:
                continue
            seen.add(label)
            if line is model.status:
                lines.append(_with_value(text, line, _cased(new.status, old)))
                if new.supersedes and not model.doc.header.get("status"):
                    lines += _superseding(text, line, new.supersedes)
            elif _DATE_LABEL.fullmatch(label):
                lines.append(_with_value(text, line, today().isoformat()))
            elif old.strip("`*") == model.node.id and not field_named(label):
                lines.append(_with_value(text, line, old.replace(model.node.id, new.id)))
        if lines and lines[0].startswith("|"):
            rows = text[start:end].splitlines()
            rule = next((at for at, row in enumerate(rows) if at and _TABLE_RULE.fullmatch(row)), None)
            return rows[rule - 1 : rule + 1] + lines if rule else lines
        return lines


def _cased(status: str, example: str) -> str:
    word = re.search(r"[A-Za-z]+", example)
    if word is None or word[0].islower():
        return status
    return status.upper() if word[0].isupper() else status.capitalize()


def _with_value(text: str, line: HeaderLine, value: str) -> str:
    """Return a header line with another value, and all the marks around it."""
    whole = line_at(text, line.value.start)
    end = line.value.start + len(text[line.value.start : min(line.value.end, whole.end)].rstrip())
    return text[whole.start : line.value.start] + value + text[end : whole.end]


def _superseding(text: str, status: HeaderLine, old: Node) -> list[str]:
    """Return the lines that follow a status to say which decision it supersedes."""
    link = f"[{old.id}]({quote(os.path.basename(old.path))})"
    if status.in_status:
        return ["", f"Supersedes {link}"]
    label = _cased("supersedes", status.label) if status.label.isascii() else "取代"
    return [_with_value(text, status, link).replace(status.label, label, 1)]
