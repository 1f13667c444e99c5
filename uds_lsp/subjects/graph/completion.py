"""Complete ids. The context comes from the text before the cursor, which is seldom valid YAML yet."""

import os
import re
from collections.abc import Callable

from uds_lsp.base.patterns import compiled
from uds_lsp.index.features import Completion, Completions
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.code import MARKER
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import search
from uds_lsp.subjects.graph.relations import FIELDS, RELATED_STANDARDS, accepts, field_named
from uds_lsp.syntax.source import source_of
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.write import scalar
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, Genre, Role

_SHOWN = 50
_REACH = 300  # How far before the cursor a context can start.
_WIKI = compiled(r"\[\[([^\[\]|#]*)$")
_KEY = compiled(r"""( *)["']?([^\s:#"'-][^:#"']*)["']? *:(?= |$)""")
_ITEM = compiled(r"""(?:^ *- +(?:id: +)?|^ +|^(?!\S)|[\[,，、]|: ) *["']?([^\[\],，、"':#()]*)$""")
_HEADER_LINE = compiled(
    r"[ >|]*(?:[-*+] +)?\**([^*|:：]{2,30})\** *[:：|]\** *(?:.*[,，、] *)?([^\[\],，、|()]*)$"
)
_AFTER_MARKER = compiled(rf"{MARKER}(?:[A-Z][\w-]*, *)*([\w-]*)$")
_STARTED_ID = compiled(r"(?<![A-Za-z0-9#-])([A-Z][A-Z0-9]*-[A-Z0-9-]*)$")
_REST = compiled(r"[A-Z-]*[0-9]+")  # Of an id that the cursor is in; a word after it stays.


def complete(project: Project, doc: Document, offset: int) -> Completions | None:
    if doc.place.role in (Role.SETTINGS, Role.MEMORY):
        return None
    line = line_at(doc.text, offset)
    before = doc.text[max(line.start, offset - _REACH) : offset]
    if doc.place.form is Form.CODE:
        return _in_code(project, doc, offset, before)
    in_yaml = doc.in_yaml(offset)
    field = _field_above(doc, line, offset) if in_yaml else ""
    markdown = doc.place.form is Form.MARKDOWN
    if (field or markdown) and (found := _WIKI.search(before)):
        if in_yaml or not doc.markdown.in_code(offset - len(found[0])):
            return _offer(project, doc, offset, found[1], field, wiki=True)
    elif field:
        found = _ITEM.search(before)
        return _offer(project, doc, offset, found[1].lstrip(), field, in_yaml=True) if found else None
    elif markdown and not doc.markdown.in_fence(offset):
        if not in_yaml and (found := _HEADER_LINE.match(before)) and (field := field_named(found[1])):
            # Editors ask at each colon, where Enter is more likely to start a list than to take an id.
            return None if before.endswith(":") else _offer(project, doc, offset, found[2], field)
        if (found := _STARTED_ID.search(before)) and Graph.of(project).is_prefix(ids.prefix(found[1])):
            return None if re.match(r"id *:", before) else _offer(project, doc, offset, found[1], "")
        if in_yaml and re.fullmatch(r"[a-z_]*", before) and offset == line.end:
            return _keys(project, doc, line)
    return None


def id_completions(
    project: Project,
    doc: Document,
    offset: int,
    typed: str,
    accept: Callable[[Node], bool],
    spell: Callable[[str], str] = str,
) -> Completions:
    """Return the documents that match what is typed before the cursor, by id or by title."""
    rest = _REST.match(doc.text, offset, offset + 100)
    items = [
        Completion(
            node.id,
            "id",
            detail=" · ".join(filter(None, (node.title, node.status))),
            markdown=f"{node.kind} · `{os.path.basename(node.path).replace('`', '')}`"
            + (f" · confidence {node.confidence:g}" if node.confidence < 1 else ""),
            insert=spell(node.id),
            # Editors filter once more, each in its own way. What we matched on a title must get through.
            filter=f"{node.id} {node.title}"
            if node.id.lower().startswith(typed.lower())
            else f"{typed} {node.id} {node.title}",
            deprecated=node.superseded,
        )
        for node in search(Graph.of(project), typed, _SHOWN, accept)
    ]
    return Completions(Span(offset - len(typed), rest.end() if rest else offset), items, incomplete=True)


def _offer(
    project: Project,
    doc: Document,
    offset: int,
    typed: str,
    field: str,
    *,
    wiki: bool = False,
    in_yaml: bool = False,
) -> Completions:
    graph = Graph.of(project)
    code = doc.place.form is Form.CODE
    own = None if code else graph.node_of(doc.path)
    own_kind = own.kind if own else ids.DOCUMENT
    listed = {(own.path, own.id)} if own else set()
    for mention in graph.mentions_in(doc.path) if field and not code else ():
        if mention.field == field and not mention.start <= offset <= mention.end:
            listed.update((node.path, node.id) for node in graph.resolve(doc.path, mention))

    def accept(node: Node) -> bool:
        return (
            (node.origin is Origin.STANDARD) == (field == RELATED_STANDARDS)
            and accepts(field, own_kind, node.kind)
            and (node.path, node.id) not in listed
        )

    close = "]]" if wiki and not re.match(r"[^\[\]\r\n]*\]\]", doc.text[offset : offset + _REACH]) else ""

    def spell(id: str) -> str:
        bare = (
            not in_yaml
            or doc.text[offset - len(typed) - 1] in "\"'"
            or re.fullmatch(r"[A-Za-z]\w*-[\w.-]+", id)
        )
        return id + close if bare else scalar(id, in_flow=True)

    return id_completions(project, doc, offset, typed, accept, spell)


def _field_above(doc: Document, line: Span, offset: int) -> str:
    """Return the relation field whose value the cursor is in."""
    text, top = doc.text, doc.yaml_span.start if doc.yaml_span else 0
    written = text[line.start : min(offset, line.start + _REACH)]
    if (key := _KEY.match(written)) is None and written[:1] not in (" ", "-"):
        return ""
    indent = len(written) - len(written.lstrip(" ")) + written.lstrip(" ").startswith("-")
    while key is None and line.start > top:
        line = line_at(text, line.start - (2 if text.endswith("\r\n", 0, line.start) else 1))
        key = _KEY.match(text[line.start : min(line.end, line.start + _REACH)])
        if key and len(key[1]) >= indent:
            key = None
    field = field_named(key[2]) if key else ""
    if doc.place.genre is Genre.STANDARD:
        return field if field == RELATED_STANDARDS else ""
    return field if key and not key[1] else ""


def _in_code(project: Project, doc: Document, offset: int, before: str) -> Completions | None:
    marked, started = _AFTER_MARKER.search(before), _STARTED_ID.search(before)
    if marked and (not marked[0].startswith("@") or " " in marked[0] or marked[1].isupper()):
        typed, field = marked[1], "implements"
    elif started and Graph.of(project).is_prefix(ids.prefix(started[1])):
        typed, field = started[1], ""
    else:
        return None
    inside = offset - len(typed) - 1 if marked else offset - 1
    return (
        _offer(project, doc, offset, typed, field)
        if source_of(doc.path, doc.text).in_comment(inside)
        else None
    )


def _keys(project: Project, doc: Document, line: Span) -> Completions | None:
    node = Graph.of(project).node_of(doc.path)
    if node is None or not Graph.of(project).is_artifact(node):
        return None
    items = [
        Completion(name, "key", markdown=field.meaning, insert=f"{name}: ", snippet=f"{name}: [$0]")
        for name, field in FIELDS.items()
        if name != RELATED_STANDARDS and not doc.header.get(name)
    ]
    return Completions(line, items)
