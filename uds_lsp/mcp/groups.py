"""The groups of tools, of which a user may serve only some."""

from collections.abc import Sequence

from uds_lsp.base.errors import UserError

GROUPS = ("check", "graph", "translation", "memory")


def group_of(tool: str) -> str:
    """Return a tool's group, which its name starts with unless it is one of the graph's."""
    first = tool.partition("_")[0]
    return first if first in GROUPS else "graph"


def groups_named(words: Sequence[str] | None) -> list[str]:
    """Return the groups that the values of `--tools` name, or all if there are none."""
    names = [name.strip().lower() for word in words or GROUPS for name in word.split(",")]
    for name in names:
        if name not in GROUPS:
            raise UserError(f"There is no group of tools `{name}`. The groups are {', '.join(GROUPS)}.")
    return [group for group in GROUPS if group in names]
