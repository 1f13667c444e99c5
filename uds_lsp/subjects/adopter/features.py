"""The adopter's editor features: showing an edit, and undoing it without losing it."""

from collections.abc import Iterator
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.index.features import Action, Command, Features
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.adopter.customization import LOG
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.layout import slot_of
from uds_lsp.subjects.adopter.operations.restore import migrate, restore, show_edit, wanted_variant
from uds_lsp.subjects.adopter.rules.installed_locale import installed_locale
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

_SAVING = f"saving the edit to {LOG}"


def _actions(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    finding = next((one for one in touched if one.rule == installed_locale.id), None)
    if finding is None:
        return
    offers = {show_edit: "Show the difference from the original", restore: f"Restore the original, {_SAVING}"}
    known = Evidence(project.workspace, slot_of(doc.path, doc.place))
    with suppress(UserError):
        locale, _ = wanted_variant(known)
        if subtags(locale) != subtags(known.locale):
            offers[migrate] = f"Replace with the {locale} variant, {_SAVING}"
    for offered, title in offers.items():
        yield Action(title, "quickfix", command=Command(offered, doc.path), finding=finding)


FEATURES = Features(actions=[_actions])
