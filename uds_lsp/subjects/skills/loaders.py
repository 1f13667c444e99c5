"""The tools that load skills: their folders, the keys that they read, and how grave a fault is to them."""

from enum import StrEnum

from uds_lsp.base.patterns import compiled
from uds_lsp.index.facts import File
from uds_lsp.index.rules import Severity
from uds_lsp.subjects.adopter.layout import slot_of
from uds_lsp.workspace.roles import SKILLS_FOLDERS, Role


class Tool(StrEnum):
    CLAUDE = "Claude Code"
    CODEX = "Codex"
    COPILOT = "Copilot"


LONGEST_NAME = 64
_NAME = compiled(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_BY_AGENT = {"claude-code": Tool.CLAUDE, "codex": Tool.CODEX, "copilot": Tool.COPILOT}
_ONLY_CLAUDE = "when_to_use arguments allowed-tools disallowed-tools model effort agent hooks paths shell"
# Each key with the tools that act on it. The specification has some that none does.
KEYS: dict[str, tuple[Tool, ...]] = {
    **dict.fromkeys(("name", "description"), tuple(Tool)),
    **dict.fromkeys(("license", "compatibility"), ()),
    "metadata": (Tool.CODEX,),
    **dict.fromkeys(
        ("argument-hint", "disable-model-invocation", "user-invocable", "context"),
        (Tool.CLAUDE, Tool.COPILOT),
    ),
    **dict.fromkeys(_ONLY_CLAUDE.split(), (Tool.CLAUDE,)),
}


def is_valid_name(name: str) -> bool:
    return len(name) <= LONGEST_NAME and _NAME.fullmatch(name) is not None


def tool_of(file: File) -> Tool | None:
    """Return the tool in whose skills folder a file lies, or None if it lies in no such folder."""
    if file.place.role is not Role.INSTALLED:
        return None
    return _BY_AGENT.get(SKILLS_FOLDERS.get(slot_of(file.path, file.place).folder.lower(), ""))


def graded(file: File, severity: Severity, *minding: Tool) -> Severity:
    """Return the severity of a fault that only some tools mind, which is info outside their folders."""
    return severity if tool_of(file) in minding else Severity.INFO


def named(tools: tuple[Tool, ...]) -> str:
    """Return the tools as the subject of a sentence: "Claude Code and Copilot"."""
    return " and ".join(filter(None, (", ".join(tools[:-1]), *tools[-1:])))
