"""`uds-lsp memory review`"""

from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.operations.common import Near, partial_answer
from uds_lsp.subjects.memory.operations.routing import Personal, in_store
from uds_lsp.subjects.memory.review import suggestions
from uds_lsp.subjects.memory.store.stores import Store


class WhichStore(Arguments, frozen=True):
    near: Near = ""
    personal: Personal = False


@operation(
    "Suggest what to merge, retire, revise and group, and measure the store",
    command="memory review",
    tool="memory_review",
    editor_command="uds.memory.review",
)
def review(call: Call, asked: WhichStore) -> Outcome[suggestions.Review]:
    """Suggestions to merge, retire, revise and group lessons, and the store's health. Read both
    entries before you propose a merge."""
    return in_store(call, asked, lambda project, store, _: _reviewed(call, project, store))


def _reviewed(call: Call, project: Project, store: Store) -> Outcome[suggestions.Review]:
    found = suggestions.review(project, store)
    text = suggestions.as_text(found)
    if call.caller is not Caller.EDITOR:
        return partial_answer(found, text, found.problems, found.warnings)
    whole = "\n".join([*found.problems, *found.warnings, text])
    return Outcome(found, lambda: whole, report="memory-review.txt", summary=suggestions.summary(found))
