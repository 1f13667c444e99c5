"""Taking the user to the files that a code action created or changed, which its edit leaves out of sight."""

from collections.abc import Awaitable, Callable
from typing import Any, Final

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from uds_lsp.base.wording import count
from uds_lsp.lsp import messages, showing
from uds_lsp.lsp.answering import Question, View, about_document, at_once
from uds_lsp.lsp.dependants import dependants
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session
from uds_lsp.workspace.changes import Change

OPEN_CREATED: Final = "uds.openCreated"
_NAME_CHANGED: Final = "uds.nameChanged"


def register(server: LanguageServer, session: Session) -> None:
    @server.command(OPEN_CREATED)
    async def run(*uris: Any) -> None:
        if not (0 < len(uris) <= 2 and all(isinstance(uri, str) and session.path_of(uri) for uri in uris)):
            reason = f"{OPEN_CREATED} cannot run. Its arguments are the URIs of one or two files."
            raise refusal(types.ErrorCodes.InvalidParams, reason)
        await open_created(session, *uris)

    @server.command(_NAME_CHANGED)
    async def name(*uris: Any) -> None:
        if not (uris and all(isinstance(uri, str) and session.path_of(uri) for uri in uris)):
            reason = f"{_NAME_CHANGED} cannot run. Its arguments are the URIs of files."
            raise refusal(types.ErrorCodes.InvalidParams, reason)
        await _name_changed(session, *uris)


def sequel_of(session: Session, change: Change, origin: str) -> types.Command | None:
    """Return the command to run after an action's edit, if that reaches beyond the action's own document."""
    if uris := uris_to_open(session, change, origin):
        return types.Command("Open the new file", OPEN_CREATED, arguments=uris)
    others = [session.uri(path) for path in messages.paths_of(change) if path != origin]
    return types.Command("Name the changed files", _NAME_CHANGED, arguments=others) if others else None


async def _name_changed(session: Session, *uris: str) -> None:
    if project := await Question(session, uris[0]).project():
        session.say(messages.also_changed(project, [session.path_of(uri) or uri for uri in uris]))


def uris_to_open(session: Session, change: Change, origin: str) -> list[str]:
    """Return the arguments of `uds.openCreated` for a change, or none if it creates no file.

    `origin` is the action's own document. If the change edits that too, the new file may be its successor.
    """
    new = next((file.path for file in change if file.creates), None)
    edited = [file.path for file in change if file.path == origin]
    return [session.uri(path) for path in (new, *edited)] if new else []


async def open_created(session: Session, uri: str, origin: str = "") -> None:
    """Open the new file, or name it where the editor cannot be asked. Report what relied on its origin."""
    question = Question(session, uri)
    project, path = await question.project(), question.path
    if project is None or path is None:
        return
    at_once(session, lambda: session.disk_changed(project, {path}, set()))  # The watcher may be late.
    created = f"Created {project.workspace.relative(path)}"

    @about_document(session, slow="Finding the dependants", uri=str)
    def report(view: View, _: str) -> bool:
        found = dependants(session, view)
        lines = [
            f"{view.project.workspace.relative(one.location.path)}:"
            f"{session.location(view.project, one.location).range.start.line + 1}: {one.message}\n"
            for one in found
        ]
        if lines:
            summary = f"{created}. Review {count(len(lines), 'dependant')}"
            showing.show_report(session, "dependants.txt", "".join(lines), summary)
        return bool(lines)

    reported = origin and await report(origin)
    if session.client.shows_documents:  # After the report, so that the new file ends up in front.
        if not await _shown(session, uri):
            session.say(f"{created}.")
    elif not reported:
        session.say(f"{created}.")


async def _shown(session: Session, uri: str) -> bool:
    try:
        params = types.ShowDocumentParams(uri, take_focus=True)
        return (await session.server.window_show_document_async(params)).success
    except JsonRpcException:
        return False


SEQUELS: dict[str, Callable[..., Awaitable[None]]] = {
    OPEN_CREATED: open_created,
    _NAME_CHANGED: _name_changed,
}
