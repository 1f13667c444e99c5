"""Rename an id everywhere: declaration, relations, mentions, file names, and links to those files."""

import os
import re

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids, moves
from uds_lsp.subjects.graph.facts import Mention, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import unreadable_with
from uds_lsp.subjects.graph.rename.anchors import changed_anchors, follow_anchors
from uds_lsp.subjects.graph.rename.edits import Renaming
from uds_lsp.subjects.graph.rename.leftovers import Leftovers, files_holding
from uds_lsp.subjects.graph.rename.proof import prove
from uds_lsp.subjects.i18n import drift, translate
from uds_lsp.syntax.text import Span
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange, combined, keeping_meaning

_NO_STRINGS = ("true", "false", "null", "yes", "no")  # To YAML.


def can_rename(node: Node) -> bool:
    """Say whether a node has an id of its own. A standard, a dated record and a folder have none."""
    if node.origin in (Origin.STANDARD, Origin.FOLDER):
        return False
    return node.origin is not Origin.RECORD or ids.is_id(node.id)


def rename(
    project: Project, node: Node, new: str, origin: str, *, move_files: bool = True, notify: bool = False
) -> Change:
    """Return the change that renames a node, or raise an error if it would alter the graph or break a link.

    `origin` is the file that the request comes from. With `notify`, the user is told of mentions that stay.
    """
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
    if not move_files and node.origin in (Origin.NAME, Origin.RECORD):
        raise UserError(f"{node.id} is declared by its file's name, and this editor cannot rename files.")
    renaming = Renaming(project, node, new, own, move_files=move_files)
    for target in renaming.moved.values():
        if disk.lexists(target):
            raise UserError(f"{project.workspace.relative(target)} already exists.")

    change = _edits(renaming, shared=shared)
    anchors = changed_anchors(project, change)
    change = combined(change, follow_anchors(project, anchors))
    prove(renaming, change, anchors)
    if notify:
        project.notices[f"rename {node.id}"] = Leftovers(renaming, change).notice
    return keeping_meaning(change)


def _edits(renaming: Renaming, *, shared: bool) -> Change:
    project, own, moved = renaming.project, renaming.own, renaming.moved
    mentions: dict[str, list[Mention]] = {}
    for path, mention in renaming.graph.mentions_of(renaming.node):
        # Of a duplicate, nobody can tell which one the other files mean, so they keep the old id.
        if not mention.link and (path in own or not shared):
            mentions.setdefault(path, []).append(mention)
    following = combined(moves.follow_moves(project, moved), translate.follow_moves(project, moved))
    taken = {file.path: sorted(Span(edit.start, edit.end) for edit in file.edits) for file in following}
    others = [*moves.may_link_to(project, own), *files_holding(project, renaming.file_names)]
    change: Change = []
    for path in sorted({*mentions, *own, *others}):
        if path in own or (moves.may_edit(project, path) and not _is_unreadable(project, path)):
            doc = project.workspace.read(path)
            edits = renaming.edits(doc, mentions.get(path, []), taken.get(path, []))
            if edits or path in moved:
                change.append(FileChange(path, doc.text, tuple(edits), moved.get(path)))
    return combined(following, change)


def _is_unreadable(project: Project, path: str) -> bool:
    return bool(project.text_facts(project.files[path]).unreadable)


def _is_known(graph: Graph, id: str) -> bool:
    return graph.is_id(id) or bool(ids.standard_kind(ids.prefix(id)))


def _check(project: Project, node: Node, new: str) -> None:
    """Raise an error if the node cannot be renamed, or the new id is malformed or taken."""
    graph = Graph.of(project)
    if not can_rename(node):
        what = "folder" if node.origin is Origin.FOLDER else "file"
        raise UserError(f"{node.id} is named by its {what}. Rename the {what} instead.")
    if node.path and not project.workspace.owns(node.path):
        raise UserError(f"{node.id} is declared in a further root. Rename it there.")
    series = ids.split(node.id)[0]
    if not ids.is_id(node.id):
        if not re.fullmatch(r"[A-Za-z](?:[\w.-]{0,198}\w)?", new) or new.lower() in _NO_STRINGS:
            raise UserError(
                f"`{new}` is not a usable id. Start with a letter, and use letters, digits and hyphens."
            )
        if node.origin is Origin.NAME and not graph.is_id(new) and ids.unnumbered(new) != new:
            raise UserError(
                f"A file's name declares {node.id}, so the new id must be like it, or have a number."
            )
    elif not ids.is_id(new):
        raise UserError(f"`{new}` is not an id. An id is upper-case words and a number, like {node.id}.")
    elif node.origin is Origin.RECORD and not re.fullmatch(rf"{series}-\d{{3,5}}", new):
        raise UserError(f"A numbered record keeps the form of {node.id}.")
    elif node.origin is Origin.MEMORY and not re.fullmatch(r"MEM-\d{4}-\d{4,}", new):
        raise UserError("A memory's id has the form MEM-YYYY-NNNN.")
    elif node.origin not in (Origin.FRONTMATTER, Origin.HEADER) and not _is_known(graph, new):
        raise UserError(
            f"No document declares the prefix {ids.prefix(new)}. Add it to `prefixes` in .uds/lsp.yaml."
        )
    for other in graph.named(new, node.path):
        folders = {os.path.dirname(other.path), os.path.dirname(node.path)}
        elsewhere = other.origin is node.origin is Origin.RECORD and len(folders) > 1
        same = ids.is_id(new) or new.lower() in (other.id.lower(), other.stem.lower())
        if same and graph.main_of(other) is not node and not elsewhere:
            name = project.workspace.relative(other.path)
            raise UserError(f"{new} is taken: {name} declares {other.id}. Choose another.")
