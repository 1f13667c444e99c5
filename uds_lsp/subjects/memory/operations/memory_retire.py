"""`uds-lsp memory retire`"""

from typing import Annotated

from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.memory.operations.common import Near
from uds_lsp.subjects.memory.operations.routing import in_store
from uds_lsp.subjects.memory.writing.retire import Retired, retire


class WhichEntry(Arguments, frozen=True):
    id: Annotated[str, argument(positional=True)]
    near: Near = ""


@operation(
    "Move a lesson to the archive",
    "removes",
    command="memory retire",
    tool="memory_retire",
    editor_command="uds.memory.retire",
)
def retire_lesson(call: Call, asked: WhichEntry) -> Outcome[Retired]:
    """With the user's consent, move a lesson to .memory/archive/. It no longer surfaces."""
    return in_store(call, asked, lambda project, store, which: retire(project, store, which.id))
