"""Findings for programs: SARIF 2.1.0 and GitHub's annotations."""

from collections.abc import Mapping

import msgspec

from uds_lsp import __version__
from uds_lsp.engine.reports.rows import Row
from uds_lsp.index.rules import Rule, Severity


def sarif(found: list[Row], known: Mapping[str, Rule]) -> str:
    from urllib.parse import quote

    levels = {Severity.ERROR: "error", Severity.WARN: "warning", Severity.INFO: "note", Severity.HINT: "note"}
    numbers = {id: number for number, id in enumerate(known)}
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.doc.partition("\n")[0]},
            "help": {"text": rule.doc, "markdown": rule.doc},
            "defaultConfiguration": {"level": levels[rule.severity]},
        }
        for rule in known.values()
    ]

    def result(row: Row) -> dict[str, object]:
        region = {
            "startLine": row.line,
            "startColumn": row.column,
            "endLine": row.end_line,
            "endColumn": row.end_column,
        }
        place = {"artifactLocation": {"uri": quote(row.file, errors="surrogateescape")}, "region": region}
        # In SARIF's plain text, brackets make links and braces placeholders.
        text = (
            row.message.replace("\\", "\\\\")
            .replace("[", "\\[")
            .replace("]", "\\]")
            .replace("{", "{{")
            .replace("}", "}}")
        )
        return {
            "ruleId": row.rule,
            "ruleIndex": numbers[row.rule],
            "level": levels[row.severity],
            "message": {"text": text},
            "locations": [{"physicalLocation": place}],
        }

    run = {
        "tool": {"driver": {"name": "uds-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(result, found)),
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return msgspec.json.format(msgspec.json.encode(log), indent=2).decode() + "\n"


def github(found: list[Row]) -> str:
    def data(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    def value(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    levels = {Severity.ERROR: "error", Severity.WARN: "warning", Severity.INFO: "notice"}
    lines = []
    for row in found:
        columns = f",col={row.column},endColumn={row.end_column}" if row.line == row.end_line else ""
        place = f"file={value(row.file)},line={row.line},endLine={row.end_line}{columns}"
        lines.append(f"::{levels[row.severity]} {place},title={value(row.rule)}::{data(row.message)}\n")
    return "".join(lines)
