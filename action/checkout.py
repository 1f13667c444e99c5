"""The runner's checkout: which commit to compare with, and fetching the history that it lacks.

Unlike the package, this runs git with the checkout's own config, which has the runner's right to fetch.
"""

import os
import subprocess

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten


class _Commit(Struct):
    sha: str = ""


class _PullRequest(Struct):
    base: _Commit
    head: _Commit = msgspec.field(default_factory=_Commit)


class _MergeGroup(Struct):
    base_sha: str


class _Event(Struct):
    pull_request: _PullRequest | None = None
    merge_group: _MergeGroup | None = None


def top_folder(folder: str) -> str:
    if top := _git(folder, "rev-parse", "--show-toplevel"):
        return os.path.realpath(top)
    raise UserError("The workspace has no git repository. Run actions/checkout first.")


def base_commit(top: str, since: str) -> tuple[str, str]:
    """Return the commit to compare with, or "" to check everything, and a caveat if there is one."""
    ref = since or _base_of_event(top)
    # Whether a translation is behind may rest on commits of any age, so all are wanted.
    if _is_shallow(top):
        _fetch(top, _commit(top, "HEAD"), "--unshallow")
    advice = "Give actions/checkout `fetch-depth: 0`."
    commit = ref and (_commit(top, ref) or _commit(top, f"origin/{ref}") or _fetch(top, ref))
    if commit and _git(top, "merge-base", commit, "HEAD"):
        return commit, ""
    if since:
        raise UserError(f"`since` names no commit that shares history with this one: {shorten(since)}")
    if ref:
        return "", f"The base could not be fetched, so every file is checked. {advice}"
    return "", f"The history could not be fetched, so some drift may go unseen. {advice}" * _is_shallow(top)


def _base_of_event(top: str) -> str:
    event = _Event()
    if path := os.environ.get("GITHUB_EVENT_PATH"):
        with open(path, "rb") as file:
            event = msgspec.json.decode(file.read(), type=_Event)
    if event.pull_request is None:
        return event.merge_group.base_sha if event.merge_group else ""
    # GitHub checks out a trial merge, whose first parent may be newer than the base that the event names.
    header = (_git(top, "cat-file", "commit", "HEAD") or "").partition("\n\n")[0]
    parents = [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]
    return parents[0] if parents[1:] == [event.pull_request.head.sha] else event.pull_request.base.sha


def _is_shallow(top: str) -> bool:
    return _git(top, "rev-parse", "--is-shallow-repository") == "true"


def _commit(top: str, ref: str) -> str:
    return _git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}") or ""


def _fetch(top: str, ref: str, *options: str) -> str:
    """Fetch a branch, tag or commit, and return its commit, or "" if it cannot be had."""
    name = ref.removeprefix("origin/")
    # Anything but a plain name could be a refspec, which writes refs.
    if _git(top, "check-ref-format", f"refs/heads/{name}") is None:
        return ""
    command = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", name)
    return "" if _git(top, *command) is None else _commit(top, "FETCH_HEAD")


def _git(folder: str, *words: str) -> str | None:
    """Return what git prints, or None if it fails."""
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(["git", *words], cwd=folder, env=environment, capture_output=True, check=False)
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")
