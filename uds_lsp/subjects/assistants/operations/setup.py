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
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.guarded_changes import Deletion
from uds_lsp.workspace.writes import inside

State = Literal["created", "changed", "deleted", "unchanged"]


class Setup(Arguments, frozen=True):
    client: Annotated[
        Literal["claude", "cursor", "gemini"],
        argument("Claude Code, Cursor or Gemini CLI.", positional=True, metavar="CLIENT"),
    ]
    undo: Annotated[bool, argument("Take out again what setup has added.")] = False


class SetUp(Struct, frozen=True):
    files: dict[str, State]  # By their path from the project's root.


@operation("Add the hooks and the MCP server to an assistant's project settings", "writes", command="setup")
def setup(call: Call, asked: Setup) -> Outcome[SetUp]:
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
            warnings.append(f"{name} still starts uds-lsp, as it did before setup.")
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
