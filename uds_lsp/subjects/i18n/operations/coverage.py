"""`uds-lsp coverage`, and the states of one file's translations."""

import os
from typing import Annotated, Literal

from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import printable_line
from uds_lsp.index.history import History
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.subjects.i18n import tables
from uds_lsp.subjects.i18n.coverage import STATES, Coverage, State, coverage_of, narrowed, translations
from uds_lsp.syntax.text import line_ending, with_line_ending
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Binary, FileChange
from uds_lsp.workspace.commits import is_thin
from uds_lsp.workspace.disk import read_bytes, relative
from uds_lsp.workspace.git import in_repository
from uds_lsp.workspace.tracked import TrackedWorkspace

_KEPT_AT = "locales/COVERAGE.md"
_SUMMARY = "List the canonical files by locale: current, drifted or missing"


class CoverageOrder(Arguments, frozen=True):
    format: Literal["text", "markdown", "json"] = "text"
    locale: Annotated[str, argument("Only this locale, such as zh-TW.", metavar="TAG")] = ""
    state: Annotated[
        tuple[State, ...], argument("List only the files in this state.", commas=True, metavar="STATE")
    ] = ()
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
    if asked.check or asked.output:
        if asked.locale or asked.state:
            raise UserError("The kept table has every file, so --locale and --state do not apply to it.")
        return _kept(call, coverage_of(project), asked)
    report = narrowed(coverage_of(project), asked.locale, asked.state or STATES)
    return Outcome(
        report, lambda: (tables.as_markdown if asked.format == "markdown" else tables.as_text)(report)
    )


@operation(_SUMMARY, tool="translation_coverage", request="uds/coverage", each_project=True)
def coverage(call: Call, asked: CoverageQuery) -> Outcome[Coverage]:
    """Each locale's current, drifted and missing translations, with reasons, most work first."""
    report = coverage_of(call.project)
    if call.caller is not Caller.SERVICE:
        return Outcome(report)
    report = narrowed(report, asked.locale, asked.states)
    return Outcome(replace(report, files=report.files[asked.offset :]))


@operation("Report a canonical file's state in each locale", editor_command="uds.showVariants")
def show_variants(call: Call, asked: Arguments) -> Outcome[None]:
    found = translations(call.project, call.path)
    text = tables.locale_list(call.project, found) + "\n"
    return Outcome(None, lambda: text, report="translations.md", summary=tables.tally(found))


def _kept(call: Call, report: Coverage, asked: CoverageOrder) -> Outcome[Coverage]:
    """Compare or write the table that is kept in a file. One that something else wrote is left alone."""
    import shlex

    from uds_lsp.workspace.writes import inside

    root = call.project.root
    path = inside(
        root, os.path.join(call.path, asked.output) if asked.output else os.path.join(root, _KEPT_AT)
    )
    name = printable_line(relative(path, call.path))
    if disk.exists(path) and not disk.isfile(path):
        raise UserError(f"{name} is not a file.")
    saved = read_bytes(path) if disk.exists(path) else None
    # Windows PowerShell's `>` makes UTF-16, and such a table is ours all the same.
    text = (saved or b"").decode("utf-8-sig", "replace")
    if text.strip() and tables.SIGNATURE not in text.replace("\0", ""):
        foreign = f"{name} was not written by uds-lsp, so it is"
        if asked.check:
            return Outcome(report, warnings=[f"{foreign} not compared. Keep ours elsewhere with --output."])
        raise UserError(f"{foreign} left alone. Name another file, or delete it first.")
    head = History.of(call.project).head()
    if is_thin(root, head) if head else in_repository(root):  # The table may know more than git tells here.
        report = tables.with_kept_drift(report, text)
    table = tables.as_markdown(report) + "\n"
    if text.split() == table.split():
        return Outcome(report, lambda: f"{name} is up to date.")
    if asked.check:
        command = shlex.join(["uds-lsp", "coverage", *["--tracked"] * asked.tracked, "--output", name])
        state = "missing" if saved is None else "stale"
        return Outcome(report, warnings=[f"{name} is {state}. Run: {command}"], status=1)
    data = with_line_ending(table, line_ending(text)).encode()
    return Outcome(report, lambda: f"Wrote {name}.", [FileChange(path, None, binary=Binary(saved, data))])
