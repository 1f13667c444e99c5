"""Carry a spec's name along when its folder is renamed."""

import os
import re
from collections.abc import Iterator

from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.layouts import member_of
from uds_lsp.subjects.graph.moves import may_edit
from uds_lsp.subjects.graph.rename.leftovers import files_holding
from uds_lsp.subjects.graph.requirements import specs
from uds_lsp.subjects.graph.requirements.prose import Prose
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Change, combined, edited
from uds_lsp.workspace.document import Document


def follow_folders(project: Project, moves: dict[str, str]) -> Change:
    """Return the edits to the relations, wiki-links, markers and qualified ids that name a moving folder."""
    graph, changes = Graph.of(project), []
    for old, new in moves.items():
        spec = graph.node_of(old)
        member = member_of(project.workspace.relative(new)) if spec and spec.path == old else None
        if spec and member and member.rank and (folder := graph.folder_of(spec)):
            before, after = os.path.basename(folder), member.folder.rpartition("/")[2]
            # A declared id stays, and a name that YAML or a marker would misread is not written.
            stays = before == after or (spec.origin is not Origin.FOLDER and spec.id == before)
            if not stays and re.fullmatch(r"\w[\w.-]*", after):
                changes.append(_renamed(project, spec, before, after))
    return combined(*changes)


def _renamed(project: Project, spec: Node, old: str, new: str) -> Change:
    change: Change = []
    for path in sorted(files_holding(project, [old])):
        if may_edit(project, path) and (doc := project.workspace.document(path)):
            starts = sorted({*_mentions(project, doc, spec, old), *_qualifiers(project, doc, spec, old)})
            change += edited(doc, (Edit(start, start + len(old), new) for start in starts))
    return change


def _mentions(project: Project, doc: Document, spec: Node, name: str) -> Iterator[int]:
    graph = Graph.of(project)
    for one in graph.mentions_under(ids.key(name), doc.path):
        is_written = doc.text[one.start : one.end] == name and not doc.text.endswith("/", 0, one.start)
        if one.field and is_written and not one.link and graph.target(doc.path, one) is spec:
            yield one.start


def _qualifiers(project: Project, doc: Document, spec: Node, name: str) -> Iterator[int]:
    if specs.specs_named(project, name, doc.path)[:1] != [spec]:
        return
    prose = Prose(doc)
    for found in re.finditer(rf"(?<![\w./-]){re.escape(name)}:(\w+(?:[.-]\w+)*)", doc.text):
        if specs.requirement_cited(project, spec, found[1]) and prose.holds(found.start()):
            yield found.start()
