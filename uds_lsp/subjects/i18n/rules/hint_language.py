from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import LanguageFacts
from uds_lsp.workspace.locale_names import language_of
from uds_lsp.workspace.roles import Role


@rule("locale:argument-hint-must-match-language", Severity.WARN, Role.VARIANT)
def hint_must_match_language(project: Project, file: File, language: LanguageFacts) -> Iterator[Finding]:
    """A variant's `argument-hint` is not translated.

    Users see the hint as they type the command. It is reported when it has words for people, as
    `[task description]` and `[city]` do, and no letter of the locale's script. In a locale that is
    written in Latin letters, it is reported when it is a phrase that equals the canonical's.

    Syntax passes: flags, paths and choices, as in `[start|finish] <version> [--force]`.
    """
    hint, locale = language.hint, file.place.locale
    if hint is None or language_of(locale) == language_of(project.workspace.settings.language):
        return
    if hint.lacks_script:
        yield Finding(hint.value.span, f"This `argument-hint` has no {locale} text. Translate it.")
    elif hint.is_phrase and hint.value.text.isascii() and language_of(locale) != "en":
        canonical = drift.canonical_of(project, file)
        original = project.workspace.document(canonical.path) if canonical else None
        node = original.header.get("argument-hint") if original else None
        if original and node and hint.value.text in (node.text, original.text[node.start : node.end]):
            yield Finding(
                hint.value.span, f"This `argument-hint` is the canonical one. Translate it to {locale}."
            )
