"""Rename an id everywhere: declaration, relations, mentions, file names, and links to those files."""

import os
import re
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids, moves
from uds_lsp.subjects.graph.addresses import anchors, names_what_stays
from uds_lsp.subjects.graph.facts import Mention, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.labels import with_matching_labels
from uds_lsp.subjects.graph.lookup import unreadable_with
from uds_lsp.subjects.i18n import drift, translate
from uds_lsp.syntax.markdown.regions import covers
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace.changes import Change, FileChange, combined, keeping_meaning
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form


def can_rename(node: Node) -> bool:
    """A standard and a dated record are named by their files, not by an id."""
    return node.origin is not Origin.STANDARD and (node.origin is not Origin.RECORD or ids.is_id(node.id))


def rename(project: Project, node: Node, new: str, origin: str, *, move_files: bool = True) -> Change:
    """`origin` is the file that the request comes from."""
    graph = Graph.of(project)
    new = new.strip()
    if new == node.id:
        return []
    _check(project, node, new)
    for path, cause in unreadable_with(project, node.keys):
        raise UserError(f"{path} holds {node.id}, so nothing was renamed. {cause}")
    family = [] if node.stub else graph.family(node)
    own = [member.path for member in family]
    own += [variant.path for path in own for variant in drift.variants_of(project, path)]
    shared = bool(graph.twins(node))
    if shared and origin not in own:
        raise UserError(f"Several documents declare {node.id}. Rename it from the one that should change.")
    moved = {path: target for path in own if (target := _renamed(path, node, new)) != path}
    if not move_files:
        if node.origin in (Origin.NAME, Origin.RECORD):
            raise UserError(f"{node.id} is declared by its file's name, and this editor cannot rename files.")
        moved = {}
    for target in moved.values():
        if os.path.lexists(target):
            raise UserError(f"{project.workspace.relative(target)} already exists.")

    # Of a duplicate, nobody can tell which one the other files mean, so they keep the old id.
    mentions: dict[str, list[Mention]] = {member.path: [] for member in family}
    for path, mention in graph.mentions_of(node):
        if not mention.link and (path in own or not shared) and moves.may_edit(project, path):
            mentions.setdefault(path, []).append(mention)
    following = combined(moves.follow_moves(project, moved), translate.follow_moves(project, moved))
    taken = {file.path: sorted(Span(edit.start, edit.end) for edit in file.edits) for file in following}
    change: Change = []
    for path in mentions.keys() | moved.keys() | taken.keys():
        doc = project.workspace.read(path)
        edits = _in_file(doc, node, new, mentions.get(path, []), [one for one in family if one.path == path])
        # A link's destination changes only as its target moves.
        targets = doc.markdown.link_targets() if doc.place.form is Form.MARKDOWN else []
        addresses = [span for span in targets if not doc.text.startswith("#", span.start)]
        by_start = {
            edit.start: edit
            for edit in edits
            if not covers(taken.get(path, []), edit.start)
            and not covers(addresses, edit.start)
            and not names_what_stays(doc, edit.start, moved)
        }
        if path in own or not shared:
            by_start |= {edit.start: edit for edit in anchors(project, doc, node.id, new)}
        kept = tuple(with_matching_labels(doc, list(by_start.values())))
        if kept or path in moved:
            change.append(FileChange(path, doc.text, kept, moved.get(path)))
    change = combined(following, sorted(change, key=lambda file: file.path))
    return keeping_meaning(change)


def _check(project: Project, node: Node, new: str) -> None:
    graph = Graph.of(project)
    if not can_rename(node):
        raise UserError(f"{node.id} is named by its file. Rename the file instead.")
    if node.path and not project.workspace.owns(node.path):
        raise UserError(f"{node.id} is declared in a further root. Rename it there.")
    series = ids.split(node.id)[0]
    if not ids.is_id(node.id):
        if not re.fullmatch(r"[A-Za-z](?:[\w.-]{0,198}\w)?", new) or new.lower() in (
            "true",
            "false",
            "null",
            "yes",
            "no",
        ):
            raise UserError(
                f"`{new}` is not a usable id. Start with a letter, and use letters, digits and hyphens."
            )
    elif not ids.is_id(new):
        raise UserError(f"`{new}` is not an id. An id is upper-case words and a number, like {node.id}.")
    elif node.origin is Origin.RECORD and not re.fullmatch(rf"{series}-\d{{3,5}}", new):
        raise UserError(f"A numbered record keeps the form of {node.id}.")
    elif node.origin is Origin.MEMORY and not re.fullmatch(r"MEM-\d{4}-\d{4,}", new):
        raise UserError("A memory's id has the form MEM-YYYY-NNNN.")
    elif node.origin not in (Origin.FRONTMATTER, Origin.HEADER) and not graph.is_id(new):
        raise UserError(
            f"No document declares the prefix {ids.prefix(new)}. Add it to `prefixes` in .uds/lsp.yaml."
        )
    for other in graph.named(new, node.path):
        elsewhere = other.origin is node.origin is Origin.RECORD and os.path.dirname(
            other.path
        ) != os.path.dirname(node.path)
        if graph.main_of(other) is not node and not elsewhere:
            raise UserError(f"{new} is taken: {project.workspace.relative(other.path)} declares {other.id}.")


def _renamed(path: str, node: Node, new: str) -> str:
    folder, name = os.path.split(path)
    if node.origin is Origin.RECORD:
        return os.path.join(folder, re.sub(r"^\d+", ids.split(new)[1], name))
    written = _written(name, node.id) if node.origin is not Origin.MEMORY else ""
    return os.path.join(folder, _respelled(written, node.id, new) + name[len(written) :]) if written else path


def _written(name: str, id: str) -> str:
    """The start of a name that spells the id, or ""."""
    if ids.is_id(id):
        return ids.leading(name) if ids.key(name) == ids.key(id) else ""
    rest = name[len(id) :]
    return name[: len(id)] if name.lower().startswith(id.lower()) and not rest[:1].isalnum() else ""


def _respelled(written: str, old: str, new: str) -> str:
    """The new id in the letter case and the zero padding that the writer chose."""
    if ids.is_id(old) and written.upper() != old:
        series, number = ids.split(new)
        digits = ids.split(written)[1]
        new = f"{series}-{int(number):0{len(digits) if digits[0] == '0' else 0}}"
    return new.lower() if written.islower() and not old.islower() else new


def _in_file(
    doc: Document, node: Node, new: str, mentions: list[Mention], declared: list[Node]
) -> list[Edit]:
    edits = {}
    for mention in mentions:
        written = _written(mention.name, node.id)
        if written:
            edits[mention.start] = Edit(
                mention.start, mention.start + len(written), _respelled(written, node.id, new)
            )
    for edit in (edit for one in declared for edit in _declaration(doc, one, new)):
        edits.setdefault(edit.start, edit)
    return [edit for edit in edits.values() if doc.text[edit.start : edit.end] != edit.text]


def _declaration(doc: Document, node: Node, new: str) -> Iterator[Edit]:
    """Spellings that a scan for ids does not see: a free-form id, `# ADR 0007:` and `# 7. Title`."""
    start, written = node.span.start, doc.text[node.span.start : node.span.end]
    if written == node.id:
        yield Edit(start, node.span.end, new)
    elif (spaced := re.fullmatch(r"([A-Z]+)( #?)(\d+)", written)) and ids.is_id(new):
        yield Edit(
            start,
            node.span.end,
            spaced[2].join(ids.split(_respelled(f"{spaced[1]}-{spaced[3]}", node.id, new))),
        )
    elif (bare := re.match(r"\d{1,5}(?=\. )", written)) and ids.key(f"ADR-{bare[0]}") == ids.key(node.id):
        yield Edit(start, start + bare.end(), ids.split(_respelled(f"ADR-{bare[0]}", node.id, new))[1])
