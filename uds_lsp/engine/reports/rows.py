"""Findings as plain data, for the command line and the assistants' server."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Safety, Severity
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.syntax.lines import Lines
from uds_lsp.workspace.disk import UnreadableError, read_text, relative
from uds_lsp.workspace.roles import Role

if TYPE_CHECKING:
    from uds_lsp.subjects.memory.entries.masking import Mask

_MAX_FIXES = 5


class FileFindings(Struct, frozen=True):
    """Every report is made from these, so none can show a memory's credentials."""

    path: str
    lines: Lines
    findings: list[Finding]
    mask: "Mask | None" = None
    new: list[Finding] | None = None  # With `--since`, those of the findings that the ref did not have.

    def shown_text(self) -> str:
        """Return the file's text as a report may quote it, or "" if it cannot be read."""
        return self.mask.blanked() if self.mask else _text_of(self.path)

    def message_of(self, finding: Finding) -> str:
        return self.mask.over(finding.message, finding.span) if self.mask else finding.message


def file_findings(
    project: Project, path: str, findings: list[Finding], new: list[Finding] | None = None
) -> FileFindings:
    file = project.known_file(path)
    return FileFindings(path, project.text_facts(file).lines, findings, mask_for(project, file), new)


def mask_for(project: Project, file: File) -> "Mask | None":
    """Return the mask of a memory's file, or None for a file that is known to need none."""
    facts = project.facts(MemoryFacts, file)
    is_clean = facts and not (facts.index or facts.secrets)  # Only a file of entries has been searched.
    return mask_of(_text_of(file.path)) if file.place.role is Role.MEMORY and not is_clean else None


def mask_of(text: str) -> "Mask":
    from uds_lsp.subjects.memory.entries.masking import Mask
    from uds_lsp.subjects.memory.entries.secrets import secrets_in

    return Mask(text, secrets_in(text))


def _text_of(path: str) -> str:
    try:
        return read_text(path)
    except UnreadableError:
        return ""


class PlannedFix(Struct, frozen=True):
    title: str
    safety: Safety
    diff: str  # Empty for a fix that is too slow to plan unasked, or whose diff would show a credential.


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
    new: bool | UnsetType = UNSET  # With `--since`: whether the ref did not have it.


def rows(results: list[FileFindings], folder: str) -> Iterator[Row]:
    for result in results:
        lines, file = result.lines, relative(result.path, folder)
        new = set(map(id, result.new or ()))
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
                result.message_of(finding),
                best_fix(finding),
                new=UNSET if result.new is None else id(finding) in new,
            )


def summary(found: list[Row]) -> dict[str, int]:
    counts = Counter(row.severity for row in found)
    return {
        "errors": counts[Severity.ERROR],
        "warnings": counts[Severity.WARN],
        "infos": counts[Severity.INFO],
    }


class RuleCount(Struct, frozen=True):
    rule: str
    severity: Severity
    count: int
    fixable: int  # By `--fix`, with or without `--unsafe-fixes`.


def counts_by_rule(found: list[Row]) -> list[RuleCount]:
    """Return the number of findings of each rule and severity, the gravest and most frequent first."""
    counts = Counter((row.rule, row.severity) for row in found)
    fixable = Counter((row.rule, row.severity) for row in found if row.fix in (Safety.SAFE, Safety.UNSAFE))
    rules = (RuleCount(*key, number, fixable[key]) for key, number in counts.items())
    return sorted(rules, key=lambda one: (list(Severity).index(one.severity), -one.count, one.rule))


def with_fixes(project: Project, row: Row, finding: Finding) -> Row:
    from uds_lsp.engine.fixing import plan
    from uds_lsp.engine.reports.patches import patch_of

    fixes = []
    for fix in [*finding.fixes, *(finding.suggest() if finding.suggest else ())][:_MAX_FIXES]:
        with suppress(UserError):
            change = [] if fix.slow else plan(project, fix)
            diffs = [patch_of(project.workspace, file, project.root) for file in change]
            diff = "" if None in diffs else "".join(filter(None, diffs))
            fixes.append(PlannedFix(fix.title, fix.safety, diff))
    return replace(row, fixes=fixes)
