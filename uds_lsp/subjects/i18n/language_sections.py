"""A root instruction file that says the same under a heading for each language."""

from msgspec import Struct

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.alignment import Alignment, align_outlines
from uds_lsp.subjects.i18n.outline import Outline, Section
from uds_lsp.subjects.i18n.scripts import language_called
from uds_lsp.workspace.document import Document


class LanguagePart(Struct, frozen=True):
    """The sections under one language's heading. Both outlines of the alignment start with such a heading."""

    language: str
    alignment: Alignment

    @property
    def heading(self) -> Section:
        return self.alignment.variant.sections[0]

    @property
    def source(self) -> Section:
        return self.alignment.canonical.sections[0]


def align_languages(doc: Document, outline: Outline) -> list[LanguagePart]:
    """Align each language's part with the English one beside it, or else with the first."""
    groups: list[list[tuple[str, Outline]]] = []
    latest: dict[tuple[int, int], list[tuple[str, Outline]]] = {}
    sections = outline.sections
    for index, section in enumerate(sections):
        if language := language_called(section.title[:80]):
            inner = sections[index : outline.section_at(section.whole.end - 1) + 1]
            place = outline.parent_of(index), section.level
            # The same language again starts a further topic. Chinese may come in both of its scripts.
            if place not in latest or any(
                part.sections[0].title == section.title for _, part in latest[place]
            ):
                latest[place] = []
                groups.append(latest[place])
            latest[place].append((language, Outline(inner, outline.checksum)))
    parts = []
    for group in groups:
        source = next((part for language, part in group if language == "en"), group[0][1])
        for language, part in group:
            if part is not source:
                parts.append(LanguagePart(language, align_outlines(source, part, doc.text, doc.text)))
    return parts


def parts_of(project: Project, file: File, outline: Outline) -> list[LanguagePart]:
    """Return the aligned parts of a root instruction file. One with no two languages is not read again."""
    if sum(bool(language_called(one.title[:80])) for one in outline.sections) < 2:
        return []
    return align_languages(project.workspace.read(file.path), outline)
