"""Findings as a SARIF 2.1.0 log, with what GitHub's code scanning asks for."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import reduce
from urllib.parse import quote

import msgspec

from uds_lsp import __version__
from uds_lsp.base.wording import printable_json, shorten
from uds_lsp.engine.reports.rows import FileFindings, Row, rows
from uds_lsp.index.rules import Rule, Severity
from uds_lsp.workspace.disk import has_bom

MAX_RESULTS = 25_000  # GitHub rejects a log with more.
_MAX_DESCRIPTION = 1000
_HASHED = 100
_LEVELS = {Severity.ERROR: "error", Severity.WARN: "warning", Severity.INFO: "note", Severity.HINT: "note"}


def sarif(results: list[FileFindings], folder: str, known: Mapping[str, Rule], *, whole: bool) -> str:
    """Return the log. `whole` is False if a rule or a reader failed."""
    numbers = {id: number for number, id in enumerate(known)}
    found = [pair for result in results for pair in _with_fingerprints(result, folder)]
    if len(found) > MAX_RESULTS:
        found = sorted(found, key=lambda pair: list(Severity).index(pair[0].severity))[:MAX_RESULTS]
    driver = {"name": "uds-lsp", "version": __version__, "rules": list(map(_descriptor, known.values()))}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": whole}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(row, numbers[row.rule], fingerprint) for row, fingerprint in found],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return printable_json(msgspec.json.format(msgspec.json.encode(log), indent=2).decode()) + "\n"


def _descriptor(rule: Rule) -> dict[str, object]:
    level = _LEVELS[rule.severity]
    prose = re.split(r"\n\n(?:```|\*\*|\|)", rule.doc)[0]  # Up to the first example, fix or table.
    return {
        "id": rule.id,
        "name": "".join(word.title() for word in re.split("[:-]", rule.id)),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": shorten(prose, _MAX_DESCRIPTION)},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {"level": level},
        "properties": {
            "tags": [rule.id.partition(":")[0]],
            "problem.severity": "recommendation" if level == "note" else level,
        },
    }


def _result(row: Row, rule_number: int, fingerprint: str) -> dict[str, object]:
    region = {
        "startLine": row.line,
        "startColumn": row.column,
        "endLine": row.end_line,
        "endColumn": row.end_column,
    }
    place = {"artifactLocation": {"uri": quote(row.file, errors="surrogateescape")}, "region": region}
    # In SARIF's plain text, brackets make links and braces placeholders.
    text = re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", row.message))
    return {
        "ruleId": row.rule,
        "ruleIndex": rule_number,
        "level": _LEVELS[row.severity],
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    }


def _with_fingerprints(result: FileFindings, folder: str) -> list[tuple[Row, str]]:
    found, text = list(rows([result], folder)), result.shown_text()
    bom = "\ufeff" * (bool(text) and has_bom(result.path))
    hashes = dict(_line_hashes(bom + text, {row.line for row in found}))
    return [(row, hashes.get(row.line, f"0:{row.line}")) for row in found]


def _line_hashes(text: str, wanted: Collection[int]) -> Iterator[tuple[int, str]]:
    """Yield these lines' numbers and fingerprints, which stay the same when other lines move them.

    They are those that GitHub's upload action works out, since it warns about any other: a hash of the
    next 100 UTF-16 units that are not blanks, and how often the file has had those units so far.
    """
    dense = re.sub(r"\r\n?", "\n", text).replace(" ", "").replace("\t", "") + "\uffff" + "\0" * _HASHED
    seen, start = Counter[bytes](), 0
    for number in range(1, max(wanted) + 1):
        units = dense[start : start + _HASHED].encode("utf-16")[2 : 2 + 2 * _HASHED]
        seen[units] += 1
        if number in wanted:
            total = reduce(lambda total, unit: (total * 37 + unit) % 2**64, memoryview(units).cast("H"), 0)
            yield number, f"{total:x}:{seen[units]}"
        if not (start := dense.find("\n", start) + 1):
            return
