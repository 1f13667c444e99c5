"""An entry as every front end gives it, and as people read it."""

from datetime import date
from typing import Literal

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.schema import PERSONAL_PREFIX
from uds_lsp.subjects.memory.review import advice

State = Literal["active", "proven", "revise", "retire", "stale", "retired"]
STATES: dict[State, str] = {
    "active": "active",
    "proven": "proven",
    "revise": "flagged for review",
    "retire": "flagged for retirement",
    "stale": "stale",
    "retired": "retired",
}


class Card(Struct, frozen=True, omit_defaults=True):
    """Fields keep the standard's names."""

    id: str
    insight: str
    category: str
    confidence: float
    state: State
    hit_rate: float | None
    created_at: str
    tags: tuple[str, ...]
    path: str  # From the project's root, or absolute for a personal lesson.
    line: int
    reasons: tuple[str, ...] = ()  # For its state.
    relevance: float | None = None
    context: str = ""
    anti_pattern: str = ""
    resolution: str = ""
    example: dict[str, str] = {}
    languages: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    every_use: bool = False


def card(project: Project, entry: Entry, relevance: float | None = None, *, full: bool = True) -> Card:
    state, reasons = _state(project, entry, today())
    rate = lifecycle.hit_rate(entry)
    example = {name: code for name, code in (("bad", entry.bad), ("good", entry.good)) if code}
    texts = (entry.context, entry.anti_pattern, entry.resolution)
    details = (*texts, example, entry.languages, entry.related, entry.every_use)
    return Card(
        entry.id,
        entry.insight,
        entry.category,
        entry.confidence,
        state,
        None if rate is None else round(rate, 2),
        entry.created_at,
        entry.tags,
        entry.path if entry.id.startswith(PERSONAL_PREFIX) else project.workspace.relative(entry.path),
        entry.line,
        tuple(reasons),
        None if relevance is None else round(relevance, 2),
        *(details if full else ()),
    )


def standing(card: Card) -> str:
    rate = "never surfaced" if card.hit_rate is None else f"hit rate {card.hit_rate:.0%}"
    state = STATES[card.state] + (f": {'; '.join(card.reasons)}" if card.reasons else "")
    return " · ".join(filter(None, (card.category, f"confidence {card.confidence:g}", rate, state)))


def as_text(card: Card) -> str:
    lines = [standing(card), *(f"{label}: {text}" for label, text in _details(card))]
    lines += (f"{name.title()}: {code}" for name, code in card.example.items())
    heading = f"{card.id}  {' '.join(card.insight.split())}"
    return "\n  ".join([heading, *("\n    ".join(line.splitlines()) for line in lines)])


def as_markdown(card: Card) -> str:
    from uds_lsp.syntax.markdown import escape, fenced  # A command that prints plain text needs no parser.

    parts = [f"**{escape(card.id)}** {escape(card.insight)}", escape(standing(card))]
    parts += (f"**{label}:** {escape(text)}" for label, text in _details(card))
    parts += (f"**{name.title()}:**\n{fenced(code)}" for name, code in card.example.items())
    return "\n\n".join(parts)


def _details(card: Card) -> list[tuple[str, str]]:
    labelled = {
        "Context": card.context,
        "Avoid": card.anti_pattern,
        "Resolution": card.resolution,
        "Tags": ", ".join(card.tags),
    }
    return [(label, text) for label, text in labelled.items() if text]


def _state(project: Project, entry: Entry, now: date) -> tuple[State, list[str]]:
    if entry.archived:
        return "retired", []
    stale = advice.staleness(project, entry, now)
    retire = list(lifecycle.reasons_to_retire(entry, project.workspace.settings.memory, now))
    revise = advice.reasons_to_revise(project, entry)
    if stale or retire or revise:
        return "stale" if stale else "retire" if retire else "revise", [
            *filter(None, [stale]),
            *retire,
            *revise,
        ]
    return "proven" if lifecycle.is_proven(entry) else "active", []
