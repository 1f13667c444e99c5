"""Our own requests, made from the operations, for the editor plug-ins. docs/protocol.md describes them."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import msgspec
from lsprotocol import types
from msgspec import Meta, Struct
from pygls.lsp.server import LanguageServer

from uds_lsp.base.turns import checkpoint
from uds_lsp.engine.parameters import parameters, read_arguments
from uds_lsp.index.operations import Call, Caller, Operation, Pointer
from uds_lsp.index.project import Project
from uds_lsp.lsp.answering import Question, all_indexed, slowly
from uds_lsp.lsp.messages import refusing
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session

_Index = Annotated[int, Meta(ge=0, lt=2**31)]


class _Document(Struct):
    uri: str


class _Position(Struct):
    line: _Index = 0
    character: _Index = 0


class _Where(Struct, rename="camel"):
    """The params that every request about a document has. The others are its operation's arguments."""

    text_document: _Document
    position: _Position = msgspec.field(default_factory=_Position)


def register(server: LanguageServer, session: Session) -> None:
    for operation in session.engine.operations():
        if operation.request:
            make = _for_each_project if operation.each_project else _about_document
            server.feature(operation.request)(make(session, operation))


def _about_document(session: Session, operation: Operation) -> Callable[[Any], Awaitable[Any]]:
    async def handler(params: Any) -> Any:
        try:
            where = msgspec.convert(params, _Where)
        except msgspec.ValidationError as error:
            raise refusal(types.ErrorCodes.InvalidParams, str(error)) from error
        question = Question(session, where.text_document.uri)
        project, path = await question.project(), question.path
        if project is None or path is None:
            raise refusal(types.LSPErrorCodes.RequestFailed, f"{where.text_document.uri} is not a file.")

        def work() -> Any:
            view = question.view(project)
            offset = view.offset(types.Position(where.position.line, where.position.character)) if view else 0
            call = Call(Caller.EDITOR, path, project.subjects, project, offset=offset)
            with refusing(project, path):
                return _as_json(session, project, _result(session, operation, call, params))

        return await slowly(session, operation.summary, work)

    return handler


def _for_each_project(session: Session, operation: Operation) -> Callable[[Any], Awaitable[Any]]:
    def work(params: dict[str, Any]) -> list[Any]:
        answers = []
        for project in session.projects.ready:
            call = Call(Caller.EDITOR, project.root, project.subjects, project)
            if result := _result(session, operation, call, params):
                root = session.projects.folders.get(project.root) or session.uri(project.root)
                answers.append({"root": root, **_as_json(session, project, result)})
        return answers

    async def handler(params: Any) -> Any:
        await all_indexed(session)
        given = params if isinstance(params, dict) else {}
        return await slowly(session, operation.summary, lambda: work(given))

    return handler


def _result(session: Session, operation: Operation, call: Call, params: dict[str, Any]) -> Any:
    given = {one.name: params.get(one.name) for one in parameters(operation, Caller.EDITOR)}
    return session.engine.run(
        operation, call, read_arguments(operation, Caller.EDITOR, given, strict=True)
    ).result


def _as_json(session: Session, project: Project, result: Any) -> Any:
    def pointed(pointer: Pointer) -> Any:
        checkpoint()
        return (
            session.uri(pointer.to)
            if isinstance(pointer.to, str)
            else session.locations(project, [pointer.to])[0]
        )

    return msgspec.to_builtins(result, enc_hook=pointed)
