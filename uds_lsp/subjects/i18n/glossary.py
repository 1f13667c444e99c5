"""A locale's glossary: the `glossary` setting, and the table of terms that its translators keep."""

import os
import re

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.workspace.disk import signature
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.locale_names import language_of, locale_named
from uds_lsp.workspace.path_patterns import TAG
from uds_lsp.workspace.roles import Place
from uds_lsp.workspace.spelling import is_miscased

PAGE_NAMES = ("GLOSSARY.md", "TERMINOLOGY.md", "glossary.md", "terminology.md")
_SOURCE_COLUMN = compiled(r"(?i)(?:english|en|source|original|英文|英語|英语|原文|영어)\b")
_AVOID_COLUMN = compiled(r"(?i)avoid|(?:do not|don't|never) use|not$|避免|禁用|勿用|避ける|使わない|금지")
_RULER = compiled(r"[\s|:]*-[\s|:-]*")


class Term(Struct, frozen=True):
    source: str  # As the canonical files have it. It is "" for a word of the other Chinese region.
    use: str
    avoid: tuple[str, ...] = ()


def glossary_of(project: Project, locale: str, place: Place) -> list[Term]:
    """Return the terms for a variant in this place. The settings win over a table, and `pt-BR` over `pt`."""
    workspace, terms = project.workspace, dict[str, Term]()
    for path in _pages(place):
        if path in workspace.buffers or (signature(path) and not is_miscased(path)):
            terms |= {term.source.lower(): term for term in workspace.derived(path, _tabled_terms) or ()}
    own = (locale_named(locale) or locale).lower()
    for tag, entries in sorted(workspace.settings.glossary.items(), key=lambda pair: len(pair[0])):
        if (locale_named(tag) or tag).lower() in (own, language_of(own)):
            for source, wording in entries.items():
                use, avoid = (wording, []) if isinstance(wording, str) else (wording.use, wording.avoid)
                terms[source.lower()] = Term(
                    source, use, (avoid,) if isinstance(avoid, str) else tuple(avoid)
                )
    return list(terms.values())


def _pages(place: Place) -> list[str]:
    """Return where a table of terms may be: at the top of the locale's folder, if it has one."""
    pattern, tag = (
        (place.layout.variant, place.layout.tag) if place.layout else (f"locales/{TAG}/", place.locale)
    )
    above, found, _ = pattern.partition(f"{TAG}/")
    if not (found and tag) or "<" in above:
        return []
    folder = os.path.join(place.tree, (above + tag).replace("/", os.sep))
    return [folder + os.sep + name for name in PAGE_NAMES]


def _tabled_terms(doc: Document) -> list[Term]:
    """Return the rows of each table that has an `English` column. The first other column is the locale's."""
    terms, offset = [], 0
    columns: tuple[int, int, int] | None = None
    previous: list[str] = []
    for line in doc.text.splitlines(keepends=True):
        cells = _cells(line) if "|" in line and not doc.markdown.in_fence(offset) else []
        if not cells:
            columns = None
        elif _RULER.fullmatch(line):
            columns = _columns(previous)
        elif columns:
            source, use, avoid = (cells[at] if 0 <= at < len(cells) else "" for at in columns)
            words = (word.strip() for word in re.split(r"[,，、;；]| / ", avoid))
            if source and use.strip("-—"):
                terms.append(
                    Term(source, use, tuple(word for word in words if word.strip("-—") and word != use))
                )
        previous, offset = cells, offset + len(line)
    return terms


def _cells(line: str) -> list[str]:
    return [cell.strip(" \t*`~") for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def _columns(titles: list[str]) -> tuple[int, int, int] | None:
    """Return the columns of the source term, its translation and the words to avoid, which may be -1."""
    source, avoid = (
        next((at for at, title in enumerate(titles) if pattern.match(title)), -1)
        for pattern in (_SOURCE_COLUMN, _AVOID_COLUMN)
    )
    use = next((at for at in range(len(titles)) if at not in (source, avoid)), -1)
    return (source, use, avoid) if source >= 0 and use >= 0 else None
