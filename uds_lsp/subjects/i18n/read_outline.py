"""Read the sections of a Markdown file, or the keys of a YAML file."""

import re
from collections.abc import Iterator
from zlib import crc32

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.facts import TRANSLATION_STATUS, Tracing
from uds_lsp.subjects.i18n.outline import NUMBER, TRANSLATE_MARK, Outline, Section, checksum_of
from uds_lsp.syntax.markdown.plain_headings import outline_headings
from uds_lsp.syntax.text import Span, line_at, next_line
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_OUR_COMMENT = compiled(r"<!--[ \t]*uds-lsp:[^<>]*-->|\{/\*[ \t]*uds-lsp:[^*]*\*/\}")
_MARK = compiled(rf"(?m)^[ \t]*(?:<!--|#|\{{/\*)[ \t]*{TRANSLATE_MARK}\b")
_SYNCED = compiled(r"(?:<!--|#|\{/\*)[ \t]*uds-lsp: synced[ \t]+([\w:]+)")
_NUMBER = compiled(r"[<>=≤≥ ]*\d[\d.]*%?")
_ANCHOR_OF_LINK = compiled(r"""((?:\]\(<?|\]: +<?|href=["'])[^\s#()<>"':\]]*)#[^\s()<>"']*""")
_DASHES = compiled(rb"----*")
_SPACE = b" \t\r\n\f\v"
# The first character of a table row, of a list item, or of any other block.
_BLOCK = compiled(r"\n(?:[ \t]*(\||[-*+](?= )|\d(?=\d?[.)] ))|[ \t\r]*\n(?![-*+] |\d\d?[.)] |---)([^\s|]))")
_LETTERS = {"|": "t", "-": "l", "*": "l", "+": "l", **dict.fromkeys("0123456789", "n")}
_OTHER_LETTERS = {">": "q", "\0": "CC", "<": "h"}
# These tell of the file and not of its subject, and rightly differ in a translation.
_BOOKKEEPING = frozenset(
    {*Tracing.__struct_fields__, TRANSLATION_STATUS, "version", "updated", "language", "locale"} - {"top"}
)
_DEEPEST = 12


def outline_of(doc: Document) -> Outline:
    checksum = checksum_of(doc.text)
    by_keys = doc.place.form is Form.YAML
    sections = tuple(_yaml_sections(doc) if by_keys else _markdown_sections(doc))
    stamps = _SYNCED.finditer(doc.text) if "uds-lsp: synced" in doc.text else ()
    synced = [found[1] for found in stamps if by_keys or not doc.markdown.in_fence(found.start())]
    return Outline(sections, checksum, by_keys, synced[-1] if synced else "")


def read_outline(doc: Document) -> Outline | None:
    """Return the outline, or None for a file that has none or whose YAML is too broken to tell it."""
    if doc.place.form is Form.YAML:
        rest = next_line(doc.text, _end_of(doc.header) - 1) if doc.header.items else 0
        is_cut_short = doc.yaml.problems and re.search(r"(?m)^[ \t]*[^\s#]", doc.text[rest:])
        return None if is_cut_short else outline_of(doc)
    return outline_of(doc) if doc.place.form is Form.MARKDOWN else None


def digest_of(text: str) -> int:
    """Return a number that changes with the text, but not with its white space or our own comments."""
    if "uds-lsp:" in text:
        text = _OUR_COMMENT.sub("", text)
    data = text.encode(errors="replace").translate(None, _SPACE)
    # A formatter pads the rule of a table with dashes, as it pads the cells with spaces.
    return crc32(_DASHES.sub(b"", data) if b"---" in data else data)


def wording_digest(text: str) -> int:
    """Return a digest that also stays when a link follows a heading, which translates nothing around it."""
    return digest_of(_ANCHOR_OF_LINK.sub(r"\1", text))


def body_digest(doc: Document) -> int:
    """Return the digest of all that is translated in a file: not its frontmatter, `meta` or marked copies."""
    if doc.place.form is Form.YAML:
        sections = _yaml_sections(doc)
        marked = [one.keys for one in sections if one.pending]
        kept = (one for one in sections if not any(one.keys[: len(keys)] == keys for keys in marked))
        return crc32(repr([(one.keys, one.digest) for one in kept]).encode())
    if TRANSLATE_MARK in doc.text:
        done = (one.own for one in _markdown_sections(doc) if not one.pending)
        return wording_digest("".join(doc.text[span.start : span.end] for span in done))
    return wording_digest(doc.text[doc.markdown.body_start :])


def _markdown_sections(doc: Document) -> Iterator[Section]:
    markdown = doc.markdown
    text, start = markdown.text, markdown.body_start
    heads = [
        ("", 0, Span(start, start)),
        *((one.text, one.level, one.span) for one in outline_headings(markdown)),
    ]
    starts = [span.start for _, _, span in heads] + [len(text)]
    ends = _ends([level for _, level, _ in heads])
    fences = [fence.span for fence in reversed(markdown.fences)]
    has_marks = TRANSLATE_MARK in text
    for index, (title, level, heading) in enumerate(heads):
        own = Span(heading.start, starts[index + 1])
        blocks, pieces, at = [], ["" if index else "\n\n"], heading.end
        while fences and fences[-1].start < own.end:
            blocks.append(fences.pop())
            pieces += (text[at : blocks[-1].start], "\n\n\0")
            at = blocks[-1].end
        prose = "\n" * bool(index) + "".join(pieces) + text[at : own.end]
        pending = has_marks and _MARK.search(prose) is not None
        if "uds-lsp:" in prose:
            prose = _OUR_COMMENT.sub("", prose)
        letters = [
            _LETTERS.get(item) or _OTHER_LETTERS.get(other, "p") for item, other in _BLOCK.findall(prose)
        ]
        whole = Span(own.start, starts[ends[index]])
        digest = digest_of(text[own.start : own.end])
        yield Section(title, level, heading, own, whole, digest, "".join(letters), tuple(blocks), pending)


def _ends(levels: list[int]) -> list[int]:
    """Return for each section the index of the first one after it that is not its subsection."""
    ends, opened = [1] + [len(levels)] * (len(levels) - 1), list[int]()
    for index in range(1, len(levels)):
        while opened and levels[opened[-1]] >= levels[index]:
            ends[opened.pop()] = index
        opened.append(index)
    return ends


def _yaml_sections(doc: Document) -> list[Section]:
    top = Span(0, _line_start(doc.text, doc.header.start) if doc.header.items else len(doc.text))
    sections = [Section("", 0, Span(0, 0), top, top, 0)]
    _add_entries(doc.text, _entries(doc.header, ()), (), sections, TRANSLATE_MARK in doc.text)
    return sections


def _add_entries(
    text: str, entries: list[tuple[str, Node, Node]], above: tuple[str, ...], into: list[Section], marks: bool
) -> None:
    for name, head, value in entries:
        keys = (*above, name)
        inner = _entries(value, keys) if len(keys) < _DEEPEST else []
        start, last = _line_start(text, head.start, of_item=head is value), max(head.end, _end_of(value))
        whole = Span(start, next_line(text, last - 1 if text[last - 1] in "\r\n" else last))
        own = (
            Span(start, _line_start(text, inner[0][1].start, of_item=inner[0][1] is inner[0][2]))
            if inner
            else whole
        )
        heading = Span(head.start, line_at(text, head.start).end) if head is value else head.span
        digest = 0 if inner or name == "meta" else digest_of("\0".join(_values(value, _DEEPEST)))
        pending = marks and _has_mark_above(text, start)
        shape = NUMBER if _NUMBER.fullmatch(value.value) else ""
        into.append(Section(".".join(keys), len(keys), heading, own, whole, digest, shape, (), pending, keys))
        _add_entries(text, inner, keys, into, marks)


def _has_mark_above(text: str, start: int) -> bool:
    """Say whether the line before a key's is the mark, which inside a long value would be part of it."""
    if not start or text[start - 1] not in "\r\n":
        return False
    above = line_at(text, start - (2 if text.startswith("\r\n", start - 2) else 1))
    return _MARK.match(text[above.start : above.end]) is not None


def _entries(node: Node, keys: tuple[str, ...]) -> list[tuple[str, Node, Node]]:
    """Return the name, the first node and the value of each part of a node that is a section."""
    if not node.items or (node.style == "flow" and keys):
        return []
    if node.kind == "list":
        named = [(item.text_at("id"), item, item) for item in node.items]
        return named if all(name for name, _, _ in named) else []
    pairs = [(key.value, key, value) for key, value in node.pairs()]
    if keys in (("meta",), ("standard", "meta")):
        return [pair for pair in pairs if pair[0] == "description"]
    if not keys:
        return [pair for pair in pairs if pair[0] not in _BOOKKEEPING or pair[2].items]
    return [pair for pair in pairs if pair[0] != "id" or pair[2].text != keys[-1]]


def _values(node: Node, depth: int) -> Iterator[str]:
    yield node.value
    for item in node.items if depth else ():
        yield from _values(item, depth - 1)


def _end_of(node: Node) -> int:
    """Return where a node's last value ends. A block collection itself reaches to whatever comes next."""
    while node.items and node.style != "flow":
        node = node.items[-1]
    return node.end


def _line_start(text: str, offset: int, *, of_item: bool = False) -> int:
    """Return the start of the line, unless the offset is at a key that shares it with an item's dash."""
    start = line_at(text, offset).start
    return start if of_item or not text[start:offset].strip() else offset
