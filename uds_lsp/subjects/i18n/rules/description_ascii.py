from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n.facts import LanguageFacts, Remedy, Value
from uds_lsp.subjects.i18n.prevailing import advice_on_language, in_other_script, is_english
from uds_lsp.subjects.i18n.signs import follows_uds
from uds_lsp.syntax.text import Span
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

    Words of another language are an error everywhere. Typography, emoji and the accent of a name are an
    error in a project that follows UDS, and an info elsewhere. Where the `language` setting is not English,
    only text in a third script is reported.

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
        if not is_english(project):
            yield from _in_third_script(project, file, description.value)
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
        if odd.is_words:
            message += advice_on_language(project, file)
        plan = partial(_plan, project, file.path, number, odd.remedy)
        fixes = (Fix(*_FIXES[odd.remedy], plan),) if odd.remedy in _FIXES else ()
        is_error = odd.is_words or _is_under_the_standard(project, file)
        yield Finding(odd.found.span, message, fixes, grade=None if is_error else Severity.INFO)


def _is_under_the_standard(project: Project, file: File) -> bool:
    """Say whether a file is in UDS's own format, or in a project or a part of one that follows UDS."""
    trees = {project.root, file.place.tree}
    return file.place.genre is Genre.STANDARD or any(follows_uds(project.workspace, tree) for tree in trees)


def _in_third_script(project: Project, file: File, value: Value) -> Iterator[Finding]:
    if run := in_other_script(project, value.text):
        at = project.workspace.read(file.path).text.find(run, value.span.start)
        yield Finding(
            Span(at, at + len(run)) if at >= 0 else value.span,
            f"A canonical description must be in {project.workspace.settings.language}, but this one holds "
            f'"{shorten(run, 24)}". Move that text to a locale variant.',
        )


def _plan(project: Project, path: str, number: int, remedy: Remedy) -> Change:
    from uds_lsp.subjects.i18n.ascii import english_only, typography
    from uds_lsp.subjects.i18n.read import descriptions

    doc = project.workspace.read(path)
    change = typography if remedy is Remedy.TYPOGRAPHY else english_only
    return edited(doc, doc.editor().rewrite(descriptions(doc)[number], change).finish().edits)
