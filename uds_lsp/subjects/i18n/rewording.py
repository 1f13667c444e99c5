"""Replace one word of a file, and keep the links that lead to its heading or its label."""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.syntax.markdown import escape
from uds_lsp.syntax.markdown.anchors import anchor_names
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.changes import Change, combined, edited
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import anchor_of, words_in_links, words_of
from uds_lsp.workspace.roles import Form, Role

LABEL = compiled(r"\[([^\[\]\n]{1,200})\](:)?")
_FROM_ANCHOR_TO_LINE_END = compiled(r"#(?<=[^\n#]#).*")


class Links(NamedTuple):
    """A rough view of a file's links."""

    words: set[str]
    anchors: str  # Every anchor, decoded, among other text.


def reworded(project: Project, doc: Document, span: Span, word: str) -> Change:
    """Return the change that puts a word in the place of a span."""
    if doc.in_yaml(span.start):
        return edited(doc, _in_yaml(doc, span, word))
    edits = [Edit(one.start, one.end, escape(word)) for one in _with_same_label(doc, span)]
    if not in_heading(doc, span.start):
        return edited(doc, edits)
    names = zip(anchor_names(doc.markdown), anchor_names(doc.with_edits(edits).markdown), strict=False)
    renamed: dict[str, str] = {}
    for old, new in names:
        renamed.setdefault(old.lower(), new.lower())
    renamed = {old: new for old, new in renamed.items() if old != new}
    title = re.compile("|".join(map(re.escape, renamed)), re.IGNORECASE)
    changes = [edited(doc, edits)]
    for other in (doc, *pages_linking_to(project, doc, title)) if renamed else ():
        for at in anchors_into(project, other, doc.path):
            written = other.text[at.start : at.end]
            if name := renamed.get(unquote(written).lower()):
                changes.append(
                    edited(other, [Edit(at.start, at.end, quote(name) if "%" in written else name)])
                )
    return combined(*changes)


def in_heading(doc: Document, offset: int) -> bool:
    return doc.place.form is Form.MARKDOWN and any(
        one.span.holds(offset) for one in doc.markdown.all_headings
    )


def links_of(doc: Document) -> Links | None:
    """Return a rough view of a file's links, or None if it has none."""
    words = words_in_links(doc)
    return Links(words, unquote("\n".join(_FROM_ANCHOR_TO_LINE_END.findall(doc.text)))) if words else None


def pages_linking_to(
    project: Project,
    doc: Document,
    title: re.Pattern[str],
    view: Callable[[Document], Links | None] = links_of,
) -> Iterator[Document]:
    """Yield the other Markdown files whose links hold a heading's title and may lead to this file."""
    workspace, (folder, name) = project.workspace, os.path.split(doc.path)
    # A link may leave out a page's ending, and a link to a folder leads to its README.
    names = [words_of(one) for one in (name, os.path.splitext(name)[0], os.path.basename(folder), ".", "..")]
    for path, file in project.files.items():
        if file.place.form is Form.MARKDOWN and file.place.role is not Role.INSTALLED and path != doc.path:
            links = workspace.derived(path, view, file.signature)
            named = links and any(words <= links.words for words in names) and title.search(links.anchors)
            if named and workspace.owns(path):
                yield workspace.read(path)


def anchors_into(project: Project, doc: Document, target: str) -> Iterator[Span]:
    """Yield where a document writes the anchors of its links to a file."""
    for link in doc.markdown.links:
        anchor = anchor_of(doc, link, project.root) if link.kind != "reference" else None
        if anchor and anchor[1] == target:
            yield anchor[0]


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
