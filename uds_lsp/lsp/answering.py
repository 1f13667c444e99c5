"""How a request gets its answer: it waits for its project, and then runs on the main loop or off it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from uds_lsp.base.errors import UserError, log_failure
from uds_lsp.base.turns import Cancelled, Job, WouldWait, checkpoint, without_waiting
from uds_lsp.engine.features import EditorFeatures
from uds_lsp.engine.parameters import ArgumentError, RangeError
from uds_lsp.index.project import Project
from uds_lsp.lsp.positions import BOM, Mapper, carried_over
from uds_lsp.lsp.progress import ProgressBar
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session
from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

T = TypeVar("T")
P = TypeVar("P")
_QUIET_SECONDS = 0.5  # A request that takes longer shows progress.


@dataclass(frozen=True)
class View:
    """The document that a request is about."""

    project: Project
    features: EditorFeatures
    doc: Document
    mapper: Mapper
    # The text that the request's positions count in, and its mapper, if the user has typed since.
    earlier: tuple[str, Mapper] | None

    def offset(self, position: types.Position) -> int:
        if self.earlier is None:
            return self.mapper.offset(position)
        offset = carried_over(self.earlier[1].offset(position), self.earlier[0], self.doc.text)
        if offset is None:
            raise refusal(types.LSPErrorCodes.ContentModified, "The text there has changed since you asked.")
        return offset

    def span(self, where: types.Range) -> Span:
        return Span(*sorted((self.offset(where.start), self.offset(where.end))))


class Question:
    """A request about one document, from the moment that it arrives."""

    def __init__(self, session: Session, uri: str) -> None:
        self._session = session
        self.path = session.path_of(uri)
        opened = session.open.get(self.path or "")
        self._text = opened.text if opened else None

    async def project(self) -> Project | None:
        """Wait until the document's project is indexed, and return it.

        It is None for a URI that is no file.
        """
        session = self._session
        while self.path:
            with session.turns.at_once():
                project, loading = session.project_of(self.path), session.projects.loading
            # A stray file may turn out to be in the further root of a project that is being indexed.
            if not (project in loading or (loading and project.workspace.extent.depth is not None)):
                return project
            await asyncio.wait([loading[project]] if project in loading else loading.values())
        return None

    def view(self, project: Project) -> View | None:
        """Return the document as it is now, or None if it cannot be read."""
        session, path = self._session, self.path or ""
        file = project.files.get(path)
        doc = project.workspace.document(path) if file and not project.text_facts(file).unreadable else None
        if doc is None:
            return None
        opened, earlier = session.open.get(path), None
        if self._text is not None and (opened is None or opened.text is not self._text):
            text = self._text.removeprefix(BOM)
            earlier = text, Mapper(Lines.of(text), text.__str__, session.client.encoding, text != self._text)
        return View(project, session.engine.features(project), doc, session.mapper(project, path), earlier)


def about_document(
    session: Session, *, slow: str = "", uri: Callable[[Any], str] = lambda params: params.text_document.uri
) -> Callable[[Callable[[View, P], T]], Callable[[P], Awaitable[T | None]]]:
    """Turn a function of a view and the params into a handler. `slow` is the title of work off the loop."""

    def decorate(answer: Callable[[View, P], T]) -> Callable[[P], Awaitable[T | None]]:
        async def handler(params: P) -> T | None:
            question = Question(session, uri(params))
            if (project := await question.project()) is None:
                return None

            def work() -> T | None:
                view = question.view(project)
                return answer(view, params) if view else None

            if slow:
                return await slowly(session, slow, work)
            with suppress(WouldWait):
                return at_once(session, partial(without_waiting, work))
            return await with_git(session, work)

        return handler

    return decorate


async def all_indexed(session: Session) -> None:
    while session.projects.loading:
        await asyncio.wait(session.projects.loading.values())


def at_once(session: Session, work: Callable[[], T]) -> T:
    """Do quick work on the main loop."""
    with session.turns.at_once(), _as_protocol_errors():
        return _on_current_text(session, work)


async def slowly(session: Session, title: str, work: Callable[[], T]) -> T:
    """Do work on another thread, which gives way to typing, shows progress and can be cancelled."""
    while session.projects.reindexing:  # A rename must know of every file that the new settings take in.
        await asyncio.wait(session.projects.reindexing.values())
    job, loop = Job(session.turns), asyncio.get_running_loop()

    def cancel() -> None:
        job.cancelled = True

    def on_current_files() -> T:
        while session.backlog:
            session.take_in_slice()
            checkpoint()
        return _on_current_text(session, work)

    def run() -> T:
        with _as_protocol_errors():
            return job.run(on_current_files)

    bar = ProgressBar(session.server, title, cancel)
    later = loop.call_later(
        _QUIET_SECONDS, lambda: session.client.shows_progress and session.in_background(bar.show())
    )
    try:
        return await loop.run_in_executor(session.server.thread_pool, run)
    finally:  # pygls cancels this task for `$/cancelRequest`.
        cancel()
        later.cancel()
        bar.end()


async def with_git(session: Session, work: Callable[[], T]) -> T:
    """Do work that has to ask git. Such jobs take turns, for the next mostly needs the same answers."""
    async with session.asking_git:
        return await slowly(session, "Reading git's history", work)


def _on_current_text(session: Session, work: Callable[[], T]) -> T:
    session.index_edits()
    result = work()
    session.show_notices()
    return result


@contextmanager
def _as_protocol_errors() -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise refusal(types.LSPErrorCodes.RequestCancelled, "The request was cancelled.") from None
    except UserError as error:
        misshapen = isinstance(error, ArgumentError) and not isinstance(error, RangeError)
        code = types.ErrorCodes.InvalidParams if misshapen else types.LSPErrorCodes.RequestFailed
        raise refusal(code, str(error)) from error
    except JsonRpcException:
        raise
    except Exception as error:
        log_failure("a request")
        raise refusal(
            types.ErrorCodes.InternalError, f"uds-lsp has a fault. See its log: {error!r}"
        ) from error
