"""The editors' lists of what the changes affect, and of the specs without code or tests."""

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten
from uds_lsp.index.history import History
from uds_lsp.index.operations import Arguments, Call, Outcome, operation
from uds_lsp.subjects.code.impact.answer import Analysis
from uds_lsp.subjects.code.impact.changed import Changed, add_changes_since
from uds_lsp.subjects.code.operations.impact import read_ahead
from uds_lsp.subjects.code.worklists.changes import changes_list
from uds_lsp.subjects.code.worklists.gaps import gaps_list
from uds_lsp.subjects.code.worklists.rows import Worklist
from uds_lsp.subjects.graph.impact import DEFAULT_HOPS


class ChangesQuery(Arguments, frozen=True):
    since: str = "HEAD"


@operation("Find what the changes may affect", request="uds/changes", each_project=True)
def changes(call: Call, asked: ChangesQuery) -> Outcome[Worklist | None]:
    if _is_stray(call):
        return Outcome(None)
    History.of(call.project).head()  # A server tells of a commit only once it has read the head before it.
    changed = Changed()
    try:
        add_changes_since(call.project, asked.since, changed)
    except UserError as error:  # One project without git, or without that ref, must not hide the others.
        return Outcome(Worklist(str(error).replace(call.project.root, "This project")))
    if changed.files or changed.documents:
        read_ahead(call.project)
    return Outcome(changes_list(Analysis(call.project, changed, DEFAULT_HOPS), shorten(asked.since)))


@operation("Find the specs without code or tests", request="uds/gaps", each_project=True)
def gaps(call: Call, asked: Arguments) -> Outcome[Worklist | None]:
    return Outcome(None if _is_stray(call) else gaps_list(call.project))


def _is_stray(call: Call) -> bool:
    """Say whether the project is only the folder of a file that lies in none, of which little is read."""
    return call.project.workspace.extent.depth is not None
