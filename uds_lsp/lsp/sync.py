"""Notifications that documents, files and folders changed."""

import os
from collections.abc import Iterable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.lsp import uris
from uds_lsp.lsp.positions import Mapper
from uds_lsp.lsp.session import Session
from uds_lsp.syntax.lines import Lines

# "file" is the scheme. A pattern with no `matches` takes folders too.
ALL_FILES = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


def register(server: LanguageServer, session: Session) -> None:
    in_turn = session.turns.at_once()  # As a decorator, it takes the turn anew for each call.

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @in_turn
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        session.opened(document.uri, document.version, document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    @in_turn
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if file := session.open.get(session.path_of(params.text_document.uri) or ""):
            for change in params.content_changes:
                file.text = _changed_text(file.text, change, session.client.encoding)
            file.version = params.text_document.version
            session.edited(file)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    @in_turn
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        file = session.closed(params.text_document.uri)
        if (file is None or file.reported) and not session.client.pulls_diagnostics:
            server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(params.text_document.uri, [])
            )

    # We watch the disk ourselves. What the client reports just reaches us sooner.

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @in_turn
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        _changed_on_disk(session, [params.text_document.uri])
        for resume in session.after_saving.pop(session.path_of(params.text_document.uri) or "", ()):
            session.in_background(resume())

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    @in_turn
    def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
        _changed_on_disk(session, (change.uri for change in params.changes))

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, ALL_FILES)
    @in_turn
    def did_rename_files(params: types.RenameFilesParams) -> None:
        _changed_on_disk(session, (uri for file in params.files for uri in (file.old_uri, file.new_uri)))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    @in_turn
    def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            session.projects.folders.pop(uris.to_path(folder.uri) or "", None)
        for folder in params.event.added:
            if (path := uris.to_path(folder.uri)) and os.path.isdir(path):
                session.projects.folders[path] = folder.uri.rstrip("/")
        session.folders_changed()


def _changed_text(text: str, change: types.TextDocumentContentChangeEvent, encoding: str) -> str:
    if not isinstance(change, types.TextDocumentContentChangePartial):
        return change.text
    span = Mapper(Lines.of(text), text.__str__, encoding).span(change.range)
    return text[: span.start] + change.text + text[span.end :]


def _changed_on_disk(session: Session, changed: Iterable[str]) -> None:
    """Take in what the client names. For a folder that came or went, it leaves out the files inside."""
    paths = [path for uri in changed if (path := session.path_of(uri))]
    for project in session.projects.ready:
        own = {path for path in paths if project.workspace.resolve(path)}
        folders = [path for path in own if path in project.listing.folders or os.path.isdir(path)]
        if folders:
            inside = tuple(folder + os.sep for folder in folders)
            arrived = project.workspace.listing(below=folders)
            project.listing.folders.update(arrived.folders)
            known = {path: found for path, found in project.listing.files.items() if path.startswith(inside)}
            own |= arrived.changes_since(known)[0]
        if own:
            session.disk_changed(project, own, set())
