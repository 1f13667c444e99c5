"""The commits of a project, with the files that each one changed, from one pass over git's log."""

import os
import re

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.workspace.disk import Signature, names_in, signature
from uds_lsp.workspace.git import (
    LOG_OPTIONS,
    GitError,
    NotFetchedError,
    commit_at_head,
    in_repository,
    run_git,
)

MAX_COMMITS = 10_000
_ORDER = ("--date-order", f"--max-count={MAX_COMMITS}")
_NO_HISTORY = "git cannot read the history"
_COMMIT = compiled(r"\x01(\w{40,}) (\S*) (.*)", re.DOTALL)


class Version(Struct, frozen=True, array_like=True, gc=False):
    """A file in a commit. Its path counts from the project's root, with forward slashes."""

    path: str
    blob: str


class Touch(Struct, frozen=True, array_like=True, gc=False):
    """What a commit did to one file."""

    path: str
    blob: str  # Empty if it deleted the file.
    before: tuple[Version, ...]  # In each parent that has the file, perhaps under another path.


class Commit(Struct, frozen=True, array_like=True, gc=False):
    """A merge has only the files that differ from all of its parents."""

    id: str
    date: str  # The author's day, as 2026-01-31.
    subject: str
    touches: list[Touch]
    # The oldest commit of a shallow clone, which seems to add every file, however old that is.
    cut_off: bool = False
    # In a partial clone, a file that it seems to add may be one that it moved and edited.
    hides_moves: bool = False


class Head(Struct, frozen=True):
    """The commit that is checked out."""

    commit: str  # Empty if there is none yet.
    prefix: str  # The project's folder within the repository.
    cut_off: tuple[str, ...]  # The commits at which a shallow clone ends.
    marks: dict[str, Signature | None]  # Git's files of which one changes if any of the above does.
    fetched: tuple[str, ...] = ()  # The packs of a clone that leaves some objects on its server.

    @property
    def view(self) -> str:
        """What, beside the commit and where it is cut off, decides what this clone shows of the history."""
        return f"{bool(self.fetched)} {self.prefix}"

    def has_moved(self) -> bool:
        return any(signature(path) != seen for path, seen in self.marks.items())


def head_of(root: str) -> Head | None:
    """Return what is checked out, or None outside a repository. Raise a UserError if git does not tell."""
    if not in_repository(root):
        return None
    branch = os.fsdecode(run_git(root, "symbolic-ref", "--quiet", "HEAD")).strip()
    names = ("shallow", "HEAD", branch or "HEAD", "packed-refs", "reftable/tables.list", "objects/pack")
    asked = (word for name in names for word in ("--git-path", name))
    lines = os.fsdecode(run_git(root, "rev-parse", *asked, "--show-prefix")).split("\n")
    if len(lines) != len(names) + 2:
        raise GitError("git did not say where the repository's files are.")
    *paths, packs = (os.path.join(root, name) for name in lines[:-2])
    marks = {path: signature(path) for path in paths}  # First, so that a commit meanwhile shows next time.
    commit = commit_at_head(root)
    try:
        with open(paths[0], encoding="ascii", errors="replace") as shallow:
            cut_off = tuple(shallow.read().split())
    except OSError:
        cut_off = ()
    fetched = tuple(one for one in names_in(packs) if one.endswith(".promisor"))
    return Head(commit, lines[-2], cut_off, marks, fetched)


def is_thin(root: str, head: Head) -> bool:
    """Say whether a clone is shallow or partial, and so may lack the earlier texts of its files."""
    promises = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(head.cut_off or run_git(root, "config", "--get-regexp", promises))


def is_ancestor(root: str, older: str, newer: str) -> bool:
    return run_git(root, "merge-base", older, newer, may_refuse=True).decode().strip() == older


def extend_commits(root: str, head: Head, after: str, older: list[Commit]) -> list[Commit]:
    """Return what `read_commits` would, given those up to `after`. A merged branch's go in among them."""
    known = {commit.id: commit for commit in (*older, *read_commits(root, head, after))}
    order = run_git(root, "rev-list", *_ORDER, *_span(head)).decode().split()
    return [known[one] for one in order] if known.keys() >= set(order) else read_commits(root, head)


def read_commits(root: str, head: Head, after: str = "") -> list[Commit]:
    """Return the commits that changed the project, each before its parents, back to any `after`."""
    command = (
        *("-c", "log.follow=false", "-c", "diff.relative=false", "log", *LOG_OPTIONS, "--encoding=UTF-8"),
        *(*_ORDER, "--root", "--raw", "--no-abbrev", "-c", "--combined-all-paths", "-z"),
        "--format=%x01%H %as %s",
    )
    span = _span(head, after)
    try:
        log = run_git(root, *command, "-M", *span, failure=_NO_HISTORY)
    except NotFetchedError:  # It lacks the texts by which git tells a file that was moved and edited.
        commits = _parsed(run_git(root, *command, "-M100%", *span).decode(errors="replace"), head)
        return [replace(one, hides_moves=not all(touch.blob for touch in one.touches)) for one in commits]
    return _parsed(log.decode(errors="replace"), head)


def _span(head: Head, after: str = "") -> tuple[str, ...]:
    return head.commit, *[f"^{after}"] * bool(after), "--", *["."] * bool(head.prefix)


def _parsed(log: str, head: Head) -> list[Commit]:
    commits: list[Commit] = []
    fields, skip = iter(log.split("\0")), len(head.prefix)
    for field in fields:
        record = field.lstrip("\n")
        if record.startswith(":") and commits:
            parents = len(record) - len(record.lstrip(":"))
            *blobs, status = record.split()[parents + 1 :]
            moved = parents > 1 or status[0] in "RC"
            paths = [next(fields, "")[skip:] for _ in range(parents + 1 if moved else 1)]
            before = tuple(
                [Version(*one) for one in zip(paths, blobs[:-1], strict=False) if one[1].strip("0")]
            )
            commits[-1].touches.append(Touch(paths[-1], blobs[-1] if blobs[-1].strip("0") else "", before))
        elif found := _COMMIT.match(record):
            commits.append(Commit(found[1], found[2], found[3], [], found[1] in head.cut_off))
    return commits
