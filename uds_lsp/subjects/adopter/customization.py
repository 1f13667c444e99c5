"""UDS-CUSTOMIZATION.md, where an edit is saved before its file is replaced."""

import os
from collections.abc import Mapping, Sequence

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.layout import Slot, below
from uds_lsp.subjects.adopter.recovery import Base
from uds_lsp.subjects.adopter.visibility import is_tracked, more_private_than
from uds_lsp.syntax.diff import unified_diff
from uds_lsp.syntax.markdown import Markdown, escape, fenced
from uds_lsp.syntax.text import Edit, with_line_ending
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.guarded_changes import Private
from uds_lsp.workspace.writes import is_hidden

LOG = "UDS-CUSTOMIZATION.md"
PRIVATE_LOG = f".uds/private/{LOG}"  # For edits that git or other users cannot see.
_INTRODUCTION = """\
# UDS customization

Edits that were made to installed files, saved before those files were replaced. In each difference,
`+` marks your lines. Move what is specific to this project into your own instructions or skills, and
delete what was only a translation.
"""


class UserEdit(Struct, frozen=True):
    """What a user has made of an installed file."""

    slot: Slot
    base: Base
    text: str
    private: bool = False  # It comes from a private overlay, whoever can see the file.

    @property
    def difference(self) -> str:
        before, after = with_line_ending(self.base.text), with_line_ending(self.text)
        return unified_diff(before, after, f"a/{self.slot.key}", f"b/{self.slot.key}")


def logs_for(tree: str, edits: Sequence[UserEdit]) -> dict[Slot, str]:
    """Return the log for each edited file of a tree: the shared one, unless more would see it there."""
    if not (slots := [edit.slot for edit in edits]):
        return {}
    private = more_private_than(os.path.realpath(below(tree, LOG)), tree, [slot.path for slot in slots])
    private |= {edit.slot.path for edit in edits if edit.private}
    path = below(tree, PRIVATE_LOG)
    if private and (os.path.realpath(path) != path or is_tracked(tree, path)):
        raise UserError(
            f"{PRIVATE_LOG} is tracked by git or lies behind a symbolic link, so it cannot take "
            "the edit to a private file. Nothing was replaced. Move it away."
        )
    return {slot: PRIVATE_LOG if slot.path in private else LOG for slot in slots}


def saving(workspace: Workspace, edits: Sequence[UserEdit], logs: Mapping[Slot, str]) -> Change:
    """Return the change that adds each edit to its log. What is there stays, and nothing is added twice."""
    by_log: dict[tuple[str, str], list[UserEdit]] = {}
    for edit in edits:
        by_log.setdefault((edit.slot.tree, logs[edit.slot]), []).append(edit)
    return [_appending(workspace, tree, log, some) for (tree, log), some in by_log.items()]


def has_entry(workspace: Workspace, log: str, key: str) -> bool:
    doc = workspace.document(below(workspace.root, log))
    return doc is not None and _heading(key) in with_line_ending(doc.text)


def _appending(workspace: Workspace, tree: str, log: str, edits: Sequence[UserEdit]) -> FileChange:
    path, kind = below(tree, log), Private if log == PRIVATE_LOG else FileChange
    if kind is Private and path in workspace.buffers and not is_hidden(os.path.dirname(path)):
        # The editor would save it as it is, whereas we hide the folder before we write.
        raise UserError(f"Close {log} first, since git or other users can now see its folder.")
    doc = workspace.read(path) if disk.lexists(path) or path in workspace.buffers else None
    logged = with_line_ending(doc.text) if doc else ""
    entries = "".join(
        f"{_heading(edit.slot.key)}\nSaved on {today()}. {_compared(edit.base)}\n\n{block}\n"
        for edit in edits
        if (block := fenced(edit.difference, "diff")) not in logged
    )
    if doc is None:
        return kind(path, None, (Edit(0, 0, _INTRODUCTION + entries),), safekeeps=True)
    added = Edit(len(doc.text), len(doc.text), with_line_ending(_ending(logged) + entries, doc.newline))
    # With nothing to add, it is still part of the change: what it holds may not have been saved yet.
    return kind(path, doc.text, (added,) if entries else (), safekeeps=True)


def _heading(key: str) -> str:
    return f"\n## {escape(key)}\n"


def _compared(base: Base) -> str:
    caveat = "" if base.exact else " If that is newer than your copy was, its own changes show here too."
    return f"Compared with {escape(base.origin)}.{caveat}"


def _ending(text: str) -> str:
    """Return what ends the log's last line and any fence left open, which ours would otherwise close."""
    newline = "" if text.endswith("\n") else "\n"
    probe = Markdown(f"{text}{newline}\nx")
    if not probe.in_fence(len(probe.text) - 1):
        return newline
    opening = probe.text[probe.fences[-1].span.start :].lstrip()
    return f"{newline}{opening[: len(opening) - len(opening.lstrip(opening[0]))]}\n"
