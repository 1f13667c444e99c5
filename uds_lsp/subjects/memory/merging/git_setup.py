"""Have git merge memory stores by their entries: the attributes, the merge driver and three hooks."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.merging.commits import STORE_ENDINGS, git_line, git_path, top_of
from uds_lsp.syntax.text import edits_between, line_ending, split_lines
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange, State
from uds_lsp.workspace.disk import is_under, read_text, relative
from uds_lsp.workspace.guarded_changes import Deletion
from uds_lsp.workspace.roles import MEMORY_FOLDER
from uds_lsp.workspace.writes import inside, replace_bytes

CONFLICT_STATUS = 3  # Any other failure of the driver leaves the file to git's own merge of lines.
ATTRIBUTES_FILE = ".gitattributes"
_DRIVER = "uds-memory"
_ATTRIBUTES = [f"**/{MEMORY_FOLDER}/**/*.{ending} merge={_DRIVER}" for ending in STORE_ENDINGS]
_MARK = "# Added by `uds-lsp setup git`."
_SHEBANG = "#!/bin/sh\n"
# Each hook with the test for the runs that end a merge or a pick. After others, no Python starts.
_HOOKS = {
    "post-merge": 'test "$1" = 1 || git rev-parse -q --verify HEAD^2 >/dev/null',  # 1 is a squash.
    "post-commit": "git rev-parse -q --verify HEAD^2 >/dev/null || "
    "git reflog -1 --format=%gs | grep -Eq '^(commit .)?cherry-pick'",
    "post-rewrite": 'test "$1" = rebase',
}


class CloneSetup(Struct, frozen=True):
    """What changes in one clone, outside its work tree."""

    states: dict[str, State]  # By file.
    warnings: list[str]
    carry_out: Callable[[], None]


def attributes_change(root: str, *, undo: bool) -> Change:
    """Return the change to the project's `.gitattributes`, which goes when nothing else is in it."""
    path = os.path.join(root, ATTRIBUTES_FILE)
    before = read_text(inside(root, path)) if disk.lexists(path) else None
    after = _attributes(before or "", undo=undo)
    if after == (before or ""):
        return []
    return [
        FileChange(path, before, tuple(edits_between(before or "", after)))
        if after
        else Deletion(path, before)
    ]


def _attributes(text: str, *, undo: bool) -> str:
    """Return the text of a `.gitattributes` with our lines, or without them."""
    lines, newline = split_lines(text), line_ending(text)
    is_open = bool(text) and text[-1] not in "\r\n"  # It stays without a last line end, so undoing is exact.
    if undo:
        rest = "".join(line for line in lines if line.strip() not in _ATTRIBUTES)
        return rest.removesuffix(newline) if is_open else rest
    missing = (one for one in _ATTRIBUTES if one not in map(str.strip, lines))
    return text + "".join(newline + one if is_open else one + newline for one in missing)


def clone_setup(root: str, *, undo: bool) -> CloneSetup:
    """Plan the merge driver and the hooks. Git copies neither to another clone."""
    top, key = top_of(root), f"merge.{_DRIVER}.driver"
    folder = os.path.realpath(os.path.join(top, git_line(top, "rev-parse", "--git-common-dir")))
    driver = "" if undo else _driver()
    is_new = git_line(top, "config", "--local", "--get", key) != driver
    states: dict[str, State] = {
        relative(os.path.join(folder, "config"), root): "changed" if is_new else "unchanged"
    }
    scripts, warnings = dict[str, str](), []
    for name in _HOOKS:
        path = os.path.realpath(git_path(top, f"hooks/{name}"))
        before = _script(path) if is_under(path, folder) else None
        if before is None:  # It is a team's file, or all repositories', or in another language.
            call = "`uds-lsp memory reconcile --amend`"
            warnings += [f"{relative(path, root)} is left alone. Have that hook run {call}."] * (not undo)
            continue
        after = _hook(before, name, undo=undo)
        state: State = "changed" if before and after else "created" if after else "deleted"
        states[relative(path, root)] = "unchanged" if before == after else state
        if before != after:
            scripts[path] = after

    def carry_out() -> None:
        if is_new:
            setting = ("--remove-section", f"merge.{_DRIVER}") if undo else (key, driver)
            git_line(top, "config", "--local", *setting, failure="Git's config cannot be written")
        for path, script in scripts.items():
            _write_script(path, script)

    return CloneSetup(states, warnings, carry_out)


def _program() -> str:
    """Return shell code that sets `uds` to this program, since an editor's git may have another PATH."""
    beside = shutil.which("uds-lsp", path=os.path.dirname(sys.executable))
    path = (beside or shutil.which("uds-lsp") or "uds-lsp").replace(os.sep, "/")
    return f'uds={shlex.quote(path)}; test -x "$uds" || uds=uds-lsp'


def _driver() -> str:
    by_lines = "git merge-file -L ours -L base -L theirs %A %O %B || exit 1"
    return (
        f'{_program().replace("%", "%%")}; "$uds" memory unite -- %O %A %B %P; '
        f"case $? in 0) ;; {CONFLICT_STATUS}) exit 1;; *) {by_lines};; esac"
    )


def _script(path: str) -> str | None:
    """Return a hook's text, "" if there is none, or None if a line of shell cannot be added to it."""
    if not disk.lexists(path):
        return ""
    with suppress(UserError):
        if re.match(r"#!.*\b(?:ba|da|z|k)?sh\b.*\n", text := read_text(path)) and os.access(path, os.X_OK):
            return text
    return None


def _hook(script: str, name: str, *, undo: bool) -> str:
    """Return a hook with or without our line. That comes first, since the rest may exit."""
    first, *rest = [line for line in split_lines(script or _SHEBANG) if not line.rstrip().endswith(_MARK)]
    if undo:
        return "".join([first, *rest]) if "".join(rest) else ""
    call = f'({_program()}; "$uds" memory reconcile --amend </dev/null) || true'
    return "".join([first, f"if {_HOOKS[name]}; then {call}; fi {_MARK}\n", *rest])


def _write_script(path: str, script: str) -> None:
    try:
        if not script:
            return os.unlink(path)
        mode = os.stat(path).st_mode if disk.exists(path) else 0o755
        replace_bytes(path, script.encode())
        os.chmod(path, mode)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from error
