from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n.facts import LanguageFacts, Remedy
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.roles import Genre, Role

_LAST_LATIN = "\u024f"
_FIXES = {
    Remedy.TYPOGRAPHY: ("Replace typography with ASCII", Safety.SAFE),
    Remedy.REMOVAL: ("Keep only the English text", Safety.UNSAFE),
}


@rule("canonical:description-must-be-ascii", Severity.ERROR, Role.CANONICAL)
def description_must_be_ascii(project: Project, file: File, language: LanguageFacts) -> Iterator[Finding]:
    """A canonical description holds a character that is not ASCII.

    An AI tool decides from the description whether to load a file, and does that best in English.
    Other languages belong in the locale variants. Guides are exempt. In an `.ai.yaml` file the
    description is the one at the top level, or under `meta`, `standard` or `standard.meta`.

    ```yaml
    description: Plans trips — fast. Keywords: travel, 旅行
    ```

    **Fix.** Dashes, quotes and arrows become ASCII (safe). Foreign keywords, a gloss in brackets or
    the second half of `English | 中文` are removed where no English word is lost (unsafe). A
    description written in another language needs a translator.
    """
    if file.place.genre is Genre.GUIDE:
        return
    for number, description in enumerate(language.descriptions):
        if (odd := description.non_ascii) is None:
            continue
        quoted = shorten(odd.found.text, 24) or ascii(odd.found.text)
        if not odd.foreign:
            message = f'A canonical description must be ASCII, and "{quoted}" is typography that is not.'
        elif any(char.isalpha() and char > _LAST_LATIN for char in odd.found.text):
            message = (
                f'A canonical description must be in English, but this one holds "{quoted}". '
                "Move that text to a locale variant."
            )
        else:
            message = f'A canonical description must be ASCII. Replace or remove "{quoted}".'
        plan = partial(_plan, project, file.path, number, odd.remedy)
        yield Finding(
            odd.found.span, message, (Fix(*_FIXES[odd.remedy], plan),) if odd.remedy in _FIXES else ()
        )


def _plan(project: Project, path: str, number: int, remedy: Remedy) -> Change:
    from uds_lsp.subjects.i18n.ascii import english_only, typography
    from uds_lsp.subjects.i18n.read import descriptions

    doc = project.workspace.read(path)
    change = typography if remedy is Remedy.TYPOGRAPHY else english_only
    return edited(doc, doc.editor().rewrite(descriptions(doc)[number], change).finish().edits)
