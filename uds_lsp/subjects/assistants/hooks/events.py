"""The events of the three clients, read into one shape, and the answer in each client's own."""

import json
import os
import re
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from msgspec import Struct

_PROMPTS = ("UserPromptSubmit", "beforeSubmitPrompt", "BeforeAgent")
_BEFORE_TOOL = ("PreToolUse", "preToolUse", "BeforeTool")
_FAILURES = ("PostToolUseFailure", "postToolUseFailure")
# Each client's events, and whether its reference lets the answer to one carry context.
EVENTS = {
    "claude": dict.fromkeys(("UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"), True),
    "cursor": {"postToolUse": True}
    | dict.fromkeys(
        ("beforeSubmitPrompt", "preToolUse", "postToolUseFailure", "afterFileEdit", "afterShellExecution"),
        False,
    ),
    "gemini": {"BeforeAgent": True, "BeforeTool": False, "AfterTool": True},
}
_SHELLS = ("Bash", "PowerShell", "Shell", "run_shell_command")
_EDITORS = ("Edit", "MultiEdit", "Write", "StrReplace", "replace", "write_file")


class Kind(Enum):
    PROMPT = auto()
    COMMAND = auto()  # It has ended.
    BEFORE_EDIT = auto()
    AFTER_EDIT = auto()
    QUIET = auto()  # The assistant has called `memory_quiet`, to silence us or to undo that.
    OTHER = auto()  # It can only carry what is waiting.


class Replacement(Struct, frozen=True):
    old: str | None  # None where the whole file is written.
    new: str
    everywhere: bool = False


class Event(Struct):
    name: str
    conversation: str
    folders: list[str]  # Where the assistant works, the likeliest first.
    carries_context: bool
    kind: Kind = Kind.OTHER
    text: str = ""  # The prompt, or the command's output.
    command: str = ""
    failed: bool | None = None  # None where the client does not tell.
    path: str = ""
    replacements: list[Replacement] = []
    quiet: bool = True


def read_event(client: str, sent: object) -> Event | None:
    """Return an event that we answer. A field of the wrong type counts as left out."""
    data = _object(sent)
    name = _text(data, "hook_event_name")
    if name not in EVENTS[client]:
        return None
    roots = data.get("workspace_roots")
    # The assistant may have gone into a submodule, and still edit the project that it started in.
    started_in = os.environ.get(f"{client.upper()}_PROJECT_DIR")
    folders = [data.get("cwd"), *(roots if isinstance(roots, list) else ()), started_in]
    # A subagent has a context of its own, so what it was told is still news to the others.
    conversation = _text(data, "conversation_id", "session_id", "transcript_path") + _text(data, "agent_id")
    event = Event(
        name, conversation, [one for one in folders if isinstance(one, str) and one], EVENTS[client][name]
    )
    tool, given = _text(data, "tool_name"), _object(data.get("tool_input"))
    if name in _PROMPTS:
        event.kind, event.text = Kind.PROMPT, _text(data, "prompt")
    elif name == "afterFileEdit":
        _read_edit(event, Kind.AFTER_EDIT, data)
    elif name == "afterShellExecution":
        event.kind, event.command, event.text = Kind.COMMAND, _text(data, "command"), _text(data, "output")
    elif name in _BEFORE_TOOL:
        if tool in _EDITORS:
            _read_edit(event, Kind.BEFORE_EDIT, given)
    elif tool in _SHELLS:
        _read_command(event, data, given)
    elif name in _FAILURES or _object(data.get("tool_response")).get("error"):
        pass
    elif tool in _EDITORS:
        _read_edit(event, Kind.AFTER_EDIT, given)
        if client == "cursor":  # Its `afterFileEdit` tells of the same edit, which must count once.
            event.replacements = []
    elif tool.endswith("memory_quiet"):
        event.kind, event.quiet = Kind.QUIET, given.get("quiet") not in (False, "false")
    return event


def answer_to(client: str, event: Event, context: str) -> dict[str, Any]:
    """Return the answer to an event. It never holds a decision, so the client's permissions stay in force."""
    if event.name == "beforeSubmitPrompt":
        return {"continue": True}  # The one field of this answer.
    if not context:
        return {}
    if client == "cursor":
        return {"additional_context": context}
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def _read_edit(event: Event, kind: Kind, given: dict[str, Any]) -> None:
    event.kind, event.path = kind, _text(given, "file_path", "path")
    edits = given.get("edits")
    for edit in map(_object, edits if isinstance(edits, list) else [given]):
        if "new_string" in edit:
            old, new = _text(edit, "old_string") or None, _text(edit, "new_string")
            event.replacements.append(Replacement(old, new, edit.get("replace_all") is True))
        elif content := _text(edit, "content", "contents"):
            event.replacements.append(Replacement(None, content))


def _read_command(event: Event, data: dict[str, Any], given: dict[str, Any]) -> None:
    result = _object(data.get("tool_response") or data.get("tool_output"))
    stopped = (
        data.get("is_interrupt")
        or result.get("interrupted")
        or data.get("failure_type") == "permission_denied"
    )
    if stopped or given.get("run_in_background") or given.get("is_background"):
        return
    event.kind, event.command = Kind.COMMAND, _text(given, "command")
    if event.name in _FAILURES:
        event.failed, event.text = (
            True,
            re.sub(r"\AExit code \d+\s*", "", _text(data, "error", "error_message")),
        )
    elif event.name == "AfterTool":
        # Gemini CLI has no field for the status. It writes labelled lines for the model, after the output.
        text, error = (
            _text(result, "llmContent", "returnDisplay"),
            _text(_object(result.get("error")), "message"),
        )
        statuses = re.findall(r"(?m)^Exit Code: (-?\d+)\s*$", text[-400:])
        event.failed = bool(result.get("error")) or statuses[-1:] not in ([], ["0"])
        labels = r"(?m)^(?:Command|Directory|Exit Code|Signal|Background PIDs|Process Group PGID): .*"
        event.text = re.sub(
            rf"{labels}|^Error: \(none\)|^Output: (?:\(empty\))?", "", f"{text}\n{error}"
        ).strip()
    else:
        status = result.get(
            "exitCode", result.get("exit_code", 0 if result or event.name == "PostToolUse" else None)
        )
        event.failed = None if status is None else status != 0
        streams = (_text(result, key) for key in ("stdout", "output", "stderr"))
        event.text = (
            "\n".join(filter(None, streams)) if result else _text(data, "tool_output", "tool_response")
        )


def _object(value: object) -> dict[str, Any]:
    """Return a JSON object, which Cursor may send inside a string, or else an empty one."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}


def _text(data: dict[str, Any], *keys: str) -> str:
    """Return the first text under these keys, without the half characters that JavaScript lets through."""
    found = next((value for key in keys if isinstance(value := data.get(key), str) and value), "")
    return found.encode(errors="replace").decode()
