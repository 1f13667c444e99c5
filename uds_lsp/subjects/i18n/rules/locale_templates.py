from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n.facts import EnglishTemplates
from uds_lsp.workspace.roles import Role


@rule("locale:l3-language-consistency", Severity.WARN, Role.VARIANT)
def locale_templates(project: Project, file: File, templates: EnglishTemplates) -> Iterator[Finding]:
    """An output template in a variant is still in English.

    Templates alone decide the language of an AI's answers, so this is the part of a translation that
    matters most. A prose fence, or a block under a template or example key of an `.ai.yaml` file, is
    reported when it has English sentences and no letter of the locale's script. In a locale that is
    written in Latin letters, it is reported when it has no sign of another language than English.

    A tool's messages and a file about English (`english.ai.yaml`) pass. In a manual outside
    `locales/`, so does a fence that shows what a program prints (`text`, `output`) or how markup is written.
    """
    for template in templates.all:
        yield Finding(
            template.span,
            f"This template has no {template.wanted} text, so an AI will answer in English. Translate it.",
        )
