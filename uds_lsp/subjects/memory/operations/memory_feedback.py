"""`uds-lsp memory feedback`"""

from typing import Annotated

from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.schema import RESULTS
from uds_lsp.subjects.memory.operations.common import Near
from uds_lsp.subjects.memory.operations.routing import in_store
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing.feedback import STEPS, Judged, give_feedback

_STEPS = ", ".join(f"{name} {step:+}" for name, step in STEPS.items())


class Judgement(Arguments, frozen=True):
    id: Annotated[str, argument(positional=True)]
    result: Annotated[str, argument(_STEPS, choices=list(RESULTS), positional=True)]
    note: str = ""
    near: Near = ""


@operation(
    "Say whether a lesson helped",
    "writes",
    command="memory feedback",
    tool="memory_feedback",
    editor_command="uds.memory.feedback",
)
def feedback(call: Call, asked: Judgement) -> Outcome[Judged]:
    """Log how a lesson turned out: valid if it helped, invalid if wrong, needs-revision if outdated."""

    def judge(project: Project, store: Store, own: Judgement) -> Outcome[Judged]:
        return give_feedback(project, store, own.id, own.result, own.note, shown=call.caller is Caller.EDITOR)

    return in_store(call, asked, judge)
