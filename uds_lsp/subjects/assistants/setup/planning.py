"""The change to one settings file, with a note outside the project that lets it be undone to the byte."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.assistants.setup import editing
from uds_lsp.subjects.assistants.setup.additions import Addition
from uds_lsp.syntax.text import Edit, apply_edits, edits_between
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange, created
from uds_lsp.workspace.disk import cache_folder, read_bytes, read_text
from uds_lsp.workspace.guarded_changes import Deletion
from uds_lsp.workspace.writes import replace_bytes

_EMPTY = "{}\n"


class _Note(Struct, frozen=True):
    """How a file was before setup. It holds none of the file's values, which may be secrets."""

    existed: bool = False
    kept: list[str] = []  # The entries, objects and lists that it had already.
    digest: str = ""  # Of the text that setup left.
    way_back: list[Edit] = []


class SettingsFile:
    def __init__(self, path: str, additions: Sequence[Addition]) -> None:
        self._path, self._additions = path, additions
        if disk.exists(path) and not disk.isfile(path):
            raise UserError("It is not a file.")
        self._text = read_text(path) if disk.exists(path) else None
        self._note_path = os.path.join(cache_folder(), "setup", _digest(path))
        # A blank file counts as an empty object.
        self._json = self._text if self._text and self._text.strip() else _EMPTY + (self._text or "")

    def set_up(self) -> Change:
        after = editing.with_additions(self._json, self._additions)
        return created(self._path, after) if self._text is None else self._becoming(after)

    def remember(self, change: Change) -> None:
        """Note how to take back the change from `set_up`. An earlier note stands if nothing changes."""
        if not change and disk.exists(self._note_path):
            return
        from rapidfuzz.distance import Indel

        before, after = self._text or "", change[0].after if change else self._json
        # Setup only inserts, so the way back only deletes.
        steps = (one for one in Indel.opcodes(after, before) if one.tag == "delete")
        way_back = [Edit(one.src_start, one.src_end, "") for one in steps]
        kept = editing.present(self._json, self._additions) if self._text is not None else []
        note = _Note(self._text is not None, kept, _digest(after), way_back)
        if (earlier := self._note()) and editing.has_entries(self._json, self._additions):
            # This run completes an earlier one, whose entries must not pass for the user's.
            note = _Note(earlier.existed, [name for name in earlier.kept if name in kept])
        with suppress(OSError):  # Without a note, undoing finds our entries by what they run.
            replace_bytes(self._note_path, msgspec.json.encode(note))

    def undo(self) -> tuple[Change, bool]:
        """Return the change that takes our entries out, and whether one stays that is the user's."""
        if self._text is None:
            return [], False
        note = self._note() or _Note()
        if note.existed and note.digest == _digest(self._text):
            after = apply_edits(self._text, note.way_back)
        elif (after := editing.without_additions(self._json, self._additions, note.kept)) == self._json:
            after = self._text
        elif not note.existed and after.strip() == _EMPTY.strip() and not disk.islink(self._path):
            return [Deletion(self._path, self._text)], False
        return self._becoming(after), bool(after.strip()) and editing.has_entries(after, self._additions)

    def _note(self) -> _Note | None:
        with suppress(UserError, msgspec.DecodeError):
            return msgspec.json.decode(read_bytes(self._note_path), type=_Note)
        return None

    def _becoming(self, after: str) -> Change:
        edits = edits_between(self._text or "", after)
        return [FileChange(self._path, self._text, tuple(edits))] if edits else []


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
