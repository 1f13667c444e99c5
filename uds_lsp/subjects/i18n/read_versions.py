"""Read what a variant says it translates, and what a variant would record of a file."""

import hashlib
import re
from itertools import islice

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.facts import TRANSLATION_STATUS, Stamp, Tracing, Value, VersionClash, value_of
from uds_lsp.syntax.text import Span, first_line, with_line_ending
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, Role

VERSION_KEYS = (("meta", "version"), ("standard", "meta", "version"), ("version",), ("metadata", "version"))
_VERSION = (
    "version|versión|versão|versione|versie|versjon|versio|versi|versiune|verze|verzia|verzió|wersja|sürüm"
    "|phiên bản|версия|версія|έκδοση|版本|バージョン|버전|เวอร์ชัน|संस्करण|الإصدار|نسخه|גרסה"
)
_VERSION_LINE = compiled(
    rf"^[ \t]*(?:(?:>[ \t]*)?\*\*(?:{_VERSION})[:：]?\*\*|>[ \t]*(?:{_VERSION}))"
    r"[ \t]*[:：]?[ \t]*(v?\d+\.\d[\w.+-]*)",
    re.MULTILINE | re.IGNORECASE,
)
_ONLY_OF_TRANSLATIONS = ("source_version", "translation_version", "source_hash")
_KEYS = (*Tracing.__struct_fields__, TRANSLATION_STATUS, *(keys[0] for keys in VERSION_KEYS))
_NUMBER = compiled(r"[vV]?\d+(?:\.\d[\w.+-]*)?")
_FIRST_LINES = compiled(r"(?:[^\n]*+\n?){0,30}")


def stamp_of(doc: Document) -> Stamp:
    """Return the version and the hashes that a translation of this file would record."""
    header = doc.header_with(*_KEYS)
    stated = _stated_version(doc, header)
    return Stamp(stated.text if stated else header.text_at("source_version"), hashes_of(doc.text))


def hashes_of(text: str) -> tuple[str, ...]:
    """Return each `source_hash` that a text may have: git's and SHA-256, without a BOM and then with one."""
    text = with_line_ending(text) if "\r" in text else text
    plain, trimmed = text.encode(), text.rstrip().encode()
    hashes: list[str] = []
    for bom in (b"", "\ufeff".encode()):
        blob = hashlib.sha1(b"blob %d\0%b%b" % (len(bom) + len(plain), bom, plain), usedforsecurity=False)
        hashes += (blob.hexdigest()[:12], hashlib.sha256(bom + trimmed).hexdigest()[:12])
    return tuple(hashes)


def read_tracing(doc: Document) -> Tracing:
    """Return a variant's traceability keys."""
    header = doc.header_with(*_KEYS)
    if not doc.place.carries_source and not any(map(header.get, _ONLY_OF_TRANSLATIONS)):
        # Here `source` and `status` are the page's own, and were copied from its canonical file.
        status = value_of(header.get(TRANSLATION_STATUS))
        return Tracing(status=status, stated_version=_stated_version(doc, header), top=first_line(doc.text))
    keys = (key for key in Tracing.__struct_fields__ if key not in ("status", "stated_version", "top"))
    return Tracing(
        **{key: value_of(header.get(key)) for key in keys},
        status=value_of(header.get(TRANSLATION_STATUS) or header.get("status")),
        stated_version=_stated_version(doc, header),
        top=first_line(doc.text),
    )


def version_clash(doc: Document) -> VersionClash | None:
    """Return the version line under the title if the frontmatter has versions and it is none of them."""
    if doc.place.form is not Form.MARKDOWN or not doc.header.items:
        return None
    traced = (("source_version",), ("translation_version",)) if doc.place.role is Role.VARIANT else ()
    nodes = ((keys, doc.header.get(*keys)) for keys in (*traced, *VERSION_KEYS))
    declared = {
        ".".join(keys): Value(node.text, node.span)
        for keys, node in nodes
        if node and _NUMBER.fullmatch(node.text)
    }
    line = version_line(doc) if declared else None
    if line is None or _plain(line.text) in (_plain(value.text) for value in declared.values()):
        return None
    # In a section or an example, the version is that of something else.
    markdown, start = doc.markdown, line.span.start
    headings = [heading for heading in islice(markdown.headings(), 2) if heading.span.start < start]
    if start < markdown.body_start or len(headings) > 1 or markdown.is_inert(start):
        return None
    return VersionClash(line, *next(iter(declared.items())))


def _plain(version: str) -> str:
    """Return one spelling of a version, which is the same for `v1.2` and `1.2.0`."""
    return re.sub(r"^v|(?:\.0+)+$", "", version.lower())


def _stated_version(doc: Document, header: Node) -> Value | None:
    """Return the version that a file gives itself, in its keys or else in a line."""
    for keys in VERSION_KEYS:
        if (node := header.get(*keys)) and node.text:
            return value_of(node)
    return version_line(doc) if doc.place.form is Form.MARKDOWN else None


def version_line(doc: Document) -> Value | None:
    """Return the version in a line such as `**Version**: 1.2.0` near the top of a Markdown file."""
    text = doc.markdown.text
    # A variant's frontmatter is longer than its canonical's, so its 30 lines count from the body.
    start = doc.markdown.body_start if doc.place.role is Role.VARIANT else 0
    head = _FIRST_LINES.match(text, start)
    found = _VERSION_LINE.search(text, start, head.end() if head else start)
    return Value(found[1].rstrip("."), Span(*found.span(1))) if found else None
