from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n.facts import LanguageFacts
from uds_lsp.subjects.i18n.prevailing import is_english
from uds_lsp.workspace.roles import Role


@rule("canonical:metadata-must-be-english", Severity.INFO, Role.CANONICAL)
def metadata_must_be_english(project: Project, file: File, language: LanguageFacts) -> Iterator[Finding]:
    """A canonical `argument-hint` or `allowed-tools` holds non-Latin letters.

    Every user sees these keys, whatever their locale. The rule is off where the `language` setting is
    not English.

    ```yaml
    argument-hint: "[city | 城市]"
    ```
    """
    for value in language.foreign_metadata if is_english(project) else ():
        yield Finding(
            value.span, f"A canonical `{value.text}` must be in English. Move this text to a locale variant."
        )
