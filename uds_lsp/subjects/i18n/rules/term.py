from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n.facts import RegionalTerms, WrongTerm
from uds_lsp.subjects.i18n.glossary import glossary_of
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.roles import Role


@rule("locale:term", Severity.WARN, Role.VARIANT)
def term(project: Project, file: File, regional: RegionalTerms) -> Iterator[Finding]:
    """A variant uses a word that its glossary says to avoid, or a word of the other Chinese region.

    With no glossary, Simplified Chinese is checked for words that only Taiwan uses, such as 专案 and
    程式码, and zh-TW for words that only the mainland uses, such as 服務器. A glossary adds words in any
    language, and a word that it says to use is never reported. Code, paths and keys are not read.

    ```yaml
    glossary:
      zh-TW:
        plugin: {use: 外掛, avoid: [插件]}
    ```

    **Fix.** Replaces the word, also in the links to a heading that has it (unsafe: the sentence may
    need more).
    """
    glossary = glossary_of(project, file.place.locale, file.place)
    found = list(regional.all)
    avoids = any(one.avoid for one in glossary)
    if avoids or (glossary and found):
        from uds_lsp.subjects.i18n.terms import under_glossary

        found = under_glossary(glossary, found, project.workspace.document(file.path) if avoids else None)
    for wrong in found:
        word, use, locale = shorten(wrong.found), shorten(wrong.use), file.place.locale
        message = (
            f'"{word}" is the word in {wrong.region}. In {locale}, write "{use}".'
            if wrong.region
            else f'The {locale} glossary says to write "{use}", not "{word}".'
        )
        fix = Fix(
            f'Replace with "{use}"',
            Safety.UNSAFE,
            partial(_plan, project, file.path, wrong),
            slow=wrong.in_heading,
        )
        yield Finding(wrong.span, message, (fix,))


def _plan(project: Project, path: str, wrong: WrongTerm) -> Change:
    from uds_lsp.subjects.i18n.rewording import reworded

    return reworded(project, project.workspace.read(path), wrong.span, wrong.use)
