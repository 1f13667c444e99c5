"""Merging an edit three ways into a newer text. Git's own merge does the work."""

import os
import re
import tempfile

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.diff import changed_blocks
from uds_lsp.syntax.text import split_lines
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import run_git
from uds_lsp.workspace.roles import Form

_MARKER_SIZE = 61  # No text has such a line by chance, whereas `=======` underlines many a heading.
_CONFLICT = compiled(
    rf"(?ms)^<{{{_MARKER_SIZE}}} \w+\n(.*?)^\|{{{_MARKER_SIZE}}} \w+\n(.*?)^={{{_MARKER_SIZE}}}\n"
    rf"(.*?)^>{{{_MARKER_SIZE}}} \w+\n"
)
_END = "The end of the merge\n"  # Git's status counts conflicts, so only this shows that it got through.


class _ConflictError(Exception):
    pass


def merged(base: str, edited: str, new: Document) -> str | None:
    """Return the new text with the edit that was made to `base`, or None if they conflict.

    All three have LF line ends and a final one.
    """
    if new.text in (base, edited):
        return edited

    def settled(conflict: re.Match[str]) -> str:
        if new.place.form is not Form.MARKDOWN:  # In a script or in data, neighbours depend on each other.
            raise _ConflictError
        return _side_by_side(*map(split_lines, (conflict[2], conflict[1], conflict[3])))

    try:
        text = _CONFLICT.sub(settled, _merged_by_git(base, edited, new.text)).removesuffix(_END)
    except _ConflictError:
        return None
    # Lines that merge well can still make nonsense, as when both sides add one key.
    is_broken = new.with_text(text).yaml.problems and not new.yaml.problems
    return None if is_broken and not new.with_text(edited).yaml.problems else text


def _merged_by_git(base: str, edited: str, new: str) -> str:
    texts = {"edited": edited, "base": base, "new": new}
    with tempfile.TemporaryDirectory(prefix="uds-lsp-") as folder:  # Only its owner can enter it.
        for name, text in texts.items():
            with open(os.path.join(folder, name), "wb") as file:
                file.write((text + _END).encode())
        options = ("--stdout", "--diff3", f"--marker-size={_MARKER_SIZE}")
        output = run_git(folder, "merge-file", *options, *texts).decode()
    if not output.endswith(_END):
        raise UserError("git cannot merge its overlay.")
    return output


def _side_by_side(base: list[str], edited: list[str], new: list[str]) -> str:
    """Join changes that only touch, which git takes for a conflict, such as two additions at the end.

    Where both add lines at one place, the user's come last.
    """
    changes = sorted(
        (start, end, rank, side[first:last])
        for rank, side in enumerate((new, edited))
        for start, end, first, last in changed_blocks(base, side)
    )
    lines: list[str] = []
    done, last_place, last_lines = 0, (-1, -1), list[str]()
    for start, end, _, added in changes:
        if (start, end) == last_place and (added == last_lines or start == end):
            # What both have added is there once.
            if _holds(added, last_lines):
                lines[len(lines) - len(last_lines) :] = added
            elif not _holds(last_lines, added):
                lines += added
        elif start < done:
            raise _ConflictError
        else:
            lines += [*base[done:start], *added]
        done, last_place, last_lines = end, (start, end), added
    return "".join([*lines, *base[done:]])


def _holds(lines: list[str], run: list[str]) -> bool:
    return "".join(["\n", *run]) in "".join(["\n", *lines])
