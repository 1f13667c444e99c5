"""Changes to a file that ask more of the writer than its new text."""

from uds_lsp.workspace.changes import FileChange


class Journal(FileChange, frozen=True):
    """A file that exists only while the rest of its change is written, and so outlives only a broken run."""

    unswept: tuple[str, ...] = ()  # The folders in which an earlier, broken run may have left litter.


class Copy(FileChange, frozen=True):
    """A file that takes its content from another, and is closed to those who could not read that one."""

    permitted: int = 0o7777  # The permission bits that it may have.


class Private(FileChange, frozen=True):
    """A file in a folder of its own, which is hidden from git and other users before anything goes in."""


class Deletion(FileChange, frozen=True):
    """A file that is deleted if it is still as it was read, along with its folder if that is then empty."""
