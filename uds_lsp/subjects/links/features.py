"""Complete paths and anchors, and go to what they name."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from uds_lsp.base.patterns import compiled
from uds_lsp.index.features import Completion, Completions, DocumentLink, Features
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import mention_at
from uds_lsp.subjects.links.bundled import FOLDERS, SKILL_FOLDER, paths_in_code
from uds_lsp.subjects.links.targets import Targets, anchor_key
from uds_lsp.syntax.markdown.anchors import anchors_in
from uds_lsp.syntax.text import Span, line_at, split_lines
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import names_in
from uds_lsp.workspace.document import Document, Location
from uds_lsp.workspace.links import file_link, local_path, page_at
from uds_lsp.workspace.roles import Form

_REACH = 500  # How far before the cursor a destination can start.
_SHOWN = 500
_IN_LINK = compiled(
    r"""(?:\]\(<|\b(?:href|src)=["'])(?P<quoted>[^<>"']*)$"""
    r"""|(?:\]\(|^ {0,3}\[[^\]^][^\]]*\]: +)(?P<bare>[^\s()<>]*)$"""
)
_IN_CODE = compiled(rf"(?<=[\s`])(?:{SKILL_FOLDER}|\./)?((?:{'|'.join(FOLDERS)})/[^\s`]*)$")
_REST_OF_NAME = compiled(r"""[\w.%-]*(?=[/#)>"'`]|[ \t]*(?:\r|\n|\Z))""")


def complete(project: Project, doc: Document, offset: int) -> Completions | None:
    if doc.place.form is not Form.MARKDOWN or doc.in_yaml(offset):
        return None
    before = doc.text[max(line_at(doc.text, offset).start, offset - _REACH) : offset]
    link, code = _IN_LINK.search(before), _IN_CODE.search(before) if before.count("`") % 2 else None
    targets = _targets(project, doc) if link or code else None
    if targets is None or doc.markdown.in_fence(offset):
        return None
    if code and targets.skill:
        folder, _, typed = code[1].rpartition("/")
        return _offer(doc, offset, typed, _entries(targets, os.path.join(targets.skill, folder), typed, ""))
    if link is None or doc.markdown.is_inert(offset - len(link[0])):
        return None
    written = link["bare"] or link["quoted"] or ""
    path, mark, anchor = written.partition("#")
    if path and not local_path(path):
        return None
    if mark:
        page = targets.page(unquote(path))
        named = {one.as_written: one.title for one in anchors_in(page.markdown)} if page else {}
        return _offer(doc, offset, anchor, [Completion(name, "value", named[name]) for name in named if name])
    folder, slash, typed = path.rpartition("/")
    unsafe = r"""[#?%<>"]""" if link["bare"] is None else r"[\s()#?%<>]"
    return _offer(
        doc, offset, typed, _entries(targets, targets.written(unquote(folder + slash)), typed, unsafe)
    )


def _entries(targets: Targets, folder: str, typed: str, unsafe: str) -> list[Completion]:
    """Return what a folder holds, with the `unsafe` characters percent-encoded."""
    real = targets.project.workspace.resolve(folder)
    names = [name for name in names_in(real) if name[0] != "." or typed.startswith(".")] if real else []
    if len(names) > _SHOWN:
        names = [name for name in names if unquote(typed).lower() in name.lower()][:_SHOWN]
    items = []
    for name in names:
        path = os.path.join(real or "", name)
        if path != targets.file.path and name != ".git":
            label = name + "/" * disk.isdir(path)
            insert = re.sub(unsafe, lambda found: quote(found[0]), label) if unsafe else label
            items.append(Completion(label, "path", insert=insert, filter=insert))
    return items


def _offer(doc: Document, offset: int, typed: str, items: list[Completion]) -> Completions | None:
    rest = _REST_OF_NAME.match(doc.text, offset)
    end = rest.end() if rest else offset
    # A folder's completion brings its own slash.
    replace = Span(offset - len(typed), end + doc.text.startswith("/", end))
    return Completions(replace, items, incomplete=len(items) >= _SHOWN or not typed) if items else None


def definition(project: Project, doc: Document, offset: int) -> list[Location]:
    if doc.place.form is not Form.MARKDOWN:
        return []
    line = line_at(doc.text, offset)
    targets = _targets(project, doc) if re.search(r"[\]`<]", doc.text[line.start : line.end]) else None
    if targets is None:
        return []
    mention = mention_at(Graph.of(project), doc.path, offset)
    # The graph leads to the place where an id is declared, which is better than its file's top.
    is_graphs = mention is not None and bool(Graph.of(project).resolve(doc.path, mention, 1))
    for link in reversed(doc.markdown.links_in(line)):  # An image inside a link comes after it.
        path, anchor = local_path(link.url), anchor_key(unquote(link.url.partition("#")[2]))
        if link.span.holds(offset) and (path or link.url.startswith("#")):
            if found := _place_of(targets, path, anchor):
                return [found]
            target = _file_at(targets, targets.of_link(path)) if path and not is_graphs else None
            return [Location(target, Span(0, 0))] if target else []
    if "/" not in doc.text[line.start : line.end] or is_graphs:
        return []
    return [Location(path, Span(0, 0)) for span, path in _in_code(targets, doc) if span.holds(offset)]


def _place_of(targets: Targets, path: str, anchor: str) -> Location | None:
    """Return the heading, id or line that an anchor names, or None if there is no such place."""
    if number := re.match(r"l(\d{1,9})\b", anchor):
        target = _file_at(targets, targets.of_link(path))
        if target and (doc := targets.project.workspace.document(target)):
            start = sum(map(len, split_lines(doc.text)[: max(0, int(number[1]) - 1)]))
            if doc.place.form is not Form.MARKDOWN:
                return Location(doc.path, Span(start, start))
    page = targets.page(path) if anchor else None
    for one in anchors_in(page.markdown) if page else ():
        if page and anchor in map(anchor_key, one.names):
            return Location(page.path, one.span)
    return None


def document_links(project: Project, doc: Document) -> Iterator[DocumentLink]:
    """Yield the paths in code spans, and the links without an anchor. Such a link opens a file at its top."""
    targets = _targets(project, doc) if doc.place.form is Form.MARKDOWN else None
    if targets is None:
        return
    for link in doc.markdown.links:
        named = (
            file_link(doc, link, project.root) if link.kind != "reference" and "#" not in link.url else None
        )
        if named and (target := _file_at(targets, targets.of_link(local_path(link.url)))):
            yield DocumentLink(named.span, target, "")
    yield from (DocumentLink(span, path, "") for span, path in _in_code(targets, doc))


def _in_code(targets: Targets, doc: Document) -> Iterator[tuple[Span, str]]:
    for found in paths_in_code(doc) if targets.skill else ():
        if target := _file_at(targets, targets.of_bundled(found[2])):
            yield Span(*found.span(2)), target


def _file_at(targets: Targets, target: str | None) -> str | None:
    """Return the project's file that an editor should open for a target. For a folder it is the README."""
    real = targets.project.workspace.resolve(page_at(target)) if target else None
    return real if real and targets.exists(real) and not disk.isdir(real) else None


def _targets(project: Project, doc: Document) -> Targets | None:
    file = project.file(doc.path)
    return Targets(project, file) if file and os.path.isabs(doc.path) else None


FEATURES = Features(complete=[complete], definition=[definition], links=[document_links])
