"""The targets that are no ids: paths, lines, requirements and functions."""

import os
import re
from collections.abc import Callable

from uds_lsp.base.errors import NotFoundError
from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import did_you_mean
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.calls.symbols import Symbol
from uds_lsp.subjects.code.impact.changed import Changed, ChangedCode, add_deleted
from uds_lsp.subjects.code.ties.evidence import code_id
from uds_lsp.subjects.code.ties.ties import Ties, ties_of
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import find
from uds_lsp.subjects.graph.requirements.specs import Requirement, find_named, requirement_around
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import Form, form_of

_LINES = compiled(r"(.+?)(?::|#L)([0-9]{1,9})(?:-L?([0-9]{1,9})|:[0-9]+)?:?")
_LISTED = 10


def _add_code(project: Project, path: str, symbol: str, changed: Changed) -> str:
    changed.add_code(path, symbol)
    return code_id(project, path, symbol)


def add_place(project: Project, name: str, folder: str, changed: Changed) -> str:
    """Add a path, a line, a requirement or a function, and return its name."""
    graph, path = Graph.of(project), _on_disk(project, name, folder)
    if path:
        return _add_path(project, path, changed)
    if (lines := _LINES.fullmatch(name)) and (path := _on_disk(project, lines[1], folder)):
        return _add_lines(project, path, int(lines[2]), int(lines[3] or lines[2]), changed)
    if re.search("[:#]", name) and isinstance(found := find_named(project, name), Requirement):
        changed.requirements.append(found)
        return found.id
    spec, _, local = name.partition(":")
    if local and any(node.id == spec for node in graph.named(spec)):
        raise NotFoundError(f"{spec} has no requirement `{local}`.")
    if re.fullmatch(r"[\w$.#]+", name) and (added := _add_function(project, name, changed)):
        return added
    try:
        return changed.add_node(find(project, name.replace("::", ":", 1).replace("::", "."), folder))
    except NotFoundError as error:
        if added := _add_missing(project, name, folder, changed):
            return added
        if form_of(name) is Form.CODE and (alike := ties_of(project).paths.ending_in(name)):
            raise NotFoundError(f"{error} Did you mean {' or '.join(alike[:_LISTED])}?") from error
        if name.isidentifier() and "Did you mean" not in str(error) and ties_of(project).sources:
            code = ties_of(project).code
            known = {one.name.rpartition(".")[2] for path in code.paths for one in code.definitions(path)}
            raise NotFoundError(f"{error}{did_you_mean(name, known)}") from error
        raise


def _on_disk(project: Project, name: str, folder: str) -> str | None:
    paths = (project.workspace.resolve(os.path.join(base, name)) for base in (folder, project.root) if name)
    return next((path for path in paths if path and (path in project.files or disk.exists(path))), None)


def _add_path(project: Project, path: str, changed: Changed) -> str:
    graph, name = Graph.of(project), project.workspace.relative(path)
    file = project.files.get(path)
    if file and file.place.form is Form.CODE:
        changed.add_code(path)
    elif node := graph.node_of(path) or graph.node_of(file.place.mirror if file else graph.head_of(path)):
        changed.add_document(node, edited=True)
        return node.id
    elif disk.isdir(path):
        if not (inside := project.paths_under(path)):
            raise NotFoundError(f"{name} holds no file that is indexed.")
        for one in inside:
            changed.add_file(project, one)
    elif file is None and form_of(path) is not Form.OTHER:
        raise NotFoundError(f"{name} is not indexed, since git ignores it or the settings leave it out.")
    else:
        changed.add_code(path)
    return name


def _add_lines(project: Project, path: str, first: int, last: int, changed: Changed) -> str:
    from uds_lsp.subjects.code.impact.lines import add_lines

    file = project.files.get(path)
    if file is None:
        return _add_path(project, path, changed)
    starts = project.text_facts(file).lines.starts
    if not 1 <= first <= min(last, len(starts)):
        raise NotFoundError(f"{project.workspace.relative(path)} has no line {first}.")
    if file.place.form is not Form.CODE:
        ends = (starts[min(first, len(starts) - 1)] - 1, starts[first - 1])
        if found := next(filter(None, (requirement_around(project, path, end) for end in ends)), None):
            changed.requirements.append(found)
            return found.id
        return _add_path(project, path, changed)
    code = ties_of(project).code
    held = ChangedCode(path)
    add_lines(
        project.workspace.read(path), code.program(path), range(first - 1, min(last, len(starts))), held
    )
    if not held.symbols and (around := code.definition_on_line(path, first)):  # A blank line or a bracket.
        held.add_symbol(around.name)
    names = held.symbols + [""] * (held.whole or not held.symbols)
    return ", ".join([_add_code(project, path, name, changed) for name in names])


def _add_function(project: Project, name: str, changed: Changed) -> str:
    """Add the definition of a name. Of several, one is meant that has a marker or that other files use."""
    ties = ties_of(project)
    found = every = ties.code.named(name) if ties.sources else []
    likelier: list[Callable[[Symbol], bool]] = [
        lambda one: any(node.title == one.name for node in ties.graph.nodes.get(one.path, ())),
        lambda one: not ties.is_test_code(one.path, one.name),
        lambda one: any(edge.caller.path != one.path for edge in ties.code.callers(one)),
    ]
    for is_likelier in likelier:
        found = list(filter(is_likelier, found)) or found if len(found) > 1 else found
    ids = sorted({code_id(project, one.path, one.name) for one in found})
    if len(ids) > 1:
        raise NotFoundError(f"`{name}` is ambiguous. Name one of: {', '.join(ids[:_LISTED])}")
    if others := sorted({code_id(project, one.path, one.name) for one in every}.difference(ids)):
        changed.notes.append(f"`{name}` was taken for {ids[0]}, and not for {', '.join(others[:_LISTED])}.")
    return _add_code(project, found[0].path, found[0].name, changed) if found else ""


def _add_missing(project: Project, name: str, folder: str, changed: Changed) -> str:
    """Add a file that is gone, if git's history or a document knows it."""
    from uds_lsp.index.history import History
    from uds_lsp.workspace.git import object_texts

    if not os.path.splitext(name)[1] or ":" in os.path.basename(name):
        return ""
    workspace = project.workspace
    paths = [path for base in (folder, project.root) if (path := workspace.resolve(os.path.join(base, name)))]
    for path in paths:
        touches = History.of(project).log().by_path.get(workspace.relative(path), ())
        if blob := next((touch.blob for _, touch in touches if touch.blob), ""):
            text = next(object_texts(project.root, [blob]), None)
            add_deleted(project, path, workspace.with_text(path, text) if text else None, changed)
            return workspace.relative(path)
    for path in paths:
        if "/" in name and Ties(project, [path]).naming(path):
            changed.add_code(path)
            return workspace.relative(path)
    return ""
