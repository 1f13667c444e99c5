"""Taking the user to a place or a report, in whichever way the editor allows."""

import hashlib
import os
import shutil
import time
from contextlib import suppress

from lsprotocol import types

from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.lsp import uris
from uds_lsp.lsp.session import Session
from uds_lsp.workspace.disk import cache_folder
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.writes import replace_bytes

_EXCERPT_LINES = 20
_KEEP_REPORTS_SECONDS = 7 * 24 * 3600


def reveal(session: Session, project: Project, location: Location, text: str | None) -> None:
    """Open a file there, or name the place. `text` is the file's, if the index may not have it yet."""
    where = session.mapper(project, location.path, text).range(location.span)
    if session.client.shows_documents:
        params = types.ShowDocumentParams(session.uri(location.path), take_focus=True, selection=where)
        session.server.window_show_document(params)
    else:
        _load(session, location.path)
        session.say(f"See {project.workspace.relative(location.path)}:{where.start.line + 1}")


def show_report(session: Session, name: str, text: str, summary: str) -> None:
    """Show a text. `name` is a file name whose ending tells its language, and `summary` is one line."""
    try:
        path = _write_report(os.path.basename(name), text)
    except OSError:
        session.say(f"{summary}\n{text}")
        return
    if session.client.shows_documents:
        session.server.window_show_document(types.ShowDocumentParams(uris.to_uri(path), take_focus=True))
    elif session.client.shows_dialogs:
        session.say(f"{_excerpt(summary, text)}\n\nSee {path}")
    else:
        opened = "Opened in a new buffer: " if _load(session, path) else ""
        session.say(f"{opened}{summary}. See {path}")


def _load(session: Session, path: str) -> bool:
    """Send an edit that changes nothing. It makes Helix load the file, which is then one key away."""
    client = session.client
    if client.shows_dialogs or not (client.applies_edits and client.document_changes):
        return False
    if path not in session.open:
        document = types.OptionalVersionedTextDocumentIdentifier(session.uri(path), None)
        edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [])])
        session.server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit))
    return True


def _write_report(name: str, text: str) -> str:
    """Store a report. Each text has its own path, since an editor may not read an open file again."""
    reports, data = os.path.join(cache_folder(), "reports"), text.encode()
    os.makedirs(reports, mode=0o700, exist_ok=True)
    for old in list(os.scandir(reports)):
        with suppress(OSError):  # Another server may be clearing up too.
            if old.stat().st_mtime < time.time() - _KEEP_REPORTS_SECONDS:
                shutil.rmtree(old)
    path = os.path.join(reports, hashlib.sha256(data).hexdigest()[:8], name)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    replace_bytes(path, data, durable=False)
    return path


def _excerpt(summary: str, text: str) -> str:
    """Return the start of a report as an indented code block, which nothing in the text can end."""
    lines = text.splitlines()
    if len(lines) > _EXCERPT_LINES:
        lines[_EXCERPT_LINES:] = [f"… and {count(len(lines) - _EXCERPT_LINES, 'more line')}"]
    return "\n".join(f"    {line}" for line in (*summary.splitlines(), "", *lines))
