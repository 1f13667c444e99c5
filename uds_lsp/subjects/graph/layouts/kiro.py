"""Kiro: `.kiro/specs/login/requirements.md`, with its design and tasks beside it."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.layouts.shape import Member, rank_of

# A bug's spec has no requirements.md, and one that starts from its design has none yet.
_HEADS = ("requirements.md", "bugfix.md", "spec.md", "design.md", "tasks.md")
_SPECS = r"(?:.*/)?\.kiro/specs/"
_HEAD = compiled(rf"({_SPECS}.+)/({'|'.join(map(re.escape, _HEADS))})", re.IGNORECASE)
_OTHER = compiled(rf"({_SPECS}[^/]+)/(.+)", re.IGNORECASE)


def member(path: str) -> Member | None:
    found = _HEAD.fullmatch(path) or _OTHER.fullmatch(path)
    if found is None:
        return None
    name = found[2].lower()
    states, cites = name in ("requirements.md", "bugfix.md"), name in ("design.md", "tasks.md")
    return Member(found[1], rank_of(name, _HEADS), states_numbers=states, cites_numbers=cites)
