"""The editor's commands, made from the operations. Actions and lenses carry them."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.base.errors import UserError
from uds_lsp.engine.applying import SaveFirstError
from uds_lsp.engine.parameters import parameters, read_arguments
from uds_lsp.index.features import Command
from uds_lsp.index.operations import Arguments, Call, Caller, Operation, Outcome
from uds_lsp.index.project import Project
from uds_lsp.lsp import messages, showing
from uds_lsp.lsp.answering import Question, slowly
from uds_lsp.lsp.edits import Buffers
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session


def register(server: LanguageServer, session: Session) -> None:
    for operation in session.engine.operations():
        if operation.editor_command:
            server.command(operation.editor_command)(_handler(session, operation))


def command(session: Session, title: str, command: Command) -> types.Command:
    arguments = [session.uri(command.path), *command.arguments]
    return types.Command(title=title, command=command.operation.editor_command, arguments=arguments)


def _handler(session: Session, operation: Operation) -> Callable[..., Awaitable[None]]:
    names = [one.name for one in parameters(operation, Caller.EDITOR) if one.usage.positional]

    async def run(*arguments: Any) -> None:
        try:
            if not 0 < len(arguments) <= len(names) + 1 or not all(isinstance(one, str) for one in arguments):
                raise UserError(f"Its arguments are strings: {', '.join(['a URI', *names])}.")
            asked = read_arguments(
                operation, Caller.EDITOR, dict(zip(names, arguments[1:], strict=False)), strict=False
            )
            if (question := Question(session, arguments[0])).path is None:
                raise UserError(f"{arguments[0]} is not a file.")
        except UserError as error:
            reason = f"{operation.editor_command} cannot run. {error}"
            raise refusal(types.ErrorCodes.InvalidParams, reason) from error
        await _carry_out(session, operation, question, asked, resuming=False)

    return run


async def _carry_out(
    session: Session, operation: Operation, question: Question, asked: Arguments, *, resuming: bool
) -> None:
    project, path = await question.project(), question.path
    assert project
    assert path

    def work() -> bool:
        """Say whether it can go on at once."""
        call = Call(Caller.EDITOR, path, project.subjects, project, offset=0)
        buffers = Buffers(session, project, operation.summary)
        try:
            outcome = session.engine.run(operation, call, asked, buffers, resuming=resuming)
            _present(session, project, path, outcome)
        except SaveFirstError as stopped:
            if stopped.is_saved:
                return True
            resume = partial(_carry_out, session, operation, question, asked, resuming=True)
            session.after_saving.setdefault(stopped.path, []).append(resume)
            session.say(str(stopped))
        except UserError as error:  # Some editors show a message, but not a failed command.
            began = resuming or session.turns.committed
            lead = "" if operation.effect == "reads" else messages.UNFINISHED if began else messages.UNCHANGED
            session.say(messages.refused(project, path, str(error), lead), types.MessageType.Warning)
        return False

    try:
        if await slowly(session, operation.summary, work):
            await _carry_out(session, operation, question, asked, resuming=True)
    finally:
        with session.turns.at_once():
            session.recheck()


def _present(session: Session, project: Project, path: str, outcome: Outcome[Any]) -> None:
    if outcome.report:
        showing.show_report(session, outcome.report, outcome.text(), outcome.summary)
        return
    if message := messages.reported(project, path, outcome.change, outcome.summary, outcome.text()):
        session.say(message)
    if outcome.reveal:
        changed = {file.path: file.after for file in outcome.change}
        showing.reveal(session, project, outcome.reveal, changed.get(outcome.reveal.path))
