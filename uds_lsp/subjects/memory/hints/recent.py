"""Which code is being worked on, and which has stood for a while."""

import os
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.syntax.text import Span, line_at, next_line
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import in_repository, object_texts, run_git

_DAYS = 7
_LINES_BEFORE, _LINES_AFTER = 1, 3  # A remedy that was taken out stood this near.


def is_recent(doc: Document, span: Span) -> bool:
    """Say whether the lines around a place differ from those of a week ago. With no such commit, all do."""
    earlier = _squeezed_at(doc.path, today() - timedelta(_DAYS)) if os.path.isabs(doc.path) else ""
    text, start, end = doc.text, line_at(doc.text, span.start).start, span.start
    for _ in range(_LINES_BEFORE):
        start = line_at(text, max(0, start - 2)).start
    for _ in range(_LINES_AFTER + 1):
        end = next_line(text, end)
    return "".join(text[start:end].split()) not in earlier


@lru_cache(maxsize=32)  # An editor asks at every keystroke.
def _squeezed_at(path: str, day: date) -> str:
    """Return a file's text, without its white space, as the branch had it when a day began."""
    folder, name = os.path.split(path)
    with suppress(UserError):  # If git cannot tell, a hint is better than silence.
        if "\n" not in name and in_repository(folder) and (commit := _last_commit_before(folder, day)):
            return "".join((next(object_texts(folder, [f"{commit}:./{name}"]), None) or "").split())
    return ""


@lru_cache(maxsize=32)
def _last_commit_before(folder: str, day: date) -> str:
    asked = ("rev-list", "--max-count=1", "--first-parent", f"--before={day}T00:00:00", "HEAD", "--")
    return run_git(folder, *asked, may_refuse=True).decode().strip()
