"""Keep links true when files move."""

import os
from collections.abc import Iterable, Iterator

from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.ownership import is_own
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.names import folders_above
from uds_lsp.subjects.graph.scan import stem_of
from uds_lsp.subjects.graph.wiki_paths import wiki_paths
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Change, combined, edited
from uds_lsp.workspace.links import links, retargeted, words_of
from uds_lsp.workspace.roles import Form, Role


class Moves:
    """The old and new paths of the files and folders that are about to move."""

    def __init__(self, paths: dict[str, str]) -> None:
        self.paths = paths
        pages = {
            page: new.removesuffix(".md") + page.removeprefix(old.removesuffix(".md"))
            for old, new in paths.items()
            for page in (page_addresses(old) if new.endswith(".md") else ())
        }
        self._known = {old: new for old, new in pages.items() if not os.path.lexists(old)} | paths

    def exists(self, path: str) -> bool:
        """Say whether a link to a path leads somewhere before the move."""
        return path in self._known or any(map(os.path.lexists, (path, file_of_page(path))))

    def after(self, path: str) -> str:
        """Return where a path will be, which for most is where it is."""
        if path in self._known:
            return self._known[path]
        folder = next((folder for folder in folders_above(path) if folder in self.paths), None)
        return self.paths[folder] + path[len(folder) :] if folder else path


def page_addresses(path: str) -> tuple[str, ...]:
    """Return the other paths by which site generators reach `page.md`: `page` and `page.html`."""
    return (path[:-3], path[:-3] + ".html") if path.endswith(".md") else ()


def file_of_page(path: str) -> str:
    """Return the path itself if something is there, and else the Markdown file that it could be made from."""
    return path if os.path.lexists(path) else path.removesuffix(".html") + ".md"


def may_edit(project: Project, path: str) -> bool:
    """Say whether a file is ours to edit: not in a further root, and no installed copy of an original."""
    file = project.files[path]
    return project.workspace.owns(path) and (file.place.role is not Role.INSTALLED or is_own(project, file))


def may_link_to(project: Project, paths: Iterable[str]) -> Iterator[str]:
    """Yield, without reading them, files among which is each that has a link with one of these paths."""
    names = {os.path.basename(one) for path in paths for one in (path, *page_addresses(path))}
    # One word of each name is enough to rule a file out, and the longest rules out the most.
    words = {max(words_of(name), key=len, default="") for name in names}
    for path, facts in Graph.of(project).files.items() if words else ():
        if facts.linked and ("" in words or not words.isdisjoint(facts.linked.split("/"))):
            yield path


def follow_moves(project: Project, moves: dict[str, str]) -> Change:
    return combined(_paths(project, Moves(moves)), _stems(project, moves))


def _paths(project: Project, moves: Moves) -> Change:
    """Return the edits to links and wiki-links that give a path."""
    files = Graph.of(project).files
    moving = (path for path in moves.paths if path in files and files[path].linked)
    change: Change = []
    for path in sorted({*moving, *may_link_to(project, moves.paths)}):
        if may_edit(project, path):
            doc, folder = project.workspace.read(path), os.path.dirname(moves.after(path))
            edits = [
                edit
                for link in links(doc, project.root)
                if moves.exists(link.path)
                for edit in retargeted(doc, link, folder, moves.after(link.path))
            ]
            for wiki in wiki_paths(doc, project.root, moves.paths):
                edits += wiki.retargeted(doc, project.root, moves.after)
            change += edited(doc, edits)
    return change


def _stems(project: Project, moves: dict[str, str]) -> Change:
    """Return the edits to wiki-links and relations that name a document by its file's stem alone."""
    graph = Graph.of(project)
    edits: dict[str, list[Edit]] = {}
    for old, new in moves.items():
        stem, nodes = stem_of(old), graph.nodes.get(old, [])
        if old not in project.files or stem == stem_of(new) or ids.key(stem) not in graph.mentioned:
            continue
        if nodes and (nodes[0].stem != stem or stem == nodes[0].id):
            continue  # It is known by its id, which stays.
        if not nodes and not _is_only_note(project, old):
            continue
        for path, mentions in graph.mentioned[ids.key(stem)].items():
            named = [one for one in mentions if one.name.lower() == stem.lower() and not one.link]
            if named and graph.named(stem, path, 1) == nodes[:1] and may_edit(project, path):
                text = project.workspace.read(path).text
                edits.setdefault(path, []).extend(
                    Edit(one.start, one.start + len(one.name), _in_its_case(one.name, stem, stem_of(new)))
                    for one in named
                    if text.startswith(one.name, one.start)
                    and text[one.start - 1 : one.start] != "/"
                    and (text.endswith("[[", 0, one.start) or (one.field and nodes))
                )
    return [file for path, found in edits.items() for file in edited(project.workspace.read(path), found)]


def _in_its_case(written: str, old: str, new: str) -> str:
    """Return the new stem in lower case as far as the old one was written so: all of it, or its id."""
    if written == old:
        return new
    id = ids.leading(new) if ids.leading(written).islower() else ""
    return new.lower() if written.islower() else id.lower() + new[len(id) :]


def _is_only_note(project: Project, path: str) -> bool:
    """Say whether a Markdown file is the only one with its name, translations aside."""
    name = os.sep + os.path.basename(path)
    same = [other for other, file in project.files.items() if other.endswith(name) and not file.place.mirror]
    return project.files[path].place.form is Form.MARKDOWN and same == [path]
