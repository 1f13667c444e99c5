"""Requests that lead to edits: code actions, rename, and moving files."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Final

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.base.errors import UserError, log_failure
from uds_lsp.index.features import Action
from uds_lsp.lsp.answering import View, about_document, all_indexed, slowly
from uds_lsp.lsp.commands import command
from uds_lsp.lsp.diagnostics import diagnostic
from uds_lsp.lsp.edits import workspace_edit
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session
from uds_lsp.lsp.sync import ALL_FILES
from uds_lsp.syntax.text import Span

FIX_ALL: Final = "source.fixAll"


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.CodeActionOptions(["quickfix", "refactor", FIX_ALL], resolve_provider=True),
    )
    @about_document(session)
    def code_actions(view: View, params: types.CodeActionParams) -> list[types.CodeAction] | None:
        span, only = view.span(params.range), list(params.context.only or ())
        data = {"uri": params.text_document.uri, "span": [span.start, span.end], "only": only}
        offered = enumerate(_offered(view, span, only))
        return (
            list(filter(None, (_described(session, view, one, data | {"at": at}) for at, one in offered)))
            or None
        )

    @about_document(session, slow="Preparing the edit", uri=lambda action: action.data["uri"])
    def with_edit(view: View, result: types.CodeAction) -> types.CodeAction | None:
        data = result.data or {}
        offered = _offered(view, Span(*data["span"]), data["only"])[data["at"] :]
        if not offered or offered[0].title != result.title or offered[0].plan is None:
            return None
        result.edit = workspace_edit(session, {view.project: offered[0].plan()})
        return result

    @server.feature(types.CODE_ACTION_RESOLVE)
    async def resolve(result: types.CodeAction) -> types.CodeAction:
        if result.edit or not isinstance(result.data, dict):
            return result
        if resolved := await with_edit(result):
            return resolved
        reason = "The file has changed since this action was offered. Ask for it again."
        raise refusal(types.LSPErrorCodes.RequestFailed, reason)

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
        change = view.features.rename(found, params.new_name, move_files=session.client.renames_files)
        return workspace_edit(session, {view.project: change})

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, ALL_FILES)
    async def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        await all_indexed(session)
        return await slowly(session, "Updating links", partial(_edits_for_moves, session, params.files))


def _offered(view: View, span: Span, only: Sequence[str]) -> list[Action]:
    def wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{asked}.") or not asked for asked in only)

    actions = view.features.actions(view.doc, span) if wanted("quickfix") or wanted("refactor") else []
    if wanted(FIX_ALL) and view.features.has_safe_fix(view.doc):
        plan = partial(view.features.fix_all, view.doc)
        actions.append(Action("Apply all safe UDS fixes", FIX_ALL, plan, slow=not only))
    return [action for action in actions if wanted(action.kind)]


def _described(session: Session, view: View, action: Action, data: object) -> types.CodeAction | None:
    """Return an action as the client takes it, or None if it has nothing to do. `data` finds it again."""
    client, result = session.client, types.CodeAction(action.title, action.kind)
    if action.finding:
        result.diagnostics = [diagnostic(session, view.project, view.mapper, action.finding)]
    if action.preferred and client.preferred_actions:
        result.is_preferred = True
    if action.command:
        result.command = command(session, action.title, action.command)
    if action.plan and action.slow and client.resolves_edits:
        result.data = data
    elif action.plan:
        try:
            change = action.plan()
            result.edit = workspace_edit(session, {view.project: change})
        except UserError:
            return None
        except Exception:
            log_failure(action.title)
            return None
        return result if change else None
    return result


def _edits_for_moves(session: Session, files: Sequence[types.FileRename]) -> types.WorkspaceEdit | None:
    pairs = ((session.path_of(file.old_uri), session.path_of(file.new_uri)) for file in files)
    moves = {old: new for old, new in pairs if old and new and old != new}
    changes = {}
    for project in session.projects.ready:
        owns = project.workspace.owns
        own = {old: new for old, new in moves.items() if owns(old) and owns(new)}
        known = any(old in project.files or os.path.dirname(old) in project.listing.folders for old in own)
        if known and (change := session.engine.features(project).before_moving(own)):
            changes[project] = change
    return workspace_edit(session, changes) if changes else None
