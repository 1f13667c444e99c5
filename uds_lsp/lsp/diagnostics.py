"""Diagnostics of open files, pushed or pulled, and sent again only when they change."""

import asyncio
from contextlib import suppress
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from uds_lsp.base.turns import WouldWait, without_waiting
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity
from uds_lsp.lsp.answering import Question, at_once, with_git
from uds_lsp.lsp.positions import Mapper
from uds_lsp.lsp.session import OpenFile, Session
from uds_lsp.workspace.consulting import consulting

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARN: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


def diagnostic(session: Session, project: Project, mapper: Mapper, finding: Finding) -> types.Diagnostic:
    client = session.client
    related = [
        types.DiagnosticRelatedInformation(session.location(project, one.location), one.message)
        for one in (finding.related if client.related_information else ())
    ]
    return types.Diagnostic(
        range=mapper.range(finding.span),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="uds",
        tags=[types.DiagnosticTag.Deprecated] if finding.deprecated and client.strikes_diagnostics else None,
        related_information=related or None,
    )


def _current(session: Session, project: Project, path: str) -> list[types.Diagnostic]:
    with consulting() as consulted:
        found = session.engine.findings(project, path)
    if path in session.open:
        # A related place moves with the text of its file.
        places = {one.location.path for finding in found for one in finding.related}
        session.open[path].consulted = consulted | places
    mapper = session.mapper(project, path)
    return [diagnostic(session, project, mapper, finding) for finding in found]


def register_pull(server: LanguageServer, session: Session) -> None:
    options = types.DiagnosticOptions(
        inter_file_dependencies=True, workspace_diagnostics=False, identifier="uds"
    )

    @server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)
    async def pull(params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
        question = Question(session, params.text_document.uri)
        project, path = await question.project(), question.path or ""
        if project is None:
            return types.RelatedFullDocumentDiagnosticReport(items=[])
        pulled = partial(_pulled, session, project, path)
        try:
            items = at_once(session, partial(without_waiting, pulled))
        except WouldWait:
            await _read_history(session, project, path)
            items = at_once(session, pulled)
        return types.RelatedFullDocumentDiagnosticReport(items=items)


async def keep_current(session: Session, drained: asyncio.Event) -> None:
    """Bring open files up to date, one at a time.

    Messages come first, so a burst of edits is checked once.
    """
    while True:
        await session.changed.wait()
        await drained.wait()
        with suppress(JsonRpcException):  # It has been logged.
            at_once(session, partial(_next_step, session))
        await asyncio.sleep(0)


def _pulled(session: Session, project: Project, path: str) -> list[types.Diagnostic]:
    items = _current(session, project, path)
    if file := session.open.get(path):
        file.reported, file.edited = items, False
        session.unchecked.pop(path, None)
    return items


def _next_step(session: Session) -> None:
    loading = session.projects.loading
    ready = (path for path in reversed(session.unchecked) if session.open[path].project not in loading)
    path = next(ready, None)
    if session.backlog and not (path and session.open[path].edited and not session.client.pulls_diagnostics):
        session.take_in_slice()
        return
    if path:
        del session.unchecked[path]
        file = session.open[path]
        try:
            if not file.awaits_git:
                without_waiting(partial(_check, session, file))
        except WouldWait:
            file.awaits_git = True
            session.in_background(_check_later(session, file))
        return
    session.changed.clear()
    if session.views_stale:
        session.views_stale = False
        if session.open and session.client.refreshes_lenses:
            session.server.workspace_code_lens_refresh(None)
        if session.open and session.client.refreshes_hints:
            session.server.workspace_inlay_hint_refresh(None)
        if session.client.follows_changes:
            session.server.protocol.notify("uds/changed", {})


async def _read_history(session: Session, project: Project, path: str) -> None:
    """Judge a file off the main loop, only so that what it needs from git is kept.

    Other files are judged meanwhile, so this run cannot record what its findings rest on.
    """
    await with_git(session, partial(session.engine.findings, project, path))


async def _check_later(session: Session, file: OpenFile) -> None:
    def check() -> None:
        file.awaits_git = False
        if session.open.get(file.path) is file and file.project not in session.projects.loading:
            _check(session, file)

    with suppress(JsonRpcException):  # It has been logged, or the user has cancelled it.
        await _read_history(session, file.project, file.path)
    with suppress(JsonRpcException):
        at_once(session, check)


def _check(session: Session, file: OpenFile) -> None:
    client = session.client
    if client.pulls_diagnostics and (file.edited or file.reported is None):
        return
    items = _current(session, file.project, file.path)
    if not client.pulls_diagnostics:
        # The edited file is always answered, so that a client knows its diagnostics are for this text.
        if items != file.reported or file.edited:
            version = file.version if client.diagnostic_versions else None
            session.server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(file.uri, items, version)
            )
        file.reported, file.edited = items, False
    elif items != file.reported and client.refreshes_diagnostics:
        session.unchecked.clear()
        session.server.workspace_diagnostic_refresh(None)
