"""Canonical files by locale: current, drifted or missing."""

from collections import Counter
from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Tracing
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.subjects.i18n.verdict import Evidence, SectionNames, verdict_of
from uds_lsp.workspace.roles import Role

State = Literal["current", "drifted", "missing"]
STATES: tuple[State, ...] = ("current", "drifted", "missing")


class Translation(Struct, frozen=True, rename="camel"):
    state: State
    path: str  # Of the variant, or where it would be.
    reason: str = ""  # Why it counts as drifted.
    evidence: list[Evidence] = []
    sections: SectionNames = SectionNames()
    to_do: int = 0  # How many sections there are to translate or to mend.
    awaits_review: bool = False  # Nothing else is amiss.


class FileCoverage(Struct, frozen=True):
    path: str
    variants: dict[str, Translation]

    @property
    def to_do(self) -> int:
        return sum(one.to_do for one in self.variants.values())


class Coverage(Struct, frozen=True):
    """Paths count from the project's root. The file with the most to do comes first."""

    locales: list[str]
    summary: dict[str, dict[State, int]]
    files: list[FileCoverage]

    def __bool__(self) -> bool:
        return bool(self.files)


def translations(project: Project, path: str) -> dict[str, Translation]:
    """Return a file's state in each locale of its tree, with absolute paths."""
    found = {tag: Translation("missing", where) for tag, where in Variants.of(project).paths_of(path).items()}
    judged = [(file, verdict_of(project, file)) for file in drift.variants_of(project, path)]
    # Of two in one locale the last wins: a mirror over one that only names this file, and then the worse.
    for file, one in sorted(judged, key=lambda pair: (pair[0].place.mirror == path, pair[1].work)):
        found[file.place.locale] = Translation(
            one.state, file.path, one.reason, one.evidence, one.sections, one.work, one.awaits_review
        )
    return dict(sorted(found.items()))


def is_translated(project: Project, file: File) -> bool:
    """Say whether this is a canonical file, or any other page that has a variant or should have one."""
    if file.place.role is Role.CANONICAL:
        return True
    if file.place.role is Role.VARIANT:
        return False
    return bool(drift.variants_of(project, file.path)) or Variants.of(project).awaits_translation(file.path)


def coverage_of(project: Project) -> Coverage:
    """Return the state of every file that gets translated, in each locale."""
    relative = project.workspace.relative
    rows = []
    project.read_ahead([Tracing, Outline], project.files.values())
    for path in project.paths_under(project.root):
        if is_translated(project, project.files[path]) and (found := translations(project, path)):
            outline = project.facts(Outline, project.files[path])
            size = outline.size if outline else 1
            variants = {
                tag: replace(
                    one, path=relative(one.path), to_do=size if one.state == "missing" else one.to_do
                )
                for tag, one in found.items()
            }
            rows.append(FileCoverage(relative(path), variants))
    return summed_up(rows)


def summed_up(rows: list[FileCoverage]) -> Coverage:
    tally = Counter((tag, one.state) for row in rows for tag, one in row.variants.items())
    locales = sorted({tag for tag, _ in tally})
    summary = {tag: {state: tally[tag, state] for state in STATES} for tag in locales}
    return Coverage(locales, summary, _by_work(rows))


def narrowed(report: Coverage, locale: str, states: Collection[State]) -> Coverage:
    """Return the files in one locale, if one is named, and in some states. The summary has all states."""
    locales = [tag for tag in report.locales if not locale or subtags(locale) == subtags(tag)]
    if locale and not locales:
        known = ", ".join(report.locales) or "none"
        raise UserError(f"There is no locale `{shorten(locale)}`. There are: {known}.")
    rows = []
    for row in report.files:
        kept = {tag: one for tag, one in row.variants.items() if tag in locales and one.state in states}
        rows += [FileCoverage(row.path, kept)] if kept else []
    return Coverage(locales, {tag: report.summary[tag] for tag in locales}, _by_work(rows))


def _by_work(rows: list[FileCoverage]) -> list[FileCoverage]:
    return sorted(rows, key=lambda row: (-row.to_do, row.path))
