"""An impact analysis as Markdown, for a pull request."""

from uds_lsp.base.wording import count
from uds_lsp.subjects.code.impact.answer import Analysis, Impact, Reached
from uds_lsp.subjects.code.impact.text import closing
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.relations import WORDING
from uds_lsp.syntax.markdown import escape

_SHOWN_ROWS, _MAX_ROWS = 10, 100  # The rest of a comment's table is folded, and GitHub limits its length.


def as_markdown(result: Impact, analysis: Analysis) -> str:
    by_id = {step.id: step for step in reversed(result.nodes)}
    rows = [_table_row(node, by_id.get(node.id), analysis) for node in analysis.affected[:_MAX_ROWS]]
    head = ["| Document | Reached through | Evidence |", "|---|---|---|"]
    parts = [f"### Impact of {escape(result.node_id)}"]
    if rows:
        parts += [f"{count(len(result.affected), 'document')} may be affected, the likeliest first."]
        parts += ["\n".join([*head, *rows[:_SHOWN_ROWS]])]
    if more := rows[_SHOWN_ROWS:]:
        parts += _folded(f"The next {len(more)}", [*head, *more])
    code = [step.id for step in result.nodes if step.kind in ids.CODE_KINDS and step.hops == 1]
    for title, names in (("Tied code", code), ("Tests to run", result.tests)):
        items = [f"- {_code(name)}" for name in names[:_MAX_ROWS]]
        items += [f"- and {len(names) - _MAX_ROWS:,} more"] * (len(names) > _MAX_ROWS)
        if len(items) > _SHOWN_ROWS:
            parts += _folded(f"{title} ({len(names):,})", items)
        elif items:
            parts += [f"**{title}**", "\n".join(items)]
    return "\n\n".join([*parts, *map(escape, closing(result, analysis))]) + "\n"


def _table_row(node: Node, step: Reached | None, analysis: Analysis) -> str:
    name = f"**{escape(node.id)}** {'(stub)' if node.stub else escape(node.title)}".rstrip()
    if step is None:
        path = analysis.project.workspace.relative(node.path) if node.path else ""
        cells = (name, "its own text", _code(path) if path else "its file was deleted")
    else:
        wording = WORDING[str(step.edge)][step.direction == "in"]
        by_edge = f"{_code(str(step.from_))} {wording} it"
        way = " ← ".join(map(_code, step.chain[:-1])) if isinstance(step.chain, list) else by_edge
        cells = (name, way, "<br>".join(f"{one.wording} at {_code(one.place)}" for one in step.evidence[:2]))
    return "| " + " | ".join(cell.replace("\\|", "|").replace("|", "\\|") for cell in cells) + " |"


def _code(text: str) -> str:
    return escape(text) if "`" in text else f"`{' '.join(text.split())}`"


def _folded(summary: str, lines: list[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", "\n".join(lines), "</details>"]
