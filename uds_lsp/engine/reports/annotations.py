"""Findings as the annotations of GitHub Actions."""

from uds_lsp.base.wording import printable
from uds_lsp.engine.reports.rows import Row
from uds_lsp.index.rules import Severity

_LEVELS = {Severity.ERROR: "error", Severity.WARN: "warning", Severity.INFO: "notice"}


def annotations(found: list[Row]) -> str:
    lines = []
    for row in found:
        columns = f",col={row.column},endColumn={row.end_column}" if row.line == row.end_line else ""
        place = f"file={_property(row.file)},line={row.line},endLine={row.end_line}{columns}"
        lines.append(f"::{_LEVELS[row.severity]} {place},title={_property(row.rule)}::{_data(row.message)}\n")
    return "".join(lines)


def message(severity: Severity, text: str) -> str:
    """Return an annotation that is about no file."""
    return f"::{_LEVELS[severity]} title=uds-lsp::{_data(text)}"


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
