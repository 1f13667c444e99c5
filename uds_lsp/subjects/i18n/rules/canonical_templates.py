from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n.facts import ForeignTemplates
from uds_lsp.workspace.locale_names import language_of
from uds_lsp.workspace.roles import Role


@rule("canonical:l3-language-consistency", Severity.WARN, Role.CANONICAL, Role.ROOT_INSTRUCTIONS)
def canonical_templates(project: Project, file: File, templates: ForeignTemplates) -> Iterator[Finding]:
    """An output template in a canonical file is not in English.

    An AI answers in the language of the templates that it sees, so this one would make it switch
    language for English users. A template is a fence tagged `markdown`, `md`, `text`, `output`,
    `response` or the like, or a block under a template or example key of an `.ai.yaml` file. It is
    reported when it has more non-Latin letters than ASCII ones, or three lines of mostly non-Latin
    words.

    Code, untagged fences, bilingual lines (`English | 中文`, `English / 中文`) and files about a
    language (`traditional-chinese.ai.yaml`) pass.

    In a root instruction file such as `CLAUDE.md`, a template under a heading that names a language
    (`## English`, `## 中文`) must be in that language.

    Canonical files are not checked where the `language` setting is not English.
    """
    if file.place.role is Role.CANONICAL and language_of(project.workspace.settings.language) != "en":
        return
    for template in templates.all:
        if file.place.role is Role.CANONICAL:
            advice = "Write it in English, and move this text to a locale variant."
            yield Finding(
                template.span,
                f"This template is not in English, so an AI will not answer in English. {advice}",
            )
        else:
            section = shorten(template.wanted, 30)
            yield Finding(
                template.span,
                f'This template is not in the language of its section, "{section}". Translate it.',
            )
