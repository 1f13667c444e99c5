"""Showing an edit to an installed file, and undoing it without losing it.

These are commands and not edits, since an editor would keep the new log in an unsaved buffer.
"""

import os

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.customization import LOG, difference, saving
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.layout import slot_of
from uds_lsp.subjects.adopter.originals import at_hand
from uds_lsp.subjects.adopter.recovery import Base, as_base, base_of
from uds_lsp.subjects.adopter.replacing import replaced
from uds_lsp.subjects.adopter.rules.installed_locale import installed_locale
from uds_lsp.subjects.adopter.target import wanted_locale
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Role


@operation("Report how an installed file differs from its original", editor_command="uds.showEdit")
def show_edit(call: Call, asked: Arguments) -> Outcome[None]:
    known, doc, base = _edited(call.project, call.path)
    diff, summary = difference(known.slot, base, doc.text), f"{known.slot.key} differs from {base.origin}"
    return Outcome(None, lambda: diff, report=f"{os.path.basename(call.path)}.diff", summary=summary)


@operation("Restore the original", "writes", editor_command="uds.restoreInstalled")
def restore(call: Call, asked: Arguments) -> Outcome[None]:
    known, doc, base = _edited(call.project, call.path)
    return _replace(known, doc, base, base)


@operation("Replace an installed file with its variant", "writes", editor_command="uds.migrateInstalled")
def migrate(call: Call, asked: Arguments) -> Outcome[None]:
    known, doc, base = _edited(call.project, call.path)
    return _replace(known, doc, base, wanted_variant(known)[1])


def wanted_variant(known: Evidence) -> tuple[str, Base]:
    """Return the locale that an install would take, and the file's text in it."""
    wanted = wanted_locale(known.workspace, known.slot.tree)
    for tree in at_hand(known.workspace, known.slot):
        name, locale = tree.source_of(known.slot), tree.locale_for(wanted)
        if name and locale and tree.has(name, locale):
            return locale, as_base(known, tree.original(name, locale))
    raise UserError(f"No {wanted} variant of {known.slot.key} is at hand.")


def _edited(project: Project, path: str) -> tuple[Evidence, Document, Base]:
    doc, file = project.workspace.read(path), project.file(path)
    if (
        file is None
        or file.place.role is not Role.INSTALLED
        or not any(installed_locale.check(project, file, project.facts(InstalledFacts, file)))
    ):
        raise UserError(f"{project.workspace.relative(path)} is not an installed file that was edited.")
    known = Evidence(project.workspace, slot_of(path, doc.place))
    if (base := base_of(known, doc)) is None:
        raise UserError(
            f"The original of {known.slot.key} is neither in this project nor in its git history. "
            "Name a clone of UDS under `roots` in .uds/lsp.yaml, or run `uds-lsp install --from` that "
            "clone, which saves the edit first."
        )
    return known, doc, base


def _replace(known: Evidence, doc: Document, base: Base, new: Base) -> Outcome[None]:
    log = saving(known.workspace, known.slot.tree, [(known.slot, base, doc.text)])
    message = f"Replaced {known.slot.key} with {new.origin}. Your edit is in {LOG}."
    return Outcome(None, lambda: message, log + replaced(doc, new.text))
