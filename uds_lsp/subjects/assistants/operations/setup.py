"""`uds-lsp setup`: connect a client to the project."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.assistants.setup.additions import additions_for
from uds_lsp.subjects.assistants.setup.planning import SettingsFile
from uds_lsp.workspace.changes import Change, State
from uds_lsp.workspace.guarded_changes import Deletion
from uds_lsp.workspace.writes import inside


class Setup(Arguments, frozen=True):
    client: Annotated[
        Literal["claude", "cursor", "gemini", "git"],
        argument(
            "Claude Code, Cursor, Gemini CLI, or git for merging memories.", positional=True, metavar="CLIENT"
        ),
    ]
    undo: Annotated[bool, argument("Take out again what setup has added.")] = False


class SetUp(Struct, frozen=True):
    files: dict[str, State]  # By their path from the project's root.


@operation(
    "Add the hooks and the MCP server to an assistant, or the merge driver to git", "writes", command="setup"
)
def setup(call: Call, asked: Setup) -> Outcome[SetUp]:
    if asked.client == "git":
        return _set_up_git(call.project.root, undo=asked.undo)
    root, warnings = call.project.root, []
    files: dict[str, SettingsFile] = {}
    changes: dict[str, Change] = {}
    for name, additions in additions_for(asked.client).items():
        path = os.path.join(root, *name.split("/"))
        inside(root, path)
        with _naming(name):
            file = files[name] = SettingsFile(path, additions)
            changes[name], stays = file.undo() if asked.undo else (file.set_up(), False)
        if stays:
            warnings.append(f"{name} still starts uds-lsp, in an entry of your own.")
    if not asked.undo and any(changes.values()):
        for name, file in files.items():
            file.remember(changes[name])
    if not asked.undo and not shutil.which("uds-lsp"):
        warnings.append("uds-lsp is not on the PATH, where the client will look for it.")
    states = {name: _state(change) for name, change in changes.items()}
    return Outcome(
        SetUp(states),
        lambda: "\n".join(f"{name}: {state}" for name, state in states.items()),
        [file for change in changes.values() for file in change],
        warnings=warnings,
    )


def _set_up_git(root: str, *, undo: bool) -> Outcome[SetUp]:
    from uds_lsp.subjects.memory.merging.git_setup import ATTRIBUTES_FILE, attributes_change, clone_setup

    clone, change = clone_setup(root, undo=undo), attributes_change(root, undo=undo)
    states = {ATTRIBUTES_FILE: _state(change), **clone.states}
    text = "\n".join(f"{name}: {state}" for name, state in states.items())
    return Outcome(SetUp(states), lambda: text, change, warnings=clone.warnings, then=clone.carry_out)


def _state(change: Change) -> State:
    if not change:
        return "unchanged"
    return "deleted" if isinstance(change[0], Deletion) else "created" if change[0].creates else "changed"


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error} Nothing was written.") from error
