"""Keeping an edit as an overlay, and carrying overlays over to the texts of a new install."""

import os

from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.customization import UserEdit
from uds_lsp.subjects.adopter.hashes import digest
from uds_lsp.subjects.adopter.layout import Slot, below
from uds_lsp.subjects.adopter.overlays import Overlay, overlay_name, overlay_of, whole_lines, written
from uds_lsp.subjects.adopter.recovery import Base
from uds_lsp.subjects.adopter.visibility import is_ignored, is_tracked, more_private_than
from uds_lsp.syntax.text import Edit, with_line_ending
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.guarded_changes import Copy, Private


class Carrier:
    """What an install does about edits and overlays. It plans, and writes nothing."""

    def __init__(self, workspace: Workspace, *, keeps_edits: bool) -> None:
        self._workspace, self._keeps_edits = workspace, keeps_edits
        self.to_log: list[UserEdit] = []
        self.change: Change = []  # To the overlays.
        self.kept: dict[Slot, str] = {}  # The overlay's name, for each edit that has just become one.
        self.merged: list[Slot] = []
        self.private: set[Slot] = set()  # The files that take in a private overlay.
        self.warnings: list[str] = []

    def text_for(self, slot: Slot, doc: Document | None, edit: UserEdit | None, new: str, mode: int) -> str:
        """Return the text to install, given the file that is there, its edit if any, and the tree's text.

        `mode` has the permission bits of a copy of that text. A UserError leaves the plan as it was.
        """
        overlay = stored = overlay_of(self._workspace, slot)
        to_log = [edit] if edit else []
        if edit and self._keeps_edits:
            overlay, to_log = overlay_for(edit, stored)
        if overlay is None or (overlay.is_empty and overlay is stored):
            self.to_log += to_log
            return new
        name = overlay_name(slot, private=overlay.private)
        if overlay is stored and overlay.private and not _may_show(slot, doc, overlay):
            self.to_log += to_log
            self.warnings.append(f"{slot.key} is not private any more, so {name} was not merged into it.")
            return new

        from uds_lsp.subjects.adopter.merging import merged

        base = whole_lines(new)
        text = merged(overlay.base, overlay.text, self._workspace.with_text(slot.path, base))
        # The overlay is written before the file, and must still know that file if the install stops there.
        covers = (digest(doc.text),) if doc else ()
        following = overlay if text is None else Overlay(base, text, covers, overlay.private)
        if stored is None or (following.base, following.text) != (stored.base, stored.text):
            self.change += storing(self._workspace, slot, following, mode)
        self.to_log += to_log
        if edit and self._keeps_edits:
            self.kept[slot] = name
            if not edit.base.exact:
                self.warnings.append(
                    f"{name} is the difference from {edit.base.origin}, which may not be the text that you "
                    "edited. Delete the lines with + and - that are not yours."
                )
        if text is None:
            self._note_conflict(slot, doc, overlay)
            return new
        if following.is_empty:
            self.warnings.append(f"{slot.key} now has all that {name} adds, so that is yours to delete.")
            return new
        self.merged.append(slot)
        self.private.update([slot] * overlay.private)
        return text

    def _note_conflict(self, slot: Slot, doc: Document | None, overlay: Overlay) -> None:
        if doc and overlay.accounts_for(doc):  # The edit leaves the file now, so the log shows it in short.
            self.to_log.append(_as_edit(slot, overlay))
        self.warnings.append(
            f"{slot.key} gets the new text without your edit, which conflicts with it. The edit stays in "
            f"{overlay_name(slot, private=overlay.private)}. Make it again and keep it, or delete that file."
        )


def overlay_for(edit: UserEdit, stored: Overlay | None) -> tuple[Overlay, list[UserEdit]]:
    """Return the overlay that keeps an edit, and the stored one as an edit to log if it would be lost."""
    slot, text = edit.slot, whole_lines(edit.text)
    private = bool(stored and stored.private) or _is_private(slot)
    if stored and edit.base.overlaid:
        return Overlay(stored.base, text, private=private), []
    lost = [_as_edit(slot, stored)] if stored and not stored.is_empty else []
    return Overlay(whole_lines(edit.base.text), text, private=private), lost


def storing(workspace: Workspace, slot: Slot, overlay: Overlay, mode: int = 0o7777) -> Change:
    """Return the change that writes an overlay. Later files of a change wait until it is on the disk."""
    name = overlay_name(slot, private=overlay.private)
    path = below(slot.tree, name)
    if os.path.realpath(path) != path:
        raise UserError(f"{name} lies behind a symbolic link, so it cannot take the edit.")
    if overlay.private and is_tracked(slot.tree, path):
        raise UserError(f"{name} is tracked by git, so it cannot take the edit to a private file.")
    doc = workspace.read(path) if disk.lexists(path) else None
    before, text = doc.text if doc else None, written(overlay, slot)
    edits = (Edit(0, len(before or ""), with_line_ending(text, doc.newline) if doc else text),)
    file: FileChange = (
        Private(path, before, edits) if overlay.private else Copy(path, before, edits, permitted=mode)
    )
    return [replace(file, safekeeps=True)]


def _as_edit(slot: Slot, overlay: Overlay) -> UserEdit:
    return UserEdit(
        slot, Base(overlay.base, "the original in its overlay", exact=True), overlay.text, overlay.private
    )


def _is_private(slot: Slot) -> bool:
    """Say whether more people would see a file's text in a shared overlay than in the file."""
    shared = below(slot.tree, overlay_name(slot, private=False))
    return bool(more_private_than(os.path.realpath(shared), slot.tree, [slot.path]))


def _may_show(slot: Slot, doc: Document | None, overlay: Overlay) -> bool:
    """Say whether a private overlay can go into its file without showing anyone more than they see now."""
    if doc is None:
        return is_ignored(slot.tree, slot.path)
    return overlay.is_applied_in(doc) or _is_private(slot)
