from collections.abc import Iterator

from uds_lsp.base.wording import count
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import OF_THE_FILE, Fault, Finding, Severity, rule
from uds_lsp.subjects.i18n.judging import UNTRANSLATED, listed, pair_of, titles
from uds_lsp.subjects.i18n.outline import TRANSLATE_MARK, Outline
from uds_lsp.workspace.roles import Role


@rule(UNTRANSLATED, Severity.WARN, Role.VARIANT, Role.ROOT_INSTRUCTIONS)
def untranslated(project: Project, file: File, outline: Outline) -> Iterator[Finding]:
    """A variant has no text of its own, or has sections that are marked as still to translate.

    It has none if it is empty or a copy of the canonical file, with no letters of the locale's script or, in
    a language written in Latin letters, next to no words of its own. Under `locales/`, a skill may keep its
    instructions in English, so its translated description is enough. English locales are exempt.

    The mark is the comment `uds-lsp: translate` under a heading or above a key. Delete it when done.
    """
    pair = pair_of(project, file)
    marked = [at for at, section in enumerate(outline.sections) if section.pending]
    if marked:
        parts = count(len(marked), "key" if outline.by_keys else "section")
        yield Finding(
            pair.top if pair else outline.sections[marked[0]].heading,
            f"This has {parts} still to translate: {listed(outline.sections, marked)}. "
            f"Delete each `{TRANSLATE_MARK}` comment when done.",
            fault=Fault("", titles(outline.sections, marked)),
        )
    elif pair and pair.is_untranslated():
        yield Finding(
            pair.top, f"The body has no {file.place.locale} text of its own. Translate it.", fault=OF_THE_FILE
        )
