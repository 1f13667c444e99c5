"""Showing an edit to an installed file, keeping it as an overlay, and undoing it without losing it.

These are commands and not edits, since an editor would keep the new log in an unsaved buffer.
"""

import os
from collections.abc import Iterator
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Operation, Outcome, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.carrying import overlay_for, storing
from uds_lsp.subjects.adopter.choices import wanted_locale
from uds_lsp.subjects.adopter.customization import UserEdit, logs_for, saving
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.layout import possible_slot
from uds_lsp.subjects.adopter.originals import at_hand
from uds_lsp.subjects.adopter.overlays import overlay_name, overlay_of
from uds_lsp.subjects.adopter.recovery import Base, as_base, base_of
from uds_lsp.subjects.adopter.replacing import replaced
from uds_lsp.subjects.adopter.rules.installed_locale import installed_locale
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.writes import check_writable


@operation("Report how an installed file differs from its original", editor_command="uds.showEdit")
def show_edit(call: Call, asked: Arguments) -> Outcome[None]:
    _, doc, edit = _edited(call.project, call.path)
    diff, summary = edit.difference, f"{edit.slot.key} differs from {edit.base.origin}"
    return Outcome(None, lambda: diff, report=f"{os.path.basename(doc.path)}.diff", summary=summary)


@operation("Keep an edit to an installed file as an overlay", "writes", editor_command="uds.keepAsOverlay")
def keep_as_overlay(call: Call, asked: Arguments) -> Outcome[None]:
    known, _, edit = _edited(call.project, call.path)
    name, change = _keeping(known, edit)
    doubt = (
        "" if edit.base.exact else f" It is the difference from {edit.base.origin}, so see that all is yours."
    )
    message = f"It is in {name}, which each install merges in.{doubt}"
    return Outcome(None, lambda: message, change, summary="Kept your edit as an overlay")


@operation("Restore the original", "writes", editor_command="uds.restoreInstalled")
def restore(call: Call, asked: Arguments) -> Outcome[None]:
    known, doc, edit = _edited(call.project, call.path)
    return _replace(known, doc, edit, edit.base)


@operation("Replace an installed file with its variant", "writes", editor_command="uds.migrateInstalled")
def migrate(call: Call, asked: Arguments) -> Outcome[None]:
    known, doc, edit = _edited(call.project, call.path)
    return _replace(known, doc, edit, _wanted_variant(known)[1])


def offers(project: Project, path: str) -> Iterator[tuple[str, Operation]]:
    """Yield the operations that can run on an edited file, with their titles."""
    try:
        known, _, edit = _edited(project, path)
    except UserError:
        return

    def check(change: Change) -> None:
        check_writable(project.root, [file for file in change if file.path not in project.workspace.buffers])

    yield "Show the difference from the original", show_edit
    with suppress(UserError):
        overlay, change = _keeping(known, edit)
        check(change)
        yield f"Keep this edit as an overlay, in {overlay}", keep_as_overlay
    with suppress(UserError):
        log, change = _logging(known, edit)
        check(change)
        yield f"Restore the original, saving the edit to {log}", restore
        locale, _ = _wanted_variant(known)
        if subtags(locale) != subtags(known.locale):
            yield f"Replace with the {locale} variant, saving the edit to {log}", migrate


def _wanted_variant(known: Evidence) -> tuple[str, Base]:
    """Return the locale that an install would take, and the file's text in it."""
    wanted = wanted_locale(known)
    for tree in at_hand(known.project, known.slot):
        name, locale = tree.source_of(known.slot), tree.locale_for(wanted)
        if name and locale and (path := tree.file_of(name, locale)):
            return locale, as_base(known, tree.original(name, path, locale))
    raise UserError(f"No {wanted} variant of {known.slot.key} is at hand.")


def _edited(project: Project, path: str) -> tuple[Evidence, Document, UserEdit]:
    doc, file = project.workspace.read(path), project.file(path)
    slot = possible_slot(path, doc.place)
    if not (
        file and slot and any(installed_locale.check(project, file, project.facts(InstalledFacts, file)))
    ):
        raise UserError(f"{project.workspace.relative(path)} is not an installed file that was edited.")
    known = Evidence(project, slot)
    if (base := base_of(known, doc)) is None:
        raise UserError(
            f"The original of {slot.key} is neither in this project nor in its git history. "
            "Name a clone of UDS under `roots` in .uds/lsp.yaml, or run `uds-lsp install --from` that "
            "clone, which saves the edit first."
        )
    return known, doc, UserEdit(slot, base, doc.text)


def _keeping(known: Evidence, edit: UserEdit) -> tuple[str, Change]:
    """Return the overlay that takes an edit, and the change that puts it there."""
    workspace, slot = known.workspace, edit.slot
    if slot.is_command:
        raise UserError("`uds-lsp install` does not write commands, so it would merge no overlay into one.")
    overlay, lost = overlay_for(edit, overlay_of(workspace, slot))
    logged = saving(workspace, lost, logs_for(slot.tree, lost))
    return overlay_name(slot, private=overlay.private), logged + storing(workspace, slot, overlay)


def _logging(known: Evidence, edit: UserEdit) -> tuple[str, Change]:
    """Return the log that takes an edit, and the change that puts it there."""
    logs = logs_for(edit.slot.tree, [edit])
    return logs[edit.slot], saving(known.workspace, [edit], logs)


def _replace(known: Evidence, doc: Document, edit: UserEdit, new: Base) -> Outcome[None]:
    log, change = _logging(known, edit)
    message = f"Your edit is in {log}, and {known.slot.key} is {new.origin}."
    return Outcome(None, lambda: message, change + replaced(doc, new.text), summary="Replaced this file")
