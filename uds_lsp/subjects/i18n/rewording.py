"""Replace one word of a file, and keep the links that lead to its heading or its label."""

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.following import with_links_following
from uds_lsp.syntax.markdown import escape
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

LABEL = compiled(r"\[([^\[\]\n]{1,200})\](:)?")


def reworded(project: Project, doc: Document, span: Span, word: str) -> Change:
    """Return the change that puts a word in the place of a span."""
    if doc.in_yaml(span.start):
        return edited(doc, _in_yaml(doc, span, word))
    edits = [Edit(one.start, one.end, escape(word)) for one in _with_same_label(doc, span)]
    return with_links_following(project, doc, edits) if in_heading(doc, span.start) else edited(doc, edits)


def in_heading(doc: Document, offset: int) -> bool:
    return doc.place.form is Form.MARKDOWN and any(
        one.span.holds(offset) for one in doc.markdown.all_headings
    )


def scalar_at(node: Node, offset: int) -> Node | None:
    """Return the value that holds an offset, or None if it is in a key or a comment."""
    if node.kind == "scalar":
        return node
    values = node.items[1::2] if node.kind == "map" else node.items
    return next((scalar_at(one, offset) for one in values if one.start <= offset < one.end), None)


def _in_yaml(doc: Document, span: Span, word: str) -> list[Edit]:
    node = next(filter(None, (scalar_at(top, span.start) for top in doc.yaml.documents)), None)
    if node is None or (word.replace(" ", "").isalnum() and len(node.value) > span.end - span.start):
        return [Edit(span.start, span.end, word)]
    old = doc.text[span.start : span.end]
    earlier = doc.text.count(old, node.start, span.start)

    def change(text: str) -> str:
        parts = text.split(old)
        return old.join(parts[: earlier + 1]) + word + old.join(parts[earlier + 1 :])

    return list(doc.editor().rewrite(node, change).finish().edits)


def _with_same_label(doc: Document, span: Span) -> list[Span]:
    """Return a span, and the same place in each other use of the link or footnote label that it lies in."""
    labels = list(LABEL.finditer(doc.text)) if "]:" in doc.text else []
    own = next((label for label in labels if label.start() < span.start < label.end(1)), None)
    same = [
        label
        for label in labels
        if own and label[1].lower() == own[1].lower() and not doc.markdown.in_code(label.start())
    ]
    if own is None or not any(label[2] for label in same):
        return [span]
    return [
        Span(span.start + shift, span.end + shift) for shift in (one.start() - own.start() for one in same)
    ]
