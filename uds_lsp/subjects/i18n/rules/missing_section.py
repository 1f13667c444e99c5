from collections.abc import Iterator

from uds_lsp.base.wording import count, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fault, Finding, Related, Severity, rule
from uds_lsp.subjects.i18n.alignment import Alignment
from uds_lsp.subjects.i18n.judging import (
    MISSING_SECTION,
    ignores_of,
    listed,
    pair_of,
    titles,
    unexcused_missing,
)
from uds_lsp.subjects.i18n.language_sections import parts_of
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule(MISSING_SECTION, Severity.WARN, Role.VARIANT, Role.ROOT_INSTRUCTIONS)
def missing_section(project: Project, file: File, outline: Outline) -> Iterator[Finding]:
    """A translation lacks sections that its canonical file has.

    Markdown is compared by its headings, and `.ai.yaml` by its keys and the `id` of its list items. In a
    root instruction file, the sections under each language's heading are compared with the English ones.
    Where a freely rewritten section could stand for one of several, the message says "perhaps".

    Where the sections are left out on purpose, write `<!-- uds-lsp: ignore locale:missing-section -->` in
    their place. Above the first heading, it stands for all that the file lacks. `coverage` honours both.
    """
    if file.place.role is Role.ROOT_INSTRUCTIONS:
        ignores = ignores_of(project.text_facts(file).suppressions, MISSING_SECTION)
        for part in parts_of(project, file, outline):
            within = [one for one in ignores if part.heading.whole.touches(one)]
            if missing := unexcused_missing(part.alignment, part.heading.heading, within):
                source = part.alignment.canonical
                lacks = f'{count(len(missing), "section")} of "{shorten(part.source.title)}"'
                message = f"This part lacks {lacks}: {_named(part.alignment, missing)}."
                yield Finding(
                    part.heading.heading,
                    message,
                    related=_related(file, source, missing),
                    fault=Fault(names=_lacked(source, missing)),
                )
    elif (pair := pair_of(project, file)) and (missing := pair.missing()):
        source = pair.alignment.canonical
        lacks = count(len(missing), "key" if source.by_keys else "section")
        message = f"This translation lacks {lacks} of its canonical file: {_named(pair.alignment, missing)}."
        yield Finding(
            pair.top,
            message,
            related=_related(pair.canonical, source, missing),
            fault=Fault("", _lacked(source, missing)),
        )


def _named(alignment: Alignment, missing: list[int]) -> str:
    sections, doubtful = alignment.canonical.sections, alignment.in_doubt(missing)
    sure = listed(sections, [at for at in missing if at not in doubtful])
    if not doubtful:
        return sure
    guess = f"perhaps {listed(sections, sorted(doubtful))}, where it is too freely rewritten to tell which"
    return f"{sure}, and {guess}" if sure else guess


def _lacked(source: Outline, missing: list[int]) -> tuple[str, ...]:
    """Return the titles of the missing sections, and of the keys inside them, which show later."""
    sections = source.sections
    outer = {sections[at].keys for at in missing} - {()}
    inner = (
        at for at, one in enumerate(sections) if any(one.keys[:n] in outer for n in range(len(one.keys)))
    )
    return titles(sections, [*missing, *(inner if outer else ())])


def _related(canonical: File, source: Outline, missing: list[int]) -> tuple[Related, ...]:
    sections = (source.sections[at] for at in missing[:100])
    return tuple(
        Related(Location(canonical.path, one.heading), f"Missing: {shorten(one.name)}") for one in sections
    )
