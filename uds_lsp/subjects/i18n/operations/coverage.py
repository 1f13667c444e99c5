"""`uds-lsp coverage`, and the states of one file's translations."""

import os
from typing import Annotated, Literal

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import tables
from uds_lsp.subjects.i18n.coverage import STATES, Coverage, FileCoverage, State, coverage_of, translations

_KEPT_AT = "locales/COVERAGE.md"


class CoverageQuery(Arguments, frozen=True):
    format: Annotated[Literal["text", "markdown", "json"], argument(only=[Caller.COMMAND])] = "text"
    check: Annotated[
        bool, argument(f"Fail if {_KEPT_AT} is not the current Markdown.", only=[Caller.COMMAND])
    ] = False
    locale: Annotated[str, argument("Only this locale, such as zh-TW.", only=[Caller.SERVICE])] = ""
    states: Annotated[tuple[State, ...], argument("The states to list.", only=[Caller.SERVICE])] = STATES[1:]
    offset: Offset = 0


@operation(
    "List the canonical files by locale: current, drifted or missing",
    command="coverage",
    tool="translation_coverage",
    request="uds/coverage",
    each_project=True,
)
def coverage(call: Call, asked: CoverageQuery) -> Outcome[Coverage]:
    """How many translations each locale has that are current, drifted or missing, and which files those
    are, with the reason for each drift."""
    report = coverage_of(call.project)
    if call.caller is Caller.SERVICE:
        return Outcome(_narrowed(report, asked))
    if asked.check:
        return _compared(call.project, report)
    return Outcome(
        report, lambda: (tables.as_markdown if asked.format == "markdown" else tables.as_text)(report)
    )


@operation("Report a canonical file's state in each locale", editor_command="uds.showVariants")
def show_variants(call: Call, asked: Arguments) -> Outcome[None]:
    found = translations(call.project, call.path)
    text = tables.locale_list(call.project, found) + "\n"
    return Outcome(None, lambda: text, report="translations.md", summary=tables.tally(found))


def _narrowed(report: Coverage, asked: CoverageQuery) -> Coverage:
    locales = [tag for tag in report.locales if asked.locale.lower() in ("", tag.lower())]
    if asked.locale and not locales:
        known = ", ".join(report.locales) or "none"
        raise UserError(f"There is no locale `{asked.locale}`. There are: {known}.")
    files = []
    for row in report.files:
        kept = {tag: one for tag, one in row.variants.items() if tag in locales and one.state in asked.states}
        files += [FileCoverage(row.path, kept)] if kept else []
    return Coverage(locales, {tag: report.summary[tag] for tag in locales}, files[asked.offset :])


def _compared(project: Project, report: Coverage) -> Outcome[Coverage]:
    doc = project.workspace.document(os.path.join(project.root, _KEPT_AT))
    if doc and doc.text.split() == tables.as_markdown(report).split():
        return Outcome(report, lambda: f"{_KEPT_AT} is up to date.")
    state = "is stale" if doc else "is missing or unreadable"
    advice = f"From the project's root, run: uds-lsp coverage --format markdown > {_KEPT_AT}"
    return Outcome(report, warnings=[f"{_KEPT_AT} {state}. {advice}"], status=1)
