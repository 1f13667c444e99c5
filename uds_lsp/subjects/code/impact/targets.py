"""What the words that a user gives as targets mean."""

import os
import re
from collections.abc import Sequence

from uds_lsp.base.errors import NotFoundError, UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.impact.changed import Changed
from uds_lsp.subjects.code.ties.evidence import code_id
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import find, node_around, node_at
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import Form, form_of

_LISTED = 10


def add_targets(project: Project, targets: Sequence[str], folder: str, changed: Changed) -> None:
    """Add what each target means. One that means nothing is an error only if all do."""
    for target in targets:
        try:
            changed.names.append(_add(project, target.strip(), folder, changed))
        except NotFoundError as error:
            changed.unknown.append(str(error))
    if targets and not changed.names:
        raise NotFoundError(" ".join(changed.unknown[:_LISTED]))


def add_cursor(project: Project, path: str, offset: int, changed: Changed) -> None:
    """Add the artifact that the editor's cursor is on or, failing that, the one that it is in."""
    doc = project.workspace.document(path) if path in project.files else None
    if doc and doc.place.form is Form.CODE and not node_at(Graph.of(project), path, offset):
        from uds_lsp.syntax.source import source_of

        owner = source_of(path, doc.text).owner(offset)
        changed.add_code(path, name := owner.name if owner else "")
        changed.names.append(code_id(project, path, name))
    elif doc and (node := node_around(project, doc, offset)):
        changed.names.append(changed.add_node(node))
    else:
        raise UserError("There is no id here, and this file declares or implements none.")


def _add(project: Project, target: str, folder: str, changed: Changed) -> str:
    name = target.removeprefix("[[").removesuffix("]]").removesuffix("()")
    # A test may be named after its spec, as `SPEC-001-login.feature` is.
    is_source = form_of(name) is Form.CODE and disk.isfile(os.path.join(folder, name.replace("\0", "")))
    if Graph.of(project).named(name) and not re.search("[:#]", name) and not is_source:
        return changed.add_node(find(project, name, folder))
    from uds_lsp.subjects.code.impact.places import add_place  # It loads the ties, which an id may not need.

    return add_place(project, name, folder, changed)
