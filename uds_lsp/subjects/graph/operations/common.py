"""The arguments that say where in the graph to start, and how far to go."""

from typing import Annotated

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Call, argument
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.impact import MAX_HOPS
from uds_lsp.subjects.graph.lookup import find, node_around

TARGET = "An id, a path, path:Class.method, or a function's name."
Hops = Annotated[
    int, argument(f"From 1 to {MAX_HOPS}.", at_least=1, at_most=MAX_HOPS, metavar="N", tool_name="maxHops")
]


def start_of(call: Call, target: str) -> Node:
    """Return the node that a target names or, without one, the node around the editor's cursor."""
    if target or call.offset is None:
        return find(call.project, target, call.folder)
    doc = call.project.workspace.document(call.path) if call.path in call.project.files else None
    if doc and (node := node_around(call.project, doc, call.offset)):
        return node
    raise UserError("There is no id here, and this file declares or implements none.")
