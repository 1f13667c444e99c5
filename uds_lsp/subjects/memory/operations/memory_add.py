"""`uds-lsp memory add`, and the same for a selection in an editor."""

from typing import Annotated

from msgspec.structs import replace

from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.memory.operations.common import Near, store_of
from uds_lsp.subjects.memory.operations.routing import Personal, in_store
from uds_lsp.subjects.memory.writing.new_entry import NewEntry, from_selection
from uds_lsp.subjects.memory.writing.record import Recorded, record


class NewEntryNear(NewEntry, frozen=True):
    near: Near = ""
    personal: Personal = False


@operation("Record a lesson", "adds", command="memory add", tool="memory_record")
def add(call: Call, asked: NewEntryNear) -> Outcome[Recorded]:
    """Save a lesson in .memory/. Show the user the wording and get their consent first, and leave out
    project names, people and internal addresses. Text that holds a credential is refused. Give
    `triggers` that spell the fault, so that it comes up by itself. Sharpen any that are `too_broad`. Offer
    to merge a `near_duplicate`, or to retire what it `contradicts`."""
    return in_store(call, asked, record)


class Selection(Arguments, frozen=True):
    text: Annotated[str, argument(positional=True)]


@operation("Record a memory", "adds", editor_command="uds.memory.record")
def record_selection(call: Call, asked: Selection) -> Outcome[Recorded]:
    """The protocol cannot ask for text, so we record a first version and take the user there."""
    new = from_selection(call.path, asked.text)
    outcome = record(call.project, store_of(call), new)
    if outcome.result.too_broad:
        notice = ""  # The message names the trigger already.
    elif new.triggers:
        notice = f" Its trigger is `{new.triggers[0]}`."
    else:
        notice = " It has no trigger, so it gives no hints until you add one under `triggers`."
    headline = f"Recorded {outcome.result.id}"
    return replace(
        outcome, summary=headline, text=lambda: f"It is{outcome.text().removeprefix(headline)}{notice}"
    )
