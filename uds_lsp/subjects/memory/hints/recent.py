"""Which code is being worked on, and which has stood for a while."""

import os
from bisect import bisect_right
from datetime import date, timedelta
from functools import lru_cache
from itertools import accumulate

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.syntax.text import split_lines
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import in_repository, object_texts, run_git

_DAYS = 7
_LINES_BEFORE, _LINES_AFTER = 1, 3  # A remedy that was taken out stood this near.


class Ages:
    """A file's lines, beside those that it had a week ago. If git has none, all are recent."""

    def __init__(self, doc: Document) -> None:
        self._then: list[tuple[str, ...]] = []
        if os.path.isabs(doc.path):
            self._then = _stretches_on(today() - timedelta(_DAYS), doc.path, disk.signature(doc.path))
        lines = split_lines(doc.text) if self._then else []
        self._ends, self._now = list(accumulate(map(len, lines))), _stretches(lines)

    def is_recent(self, offset: int) -> bool:
        """Say whether the lines around a place are new. Of equal stretches, the last are the copies."""
        if not self._then:
            return True
        line = bisect_right(self._ends, offset)
        return self._now[:line].count(self._now[line]) >= self._then.count(self._now[line])


def _stretches(lines: list[str]) -> list[tuple[str, ...]]:
    """Return each line with its neighbours, whatever their ends."""
    padded = [*[""] * _LINES_BEFORE, *map(str.rstrip, lines), *[""] * _LINES_AFTER]
    return list(zip(*(padded[one:] for one in range(_LINES_BEFORE + 1 + _LINES_AFTER)), strict=False))


# An editor asks at every keystroke. A change of branch shows in the file's signature.
@lru_cache(maxsize=16)
def _stretches_on(day: date, path: str, _: disk.Signature | None) -> list[tuple[str, ...]]:
    """Return the stretches of a file as the branch had it when a day began."""
    folder, name = os.path.split(path)
    if "\n" in name or not in_repository(folder):
        return []
    asked = ("rev-list", "--max-count=1", "--first-parent", f"--before={day}T00:00:00", "HEAD", "--")
    try:
        commit = run_git(folder, *asked, may_refuse=True).decode().strip()
        text = next(object_texts(folder, [f"{commit}:./{name}"]), None) if commit else None
    except UserError:  # If git cannot tell, a hint is better than silence.
        return []
    return _stretches(split_lines(text or ""))
