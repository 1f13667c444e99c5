"""A change as the client's workspace edit, and asking the client to apply one."""

import os
import time
from collections.abc import Mapping
from concurrent.futures import CancelledError
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from uds_lsp.base.errors import UserError
from uds_lsp.base.turns import checkpoint, waiting_for
from uds_lsp.index.project import Project
from uds_lsp.lsp.session import Session
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.writes import inside

_ECHO_SECONDS = 1.0  # How long an editor may take to tell us of an edit that it has applied.


class Buffers:
    """The editor, as the engine sees it while it applies a change."""

    def __init__(self, session: Session, project: Project, label: str) -> None:
        self._session, self._project, self._label = session, project, label

    def edit(self, change: Change) -> bool | None:
        session = self._session
        if not session.client.applies_edits:
            raise UserError(
                f"Close {os.path.basename(change[0].path)} and try again. This editor cannot apply edits."
            )
        if not self._has_texts_before(change) or session.ending:
            return False
        params = types.ApplyWorkspaceEditParams(workspace_edit(session, {self._project: change}), self._label)
        answer = session.server.workspace_apply_edit(params)
        session.awaited.add(answer)
        try:
            # With no time limit: an edit that the editor applied late would stand without the rest.
            return bool(waiting_for(answer.result).applied)
        except JsonRpcException:
            return False
        except CancelledError:
            return None
        finally:
            session.awaited.discard(answer)

    def _has_texts_before(self, change: Change) -> bool:
        """Say whether the buffers hold what the edits were made for, which matters when they undo ours."""
        buffers, deadline = self._project.workspace.buffers, time.monotonic() + _ECHO_SECONDS
        while time.monotonic() < deadline:
            self._session.index_edits()
            if all(file.path in buffers and buffers[file.path].text == file.before for file in change):
                return True
            waiting_for(lambda: time.sleep(0.01))
        return False


def workspace_edit(session: Session, changes: Mapping[Project, Change]) -> types.WorkspaceEdit:
    client = session.client
    files = [(project, file) for project, change in changes.items() for file in change]
    for project, file in files:
        for path in filter(None, (file.path, file.move_to)):
            checkpoint()
            if path not in session.open:
                inside(project.root, path)
    creates, moves = any(file.creates for _, file in files), any(file.move_to for _, file in files)
    if (creates and not client.creates_files) or (moves and not client.renames_files):
        raise UserError("This editor cannot create or rename files for a language server. Do that by hand.")
    # Neovim advertises file operations without `documentChanges`, though only those can carry them.
    if not (client.document_changes or creates or moves):
        return types.WorkspaceEdit(changes={session.uri(one[1].path): _edits(session, *one) for one in files})
    operations: list[Any] = []
    for project, file in files:
        uri = session.uri(file.path)
        if file.creates:
            operations.append(types.CreateFile(uri=uri))
        if file.edits:
            version = session.open[file.path].version if file.path in session.open else None
            document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
            operations.append(types.TextDocumentEdit(document, list(_edits(session, project, file))))
    operations += [
        types.RenameFile(old_uri=session.uri(file.path), new_uri=session.uri(file.move_to))
        for _, file in files
        if file.move_to
    ]
    return types.WorkspaceEdit(document_changes=operations)


def _edits(session: Session, project: Project, file: FileChange) -> list[types.TextEdit]:
    checkpoint()
    mapper = session.mapper(project, file.path, file.before or "")
    ordered = sorted(file.edits, key=lambda edit: (edit.start, edit.end))
    return [types.TextEdit(mapper.range(Span(edit.start, edit.end)), edit.text) for edit in ordered]
