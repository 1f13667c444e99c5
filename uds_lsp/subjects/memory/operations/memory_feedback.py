"""`uds-lsp memory feedback`"""

from typing import Annotated

from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.subjects.memory.entries.schema import RESULTS
from uds_lsp.subjects.memory.operations.common import Near, store_of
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
    store, shown = store_of(call, asked.near), call.caller is Caller.EDITOR
    return give_feedback(call.project, store, asked.id, asked.result, asked.note, shown=shown)
