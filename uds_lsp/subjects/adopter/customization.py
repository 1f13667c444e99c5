"""UDS-CUSTOMIZATION.md, where an edit is saved before its file is replaced."""

import os
from collections.abc import Sequence

from uds_lsp.base.clock import today
from uds_lsp.subjects.adopter.layout import Slot
from uds_lsp.subjects.adopter.recovery import Base
from uds_lsp.syntax.markdown import Markdown, escape, fenced
from uds_lsp.syntax.text import Edit, with_line_ending
from uds_lsp.workspace.changes import Change, FileChange, unified_diff
from uds_lsp.workspace.files import Workspace

LOG = "UDS-CUSTOMIZATION.md"
_INTRODUCTION = """\
# UDS customization

Edits that were made to installed files, saved before those files were replaced. In each difference,
`+` marks your lines. Move what is specific to this project into your own instructions or skills, and
delete what was only a translation.
"""


def difference(slot: Slot, base: Base, text: str) -> str:
    before, after = with_line_ending(base.text), with_line_ending(text)
    return unified_diff(before, after, f"a/{slot.key}", f"b/{slot.key}")


def saving(workspace: Workspace, tree: str, edits: Sequence[tuple[Slot, Base, str]]) -> Change:
    """Add each slot's edited text to the log, as its difference from a base. What is there stays."""
    if not edits:
        return []
    path = os.path.join(tree, LOG)
    doc = workspace.read(path) if os.path.lexists(path) or path in workspace.buffers else None
    logged = with_line_ending(doc.text) if doc else ""
    entries = "".join(
        f"\n## {escape(slot.key)}\n\nSaved on {today()}. {_compared(base)}\n\n{block}\n"
        for slot, base, text in edits
        if (block := fenced(difference(slot, base, text), "diff")) not in logged
    )
    if doc is None:
        return [FileChange(path, None, (Edit(0, 0, _INTRODUCTION + entries),), safekeeps=True)]
    added = with_line_ending(_ending(logged) + entries, doc.newline)
    # With nothing to add, it is still part of the change: what it holds may not have been saved yet.
    return [
        FileChange(
            path, doc.text, (Edit(len(doc.text), len(doc.text), added),) * bool(entries), safekeeps=True
        )
    ]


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
