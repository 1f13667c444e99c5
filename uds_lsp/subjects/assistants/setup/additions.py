"""What each client's settings need. The files are shared, so they name no path of this machine."""

from typing import Any

from msgspec import Struct

_TIMEOUT_SECONDS = 20
SERVERS = "mcpServers"
HOOKS = "hooks"


class Addition(Struct, frozen=True):
    """A hook, which is an item of the list at `keys`, or else the value at `keys`."""

    keys: tuple[str, ...]
    value: Any

    @property
    def is_hook(self) -> bool:
        return self.keys[0] == HOOKS


def additions_for(client: str) -> dict[str, list[Addition]]:
    """Return what to add to each file, by its path from the project's root."""
    # A teammate may lack the program or have one without `hook`, and that status would block their work.
    # This form means the same to a POSIX shell and to PowerShell.
    command = f"uds-lsp hook {client} ; exit 0"
    server = {"type": "stdio", "command": "uds-lsp", "args": ["mcp"]}
    if client == "cursor":
        events = {
            "beforeSubmitPrompt": "",
            "afterFileEdit": "",
            "postToolUse": "",
            "postToolUseFailure": "Shell",
        }
        hooks = _hooks(events, {"command": command, "timeout": _TIMEOUT_SECONDS})
        return {
            ".cursor/hooks.json": [Addition(("version",), 1), *hooks],
            ".cursor/mcp.json": [
                Addition((SERVERS, "uds"), server | {"args": ["mcp", "${workspaceFolder}"]})
            ],
        }
    if client == "gemini":
        events = {"BeforeAgent": "", "AfterTool": "^(run_shell_command|write_file|replace)$|memory_quiet$"}
        hook = {"name": "uds-lsp", "type": "command", "command": command, "timeout": _TIMEOUT_SECONDS * 1000}
        plain = Addition((SERVERS, "uds"), {"command": "uds-lsp", "args": ["mcp"]})
        return {".gemini/settings.json": [*_hooks(events, {HOOKS: [hook]}), plain]}
    events = {
        "UserPromptSubmit": "",
        "PreToolUse": "Edit|MultiEdit|Write",
        "PostToolUse": "^(Bash|PowerShell|Edit|MultiEdit|Write|mcp__.*__memory_quiet)$",
        "PostToolUseFailure": "Bash|PowerShell",
    }
    hook = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
    return {
        ".claude/settings.json": _hooks(events, {HOOKS: [hook]}),
        ".mcp.json": [Addition((SERVERS, "uds"), server)],
    }


def _hooks(matchers: dict[str, str], body: dict[str, Any]) -> list[Addition]:
    return [
        Addition((HOOKS, event), ({"matcher": matcher} if matcher else {}) | body)
        for event, matcher in matchers.items()
    ]
