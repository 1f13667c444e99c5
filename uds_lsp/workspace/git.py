"""Read from git without letting a repository's config run a program."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.base.turns import waiting_for
from uds_lsp.base.wording import shorten
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import is_indexed

_LISTED_OBJECT = compiled(r"\d+ (?:\w+ )?(\w{40,})(?: \d)?\t([^\0]+)\0")
_OBJECT_HEADER = compiled(rb"\w+ (?:\w+ (\d+)|missing)\n")
MAX_REVISIONS = 300
_TIMEOUT_SECONDS = 20
# The config can name programs for diffs, signatures, paging, file monitoring and fetching missing
# objects. We use only commands that read objects and the index, with each of those turned off.
_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.mailmap=false")
LOG_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-color")
_ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}


class Revision(Struct, frozen=True):
    commit: str
    date: str
    text: str


def revisions_of(path: str) -> Iterator[Revision]:
    """Yield a file's committed texts, newest first."""
    folder, name = os.path.split(path)
    log = run_git(
        folder,
        *("log", *LOG_OPTIONS, "--follow", "--raw", "--no-abbrev", "--format=%H %as"),
        *(f"--max-count={MAX_REVISIONS}", "--", name),
    )
    entries = re.findall(rb"(?m)^(\w{40,}) (\S+)\n+:\d+ \d+ \w+ (\w+) [^D]", log)
    texts = object_texts(folder, [blob.decode() for _, _, blob in entries])
    for (commit, date, _), text in zip(entries, texts, strict=False):
        if text is not None:
            yield Revision(commit.decode()[:10], date.decode(), text)


def object_texts(folder: str, ids: Sequence[str]) -> Iterator[str | None]:
    """Yield the text of each blob, or None for one that is missing. It stops early if git fails."""
    asked = os.fsencode("".join(f"{id}\n" for id in ids))
    contents, at = run_git(folder, "cat-file", "--batch", stdin=asked), 0
    while header := _OBJECT_HEADER.match(contents, at):
        at = header.end()
        if header[1] is None:
            yield None
        else:
            yield contents[at : at + int(header[1])].decode("utf-8-sig", "replace")
            at += int(header[1]) + 1


def blobs_at(root: str, places: Sequence[tuple[str, str]]) -> list[str]:
    """Return the blob that each commit has at a path from the root, or "" where there is none to be had."""
    usable = [place for place in places if "\n" not in place[1] and "\r" not in place[1]]
    asked = os.fsencode("".join(f"{commit}:./{path}\n" for commit, path in usable))
    lines = run_git(root, "cat-file", "--batch-check", stdin=asked).splitlines() if usable else []
    matches = (re.fullmatch(rb"(\w{40,}) blob \d+", line) for line in lines)
    found = {place: match[1].decode() for place, match in zip(usable, matches, strict=False) if match}
    return [found.get(place, "") for place in places]


def tracked_but_ignored(root: str) -> list[str]:
    """Return the files below a folder that git tracks although one of its ignore rules names them."""
    if not in_repository(root):
        return []
    with suppress(UserError):  # Without git, the rules are all that we have.
        listed = _run(root, ("ls-files", "-z", "--cached", "--ignored", "--exclude-standard"))
        return listed_paths(root, listed.split(b"\0")[:-1])
    return []


def files_that_decide_ignoring(root: str) -> list[str]:
    """Return the files outside the work tree that change what git ignores: its index and its own rules."""
    if not in_repository(root):
        return []
    with suppress(UserError):
        names = _run(root, ("rev-parse", "--git-path", "index", "--git-path", "info/exclude")).splitlines()
        home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        named = os.fsdecode(_run(root, ("config", "--path", "core.excludesFile")).strip())
        paths = (*map(os.fsdecode, names), named or os.path.join(home, "git", "ignore"))
        return [os.path.realpath(os.path.join(root, path)) for path in paths]
    return []


def deleted_texts(root: str, path: str) -> dict[str, str] | None:
    """Return the last text of each file at or below a path that git's index or last commit still has.

    It is None if git knows no such file, and leaves out those of a kind that we do not read.
    """
    if not in_repository(root):
        return None
    known: dict[str, str] = {}
    for command in (("ls-tree", "-r", "HEAD"), ("ls-files", "--stage")):
        try:
            listed = run_git(root, *command, "-z", "--", os.path.relpath(path, root))
        except UserError:  # Without git, a missing file is just missing.
            return None
        for blob, name in _LISTED_OBJECT.findall(os.fsdecode(listed)):
            known[os.path.normpath(os.path.join(root, name))] = blob
    blobs = {gone: blob for gone, blob in known.items() if is_indexed(gone)}
    texts = zip(blobs, object_texts(root, list(blobs.values())), strict=False)
    return {gone: text or "" for gone, text in texts} if known else None


def in_repository(folder: str) -> bool:
    while not disk.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return False
    return True


def run_git(folder: str, *arguments: str, stdin: bytes = b"", failure: str = "") -> bytes:
    """Return what git prints. A server goes on with other work meanwhile.

    If git fails, that is nothing, or a UserError that starts with the `failure` if one is given.
    """
    return waiting_for(lambda: _run(folder, arguments, stdin, failure), (folder, arguments, stdin))


def run_git_on_index_copy(folder: str, *arguments: str, failure: str) -> bytes:
    """Run a command that would lock and rewrite the index, as `git diff` does even without optional locks.

    A commit or a rebase of the user's would fail while it held the lock.
    """
    import shutil
    import tempfile

    def run() -> bytes:
        index = os.fsdecode(_run(folder, ("rev-parse", "--git-path", "index")).removesuffix(b"\n"))
        with tempfile.TemporaryDirectory() as scratch:
            copy = os.path.join(scratch, "index")
            with suppress(FileNotFoundError):  # To git, a missing index is an empty one.
                shutil.copy2(os.path.join(folder, index), copy)  # Git goes by its time too.
            unsplit = ("-c", "core.splitIndex=false", *arguments)
            return _run(folder, unsplit, failure=failure, GIT_INDEX_FILE=copy)

    return waiting_for(run, (folder, arguments))


def listed_paths(root: str, names: Sequence[bytes]) -> list[str]:
    """Return the paths of files as git names them from a folder."""
    return [os.path.normpath(os.path.join(root, os.fsdecode(name))) for name in names]


def _run(
    folder: str, arguments: Sequence[str], stdin: bytes = b"", failure: str = "", **variables: str
) -> bytes:
    import shutil
    import subprocess

    git = shutil.which("git")
    if git is None or not os.path.isabs(git):  # A relative one could be the workspace's own.
        raise UserError("This needs git, which is not on the PATH.")
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(
            [git, *_OPTIONS, *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            env=environment | _ENVIRONMENT | variables,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except OSError as error:
        raise UserError(f"git cannot be run: {error.strerror}.") from error
    except subprocess.TimeoutExpired as error:
        raise UserError(f"git did not answer within {_TIMEOUT_SECONDS} seconds.") from error
    if failure and done.returncode:
        raise UserError(f"{failure}: {shorten(done.stderr.decode(errors='replace').strip())}")
    return done.stdout
