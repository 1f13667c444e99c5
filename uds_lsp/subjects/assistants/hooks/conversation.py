"""What a hook keeps between the events of one conversation, in the user's cache folder.

That is ids, paths, counts and fingerprints, and never a prompt, a command, an output or a file's text.
"""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import cache_folder
from uds_lsp.workspace.locks import project_lock

_KEPT_DAYS = 7


class Place(Struct):
    """A stretch of a file that the assistant has edited."""

    edits: int = 0
    marks: set[str] = set()  # The fingerprints of the lines that it wrote, and of the texts that it replaced.


class Failure(Struct):
    """A command that has failed and not passed since."""

    step: int  # The conversation's `steps` at its first failure.


class Waiting(Struct):
    """What came up at events whose answer could not carry it."""

    lessons: list[tuple[str, str]] = []  # The path whose store was asked, and the lesson's id.
    further_lessons: int = 0
    may_be_more: bool = False  # The search of a file was ended early.
    files: dict[str, bool] = {}  # Each with whether it has been written.
    signals: list[str] = []


class Conversation(Struct):
    salt: bytes  # It keeps a fingerprint from being looked up or compared with another conversation's.
    quiet: bool = False
    has_offered: bool = False  # A lesson or a nudge has been given since the user's last prompt.
    said: set[str] = set()  # The fingerprints of the lessons and signals that have come up.
    introduced: set[str] = set()  # The files whose specs have been looked up.
    findings: dict[str, set[str]] = {}  # By file, the fingerprints of those that it had last time.
    nudges: int = 0
    steps: int = 0  # Edits and commands so far.
    places: dict[str, list[Place]] = {}
    undoings: set[str] = set()  # The fingerprints of the edits that would take back an earlier one.
    failures: dict[str, Failure] = {}
    waiting: Waiting = msgspec.field(default_factory=Waiting)

    def fingerprint(self, *parts: str) -> str:
        return hashlib.blake2b(os.fsencode("\0".join(parts)), digest_size=6, key=self.salt).hexdigest()

    def is_news(self, *parts: str) -> bool:
        """Say whether this comes up for the first time, and note that it has."""
        known = len(self.said)
        self.said.add(self.fingerprint(*parts))
        return len(self.said) > known


@contextmanager
def conversation_of(name: str) -> Iterator[Conversation]:
    """Yield a conversation, and keep what becomes of it. Hooks for tools that run together take turns."""
    top = os.path.join(cache_folder(), "conversations")
    folder = os.path.join(top, hashlib.blake2b(name.encode(errors="replace"), digest_size=16).hexdigest())
    # Writing takes a lock of its own on the state's folder, so ours is on another.
    path, turn = os.path.join(folder, "state"), os.path.join(folder, "turn")
    with suppress(OSError):
        if not disk.isdir(turn):
            os.makedirs(folder, mode=0o700, exist_ok=True)
            os.makedirs(turn, exist_ok=True)
            _forget_old(top)
    with project_lock(turn):
        conversation, before = Conversation(os.urandom(16)), b""
        with suppress(OSError, msgspec.DecodeError), open(path, "rb") as stream:
            before = stream.read()
            conversation = msgspec.msgpack.decode(before, type=Conversation)
        yield conversation
        if (after := msgspec.msgpack.encode(conversation)) != before:
            from uds_lsp.workspace.writes import replace_bytes

            with suppress(OSError):
                replace_bytes(path, after, durable=False)


def _forget_old(top: str) -> None:
    for entry in os.scandir(top):
        if entry.stat().st_mtime < time.time() - _KEPT_DAYS * 86400:
            import shutil

            shutil.rmtree(entry.path, ignore_errors=True)
