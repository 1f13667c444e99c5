"""Spec Kit: `specs/001-login/spec.md`, with its plan, tasks, checklists and contracts beside it."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.layouts.shape import Member, rank_of

# People sort numbered features into folders such as `archive/`, and name some with no number.
_PATH = compiled(r"((?:.*/)?specs/(?:(?:[^/]+/){0,2}?\d{3,}-[^/]+|[^/]+))/(.+)", re.IGNORECASE)


def member(path: str) -> Member | None:
    found = _PATH.fullmatch(path)
    return Member(found[1], rank_of(found[2], ["spec.md"])) if found else None
