"""`uds-lsp memory dismiss`, which is "Not here" in an editor."""

import re
from functools import partial
from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.hints.places import place_name
from uds_lsp.subjects.memory.operations.routing import in_store
from uds_lsp.subjects.memory.sharing.personal import is_personal
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.store.triggers import Matcher
from uds_lsp.subjects.memory.writing.draft import draft_of
from uds_lsp.workspace.document import Document


class Place(Arguments, frozen=True):
    id: Annotated[str, argument(positional=True)]
    place: Annotated[str, argument("As `memory surface` prints it.", positional=True, metavar="FILE:LINE")]


class Dismissed(Struct, frozen=True):
    id: str
    file: str
    line: int


@operation(
    "Quiet a lesson's hint on one line, without lowering the lesson",
    "adds",
    command="memory dismiss",
    editor_command="uds.memory.notHere",
)
def not_here(call: Call, asked: Place) -> Outcome[Dismissed]:
    found = re.fullmatch(r"(.*?):(\d{1,9})(?::\d+)?:?", asked.place)
    if not found:
        raise UserError("Name the place as FILE:LINE.")
    workspace = call.project.workspace
    path = call.path if call.caller is Caller.EDITOR else workspace.own_path(found[1], call.folder)
    dismiss = partial(_dismissed, workspace.read(path), workspace.relative(path), int(found[2]))
    if is_personal(asked.id):
        return in_store(call, asked, dismiss)
    return dismiss(call.project, lookup.store_for(call.project, path), asked)


def _dismissed(
    doc: Document, name: str, line: int, project: Project, store: Store, asked: Place
) -> Outcome[Dismissed]:
    draft = draft_of(project, store)
    entry = lookup.find_entry(draft.store, asked.id)
    matches = Matcher(frozenset(entry.triggers)).matches(doc.text).values()
    starts = [one.start for spans in matches for one in spans if doc.lines.position(one.start)[0] + 1 == line]
    if not starts:
        raise UserError(f"Line {line} of {name} holds no trigger of {entry.id}.")
    if (place := place_name(entry, doc, starts[0])) not in entry.not_here:
        draft.update({entry: {"not_here": [place]}})
    text = f"{entry.id} stays quiet at {name}:{line} until that line changes."
    return Outcome(
        Dismissed(entry.id, name, line),
        lambda: text,
        draft.change(),
        summary="Quieted this hint",
        then=draft.note_written,
    )
