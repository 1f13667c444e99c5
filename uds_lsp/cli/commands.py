"""The commands, made from the operations. Only the module of the one that is called is imported."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

import msgspec

from uds_lsp import __version__
from uds_lsp.base import clock
from uds_lsp.base.wording import printable, printable_json, printable_line
from uds_lsp.cli import options
from uds_lsp.engine.engine import Engine
from uds_lsp.index.index import Progress
from uds_lsp.index.operations import Call, Caller, Operation, Outcome
from uds_lsp.workspace.spelling import real_path

_QUIET_SECONDS = 0.5
_BAR_WIDTH = 30
_LEFT_TO_THE_EXIT: list[object] = []  # Freeing a large index object by object would only make the user wait.

# By name, each command that is no operation: its summary, and what adds its options.
_Servers = Mapping[str, tuple[str, Callable[[ArgumentParser, Engine], None]]]


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable_line(message))  # It may quote a word, which a shell made of a file's name.


def run(words: list[str]) -> int:
    """Carry out a command line, and return its exit status."""
    if clock.FIXED_DAY in os.environ:
        clock.today()  # A bad variable is a wrong call, whether or not this command needs the date.
    engine = Engine()
    called = _called(engine, words)
    if called:
        words = options.with_file_names_marked(called[0], words)
        parser = _parser(engine, called, {})
    else:
        from uds_lsp.cli.servers import COMMANDS

        parser = _parser(engine, [] if words[0] in COMMANDS else engine.operations(), COMMANDS)
    arguments = parser.parse_args(words)
    status: int = arguments.run(arguments)
    return status


def _called(engine: Engine, words: list[str]) -> list[Operation]:
    """Return the operation that the first words name, if it is in a module of that name."""
    for start in (words[:2], words[:1]):
        if found := [
            one for one in engine.operations("_".join(start) or "?") if one.command.split() == start
        ]:
            return found
    return []


def _parser(engine: Engine, operations: Sequence[Operation], servers: _Servers) -> ArgumentParser:
    parser: ArgumentParser = _Parser(
        prog="uds-lsp",
        description="A language server and linter for Universal Dev Standards.",
        epilog="With no arguments, or with --stdio, it is the language server. "
        "Exit status: 0 no errors, 1 errors found, 2 a wrong call or an incomplete answer.",
    )
    parser.add_argument("--version", action="version", version=f"uds-lsp {__version__}")
    groups = {"": parser.add_subparsers(metavar="COMMAND", required=True)}

    def command(name: str, summary: str) -> ArgumentParser:
        group, _, word = name.rpartition(" ")
        if group not in groups:
            inner = [one.command.split()[-1] for one in operations if one.command.startswith(f"{group} ")]
            outer = command(group, f"The {group} commands: {', '.join(inner)}")
            groups[group] = outer.add_subparsers(metavar="OPERATION", required=True)
        return groups[group].add_parser(
            word, help=summary[0].lower() + summary[1:], description=f"{summary}."
        )

    for operation in operations:
        if operation.command:
            own = command(operation.command, operation.summary)
            options.add_options(own, operation)
            own.set_defaults(run=partial(_run_operation, engine, operation))
    for name, (summary, configure) in servers.items():
        configure(command(name, summary), engine)
    return parser


def _run_operation(engine: Engine, operation: Operation, given: Namespace) -> int:
    here = real_path(os.getcwd())
    call = Call(
        Caller.COMMAND, here, engine.subjects, open_project=partial(engine.open, progress=_progress_bar())
    )
    try:
        outcome = engine.run(operation, call, options.arguments_of(operation, given))
    finally:
        for project in call.projects:
            project.save_cache()
    _print(outcome, as_json=options.wants_json(given))
    _LEFT_TO_THE_EXIT.append((call, outcome))
    return outcome.status


def _print(outcome: Outcome[Any], *, as_json: bool) -> None:
    if as_json:
        print(printable_json(msgspec.json.format(msgspec.json.encode(outcome.result), indent=2).decode()))
    elif outcome.verbatim:
        sys.stdout.buffer.write(outcome.text().encode(errors="backslashreplace"))
    elif text := outcome.text():
        print(printable(text.rstrip("\n")))
    sys.stdout.flush()
    for warning in outcome.warnings:
        print(printable(warning), file=sys.stderr)


def _progress_bar() -> Progress | None:
    """Return a bar for a terminal, which appears once a run proves long."""
    if not sys.stderr.isatty():
        return None
    started = time.monotonic()

    def draw(done: int, total: int) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH)
            line = f"[{bar}] {done:,}/{total:,} files" if done < total else ""
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)

    return draw
