"""Findings as text for a person, each with its line."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator

from uds_lsp.base.wording import count, printable, printable_line
from uds_lsp.engine.reports.rows import FileFindings, Row, best_fix, counts_by_rule
from uds_lsp.index.rules import Finding, Safety, Severity
from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import line_at
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.disk import relative

_COLOURS = {Severity.ERROR: "1;31", Severity.WARN: "1;33", Severity.INFO: "1;36"}
_CONTEXT = 50  # Characters shown on each side of a finding in a long line.


def listed(results: list[FileFindings], here: str, *, infos: bool) -> list[str]:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def paint(text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if coloured else text

    out: list[str] = []
    for result in results:
        shown = [finding for finding in result.findings if infos or finding.severity is not Severity.INFO]
        text, lines = result.shown_text() if shown else "", result.lines
        for finding in shown:
            line, column = lines.position(finding.span.start)
            colour, fix = _COLOURS[finding.severity], best_fix(finding)
            place = paint(printable_line(f"{relative(result.path, here)}:{line + 1}:{column + 1}:"), "1")
            note = f" [{fix} fix]" if fix and fix is not Safety.MANUAL else ""
            out += (
                f"{place} {paint(finding.severity, colour)} {finding.rule}{note}",
                f"  {printable_line(result.message_of(finding))}",
            )
            if text:
                before, fault, after = _excerpt(text, finding)
                marks = " " * _width(before) + paint("^" * max(1, _width(fault)), colour)
                out += (printable(f"{line + 1:>6} | {before}{fault}{after}").rstrip(), f"{'':>6} | {marks}")
            out.append("")
    return out


def changed_lines(change: Change, here: str) -> Iterator[str]:
    """Name each line that a fix changed, or added lines before, as it was numbered."""
    for file in sorted(change, key=lambda file: file.path):
        lines = Lines.of(file.before or "")
        numbers = [str(lines.position(edit.start)[0] + 1) for edit in file.edits]
        yield printable_line(f"Fixed {relative(file.path, here)}:{','.join(dict.fromkeys(numbers))}")


def statistics(found: list[Row]) -> list[str]:
    """Return a line for each rule, with its number of findings."""
    rules = counts_by_rule(found)
    width = max((len(one.rule) for one in rules), default=0)
    lines = (
        f"{one.count:>6,}  {one.severity:<5}  {one.rule:<{width}}  "
        + (f"{one.fixable:,} fixable" if one.fixable else "")
        for one in rules
    )
    return [*map(str.rstrip, lines), ""] if rules else []


def totals(
    found: list[Row], checked: int, fixed: int | None, *, infos: bool, whole: bool, hidden: bool
) -> list[str]:
    """Return the closing lines. `whole` is False if a rule or a reader failed.

    `hidden` says that the baseline has findings in these files.
    """
    severities, fixes = Counter(finding.severity for finding in found), Counter(row.fix for row in found)
    lines = [] if fixed is None else [f"Applied {count(fixed, 'fix', 'fixes')}."]
    if severities[Severity.INFO] and not infos:
        rules = Counter(finding.rule for finding in found if finding.severity is Severity.INFO)
        listed = ", ".join(f"{number} {rule}" for rule, number in rules.most_common())
        lines.append(f"{count(rules.total(), 'info')} ({listed}). List them with --show-infos.")
    counted = (
        f"{count(severities[Severity.ERROR], 'error')} and {count(severities[Severity.WARN], 'warning')}"
    )
    clean = "No new findings" if hidden else "No findings"
    verdict = (counted if found else clean) if whole else f"The check is incomplete. It found {counted}"
    lines.append(f"{verdict} in {count(checked, 'file')}.")
    options = ((fixes[Safety.SAFE], "--fix"), (fixes[Safety.UNSAFE], "--fix --unsafe-fixes"))
    if offers := [f"{number:,} with {option}" for number, option in options if number]:
        lines.append(f"Fixable: {', and '.join(offers)}. Preview with --diff.")
    return lines


def _excerpt(text: str, finding: Finding) -> list[str]:
    """Return the finding's first line, in three parts: before, at and after the fault."""
    start = finding.span.start
    base = max(0, start - _CONTEXT - 1)
    window = text[base : start + 3 * _CONTEXT]
    line, at = line_at(window, start - base), start - base
    end = min(line.end, finding.span.end - base, at + 2 * _CONTEXT - 20)
    before, after = window[line.start : at], window[end : line.end]
    before = "…" + before[-_CONTEXT:] if len(before) > _CONTEXT else before
    after = after[:_CONTEXT] + "…" if len(after) > _CONTEXT else after
    return [printable_line(part).replace("\t", "    ") for part in (before, window[at:end], after)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else not unicodedata.combining(char) for char in text
    )
