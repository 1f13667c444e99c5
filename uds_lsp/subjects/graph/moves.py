"""Keep links true when files move."""

import os

from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.ownership import is_own
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.scan import stem_of
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Change, combined, edited
from uds_lsp.workspace.links import links, retargeted, words_of
from uds_lsp.workspace.roles import Role


def may_edit(project: Project, path: str) -> bool:
    """Not a further root, and not an installed copy, which an edit would set apart from its original."""
    file = project.files[path]
    return project.workspace.owns(path) and (file.place.role is not Role.INSTALLED or is_own(project, file))


def follow_moves(project: Project, moves: dict[str, str]) -> Change:
    return combined(_markdown_links(project, moves), _wiki_links(project, moves))


def _markdown_links(project: Project, moves: dict[str, str]) -> Change:
    # Site generators also reach `page.md` as `page` and as `page.html`.
    pages = {
        old.removesuffix(".md") + ending: new.removesuffix(".md") + ending
        for old, new in moves.items()
        for ending in (("", ".html") if old.endswith(".md") and new.endswith(".md") else ())
    }
    known = {old: new for old, new in pages.items() if not os.path.lexists(old)} | moves

    def moved(path: str) -> str:
        folder = path
        while folder not in moves and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        return known.get(path) or (moves[folder] + path[len(folder) :] if folder in moves else path)

    # One word of each name is enough to rule a file out, and the longest rules out the most.
    names = {max(words_of(os.path.basename(old)), key=len, default="") for old in known}
    change: Change = []
    for path, facts in Graph.of(project).files.items():
        affected = facts.linked and (
            path in moves or "" in names or not names.isdisjoint(facts.linked.split("/"))
        )
        if affected and may_edit(project, path):
            doc, folder = project.workspace.read(path), os.path.dirname(moved(path))
            found = (
                link for link in links(doc, project.root) if link.path in known or os.path.lexists(link.path)
            )
            change += edited(
                doc, (edit for link in found for edit in retargeted(doc, link, folder, moved(link.path)))
            )
    return change


def _wiki_links(project: Project, moves: dict[str, str]) -> Change:
    """Those that name a document by its file's stem."""
    edits: dict[str, list[Edit]] = {}
    for old, new in moves.items():
        nodes = Graph.of(project).nodes.get(old, [])
        if len(nodes) == 1 and nodes[0].stem not in ("", nodes[0].id, stem_of(new)):
            for path, mention in Graph.of(project).mentions_of(Graph.of(project).main_of(nodes[0])):
                if (
                    mention.field
                    and not mention.link
                    and mention.name == nodes[0].stem
                    and may_edit(project, path)
                ):
                    edits.setdefault(path, []).append(
                        Edit(mention.start, mention.start + len(mention.name), stem_of(new))
                    )
    return [file for path, found in edits.items() for file in edited(project.workspace.read(path), found)]
