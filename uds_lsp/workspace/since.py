"""What differs between the working tree and its merge base with a ref, as `--since REF` means it."""

import os

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten
from uds_lsp.workspace.git import in_repository, listed_paths, object_texts, run_git, run_git_on_index_copy


class ChangedFile(Struct, frozen=True):
    path: str
    old_blob: str  # Empty for a new file.
    deleted: bool = False


class Since(Struct, frozen=True):
    """A moved file is a deleted one and a new one."""

    root: str
    base: str  # The commit.
    files: dict[str, ChangedFile]  # By path; only those below the root.

    def old_texts(self, paths: list[str]) -> dict[str, str]:
        """Return the text at the base of those among these changed files that it has."""
        old = [path for path in paths if self.files[path].old_blob]
        texts = object_texts(self.root, [self.files[path].old_blob for path in old])
        return {path: text for path, text in zip(old, texts, strict=False) if text is not None}


def changes_since(root: str, ref: str) -> Since:
    """Return the files that commits, staged and unstaged edits have changed, and the untracked ones."""
    base = _merge_base(root, ref)
    options = ("--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--relative", "-z")
    command = (*_filters_off(root), "diff", *options, "--ignore-submodules=dirty", base, "--")
    fields = run_git_on_index_copy(root, *command, failure="git cannot compare the files").split(b"\0")[:-1]
    files = {}
    for record, path in zip(fields[::2], listed_paths(root, fields[1::2]), strict=True):
        _, _, blob, _, status = record.decode().split()
        files[path] = ChangedFile(path, blob * (status != "A"), status == "D" and not os.path.lexists(path))
    untracked = run_git(root, "ls-files", "-z", "--others", "--exclude-standard").split(b"\0")[:-1]
    for path in listed_paths(root, untracked):
        files.setdefault(path, ChangedFile(path, ""))
    return Since(root, base, dict(sorted(files.items())))


def _merge_base(root: str, ref: str) -> str:
    if not in_repository(root):
        raise UserError(f"{root} is in no git repository, so there is nothing to compare with.")
    named = f"{ref.replace(chr(0), '')}^{{commit}}"
    commit = run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", named).strip().decode()
    if not commit and ref == "HEAD":
        raise UserError("The repository has no commit yet, so there is nothing to compare with.")
    if not commit:
        raise UserError(f"git knows no commit `{shorten(ref)}`. In a shallow clone, fetch it first.")
    if base := run_git(root, "merge-base", commit, "HEAD").strip().decode():
        return base
    raise UserError(
        f"`{shorten(ref)}` and HEAD have no commit in common. In a shallow clone, fetch more history first."
    )


def _filters_off(root: str) -> list[str]:
    """Return options that keep git from running the config's filters, as it does to compare a file."""
    keys = run_git(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.").split(b"\0")[:-1]
    names = {os.fsdecode(key).rpartition(".")[0] for key in keys}
    if any("=" in name for name in names):
        raise UserError("git's config has a filter with `=` in its name, which cannot be turned off.")
    settings = ("clean=", "process=", "required=false")
    return [word for name in sorted(names) for setting in settings for word in ("-c", f"{name}.{setting}")]
