"""`uds-lsp memory query`"""

from uds_lsp.base.wording import count, shorten
from uds_lsp.index.operations import Call, Caller, Outcome, operation
from uds_lsp.subjects.memory.operations.common import Near, cards_for_an_editor, partial_answer, path_of
from uds_lsp.subjects.memory.review import cards
from uds_lsp.subjects.memory.search.query import Found, Query, query


class QueryNear(Query, frozen=True):
    near: Near = ""


@operation(
    "Search the lessons", command="memory query", tool="memory_query", editor_command="uds.memory.search"
)
def search(call: Call, asked: QueryNear) -> Outcome[Found]:
    """Search the lessons, whatever the cooldown and push level: to answer a question, not to volunteer."""
    found = query(call.project, path_of(call, asked.near), asked)
    if call.caller is Caller.EDITOR:
        summary = f"{count(found.total, 'memory', 'memories')} about {shorten(asked.text, 30)}"
        return cards_for_an_editor(found, found.entries, summary)
    parts = list(map(cards.as_text, found.entries)) or ["No memory matches."]
    if found.total > len(found.entries):
        parts.append(f"{len(found.entries):,} of {found.total:,}. See more with --limit.")
    return partial_answer(found, "\n\n".join(parts), found.problems, found.warnings)
