"""Links to headings, which must follow when a rename changes a heading's text."""

import os
import re
from collections.abc import Collection, Iterator
from urllib.parse import quote, unquote

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.moves import may_edit, may_link_to
from uds_lsp.subjects.graph.scan import WIKI_LINK
from uds_lsp.syntax.markdown.anchors import anchor_names
from uds_lsp.syntax.text import Edit, Span, line_at
from uds_lsp.workspace.changes import Change, FileChange, edited
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import FOLDER_PAGES, anchor_of
from uds_lsp.workspace.roles import Form, form_of

# An id on any other line changes no anchor.
_MAYBE_ANCHOR = compiled(r".*?(?:#[ \t]|<|\{:? *#|=)|.*\n[ \t>]*(?:=+|-+)[ \t\r]*$", re.MULTILINE)


def may_link_to_anchors(project: Project, paths: Collection[str]) -> set[str]:
    """Return files among which is each that links to one of these, also through the folder that shows it."""
    folders = [os.path.dirname(path) for path in paths if os.path.basename(path) in FOLDER_PAGES]
    return may_link_to(project, [*paths, *folders, *((os.curdir, os.pardir) if folders else ())])


def may_change_anchors(file: FileChange) -> bool:
    text = file.before or ""
    return form_of(file.path) is Form.MARKDOWN and any(
        _MAYBE_ANCHOR.match(text, line_at(text, edit.start).start) for edit in file.edits
    )


def changed_anchors(project: Project, change: Change) -> dict[str, dict[str, str]]:
    """Return the anchors that a change alters: by file, and then by the old one in lower case.

    It is empty if nothing can refer to any of them, which spares two parses of each file.
    """
    files = [(file, project.workspace.read(file.path)) for file in change if may_change_anchors(file)]
    has_own = any(doc.markdown.links or _has_wiki_anchor(doc) for _, doc in files)
    if not has_own and not _may_refer_to(project, [file.path for file, _ in files]):
        return {}
    changed = {}
    for file, doc in files:
        pairs = zip(
            anchor_names(doc.markdown), anchor_names(doc.with_text(file.after).markdown), strict=False
        )
        first = {old.lower(): new for old, new in reversed(list(pairs))}
        if altered := {old: new for old, new in first.items() if old != new.lower()}:
            changed[file.path] = altered
    return changed


def _has_wiki_anchor(doc: Document) -> bool:
    return any(found[2] for found in WIKI_LINK.finditer(doc.text))


def _may_refer_to(project: Project, paths: Collection[str]) -> set[str]:
    """Return files among which is each that names an anchor of one of these from outside it."""
    graph = Graph.of(project)
    keys = {ids.key(ids.stem_of(path)) for path in paths}
    keys |= {key for path in paths for node in graph.nodes.get(path, ()) for key in node.keys}
    # A wiki-link's anchor follows its name, and the index knows which names have one.
    naming = (
        path
        for key in keys
        for path in graph.mentioned.get(key, ())
        if "#" in graph.files[path].linked.split("/")
    )
    return {*naming, *may_link_to_anchors(project, paths)}


def follow_anchors(project: Project, changed: dict[str, dict[str, str]]) -> Change:
    change: Change = []
    for path in sorted({*changed, *_may_refer_to(project, changed)}):
        if may_edit(project, path):
            doc, edits = project.workspace.read(path), []
            for span, target in _references(project, doc, changed):
                written = doc.text[span.start : span.end]
                if new := changed.get(target, {}).get(unquote(written).lower()):
                    new = new.lower() if unquote(written) == unquote(written).lower() else new
                    edits.append(Edit(span.start, span.end, quote(new) if "%" in written else new))
            change += edited(doc, edits)
    return change


def _references(project: Project, doc: Document, files: Collection[str]) -> Iterator[tuple[Span, str]]:
    """Yield each anchor in a link or wiki-link, with its file. A note with no id is one of these `files`."""
    for link in doc.markdown.links:
        if link.kind != "reference" and (anchor := anchor_of(doc, link, project.root)):
            yield anchor
    for found in WIKI_LINK.finditer(doc.text):
        if found[2] and not doc.markdown.is_inert(found.start()):
            name = ids.stem_of(found[1].strip())
            named = (node.path for node in Graph.of(project).named(name, doc.path, 1))
            notes = (path for path in files if ids.stem_of(path).lower() == name.lower())
            yield Span(*found.span(2)), next(named, None) or next(notes, "") if name else doc.path
