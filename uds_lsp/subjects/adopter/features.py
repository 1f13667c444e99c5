"""The adopter's editor features: showing an edit, keeping it, and undoing it without losing it."""

from collections.abc import Iterator

from uds_lsp.index.features import Action, Command, Features
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.adopter.operations.restore import offers
from uds_lsp.subjects.adopter.rules.installed_locale import installed_locale
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document


def _actions(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    if finding := next((one for one in touched if one.rule == installed_locale.id), None):
        for title, offered in offers(project, doc.path):
            yield Action(title, "quickfix", command=Command(offered, doc.path), finding=finding)


FEATURES = Features(actions=[_actions])
