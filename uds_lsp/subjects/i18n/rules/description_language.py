from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Description, LanguageFacts, Remedy
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.roles import Genre, Role

_LONGEST_NAME = 3  # In words.


@rule("locale:description-must-match-language", Severity.ERROR, Role.VARIANT)
def description_must_match_language(
    project: Project, file: File, language: LanguageFacts
) -> Iterator[Finding]:
    """A variant's description is not translated.

    It is reported when the locale has a script of its own (zh, ja, ko, ru, th, ar and others) and the
    description has none of it, or in a locale with Latin letters is plainly all English.
    In any locale it is also reported when it equals the canonical
    description, or when a skill has none although its canonical has one. English locales are exempt.
    So is a page outside `locales/` whose description is only a name, such as `Kubernetes API`.
    """
    locale = file.place.locale
    if subtags(locale)[0] == "en":
        return
    canonical = project.facts(LanguageFacts, drift.canonical_of(project, file))
    originals = canonical.descriptions if canonical else ()
    for description in language.descriptions:
        words = description.value.text.split()
        is_page = file.place.genre is Genre.OTHER and not file.place.carries_source
        if is_page and len(words) <= _LONGEST_NAME and not any(word.islower() for word in words[1:]):
            continue
        is_copy = any(words == one.value.text.split() and not _foreign(one) for one in originals)
        if description.lacks_script:
            yield Finding(description.value.span, f"This description has no {locale} text. Translate it.")
        elif is_copy:
            yield Finding(
                description.value.span, f"This description is the canonical one. Translate it to {locale}."
            )
    if originals and not language.descriptions and file.place.genre is Genre.SKILL:
        yield Finding(
            language.top,
            f"This skill has no `description`, unlike its canonical file. Add one in {locale}.",
        )


def _foreign(original: Description) -> bool:
    """Say whether a canonical description is in another language, which is no fault of its variant."""
    return original.non_ascii is not None and original.non_ascii.remedy is Remedy.NONE
