"""Requests that lead to edits: code actions, rename, and moving files."""

import os
import zlib
from collections.abc import Sequence
from functools import partial
from typing import Any, Final

import msgspec
from lsprotocol import types
from msgspec import Struct
from pygls.lsp.server import LanguageServer

from uds_lsp.base.errors import UserError, log_failure
from uds_lsp.index.features import Action
from uds_lsp.index.operations import Arguments, Call, Caller, Operation, Outcome
from uds_lsp.lsp import created, dependants, messages
from uds_lsp.lsp.answering import Question, View, about_document, all_indexed, slowly
from uds_lsp.lsp.commands import command
from uds_lsp.lsp.diagnostics import diagnostic
from uds_lsp.lsp.edits import Buffers, workspace_edit
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session
from uds_lsp.lsp.sync import ALL_FILES
from uds_lsp.lsp.uris import to_path
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change

FIX_ALL: Final = "source.fixAll"
_APPLY_ACTION: Final = "uds.applyAction"
_FINISH_ACTION: Final = "uds.finishAction"
_STALE = "Nothing was changed. Ask for the action again, since the file has changed after it was offered."


class _Offer(Struct, frozen=True):
    """What finds an offered action again. The client keeps it, and sends it back."""

    uri: str
    span: tuple[int, int]
    only: tuple[str, ...]
    index: int
    title: str
    checksum: int  # Of the document's text.


def register(server: LanguageServer, session: Session) -> None:
    _register_actions(server, session)
    _register_applying(server, session)
    _register_renames(server, session)
    created.register(server, session)
    dependants.register(server, session)


def _register_actions(server: LanguageServer, session: Session) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.CodeActionOptions(["quickfix", "refactor", FIX_ALL], resolve_provider=True),
    )
    @about_document(session)
    def code_actions(
        view: View, params: types.CodeActionParams
    ) -> list[types.CodeAction | types.Command] | None:
        span, only = view.span(params.range), tuple(params.context.only or ())
        actions = _offered(view, span, only)
        checksum = _checksum(view) if actions else 0
        describe = _as_literal if session.client.takes_action_literals else _as_command
        results: list[types.CodeAction | types.Command] = []
        for index, action in enumerate(actions):
            offer = _Offer(
                params.text_document.uri, (span.start, span.end), only, index, action.title, checksum
            )
            try:
                result = describe(session, view, action, offer)
            except UserError:
                continue
            except Exception:
                log_failure(action.title)
                continue
            results += [result] if result else []
        return results or None

    last_resolved: dict[_Offer, types.Command] = {}  # At most one action, and what follows its edit.

    @server.command(_FINISH_ACTION)
    async def finish_action(*arguments: Any) -> None:
        if sequel := last_resolved.pop(_offer_in(arguments[0] if len(arguments) == 1 else None), None):
            await created.SEQUELS[sequel.command](session, *sequel.arguments or ())

    @server.feature(types.CODE_ACTION_RESOLVE)
    async def resolve(result: types.CodeAction) -> types.CodeAction:
        if result.edit or result.data is None:
            return result

        @about_document(session, slow="Preparing the edit", uri=lambda offer: offer.uri)
        def with_edit(view: View, offer: _Offer) -> types.CodeAction:
            with messages.refusing(view.project, view.doc.path, messages.UNCHANGED):
                change = _planned(view, offer)
                result.edit = workspace_edit(session, {view.project: change})
            if sequel := created.sequel_of(session, change, view.doc.path):
                last_resolved.clear()
                last_resolved[offer] = sequel
                if session.client.resolves_commands:  # Plug-ins have their own views for this command.
                    result.command = sequel
            return result

        if resolved := await with_edit(_offer_in(result.data)):
            return resolved
        raise refusal(types.LSPErrorCodes.RequestFailed, _STALE)


def _register_applying(server: LanguageServer, session: Session) -> None:
    """Register the command that stands for an action's edit, for a client that takes only commands."""

    @about_document(session, slow="Applying the action", uri=lambda offer: offer.uri)
    def apply(view: View, offer: _Offer) -> list[str]:
        """Apply an action's change, and return the arguments for `open_created`, if it creates a file."""
        project, path = view.project, view.doc.path

        def plan(call: Call, asked: Arguments) -> Outcome[None]:
            now = Question(session, offer.uri).view(project)  # The engine plans again if a file has changed.
            # The same title at the same place in another text may be the fix of something else.
            if now is None or _checksum(now) != offer.checksum:
                raise UserError(_STALE)
            return Outcome(None, change=_planned(now, offer))

        operation = Operation(plan, offer.title, "writes")
        call, buffers = (
            Call(Caller.EDITOR, path, project.subjects, project),
            Buffers(session, project, offer.title),
        )
        try:
            change = session.engine.run(operation, call, Arguments(), buffers).change
        except UserError as error:  # Some editors show a message, but not a failed command.
            lead = messages.UNFINISHED if session.turns.committed else messages.UNCHANGED
            session.say(messages.refused(project, path, str(error), lead), types.MessageType.Warning)
            return []
        uris = created.uris_to_open(session, change, path)
        if len(change) > 1 or (not uris and messages.paths_of(change) != [path]):
            session.say(messages.reported(project, path, change, "Applied", ""))
        return uris

    @server.command(_APPLY_ACTION)
    async def apply_action(*arguments: Any) -> None:
        uris = await apply(_offer_in(arguments[0] if len(arguments) == 1 else None))
        with session.turns.at_once():
            session.recheck()
        if uris is None:
            session.say(_STALE, types.MessageType.Warning)
        elif uris:
            await created.open_created(session, *uris)


def _register_renames(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    @about_document(session)
    def prepare_rename(
        view: View, params: types.PrepareRenameParams
    ) -> types.PrepareRenamePlaceholder | None:
        found = view.features.renameable(view.doc, view.offset(params.position))
        if found and found.offered:
            return types.PrepareRenamePlaceholder(view.mapper.range(found.span), found.name)
        return None

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    @about_document(session, slow="Renaming")
    def rename(view: View, params: types.RenameParams) -> types.WorkspaceEdit | None:
        if (found := view.features.renameable(view.doc, view.offset(params.position))) is None:
            return None
        with messages.refusing(view.project, view.doc.path, "Nothing was renamed"):
            change = view.features.rename(found, params.new_name, move_files=session.client.renames_files)
            edit = workspace_edit(session, {view.project: change})
        if others := messages.paths_of([file for file in change if file.path != view.doc.path]):
            session.say(messages.renamed(view.project, others))
        return edit

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, ALL_FILES)
    async def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        await all_indexed(session)
        return await slowly(session, "Updating links", partial(_edits_for_moves, session, params.files))


def _offered(view: View, span: Span, only: Sequence[str]) -> list[Action]:
    """Return the actions for a selection, of the kinds in `only` or else of all."""

    def wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{asked}.") or not asked for asked in only)

    actions = view.features.actions(view.doc, span) if wanted("quickfix") or wanted("refactor") else []
    if wanted(FIX_ALL) and view.features.has_safe_fix(view.doc):
        plan = partial(view.features.fix_all, view.doc)
        actions.append(Action("Apply all safe UDS fixes", FIX_ALL, plan, slow=not only))
    return [action for action in actions if wanted(action.kind)]


def _as_literal(session: Session, view: View, action: Action, offer: _Offer) -> types.CodeAction | None:
    """Return an action with its edit or the means to ask for that, or None if it changes nothing."""
    client, result = session.client, types.CodeAction(_title(view, action), action.kind)
    if action.finding:
        result.diagnostics = [diagnostic(session, view.project, view.mapper, action.finding)]
    if action.preferred and client.preferred_actions:
        result.is_preferred = True
    if action.command:
        result.command = command(session, action.title, action.command)
    if action.plan is None:
        return result
    if action.slow and client.resolves_edits:
        result.data = msgspec.to_builtins(offer)
        # It may reach other files. Helix runs the command that it was offered, never the resolved one.
        if not action.command:
            result.command = types.Command("Show what else changed", _FINISH_ACTION, arguments=[result.data])
        return result
    change = action.plan()
    result.edit = workspace_edit(session, {view.project: change})
    result.title = _title(view, action, change)
    result.command = result.command or created.sequel_of(session, change, view.doc.path)
    return result if change else None


def _as_command(session: Session, view: View, action: Action, offer: _Offer) -> types.Command | None:
    """Return an action for a client that takes only commands, or None if it changes nothing."""
    if action.plan is None:
        return command(session, _title(view, action), action.command) if action.command else None
    change = [] if action.slow else action.plan()
    if action.slow or change:
        return types.Command(
            _title(view, action, change), _APPLY_ACTION, arguments=[msgspec.to_builtins(offer)]
        )
    return None


def _title(view: View, action: Action, change: Change | None = None) -> str:
    """Return the title with the other files that it changes. Without the change, the action must tell."""
    others = [file for file in change or () if file.path != view.doc.path or file.move_to]
    paths = messages.paths_of(others) if change else [one for one in action.writes if one != view.doc.path]
    is_new = bool(others) and all(file.creates for file in others)
    return messages.titled(view.project, action.title, paths, new=is_new)


def _offer_in(data: object) -> _Offer:
    try:
        return msgspec.convert(data, _Offer)
    except msgspec.ValidationError as error:
        raise refusal(types.ErrorCodes.InvalidParams, f"This is not one of our actions. {error}") from error


def _planned(view: View, offer: _Offer) -> Change:
    """Return the change of an action that was offered earlier, or raise a UserError if it no longer is."""
    for index, action in enumerate(_offered(view, Span(*offer.span), offer.only)):
        if (index, action.title) == (offer.index, offer.title) and action.plan:
            return action.plan()
    raise UserError(_STALE)


def _checksum(view: View) -> int:
    return zlib.crc32(view.doc.text.encode(errors="replace")) >> 1  # The protocol's integers have 31 bits.


def _edits_for_moves(session: Session, files: Sequence[types.FileRename]) -> types.WorkspaceEdit | None:
    pairs = ((to_path(file.old_uri, follow=False), to_path(file.new_uri, follow=False)) for file in files)
    moves = {old: new for old, new in pairs if old and new and old != new}
    changes = {}
    for project in session.projects.ready:
        owns = project.workspace.owns
        own = {old: new for old, new in moves.items() if owns(old) and owns(new)}
        known = any(old in project.files or os.path.dirname(old) in project.listing.folders for old in own)
        if known and (change := session.engine.features(project).before_moving(own)):
            changes[project] = change
    return workspace_edit(session, changes) if changes else None
