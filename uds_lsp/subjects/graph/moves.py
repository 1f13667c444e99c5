"""Keep links true when files move."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.ownership import is_own
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Mention, Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.linking import Linking
from uds_lsp.subjects.graph.names import folders_above
from uds_lsp.subjects.graph.wiki_paths import wiki_paths
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange, combined, edited
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import PAGE_ENDINGS, file_of_page, links, retargeted, words_of
from uds_lsp.workspace.roles import Form, Role

_ESCAPED_QUOTES = {"'": "''", '"': '\\"'}
# What ends a name in a wiki-link, and in a relation's value.
_ENDS_WIKI_NAME, _ENDS_BARE_NAME = r"[\[\]|#]", r"[^\w.-]"


class Moves:
    """The old and new paths of the files and folders that are about to move."""

    def __init__(self, paths: dict[str, str]) -> None:
        self.paths = paths
        pages = {
            page: new_page
            for old, new in paths.items()
            for page, new_page in zip(page_addresses(old), page_addresses(new), strict=False)
        }
        self._known = {old: new for old, new in pages.items() if not disk.lexists(old)} | paths

    def exists(self, path: str) -> bool:
        """Say whether a link to a path leads somewhere before the move."""
        return path in self._known or any(map(disk.lexists, (path, file_of_page(path))))

    def after(self, path: str) -> str:
        """Return where a path will be, which for most is where it is."""
        if path in self._known:
            return self._known[path]
        folder = next((folder for folder in folders_above(path) if folder in self.paths), None)
        return self.paths[folder] + path[len(folder) :] if folder else path


def page_addresses(path: str) -> tuple[str, ...]:
    """Return the other paths by which site generators reach `page.md`: `page` and `page.html`."""
    bare, ending = os.path.splitext(path)
    return (bare, bare + ".html") if ending in PAGE_ENDINGS else ()


def may_edit(project: Project, path: str) -> bool:
    """Say whether a file is ours to edit: not in a further root, and no installed copy of an original."""
    file = project.files[path]
    return project.workspace.owns(path) and (file.place.role is not Role.INSTALLED or is_own(project, file))


def may_link_to(project: Project, paths: Iterable[str]) -> set[str]:
    """Return, without reading them, files among which is each that has a link with one of these paths."""
    names = {os.path.basename(one) for path in paths for one in (path, *page_addresses(path))}
    # One word of each name is enough to rule a file out, and the longest rules out the most.
    words = {max(words_of(name), key=len, default="") for name in names}
    return Linking.of(project).files_with(words) if words else set()


def follow_moves(project: Project, moves: dict[str, str]) -> Change:
    """Return the edits that keep every link on its file."""
    change = combined(_paths(project, Moves(moves)), _stems(project, moves))
    return [_with_quotes_escaped(project, file) for file in change]


def _with_quotes_escaped(project: Project, file: FileChange) -> FileChange:
    """Return a file's change so written that a quote in a new name does not end a YAML string."""
    if not any("'" in edit.text or '"' in edit.text for edit in file.edits):
        return file
    documents = project.workspace.read(file.path).yaml.documents
    edits = []
    for edit in file.edits:
        nodes, quote = documents, ""
        while node := next((node for node in nodes if node.start <= edit.start < node.end), None):
            nodes, quote = node.items, node.style
        text = edit.text.replace(quote, _ESCAPED_QUOTES[quote]) if quote in _ESCAPED_QUOTES else edit.text
        edits.append(Edit(edit.start, edit.end, text))
    return replace(file, edits=tuple(edits))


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
        stem, nodes = ids.stem_of(old), graph.nodes.get(old, [])
        if stem == ids.stem_of(new) or ids.key(stem) not in graph.mentioned:
            continue
        if nodes and (nodes[0].stem != stem or stem == nodes[0].id):
            continue  # It is known by its id, which stays.
        if not nodes and not _is_only_one(project, old):
            continue
        for path, mentions in graph.mentioned[ids.key(stem)].items():
            named = [one for one in mentions if one.name.lower() == stem.lower() and not one.link]
            is_attachment = stem == os.path.basename(old)  # `SPEC-001-plan.png` is not SPEC-001.
            if (
                named
                and (is_attachment or graph.named(stem, path, 1) == nodes[:1])
                and may_edit(project, path)
            ):
                doc = project.workspace.read(path)
                edits.setdefault(path, []).extend(_renamed(doc, named, stem, ids.stem_of(new), nodes))
    return [file for path, found in edits.items() for file in edited(project.workspace.read(path), found)]


def _renamed(doc: Document, named: list[Mention], old: str, new: str, nodes: list[Node]) -> Iterator[Edit]:
    """Yield the edits that give these mentions a new stem, or the id where that stem cannot be written."""
    text = doc.text
    for one in named:
        if not text.startswith(one.name, one.start) or text[one.start - 1 : one.start] == "/":
            continue
        in_wiki = text[max(0, one.start - 20) : one.start].rstrip(" \t").endswith("[[")
        if not one.field and doc.place.form is Form.MARKDOWN and doc.markdown.is_inert(one.start):
            continue
        if in_wiki or (one.field and nodes):
            name = _in_its_case(one.name, old, new)
            if nodes and re.search(_ENDS_WIKI_NAME if in_wiki else _ENDS_BARE_NAME, name):
                name = ids.leading(name) or nodes[0].id
            yield Edit(one.start, one.start + len(one.name), name)


def _in_its_case(written: str, old: str, new: str) -> str:
    """Return the new stem in lower case as far as the old one was written so: all of it, or its id."""
    if written == old:
        return new
    id = ids.leading(new) if ids.leading(written).islower() else ""
    return new.lower() if written.islower() else id.lower() + new[len(id) :]


def _is_only_one(project: Project, path: str) -> bool:
    """Say whether a note or an attachment is the only file with its name, translations aside."""
    name = os.sep + os.path.basename(path)
    if path not in project.files:
        same = [folder + name for folder in list(project.listing.folders) if disk.isfile(folder + name)]
        return ids.stem_of(path) == name[1:] and "." in name and same == [path]
    same = [other for other, file in project.files.items() if other.endswith(name) and not file.place.mirror]
    return project.files[path].place.form is Form.MARKDOWN and same == [path]
