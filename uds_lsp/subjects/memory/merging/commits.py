"""What a merge of stores asks of git: which commits meet, what they hold, and amending the result."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.merging.versions import Version
from uds_lsp.workspace.disk import read_text, relative
from uds_lsp.workspace.git import LOG_OPTIONS, object_texts, run_git

STORE_ENDINGS = ("yaml", "yml", "jsonl")
_PICKED = r"cherry-pick: (?!fast-forward)|commit \(cherry-pick\): "
_LISTED = compiled(r"100\d+ blob (\w+)\t([^\0]+)\0")


class Meeting(Struct, frozen=True):
    """The commits that a merge or a rebase brings together."""

    base: str  # Empty for unrelated histories.
    ours: str
    theirs: str
    replayed: bool = False  # Their commits are applied one by one.
    picked: bool = False  # They were cherry-picked.

    @property
    def commits(self) -> tuple[str, str, str]:
        return self.base, self.ours, self.theirs


class Authored(Struct, frozen=True):
    id: str
    authorship: str  # The author, the time and the subject, which a copy of a commit keeps.
    is_recommitted: bool


def git_line(top: str, *arguments: str, stdin: bytes = b"", failure: str = "") -> str:
    """Return git's answer. Unless a `failure` is given, it is "" for a revision that git does not know."""
    printed = run_git(top, *arguments, stdin=stdin, failure=failure, may_refuse=True)
    return os.fsdecode(printed).rstrip("\r\n")


def top_of(folder: str) -> str:
    """Return the top of the work tree around a folder."""
    top = git_line(folder, "rev-parse", "--show-toplevel", failure="This needs a git repository")
    return os.path.realpath(top)


def git_path(top: str, name: str) -> str:
    return os.path.normpath(os.path.join(top, git_line(top, "rev-parse", "--git-path", name)))


def _is_store_file(name: str) -> bool:
    return name.rpartition(".")[2].lower() in STORE_ENDINGS


def version_at(top: str, commit: str, folder: str) -> Version:
    inside = relative(folder, top) + "/"
    listed = os.fsdecode(run_git(top, "ls-tree", "-r", "-z", commit, "--", inside)) if commit else ""
    blobs = {
        name.removeprefix(inside): blob for blob, name in _LISTED.findall(listed) if _is_store_file(name)
    }
    texts = zip(blobs, object_texts(top, list(blobs.values())), strict=False) if blobs else ()
    return Version(folder, {name: text or "" for name, text in texts})


def version_on_disk(folder: str) -> Version:
    texts = {}
    for path in (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names):
        with suppress(UserError):
            if _is_store_file(path):
                texts[relative(path, folder)] = read_text(path)
    return Version(folder, texts)


def _meeting(top: str, ours: str, theirs: str, *, replayed: bool = False) -> Meeting:
    return Meeting(git_line(top, "merge-base", ours, theirs), ours, theirs, replayed)


def candidates(top: str, path: str, their_file: str) -> list[Meeting]:
    """Return the commits that may be meeting in a file. Git does not tell a merge driver which they are."""
    if heads := [name[8:] for name in os.environ if re.fullmatch(r"GITHEAD_[0-9a-fA-F]{40,}", name)]:
        return [_meeting(top, "HEAD", head) for head in heads]
    blob = git_line(top, "hash-object", "--no-filters", "--", their_file)
    asked = ("--all", "--not", "HEAD", "--no-merges", "--format=%H %P", "--no-patch", f"--find-object={blob}")
    picks = (line.split() for line in git_line(top, "log", *LOG_OPTIONS, *asked, "--", path).splitlines())
    return [Meeting(pick[1], "HEAD", pick[0], replayed=True) for pick in picks if len(pick) == 2]


def authored(top: str, *revisions: str) -> list[Authored]:
    """Return the commits with one parent that `git log` lists, the newest first."""
    asked = ("--min-parents=1", "--no-merges", "--full-history", "--no-patch", "--format=%H %ct %at %ae %s")
    rows = (
        line.split(" ", 2)
        for line in git_line(top, "log", *LOG_OPTIONS, *asked, *revisions).split("\n")
        if line
    )
    return [Authored(id, rest, not rest.startswith(f"{committed} ")) for id, committed, rest in rows]


def latest_pick(top: str) -> Meeting | None:
    """Return the cherry-pick that has just ended at HEAD. Between two picks, no file may change."""
    if not re.match(_PICKED, _last_move(top)):
        return None
    onto = "HEAD^"
    with suppress(UserError):
        todo, onto = (read_text(git_path(top, f"sequencer/{one}")).strip() for one in ("todo", "head"))
        if "\n" in todo:
            return None
    # Git does not keep which commits it picked, but a copy has the authorship of its original.
    pending = git_line(top, "rev-parse", "-q", "--verify", "CHERRY_PICK_HEAD").split()
    others = authored(top, *(pending or ["--all"]), "--not", "HEAD")
    originals = {one.authorship: one.id for one in sorted(others, key=lambda one: not one.is_recommitted)}
    picked = [
        originals[one.authorship] for one in authored(top, f"{onto}..HEAD") if one.authorship in originals
    ]
    return Meeting(f"{picked[-1]}^", onto, picked[0], replayed=True, picked=True) if picked else None


def pending_squash(top: str) -> Meeting | None:
    """Return the squash merge that waits in git's index. Only its prepared message names their commit."""
    with suppress(UserError):
        tip = re.search(r"(?m)^commit ([0-9a-f]{40,})", read_text(git_path(top, "SQUASH_MSG")))
        merging = tip and git_line(top, "rev-parse", "-q", "--verify", "MERGE_HEAD")
        if tip and not merging and run_git(top, "diff-index", "--cached", "--name-only", "HEAD"):
            return _meeting(top, "HEAD", tip[1])
    return None


def running_rebase(top: str) -> Meeting | None:
    for name in ("rebase-merge", "rebase-apply"):
        with suppress(UserError):
            folder = git_path(top, name)
            onto, tip = (read_text(os.path.join(folder, one)).strip() for one in ("onto", "orig-head"))
            return _meeting(top, onto, tip, replayed=True)
    return None


def latest_meeting(top: str) -> Meeting | None:
    """Return the rebase that is ending, or else the merge under way, or the merge or pick that HEAD is."""
    if git_line(top, "rev-parse", "-q", "--verify", "MERGE_HEAD") and not just_committed(top):
        return _meeting(top, "HEAD", "MERGE_HEAD")
    if rebase := running_rebase(top):
        return rebase
    parents = git_line(top, "rev-parse", "HEAD^@").split()
    return _meeting(top, *parents) if len(parents) == 2 else latest_pick(top)


def just_committed(top: str) -> bool:
    """Say whether git has just made HEAD by a merge, a rebase or a pick, so that nobody else has it."""
    pending = git_line(top, "rev-parse", "-q", "--verify", "MERGE_HEAD")
    if pending and pending not in git_line(top, "rev-parse", "HEAD^@"):
        return False
    made = rf"{_PICKED}|commit \(merge\): |(?!commit)[^:]*(?:: Merge made by | \(finish\): )"
    return bool(re.match(made, _last_move(top)))


def _last_move(top: str) -> str:
    return git_line(top, "log", *LOG_OPTIONS, "--walk-reflogs", "-1", "--format=%gs", "HEAD")


def changed_files(top: str, since: str, commit: str) -> list[str]:
    """Return the files that a commit has added or changed since another, from the top."""
    compared = ("diff-tree", "--diff-filter=d", since) if since else ("ls-tree",)
    return os.fsdecode(run_git(top, *compared, "-r", "-z", "--name-only", commit)).split("\0")[:-1]


def can_amend(top: str, meeting: Meeting, paths: Sequence[str]) -> bool:
    """Say whether HEAD can take in these files without taking in other work, or losing a signature."""
    head, ours = git_line(top, "rev-parse", "HEAD", meeting.ours).split()
    header = run_git(top, "cat-file", "commit", head).partition(b"\n\n")[0]
    return (
        head != ours
        and just_committed(top)
        and b"\ngpgsig" not in header
        and not run_git(top, "diff-index", "--cached", "--name-only", head)
        and not run_git(top, "status", "--porcelain", "--ignored", "--", *paths)
    )


def can_stage(top: str, paths: Sequence[str]) -> bool:
    """Say whether git's index has these files as they are, so that staging them takes in no other work."""
    states = run_git(top, "status", "--porcelain", "--ignored", "--", *paths).splitlines()
    return all(line[1:2] == b" " for line in states)


def stage(top: str, paths: Sequence[str]) -> None:
    names = (relative(path, top) for path in paths)
    run_git(top, "update-index", "--", *names, failure="The merged memories are written but not staged")


def amend(top: str, paths: Sequence[str]) -> None:
    """Put some files into HEAD. `git commit --amend` refuses to while git's merge is still ending."""
    failure = "The merged memories are written but not committed"
    head = git_line(top, "rev-parse", "HEAD")
    stage(top, paths)
    tree = git_line(top, "write-tree", failure=failure)
    rest = run_git(top, "cat-file", "commit", head, failure=failure).partition(b"\n")[2]
    content = f"tree {tree}\n".encode() + rest
    commit = git_line(top, "hash-object", "-t", "commit", "-w", "--stdin", stdin=content, failure=failure)
    run_git(top, "update-ref", "-m", "uds-lsp: reconcile memories", "HEAD", commit, head, failure=failure)
