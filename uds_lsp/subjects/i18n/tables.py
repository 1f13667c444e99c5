"""Coverage as text for a person: of a project, and of one file."""

from collections import Counter

from msgspec.structs import replace

from uds_lsp.base.wording import count, printable_line
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.coverage import STATES, Coverage, FileCoverage, Translation, summed_up
from uds_lsp.subjects.i18n.verdict import basis_of
from uds_lsp.syntax.markdown import escape

SIGNATURE = "Written by `uds-lsp coverage"  # By this we know a kept table for ours.


def _states(report: Coverage, row: FileCoverage) -> list[str]:
    return [row.variants[tag].state if tag in row.variants else "" for tag in report.locales]


def _totals(report: Coverage) -> list[list[str]]:
    rows = [[tag, *(str(counts[state]) for state in STATES)] for tag, counts in report.summary.items()]
    return [["Locale", *(state.title() for state in STATES)], *rows]


def as_text(report: Coverage) -> str:
    """Return the summary and then the files. For one locale, each has its reason too."""

    def table(rows: list[list[str]]) -> str:
        rows = [list(map(printable_line, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    if not report.locales:
        return "No file here has a translation. One goes under locales/<tag>/, or in README.<tag>.md."
    alone = len(report.locales) == 1
    rows = [
        [
            row.path,
            *_states(report, row),
            str(row.to_do or ""),
            *(one.reason for one in row.variants.values() if alone),
        ]
        for row in report.files
    ]
    files = (
        table([["File", *report.locales, "To do", *["Why"] * alone], *rows])
        if rows
        else "No file is in that state."
    )
    return "\n\n".join(filter(None, (table(_totals(report)), unproven(report), files)))


def unproven(report: Coverage) -> str:
    """Return a note on the translations that are current only as far as we can see, if there are any."""
    number = sum(_lacks_proof(one) for row in report.files for one in row.variants.values())
    return (
        f"With no hash or history, new wording would not show in {count(number, 'current translation')}."
        if number
        else ""
    )


def _lacks_proof(one: Translation) -> bool:
    return one.state == "current" and not {"hash", "history"}.intersection(one.evidence)


def as_markdown(report: Coverage) -> str:
    """Return the table to keep in a repository. It holds no date, so it changes only with the coverage."""

    def table(rows: list[list[str]]) -> str:
        lines = [f"| {' | '.join(map(escape, row))} |" for row in rows]
        return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])

    intro = f"{SIGNATURE} --format markdown`. Do not edit it by hand."
    rows = sorted([row.path, *_states(report, row)] for row in report.files)
    files = table([["File", *report.locales], *rows])
    return f"# Translation coverage\n\n{intro}\n\n{table(_totals(report))}\n\n{files}"


def with_kept_drift(report: Coverage, kept: str) -> Coverage:
    """Return the coverage with the drift that a kept table has and that a thin clone cannot see."""
    lines = ([cell.strip() for cell in line.strip(" |").split(" | ")] for line in kept.splitlines())
    cells = {name: states for name, *states in lines}
    rows = []
    for row in report.files:
        states = dict(zip(cells.get("File", ()), cells.get(escape(row.path), ()), strict=False))
        hidden = [
            tag
            for tag, one in row.variants.items()
            if _lacks_proof(one) and states.get(escape(tag)) == "drifted"
        ]
        drifted = {tag: replace(row.variants[tag], state="drifted") for tag in hidden}
        rows.append(FileCoverage(row.path, row.variants | drifted))
    return summed_up(rows)


def locale_list(project: Project, found: dict[str, Translation]) -> str:
    def line(locale: str, one: Translation) -> str:
        where = "" if one.state == "missing" else f" · {escape(project.workspace.relative(one.path))}"
        why = one.reason.replace("`", "") or basis_of(one.evidence).capitalize() * (one.state == "current")
        return f"- **{locale}**: {one.state}{where}" + (f". {escape(why)}." if why else "")

    return "Translations\n\n" + "\n".join(line(locale, one) for locale, one in found.items())


def tally(found: dict[str, Translation]) -> str:
    if len(found) <= 4:
        return " · ".join(f"{locale} {one.state}" for locale, one in found.items())
    states = Counter(one.state for one in found.values())
    return " · ".join(f"{states[state]} {state}" for state in STATES if states[state])
