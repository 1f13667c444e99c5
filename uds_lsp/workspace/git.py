"""Read from git without letting a repository's config run a program."""

import os
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.base.turns import waiting_for
from uds_lsp.base.wording import count, shorten
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import is_indexed

_LISTED_OBJECT = compiled(r"\d+ (?:\w+ )?(\w{40,})(?: \d)?\t([^\0]+)\0")
_OBJECT_HEADER = compiled(rb"\w+ (?:\w+ (\d+)|missing)\n")
MAX_REVISIONS = 300
_TIMEOUT_SECONDS = 20
_TIMEOUT_VARIABLE = "UDS_LSP_GIT_SECONDS"
# The config can name programs for diffs, signatures, paging, file monitoring and fetching missing
# objects. We use only commands that read objects and the index, with each of those turned off.
_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.mailmap=false")
LOG_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-color")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
# Git's own words, in the C locale.
_NO_REPOSITORY = compiled(r"not a git repository|dubious ownership|invalid gitfile|repository extension")
_NOT_FETCHED = compiled(r"promisor remote|lazy fetching|transport '\w+' not allowed")
_FATAL = 128  # A lower status is an answer, such as "no" or a count of conflicts.


class GitError(UserError):
    """Git took too long or failed. It may answer next time, so nothing that follows from this is kept."""


class NoGitError(UserError):
    """Git is not installed, or does not take the folder for a repository that it may read."""


class NotFetchedError(UserError):
    """Git needs an object that a partial clone has left on its server."""


class Revision(Struct, frozen=True):
    commit: str
    date: str
    text: str


def revisions_of(path: str) -> Iterator[Revision]:
    """Yield a file's committed texts, newest first."""
    folder, name = os.path.split(path)
    if not (in_repository(folder) and commit_at_head(folder)):
        return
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


def commit_at_head(folder: str) -> str:
    """Return the commit that is checked out, or "" if there is none yet."""
    return run_git(folder, "rev-parse", "--quiet", "--verify", "HEAD").decode().strip()


def object_texts(folder: str, ids: Sequence[str]) -> Iterator[str | None]:
    """Yield the text of each blob, or None for one that is missing. A partial clone stops at one it lacks."""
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
    with suppress(NoGitError):  # Without git, the rules are all that we have.
        listed = _run(root, ("ls-files", "-z", "--cached", "--ignored", "--exclude-standard"))
        return listed_paths(root, listed.split(b"\0")[:-1])
    return []


def files_that_decide_ignoring(root: str) -> list[str]:
    """Return the files outside the work tree that change what git ignores: its index and its own rules."""
    if not in_repository(root):
        return []
    with suppress(NoGitError):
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
    try:
        committed = [("ls-tree", "-r", "HEAD")] if commit_at_head(root) else []
    except NoGitError:  # Without git, a missing file is just missing.
        return None
    for command in (*committed, ("ls-files", "--stage")):
        listed = run_git(root, *command, "-z", "--", os.path.relpath(path, root))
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


def run_git(
    folder: str, *arguments: str, stdin: bytes = b"", failure: str = "", may_refuse: bool = False
) -> bytes:
    """Return what git prints. A server goes on with other work meanwhile.

    A failure raises a GitError. Git's "no" is none, nor is stopping at an object that a partial clone lacks,
    unless a `failure` is given for the error to start with. `may_refuse` is for a question to which git says
    no by a fatal error, as it does for a commit that it does not know.
    """
    return _waited_for(
        lambda: _run(folder, arguments, stdin, failure, may_refuse), (folder, arguments, stdin)
    )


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
            return _run(folder, unsplit, b"", failure, False, GIT_INDEX_FILE=copy)

    return _waited_for(run, (folder, arguments))


def _waited_for(run: Callable[[], bytes], question: Hashable) -> bytes:
    """Wait for git. After a failure too, a job must first see whether the index has changed meanwhile."""

    def outcome() -> bytes | UserError:
        try:
            return run()
        except UserError as error:
            return error

    if isinstance(found := waiting_for(outcome, question), UserError):
        raise found
    return found


def listed_paths(root: str, names: Sequence[bytes]) -> list[str]:
    """Return the paths of files as git names them from a folder."""
    return [os.path.normpath(os.path.join(root, os.fsdecode(name))) for name in names]


def _run(
    folder: str,
    arguments: Sequence[str],
    stdin: bytes = b"",
    failure: str = "",
    may_refuse: bool = False,
    **variables: str,
) -> bytes:
    import shutil
    import subprocess

    git = shutil.which("git")
    if git is None or not os.path.isabs(git):  # A relative one could be the workspace's own.
        raise NoGitError("This needs git, which is not on the PATH.")
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
    seconds = _timeout()
    try:
        done = subprocess.run(
            [git, *_OPTIONS, *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            env=environment | _ENVIRONMENT | variables,
            timeout=seconds,
            check=False,
        )
    except OSError as error:
        raise GitError(f"git cannot be run: {error.strerror}.") from error
    except subprocess.TimeoutExpired as error:
        advice = f"Set {_TIMEOUT_VARIABLE} to give it longer."
        raise GitError(f"git did not answer within {count(seconds, 'second')}. {advice}") from error
    status, said = done.returncode, done.stderr.decode(errors="replace").strip()
    if status == 0 or (0 < status < _FATAL and not failure):
        return done.stdout
    reason = shorten(said, 300) or f"it ended with status {status}."
    message = f"{failure or 'git failed'}: {reason}"
    if status != _FATAL:
        raise GitError(message)
    if _NO_REPOSITORY.search(said):
        raise NoGitError(message)
    if not failure and (may_refuse or _NOT_FETCHED.search(said)):
        return done.stdout
    raise NotFetchedError(message) if _NOT_FETCHED.search(said) else GitError(message)


def _timeout() -> int:
    given = os.environ.get(_TIMEOUT_VARIABLE) or str(_TIMEOUT_SECONDS)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", given):
        raise GitError(f"{_TIMEOUT_VARIABLE} must be a whole number of seconds, not `{shorten(given)}`.")
    return int(given)
