"""Canonical files by locale: current, drifted or missing."""

import os
from collections import Counter
from typing import Literal

from msgspec import Struct

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Tracing
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.workspace.roles import Role

State = Literal["current", "drifted", "missing"]
STATES: tuple[State, ...] = ("current", "drifted", "missing")


class Translation(Struct, frozen=True):
    state: State
    path: str  # Of the variant, or where it would be.
    reason: str = ""  # Why it counts as drifted.


class FileCoverage(Struct, frozen=True):
    path: str
    variants: dict[str, Translation]


class Coverage(Struct, frozen=True):
    """Paths count from the project's root."""

    locales: list[str]
    summary: dict[str, dict[State, int]]
    files: list[FileCoverage]

    def __bool__(self) -> bool:
        return bool(self.files)


def translations(project: Project, path: str) -> dict[str, Translation]:
    """Return a file's state in each locale of its tree, with absolute paths."""
    found = {
        locale: Translation("missing", os.path.join(tree, "locales", locale, path[len(tree) + 1 :]))
        for tree, locale in Variants.of(project).locales(path)
    }
    # The mirrored variant comes last, so that it wins over one that only names this file.
    for file in sorted(drift.variants_of(project, path), key=lambda file: file.place.mirror == path):
        reason = project.text_facts(file).unreadable or drift.staleness(project, file)
        found[file.place.locale] = Translation("drifted" if reason else "current", file.path, reason)
    return dict(sorted(found.items()))


def is_translated(project: Project, file: File) -> bool:
    """Say whether this is a canonical file, or any other page that has a variant."""
    if file.place.role is Role.CANONICAL:
        return True
    return file.place.role is not Role.VARIANT and bool(drift.variants_of(project, file.path))


def coverage_of(project: Project) -> Coverage:
    relative = project.workspace.relative
    rows = []
    project.read_ahead([Tracing], project.files.values())
    for path in project.paths_under(project.root):
        if is_translated(project, project.files[path]) and (found := translations(project, path)):
            variants = {
                tag: Translation(one.state, relative(one.path), one.reason) for tag, one in found.items()
            }
            rows.append(FileCoverage(relative(path), variants))
    tally = Counter((tag, one.state) for row in rows for tag, one in row.variants.items())
    locales = sorted({tag for tag, _ in tally})
    summary = {tag: {state: tally[tag, state] for state in STATES} for tag in locales}
    return Coverage(locales, summary, sorted(rows, key=lambda row: row.path))
