"""Lines that stand in one section and serve the whole file: link definitions, footnotes and our stamp."""

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.desk.copying import comment_lines
from uds_lsp.subjects.i18n.outline import SYNCED_MARK
from uds_lsp.syntax.markdown.parse import label_key
from uds_lsp.syntax.text import Span, with_line_ending
from uds_lsp.workspace.document import Document

_FOOTNOTE = compiled(r"(?m)^\[(\^[^\]\s]+)\]:[^\r\n]*(?:(?:\r?\n)+(?: {2,}|\t)[^\r\n]+)*")
_LABEL = compiled(r"\[([^\[\]]+)\](?!\()")


class Definition(Struct, frozen=True):
    label: str
    span: Span


def definitions_in(doc: Document) -> list[Definition]:
    """Return a Markdown file's link definitions and footnotes, in order."""
    if "]:" not in doc.text:
        return []
    found = {
        link.span.start: Definition(label_key(doc.text[link.label.start : link.label.end]), link.span)
        for link in doc.markdown.links
        if link.kind == "definition" and link.label
    }
    for note in _FOOTNOTE.finditer(doc.text, doc.markdown.body_start):
        if not doc.markdown.in_fence(note.start()):
            found[note.start()] = Definition(label_key(note[1]), Span(*note.span()))
    return [found[start] for start in sorted(found)]


def labels_in(text: str) -> set[str]:
    """Return whatever a text has in brackets, among which are the labels that it refers to."""
    return set(map(label_key, _LABEL.findall(text)))


def still_needed(doc: Document, old: Span, new: str) -> str:
    """Return the lines of a section that the file cannot do without once a new text has taken its place."""
    used = labels_in(doc.text[: old.start] + new + doc.text[old.end :])
    given = {one.label for one in definitions_in(doc.with_text("\n" + new))}
    spans = [
        one.span
        for one in definitions_in(doc)
        if old.start <= one.span.start < old.end and one.label in used - given
    ]
    stamps = comment_lines(doc, SYNCED_MARK, old) if SYNCED_MARK not in new else []
    groups = ("\n".join(doc.text[one.start : one.end].strip() for one in group) for group in (spans, stamps))
    return with_line_ending("\n\n".join(filter(None, groups)))
