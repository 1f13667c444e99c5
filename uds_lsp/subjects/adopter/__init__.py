"""Installed copies of UDS files: whether they were edited, and installing them."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects import i18n
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.workspace.roles import Role

SUBJECT = Subject(
    i18n.SUBJECT.title,  # Its rule is part of that standard.
    readers=[Reader(InstalledFacts, f"{__name__}.read:read_installed", (Role.INSTALLED,))],
    rules=f"{__name__}.rules:RULES",
    judges=(Role.INSTALLED, Role.OTHER),
    features=f"{__name__}.features:FEATURES",
    operations=[f"{__name__}.operations.{name}" for name in ("install", "restore")],
)
