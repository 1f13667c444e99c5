"""Feedback on an entry: its confidence, its counts and its log."""

from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Outcome
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.schema import ENTRY, INVALID, NEEDS_REVISION, RESULTS, VALID, choice
from uds_lsp.subjects.memory.entries.secrets import storable
from uds_lsp.subjects.memory.review.cards import STATES, Card, card
from uds_lsp.subjects.memory.sharing.pushes import count_pushes
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing.draft import draft_of, surfaced_stats
from uds_lsp.syntax.yaml.values import Value

STEPS = {
    VALID: Decimal("0.05"),
    INVALID: Decimal("-0.15"),
    NEEDS_REVISION: -Decimal(str(lifecycle.REVISION_COST)),
}
_BONUS = Decimal("0.05")


class Judged(Struct, frozen=True):
    result: str
    before: float
    after: float
    bonus: bool  # For a third `valid` in a row.
    entry: Card


def give_feedback(
    project: Project,
    store: Store,
    id: str,
    result: str,
    note: str = "",
    *,
    shown: bool = False,
) -> Outcome[Judged]:
    """Plan a verdict.

    `shown` also counts a surfacing, for an editor's hint, which wrote nothing when it appeared.
    """
    result, note = choice("result", result, RESULTS), storable("note", note)
    draft = draft_of(project, lookup.holding(project, store, id))
    entry = lookup.find_entry(draft.store, id)
    refuse_faulty(entry)
    bonus = result == VALID and (lifecycle.streak(entry, VALID) + 1) % lifecycle.STREAK == 0
    moved = Decimal(str(entry.confidence)) + STEPS[result] + _BONUS * bonus
    after = float(min(Decimal(1), max(Decimal(0), moved)).quantize(Decimal("0.01"), ROUND_HALF_UP))
    stats = surfaced_stats(entry, 1, today().isoformat()) if shown else {}
    if shown:  # At once, since the editor asks for hints again as soon as it has the edit.
        with suppress(UserError):
            count_pushes([entry], times=0)
    if result == VALID:
        stats["times_useful"] = entry.times_useful + 1
    elif result == INVALID:
        stats["times_not_useful"] = entry.times_not_useful + 1
    values: dict[str, Value] = {"confidence": after, **({"stats": stats} if stats else {})}
    values["feedback"] = [verdict(today().isoformat(), result, note)]
    draft.update({entry: values})
    changed, settings = lookup.find_entry(draft.store, id), project.workspace.settings.memory
    judged = Judged(result, entry.confidence, after, bonus, card(project, changed, full=False))
    silenced = lifecycle.is_trusted(entry, settings) and not lifecycle.is_trusted(changed, settings)
    notice = f" Below {settings.min_confidence:g}, it no longer comes up by itself." if silenced else ""
    return Outcome(
        judged,
        lambda: _summary(judged) + notice,
        draft.change(),
        summary=f"Noted as {result}",
        then=draft.note_written,
    )


def _summary(outcome: Judged) -> str:
    entry = outcome.entry
    notes = ["with the bonus for three in a row"] if outcome.bonus else []
    notes += ["proven"] if entry.state == "proven" else []
    line = ", ".join([f"{entry.id}: confidence {outcome.before:g} -> {outcome.after:g}", *notes])
    return f"{line}. Now {STATES[entry.state]}: {'; '.join(entry.reasons)}." if entry.reasons else f"{line}."


def verdict(date: str, result: str, note: str) -> dict[str, Value]:
    return {key: text for key, text in (("date", date), ("result", result), ("note", note)) if text}


def refuse_faulty(entry: Entry) -> None:
    """Refuse an entry with an unreadable count, which must not be overwritten by one from zero."""
    for name in entry.faulty:
        if name in ("confidence", "stats", "feedback", *ENTRY["stats"].fields):
            raise UserError(
                f"`{name}` of {entry.id} cannot be read, so it is left alone. Run `uds-lsp check`."
            )
