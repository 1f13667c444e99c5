"""`uds-lsp memory merge`"""

from typing import Annotated

from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.memory.operations.common import Near
from uds_lsp.subjects.memory.operations.routing import in_store
from uds_lsp.subjects.memory.writing.retire import Retired, merge


class Pair(Arguments, frozen=True):
    keep: Annotated[str, argument("The id of the entry that stays.", positional=True)]
    merge: Annotated[str, argument("The id of the entry that is archived.", positional=True, metavar="OTHER")]
    near: Near = ""


@operation(
    "Merge one lesson into another, and archive it",
    "removes",
    command="memory merge",
    tool="memory_merge",
    editor_command="uds.memory.merge",
)
def merge_lessons(call: Call, asked: Pair) -> Outcome[Retired]:
    """With the user's consent, merge two lessons that mean the same."""
    return in_store(call, asked, lambda project, store, pair: merge(project, store, pair.keep, pair.merge))
