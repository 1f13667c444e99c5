"""Ids inside paths and link anchors, which a rename must keep leading somewhere."""

import os
import re
from collections.abc import Collection, Iterator

from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.scan import WIKI_LINK, stem_of
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import file_link
from uds_lsp.workspace.roles import Form

_REACH = 500
_IN_WEB_ADDRESS = re.compile(r"://[^\s<>()\"'`]*\Z")
_FOLDERS = re.compile(r"(?<![\w.@~/-])(?:[\w.@~-]*/)+\Z", re.ASCII)
_NAME = re.compile(r"[\w-]{1,200}((?:\.[a-z0-9]{1,10}){0,3}\.[a-z][a-z0-9]{1,7}(?![A-Za-z0-9]))?(/[\w.-]*)?")


def names_what_stays(doc: Document, offset: int, moving: Collection[str]) -> bool:
    """Whether the id at an offset is part of an address, or of the path of something that does not move."""
    before = doc.text[max(0, offset - _REACH) : offset].rpartition("\n")[2]
    name = _NAME.match(doc.text, offset)
    if name is None or _IN_WEB_ADDRESS.search(before):
        return name is not None
    folders = _FOLDERS.search(before) if before.endswith("/") else None
    above = folders[0].split("/")[:-1] if folders else []
    if name[2] and not ids.leading(name[2][1:]):
        return True  # A folder, and those never move. `SPEC-001/SPEC-002` is a list.
    if not name[1] and all(map(ids.leading, above)):
        return False
    written = name[0].partition("/")[0]
    return not any(
        (os.path.basename(path) if name[1] else stem_of(path)) == written
        and above[-1:] in ([], ["."], [".."], [os.path.basename(os.path.dirname(path))])
        and (name[1] or not os.path.isdir(os.path.join(os.path.dirname(path), written)))
        for path in moving
    )


def anchors(project: Project, doc: Document, old: str, new: str) -> Iterator[Edit]:
    """Edits to a file's links to headings that hold the id, since those headings change too."""
    if doc.place.form is not Form.MARKDOWN:
        return
    id = re.compile(rf"(?<![A-Za-z0-9]){re.escape(old)}(?![A-Za-z0-9])", re.IGNORECASE)
    for anchor, path in _anchors(project, doc):
        found = id.search(doc.text, anchor.start, anchor.end)
        target = project.workspace.document(path) if found else None
        if found and target and any(old in heading.text for heading in target.markdown.all_headings):
            yield Edit(*found.span(), new.lower() if found[0].islower() else new)


def _anchors(project: Project, doc: Document) -> Iterator[tuple[Span, str]]:
    for link in doc.markdown.links:
        mark = doc.text.find("#", link.destination.start, link.destination.end)
        if mark >= 0 and link.kind != "reference":
            if target := file_link(doc, link, project.root):
                yield Span(max(mark, target.span.end) + 1, link.destination.end), target.path
            elif mark == link.destination.start:
                yield Span(mark + 1, link.destination.end), doc.path
    for found in WIKI_LINK.finditer(doc.text):
        named = Graph.of(project).named(found[1], doc.path) if found[2] else []
        if found[2] and (named or not found[1]) and not doc.markdown.in_code(found.start()):
            yield Span(*found.span(2)), named[0].path if named else doc.path
