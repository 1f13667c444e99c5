"""Write graph documents: a stub's missing one, a decision's successor, relations as frontmatter."""

import os
import re
from collections import Counter
from functools import lru_cache
from urllib.parse import quote

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Mention, Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.header_lines import HeaderLine, header_lines
from uds_lsp.subjects.graph.house_style import HouseStyle, Neighbour, NewDocument
from uds_lsp.subjects.graph.lookup import next_free, with_prefix
from uds_lsp.subjects.graph.read import relation_lines
from uds_lsp.subjects.graph.relations import field_named
from uds_lsp.subjects.graph.rename import rename
from uds_lsp.syntax.text import Edit, apply_edits, edits_between, next_line
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, combined, created, edited
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Form, Role

_NEXT_ITEM = compiled(r"[ \t>]*(?:[\r\n]|\Z)|(?:> ?)?(?:[-*+] |\*\*|#|[\w -]{1,30}[:：])")
_MAX_NEIGHBOURS = 20
_HOMES = {ids.SPEC: "docs/specs", ids.DECISION: "docs/decisions", ids.CONTEXT: ".project-context"}


def create_document(project: Project, stub: Node, origin: str, id: str) -> Change:
    """Create a stub's document. Under another id, its mentions follow."""
    model, kind = _model(project, id), Graph.of(project).kind_of(id)
    if kind == ids.MEMORY:
        raise UserError("Record a memory with `uds-lsp memory add`.")
    beside = project.files[origin].place
    if model:
        folder = os.path.dirname(model.path)
    elif beside.form is Form.MARKDOWN and beside.role is Role.OTHER and os.path.isabs(origin):
        folder = os.path.dirname(origin)
    else:
        folder = os.path.normpath(os.path.join(project.root, _HOMES.get(kind, "docs")))
    new = NewDocument(id, "", "proposed" if kind == ids.DECISION else "draft")
    creation = _created(project, new, _style_around(project, model), folder, origin)
    return combined(rename(project, stub, id, origin), creation)


def supersede(project: Project, old: Node) -> Change:
    """Create a decision with the next free number that supersedes this one, which then says so."""
    new, style = next_free(Graph.of(project), old.id), _style_around(project, old)
    doc = project.workspace.read(old.path)
    successor = NewDocument(new, old.title, "proposed", supersedes=old)
    creation = _created(project, successor, style, os.path.dirname(old.path), old.path)
    status = next((line for line in header_lines(doc.markdown) if line.is_status), None)
    if doc.header.get("status") or status is None or doc.place.form is Form.YAML:
        marked = doc.after(doc.editor().set({"status": "superseded"}).finish())
        edits = edits_between(doc.text, _with_listed(marked, "superseded_by", [style.reference(new)]).text)
    else:
        link = f"Superseded by [{new}]({quote(os.path.basename(creation[0].path))})"
        written = doc.text[status.value.start : status.value.end].rstrip()
        # A bare status gives way. Anything longer may hold a reason or a link, so it stays after ours.
        kept = "" if re.fullmatch(r"[\w*]*\.?", written) else f". Before: {written}"
        edits = [Edit(status.value.start, status.value.start + len(written), link + kept)]
    return combined(edited(doc, edits), creation)


def header_relations(project: Project, doc: Document) -> list[tuple[HeaderLine, list[Mention]]]:
    """Return the header lines that name an id which the frontmatter lacks."""
    graph, body = Graph.of(project), doc.markdown.body_start
    mentions = sorted((one for one in graph.mentions_in(doc.path) if one.field), key=lambda one: one.start)
    listed = {(one.field, ids.key(one.name)) for one in mentions if one.start < body}
    found = []
    for line in relation_lines(doc, list(header_lines(doc.markdown))):
        named = [one for one in mentions if line.value.holds(one.start) and graph.target(doc.path, one)]
        if any((one.field, ids.key(_id(project, doc, one))) not in listed for one in named):
            found.append((line, named))
    return found


def relations_to_frontmatter(project: Project, doc: Document) -> Change:
    """Move relations into frontmatter. A line with more than ids stays, so that no remark is lost."""
    fields: dict[str, list[str]] = {}
    removals = []
    for line, named in header_relations(project, doc):
        fields.setdefault(field_named(line.label), []).extend(_id(project, doc, one) for one in named)
        rest = apply_edits(doc.text[: line.value.end], (Edit(one.start, one.end, "") for one in named))[
            line.value.start :
        ]
        end = next_line(doc.text, line.line.end)
        alone = _NEXT_ITEM.match(doc.text, end) and doc.text[line.line.start] != "|"
        if alone and not line.in_status and not re.search(r"\w", rest):
            removals.append(Edit(line.line.start, end, ""))
    draft = doc.with_edits(removals)
    for field, names in fields.items():
        value = draft.header.get(field)
        have = draft.text[value.start : value.end] if value else ""
        new = [
            name
            for name in dict.fromkeys(names)
            if not re.search(rf"(?<![\w-]){re.escape(name)}(?!\d)", have)
        ]
        draft = _with_listed(draft, field, new) if new else draft
    return edited(doc, edits_between(doc.text, draft.text))


def _with_listed(doc: Document, key: str, names: list[str]) -> Document:
    """Return a document with names added to a top-level list. A single value there becomes a list."""
    old = doc.header.get(key)
    if old and old.text:
        return doc.after(doc.editor().set({key: [old.text, *names]}).finish())
    return doc.after(doc.editor().merge({key: names}).finish())


def _id(project: Project, doc: Document, mention: Mention) -> str:
    target = Graph.of(project).target(doc.path, mention)
    return target.id if target else mention.name


def _model(project: Project, id: str) -> Node | None:
    """Return a document in the folder where most of this series, prefix or kind are kept."""
    graph, series = Graph.of(project), ids.split(id)[0]
    typical = graph.node_views.typical
    if series not in typical:
        near = [node for node in with_prefix(graph, id).values() if project.workspace.owns(node.path)]
        same_kind = (node for node in graph.documents() if node.kind == graph.kind_of(id) != ids.DOCUMENT)
        alike = (
            [node for node in near if ids.split(node.id)[0] == series]
            or near
            or [node for node in same_kind if project.workspace.owns(node.path)]
        )
        folders = Counter(node.path.rpartition(os.sep)[0] for node in alike)
        typical[series] = max(
            alike, key=lambda node: (folders[node.path.rpartition(os.sep)[0]], node.path), default=None
        )
    return typical[series]


def _style_around(project: Project, model: Node | None) -> HouseStyle:
    """Return the style of a document and of the latest others of its prefix in its folder."""
    if model is None:
        return HouseStyle([])
    graph, folder = Graph.of(project), os.path.dirname(model.path)
    latest = graph.node_views.latest_beside
    if model not in latest:
        near = with_prefix(graph, model.id).values()
        others = (node for node in near if node is not model and node.path.rpartition(os.sep)[0] == folder)
        latest[model] = sorted(others, key=lambda node: node.path, reverse=True)[:_MAX_NEIGHBOURS]
    read = (_neighbour(project.workspace, project.files[node.path], node) for node in (model, *latest[model]))
    return HouseStyle([one for one in read if one])


@lru_cache(_MAX_NEIGHBOURS + 1)  # Actions are planned again as the cursor moves.
def _neighbour(workspace: Workspace, file: File, node: Node) -> Neighbour | None:
    """Return one version of a file as a neighbour, or None if it is not Markdown or cannot be read."""
    doc = workspace.document(file.path) if file.place.form is Form.MARKDOWN else None
    return Neighbour(node, doc) if doc else None


def _created(project: Project, new: NewDocument, style: HouseStyle, folder: str, origin: str) -> Change:
    path = os.path.join(folder, style.file_name(new))
    if disk.lexists(path):
        raise UserError(f"{project.workspace.relative(path)} already exists.")
    return created(path, project.workspace.read(origin).newline.join(style.lines(new)))
