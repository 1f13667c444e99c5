"""The sections of the Action's summary, as Markdown in which users' text stays text."""

from collections.abc import Collection, Sequence

from uds_lsp.base.wording import count, printable, shorten
from uds_lsp.engine.operations.check import Checked
from uds_lsp.engine.reports.rows import Row, summary
from uds_lsp.subjects.i18n.coverage import Coverage
from uds_lsp.syntax.markdown import escape

# GitHub drops a summary of more than 1 MiB.
_MAX_ROWS, _MAX_CELL, _MAX_IMPACT = 100, 300, 60_000


def findings_section(new: list[Row], checked: Checked, base: str, caveats: Sequence[str]) -> str:
    counts = summary(new)
    numbers = (
        f"{count(counts['errors'], 'error')}, {count(counts['warnings'], 'warning')} "
        f"and {count(counts['infos'], 'info')}"
    )
    where = f"since {base[:10]}" if base else "in the whole project"
    sentences = [f"{numbers if new else 'No new findings'} {where}."]
    if older := len(checked.findings) - len(new):
        sentences.append(f"The same files have {count(older, 'older finding')}.")
    if hidden := checked.summary.get("baselined"):
        sentences.append(f"The baseline hides {count(hidden, 'finding')}.")
    rows = [(row.severity, f"{row.file}:{row.line}", row.rule, row.message) for row in new]
    parts = ["## New findings", *(f"**{one}**" for one in caveats), " ".join(sentences)]
    return "\n\n".join([*parts, *_table(("Severity", "Place", "Rule", "Message"), rows)])


def translations_section(coverage: Coverage, changed: Collection[str]) -> str:
    """Return the variants that are behind a canonical file which has changed."""
    rows = [
        (file.path, locale, variant.path, variant.reason)
        for file in coverage.files
        if file.path in changed
        for locale, variant in file.variants.items()
        if variant.state == "drifted"
    ]
    table = _table(("Changed file", "Locale", "Translation", "Why"), rows)
    none = "No translation of a changed file is known to be behind it."
    return "\n\n".join(["## Translations left behind", *(table or [none])])


def specs_section(impact: str) -> str:
    """Return the Markdown of `uds-lsp impact` under our heading."""
    if len(impact) > _MAX_IMPACT:
        impact = (
            impact[:_MAX_IMPACT].rpartition("\n")[0] + "\n\nThe rest is cut. Run `uds-lsp impact --since`."
        )
    return f"## Specs affected\n\n{impact.strip()}"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the paragraphs of a table, or none if it has no rows."""
    cells = ([escape(printable(shorten(cell, _MAX_CELL))) for cell in row] for row in rows[:_MAX_ROWS])
    table = "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *cells))
    more = [f"And {len(rows) - _MAX_ROWS:,} more."] if len(rows) > _MAX_ROWS else []
    return [table, *more] if rows else []
