"""OpenSpec: `openspec/specs/login/spec.md`, and the changes in `openspec/changes/` with their deltas."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.ids import DECISION
from uds_lsp.subjects.graph.layouts.shape import Member, rank_of

PROPOSED, ARCHIVED = "proposed", "archived"
_SPEC = compiled(r"((?:.*/)?openspec/specs/.+)/([^/]+)", re.IGNORECASE)
_CHANGE = compiled(r"(((?:.*/)?openspec)/changes/(archive/)?+[^/]+)/(.+)", re.IGNORECASE)
_DELTA = compiled(r"specs/.+/spec\.md", re.IGNORECASE)
_CHANGE_HEADS = ("proposal.md", "readme.md", "design.md", "tasks.md")


def member(path: str) -> Member | None:
    if found := _CHANGE.fullmatch(path):
        folder, top, archived, inner = found.groups()
        changes = f"{top}/{inner}" if _DELTA.fullmatch(inner) else ""
        rank = len(_CHANGE_HEADS) + 1 if changes else rank_of(inner, _CHANGE_HEADS)
        # A change says why and what it alters, and impacts specs, as the standard's decisions do.
        return Member(folder, rank, DECISION, ARCHIVED if archived else PROPOSED, changes)
    found = _SPEC.fullmatch(path)
    return Member(found[1], rank_of(found[2], ["spec.md"])) if found else None
