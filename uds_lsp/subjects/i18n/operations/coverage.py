"""`uds-lsp coverage`, and the states of one file's translations."""

import os
from typing import Annotated, Literal

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import printable_line
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.subjects.i18n import tables
from uds_lsp.subjects.i18n.coverage import STATES, Coverage, FileCoverage, State, coverage_of, translations
from uds_lsp.syntax.text import line_ending, with_line_ending
from uds_lsp.workspace.changes import Binary, FileChange
from uds_lsp.workspace.disk import read_bytes, relative
from uds_lsp.workspace.tracked import TrackedWorkspace

_KEPT_AT = "locales/COVERAGE.md"
_SUMMARY = "List the canonical files by locale: current, drifted or missing"


class CoverageOrder(Arguments, frozen=True):
    format: Literal["text", "markdown", "json"] = "text"
    output: Annotated[
        str, argument("Write the Markdown table to this file of the project.", metavar="FILE")
    ] = ""
    check: Annotated[bool, argument(f"Fail if {_KEPT_AT}, or the --output file, is stale.")] = False
    tracked: Annotated[bool, argument("Count only the files that git tracks.")] = False


class CoverageQuery(Arguments, frozen=True):
    locale: Annotated[str, argument("Only this locale, such as zh-TW.", only=[Caller.SERVICE])] = ""
    states: Annotated[tuple[State, ...], argument("The states to list.", only=[Caller.SERVICE])] = STATES[1:]
    offset: Offset = 0


@operation(_SUMMARY, "writes", command="coverage")
def coverage_table(call: Call, asked: CoverageOrder) -> Outcome[Coverage]:
    project = call.project
    if asked.tracked and not isinstance(project.workspace, TrackedWorkspace):
        project.workspace = TrackedWorkspace(project.workspace.extent)
    report = coverage_of(project)
    if asked.check or asked.output:
        return _kept(call, report, asked)
    return Outcome(
        report, lambda: (tables.as_markdown if asked.format == "markdown" else tables.as_text)(report)
    )


@operation(_SUMMARY, tool="translation_coverage", request="uds/coverage", each_project=True)
def coverage(call: Call, asked: CoverageQuery) -> Outcome[Coverage]:
    """How many translations each locale has that are current, drifted or missing, and which files those
    are, with the reason for each drift."""
    report = coverage_of(call.project)
    return Outcome(_narrowed(report, asked) if call.caller is Caller.SERVICE else report)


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


def _kept(call: Call, report: Coverage, asked: CoverageOrder) -> Outcome[Coverage]:
    """Compare or write the table that is kept in a file. One that something else wrote is left alone."""
    import shlex

    from uds_lsp.workspace.writes import inside

    root = call.project.root
    path = inside(
        root, os.path.join(call.path, asked.output) if asked.output else os.path.join(root, _KEPT_AT)
    )
    name, table = printable_line(relative(path, call.path)), tables.as_markdown(report) + "\n"
    if os.path.exists(path) and not os.path.isfile(path):
        raise UserError(f"{name} is not a file.")
    saved = read_bytes(path) if os.path.exists(path) else None
    # Windows PowerShell's `>` makes UTF-16, and such a table is ours all the same.
    text = (saved or b"").decode("utf-8-sig", "replace")
    if text.strip() and tables.SIGNATURE not in text.replace("\0", ""):
        foreign = f"{name} was not written by uds-lsp, so it is"
        if asked.check:
            return Outcome(report, warnings=[f"{foreign} not compared. Keep ours elsewhere with --output."])
        raise UserError(f"{foreign} left alone. Name another file, or delete it first.")
    if text.split() == table.split():
        return Outcome(report, lambda: f"{name} is up to date.")
    if asked.check:
        command = shlex.join(["uds-lsp", "coverage", *["--tracked"] * asked.tracked, "--output", name])
        state = "missing" if saved is None else "stale"
        return Outcome(report, warnings=[f"{name} is {state}. Run: {command}"], status=1)
    data = with_line_ending(table, line_ending(text)).encode()
    return Outcome(report, lambda: f"Wrote {name}.", [FileChange(path, None, binary=Binary(saved, data))])
