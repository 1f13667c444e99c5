"""`uds-lsp memory review`"""

from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, operation
from uds_lsp.subjects.memory.operations.common import Near, partial_answer, store_of
from uds_lsp.subjects.memory.review import suggestions


class WhichStore(Arguments, frozen=True):
    near: Near = ""


@operation(
    "Suggest what to merge, retire, revise and group, and measure the store",
    command="memory review",
    tool="memory_review",
    editor_command="uds.memory.review",
)
def review(call: Call, asked: WhichStore) -> Outcome[suggestions.Review]:
    """Suggestions to merge, retire, revise and group lessons, and the store's health. Read both
    entries before you propose a merge."""
    found = suggestions.review(call.project, store_of(call, asked.near))
    text = suggestions.as_text(found)
    if call.caller is not Caller.EDITOR:
        return partial_answer(found, text, found.problems, found.warnings)
    whole = "\n".join([*found.problems, *found.warnings, text])
    return Outcome(found, lambda: whole, report="memory-review.txt", summary=suggestions.summary(found))
