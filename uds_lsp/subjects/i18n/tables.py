"""Coverage as text for a person: of a project, and of one file."""

from collections import Counter

from uds_lsp.base.wording import printable_line
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.coverage import STATES, Coverage, Translation
from uds_lsp.syntax.markdown import escape

SIGNATURE = "Written by `uds-lsp coverage"  # By this we know a kept table for ours.


def _files(report: Coverage) -> list[list[str]]:
    rows = [
        [row.path, *(row.variants[tag].state if tag in row.variants else "" for tag in report.locales)]
        for row in report.files
    ]
    return [["File", *report.locales], *rows]


def _totals(report: Coverage) -> list[list[str]]:
    rows = [[tag, *(str(counts[state]) for state in STATES)] for tag, counts in report.summary.items()]
    return [["Locale", *(state.title() for state in STATES)], *rows]


def as_text(report: Coverage) -> str:
    def table(rows: list[list[str]]) -> str:
        rows = [list(map(printable_line, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    if not report.files:
        return "No file here has a translation. Variants go under locales/<tag>/."
    return f"{table(_files(report))}\n\n{table(_totals(report))}"


def as_markdown(report: Coverage) -> str:
    """Return the table to keep in a repository. It holds no date, so it changes only with the coverage."""

    def table(rows: list[list[str]]) -> str:
        lines = [f"| {' | '.join(map(escape, row))} |" for row in rows]
        return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])

    intro = f"{SIGNATURE} --format markdown`. Do not edit it by hand."
    return f"# Translation coverage\n\n{intro}\n\n{table(_totals(report))}\n\n{table(_files(report))}"


def locale_list(project: Project, found: dict[str, Translation]) -> str:
    def line(locale: str, one: Translation) -> str:
        where = "" if one.state == "missing" else f" · {escape(project.workspace.relative(one.path))}"
        return f"- **{locale}**: {one.state}{where}" + (
            f". {escape(one.reason.replace('`', ''))}." if one.reason else ""
        )

    return "Translations\n\n" + "\n".join(line(locale, one) for locale, one in found.items())


def tally(found: dict[str, Translation]) -> str:
    if len(found) <= 4:
        return " · ".join(f"{locale} {one.state}" for locale, one in found.items())
    states = Counter(one.state for one in found.values())
    return " · ".join(f"{states[state]} {state}" for state in STATES if states[state])
