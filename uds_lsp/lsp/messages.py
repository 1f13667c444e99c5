"""How things are put to the user of an editor, which may show only the first line of a message.

So a message starts with what happened and what to do, and long paths come after that.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.workspace.changes import Change

UNCHANGED, UNFINISHED = "Nothing was changed", "The change is not complete"
_NAMED_IN_TITLE, _NAMED_IN_MESSAGE = 2, 10
_OUTCOME_FIRST = compiled(rf"Nothing |Not |Undo |{UNFINISHED}")
_OUTCOME_LATER = compiled(r", so (nothing was \w+)")


def refused(project: Project, path: str, reason: str, outcome: str = "") -> str:
    """Return why something that was asked of a file failed, after the outcome, if there is one to tell."""
    reason = re.sub(rf"\A{re.escape(project.workspace.relative(path))}(?= )", "This file", reason)
    if later := _OUTCOME_LATER.search(reason):
        outcome, reason = later[1].capitalize(), _OUTCOME_LATER.sub("", reason, count=1)
    return f"{outcome}. {reason}" if outcome and not _OUTCOME_FIRST.match(reason) else reason


@contextmanager
def refusing(project: Project, path: str, outcome: str = "") -> Iterator[None]:
    """Word an error that becomes a request's answer as `refused` does."""
    try:
        yield
    except UserError as error:
        error.args = (refused(project, path, str(error), outcome),)
        raise


def reported(project: Project, path: str, change: Change, headline: str, details: str) -> str:
    """Return the result of a command that ran on a file: what it did, what to save, and what else changed."""
    relative, paths = project.workspace.relative, paths_of(change)
    unsaved = [one for one in paths if one in project.workspace.buffers]
    if not headline:
        headline, _, details = details.partition(". ")
    parts = [f"{headline.removesuffix('.')}."] if headline else []
    if unsaved and (parts or paths != [path]):
        parts.append(f"Save {_listed(_short_names(project, unsaved), _NAMED_IN_MESSAGE)}.")
    said = f"{headline} {details}"
    written = [relative(one) for one in paths if one not in unsaved and relative(one) not in said]
    parts += [details, f"Wrote {_listed(written, _NAMED_IN_MESSAGE)}." if written else ""]
    return " ".join(filter(None, parts))


def also_changed(project: Project, paths: Sequence[str]) -> str:
    """Return the result of an edit that the editor has applied to files that the user is not looking at."""
    names = _listed([project.workspace.relative(one) for one in paths], _NAMED_IN_MESSAGE)
    what = "Another file" if len(paths) == 1 else f"{len(paths):,} other files"
    return f"{what} changed too. Save all: {names}."


def renamed(project: Project, paths: Sequence[str]) -> str:
    """Return which other files a rename reaches. No editor tells us whether it has applied that edit."""
    names = _listed([project.workspace.relative(one) for one in paths], _NAMED_IN_MESSAGE)
    return f"The rename changes {count(len(paths), 'other file')}. Save all: {names}."


def titled(project: Project, title: str, paths: Collection[str], *, new: bool) -> str:
    """Return an action's title, with the other files that it changes unless it names them itself."""
    if not (unnamed := [one for one in paths if os.path.basename(one) not in title]):
        return title
    names = [project.workspace.relative(one) for one in unnamed] if new else _short_names(project, unnamed)
    return f"{title} ({'creates' if new else 'changes'} {_listed(names, _NAMED_IN_TITLE)})"


def paths_of(change: Change) -> list[str]:
    """Return the files that a change leaves different, by the names that they have after it."""
    return [file.move_to or file.path for file in change if file.edits or file.move_to or file.creates]


def _short_names(project: Project, paths: Sequence[str]) -> list[str]:
    """Return each file's name, or its path where another of them, or an open file, has that name too."""
    names = [os.path.basename(one) for one in {*paths, *project.workspace.buffers}]
    return [
        name if names.count(name := os.path.basename(one)) == 1 else project.workspace.relative(one)
        for one in paths
    ]


def _listed(names: Sequence[str], most: int) -> str:
    *others, last = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(others)} and {last}" if others else last
