"""The identities that a document could have, best first."""

import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import shorten
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Mention, Node, Origin
from uds_lsp.subjects.graph.header_lines import HeaderLine
from uds_lsp.subjects.graph.relations import RELATED_STANDARDS
from uds_lsp.syntax.markdown import Heading, without_links
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml import tree
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

RECORD_NAME = compiled(r"(?:(\d{4}-\d\d-\d\d|\d{8})|(\d{3,5}))-\w")
_ID = compiled(rf"[\[`*]*({ids.SHAPE}){ids.END}")
_SPACED_ID = compiled(r"\[?(ADR|DEC|SPEC) #?(\d{1,6})\b(?=\]|\s*[:：.—–-]|$)")
_ID_LABEL = compiled(r"(?:(?:feature|spec|adr|decision|document|doc) )?id|(?:規格|规格)?(?:編號|编号)", re.I)
# What must stand before an id in a heading or a header line.
_MAYBE_DECLARED = compiled(
    r"(?:\n[ #]*|#\t+|[dD號号](?:</\w+>)?[*_ \t]*[:：|](?:</\w+>)?[_ \t|]*)[\[`*_ ]*\Z"
)
_MAYBE_SPACED = compiled(r"# +\[?(?:DEC|SPEC) [0-9]")
_YAML_ID = compiled(rf"""^["']?(?i:id)["']? *: *["']?{ids.SHAPE}""", re.MULTILINE)
_TITLE_LEAD = compiled(r"[\]`*]*\s*[:：.—–-]?\s*")
_PLACEHOLDER = compiled(r"-(?:X{2,}|N{2,}|Y{4}|#+)(?![A-Za-z])|[{<\[]")
_SPEC_OF_TEMPLATES = compiled(r"openspec/(?:changes/.+/)?specs/.+/spec\.md$")
# The top-level keys of an `.ai.yaml` file that the graph reads.
STANDARD_KEYS = ("id", "name", "description", "meta", "standard", RELATED_STANDARDS)
_TEMPLATE_FOLDERS = {"template", "templates"}


def is_template(path: str) -> bool:
    """Say whether a path from the project's root is a template's.

    `templates/adr.md`, `adr-template.md` and `0000-template.md` are; `SPEC-012-email-template.md` is not.
    """
    if "template" not in path.lower() or _SPEC_OF_TEMPLATES.match(path):
        return False
    *folders, name = path.lower().split("/")
    stem = ids.stem_of(name)
    numbered = ids.leading(stem) or (stem if RECORD_NAME.match(stem) else "")
    if folders[-1:] and folders[-1].strip("._") in _TEMPLATE_FOLDERS:
        return True
    if re.search("[1-9]", numbered):
        return False
    in_templates = any(folder.strip("._") in _TEMPLATE_FOLDERS for folder in folders[-3:])
    return in_templates or re.search(r"(?:^|[-_.])template$", stem) is not None


def value_span(doc: Document, node: tree.Node) -> Span:
    """Return the span of a scalar without its quotes."""
    start = doc.text.find(node.text, node.start, node.end)
    return Span(start, start + len(node.text)) if start >= 0 else node.span


def confidence_of(header: tree.Node) -> float | None:
    try:
        value = float(header.text_at("confidence") or "nan")
    except ValueError:
        return None
    return value if value == value else None  # NaN differs from itself.


def bounded(confidence: float) -> float:
    """Keep a confidence within the standard's range, whose floor keeps failures from erasing an artifact."""
    return min(1.0, max(0.1, confidence))


def bounded_confidence(header: tree.Node) -> float:
    stated = confidence_of(header)
    return 1.0 if stated is None else bounded(stated)


def declares_id(doc: Document) -> bool:
    """Say whether a YAML file has an id at its top level, without parsing it."""
    return _YAML_ID.search(doc.text) is not None


def is_named(doc: Document) -> bool:
    """Say whether a file's name or frontmatter could give it an id."""
    stem = ids.stem_of(doc.path)
    return bool(ids.leading(stem) or ids.unnumbered(stem) or RECORD_NAME.match(stem) or doc.header.get("id"))


def body_may_declare(doc: Document, mentions: list[Mention]) -> bool:
    """Say, with no parse, whether one of a file's mentions could be its own id. In most files none is."""
    text, start = doc.markdown.text, doc.markdown.body_start
    before = (text[max(0, one.start - 400) : one.start].rpartition("\n")[2] for one in mentions)
    if any(_MAYBE_DECLARED.search("\n" + line) for line in before):
        return True
    return bool(_MAYBE_SPACED.search(text, start) or _SPACED_ID.match(text[start : start + 100].lstrip()))


def candidates(doc: Document, lines: list[HeaderLine]) -> tuple[Node, ...]:
    """Return the identities that a document could have, given its header lines."""
    stem, header = ids.stem_of(doc.path), doc.header
    declared, title = header.get("id"), header.text_at("title")
    needs_heading = doc.place.form is Form.MARKDOWN and not (declared and declared.text and title)
    heading = next(doc.markdown.headings(), None) if needs_heading else None
    found = list(_identities(doc, stem, declared, heading, lines))
    if not found:
        return ()
    status = status_of(doc, lines)
    title = title or _title(heading, found[0][0]) or header.text_at("summary") or header.text_at("name")
    return tuple(
        Node(
            id,
            doc.path,
            origin,
            span,
            shorten(title, 200),
            status,
            bounded_confidence(header),
            stem=stem,
            keys=tuple(dict.fromkeys((ids.key(id), ids.key(stem)))),
        )
        for id, origin, span in found
    )


def status_of(doc: Document, lines: list[HeaderLine]) -> str:
    """Return the status in a document's frontmatter or header lines, or ""."""
    status = doc.header.text_at("status") or next(
        (doc.text[line.value.start : line.value.end] for line in lines if line.is_status), ""
    )
    return shorten(_shown(status[:300]).strip("*_` "), 80)


def standard(doc: Document) -> Node:
    """Return an `.ai.yaml` file's node, known by its id, its stem and the `core/` file that it sums up."""
    header, stem = doc.header_with(*STANDARD_KEYS), ids.stem_of(doc.path)
    top = header.get("standard") or header
    node = header.get("id") or top.get("id") or header.get("meta", "id")
    id = node.text if node and node.text else stem
    source = ids.stem_of(top.text_at("meta", "source") or header.text_at("meta", "source"))
    title = top.text_at("name") or top.text_at("meta", "description") or top.text_at("description")
    return Node(
        id,
        doc.path,
        Origin.STANDARD,
        value_span(doc, node) if node and node.text else Span(0, 0),
        shorten(title, 200),
        kind=ids.STANDARD,
        stem=stem,
        keys=tuple(dict.fromkeys(ids.key(name) for name in (id, stem, source) if name)),
    )


def _identities(
    doc: Document, stem: str, declared: tree.Node | None, heading: Heading | None, lines: list[HeaderLine]
) -> Iterator[tuple[str, Origin, Span]]:
    if declared and declared.text:
        if not _PLACEHOLDER.search(declared.text) and len(declared.text) <= 200 and "\n" not in declared.text:
            yield declared.text, Origin.FRONTMATTER, value_span(doc, declared)
        return
    written: list[tuple[str, Origin, Span]] = []
    if heading and (found := _ID.match(doc.text, heading.text_start)):
        written.append((found[1], Origin.HEADING, Span(*found.span(1))))
    elif heading and (found := _SPACED_ID.match(doc.text, heading.text_start, heading.span.end)):
        written.append((f"{found[1]}-{found[2]}", Origin.HEADING, Span(found.start(1), found.end(2))))
    for line in lines:
        if _ID_LABEL.fullmatch(line.label) and (found := _ID.match(doc.text, line.value.start)):
            written.append((found[1], Origin.HEADER, Span(*found.span(1))))
            break

    def named(id: str, origin: Origin) -> tuple[str, Origin, Span]:
        top = Span(heading.text_start, heading.text_start + len(heading.text)) if heading else Span(0, 0)
        return id, origin, next((span for other, _, span in written if ids.key(other) == ids.key(id)), top)

    if (id := ids.leading(stem)) and (id.isupper() or ids.prefix(id) == "DEC" or _is_adr(id)):
        yield named(id.upper(), Origin.NAME)
    elif record := RECORD_NAME.match(stem):
        yield named(stem if record[1] else f"ADR-{record[2]}", Origin.RECORD)
    yield from written
    if id := ids.unnumbered(stem):
        at = doc.text.find(id, heading.text_start, heading.span.end) if heading else -1
        yield (id, Origin.NAME, Span(at, at + len(id))) if at >= 0 else named(id, Origin.NAME)


def _is_adr(id: str) -> bool:
    """Say whether an id in any letter case is a record's. `my-adr-tools-2` is not."""
    prefix = ids.prefix(id)
    return prefix in ("ADR", "XADR") or (prefix.endswith("-ADR") and len(ids.split(id)[1]) > 2)


def _shown(status: str) -> str:
    """Return a status as a reader sees it, without comments, struck words, bold marks and URLs."""
    if "<" in status or "~~" in status or "**" in status:
        status = re.sub(r"<!--.*?(?:-->|$)|~~.*?~~|\*\*", "", status)
    return without_links(status) if "[" in status else status


def _title(heading: Heading | None, id: str) -> str:
    """Return a heading's text without the id or number that it starts with."""
    if heading is None:
        return ""
    text = heading.text[:400]
    bare = text.lstrip("[`*")
    if lead := _ID.match(text) or _SPACED_ID.match(text) or re.match(r"\d+(?=\. )", text):
        end = lead.end()
    elif (
        bare.upper().startswith(id.upper())
        and ids.standard_kind(ids.prefix(id))
        and not re.match(r"[\w-]", bare[len(id) :])
    ):
        end = len(text) - len(bare) + len(id)
    else:
        return text
    separator = _TITLE_LEAD.match(text, end)
    return text[separator.end() if separator else end :]
