"""Keep the paths that documents name true when files move."""

import posixpath

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.facts import PathFacts, Setting
from uds_lsp.subjects.code.ties.paths import absolute, respelled
from uds_lsp.subjects.code.ties.ties import ties_of
from uds_lsp.subjects.graph.moves import Moves, may_edit
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.roles import Form, form_of


def follow_moves(project: Project, moving: dict[str, str]) -> Change:
    """Return the edits to the paths of source files and their folders. The graph looks after links."""
    change: Change = []
    if not any(form_of(path) is Form.CODE for path in moving):
        return change
    ties, moves, relative = ties_of(project), Moves(moving), project.workspace.relative
    project.read_ahead([PathFacts], [project.files[path] for path in ties.documents])
    for path in filter(lambda path: may_edit(project, path), ties.documents):
        facts, edits = project.facts(PathFacts, project.files[path]), []
        for named in facts.paths if facts else ():
            old = ties.paths.meant(named, relative(path)) if named.setting is not Setting.LINK else None
            if old is None or not (ties.paths.is_folder(old) or form_of(old) is Form.CODE):
                continue
            new = relative(moves.after(absolute(project.root, old)))
            if named.setting is not Setting.TREE:
                written = respelled(named, relative(path), old, new, relative(moves.after(path)))
            elif posixpath.dirname(old) == posixpath.dirname(new):  # A drawing can only follow a new name.
                written = posixpath.basename(new)
            else:
                continue
            if new != old and written != named.path:
                edits.append(Edit(named.start, named.end, written))
        change += edited(project.workspace.read(path), edits) if edits else []
    return change
