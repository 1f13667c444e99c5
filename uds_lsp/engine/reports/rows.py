"""Findings as plain data, for the command line and the assistants' server."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Safety, Severity
from uds_lsp.syntax.lines import Lines
from uds_lsp.workspace.changes import diff_of
from uds_lsp.workspace.disk import relative

_MAX_FIXES = 5


class FileFindings(Struct, frozen=True):
    path: str
    lines: Lines
    findings: list[Finding]


class PlannedFix(Struct, frozen=True):
    title: str
    safety: Safety
    diff: str  # Empty for a fix that is too slow to plan unasked.


def best_fix(finding: Finding) -> Safety | None:
    if not finding.fixes:
        return Safety.MANUAL if finding.suggest else None
    offered = {fix.safety for fix in finding.fixes}
    return next((safety for safety in Safety if safety in offered), None)


class Row(Struct, frozen=True, rename="camel"):
    """Lines and columns start at 1, and columns count code points."""

    rule: str
    severity: Severity
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    fix: Safety | None
    fixes: list[PlannedFix] | UnsetType = UNSET  # For an assistant.


def rows(results: list[FileFindings], folder: str) -> Iterator[Row]:
    for result in results:
        lines, file = result.lines, relative(result.path, folder)
        for finding in result.findings:
            places = (*lines.position(finding.span.start), *lines.position(finding.span.end))
            line, column, end_line, end_column = (number + 1 for number in places)
            yield Row(
                finding.rule,
                finding.severity,
                file,
                line,
                column,
                end_line,
                end_column,
                finding.message,
                best_fix(finding),
            )


def summary(found: list[Row]) -> dict[str, int]:
    counts = Counter(row.severity for row in found)
    return {
        "errors": counts[Severity.ERROR],
        "warnings": counts[Severity.WARN],
        "infos": counts[Severity.INFO],
    }


def with_fixes(project: Project, row: Row, finding: Finding) -> Row:
    from uds_lsp.engine.fixing import plan

    fixes = []
    for fix in [*finding.fixes, *(finding.suggest() if finding.suggest else ())][:_MAX_FIXES]:
        with suppress(UserError):
            diffs = (diff_of(file, project.root) for file in ([] if fix.slow else plan(project, fix)))
            fixes.append(PlannedFix(fix.title, fix.safety, "".join(diffs)))
    return replace(row, fixes=fixes)
