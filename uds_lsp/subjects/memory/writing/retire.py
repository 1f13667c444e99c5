"""Retire an entry to the archive, or merge it into another and then retire it. Nothing is deleted."""

import os
from collections.abc import Mapping

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Outcome
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import holds_for, language_named, languages_of
from uds_lsp.subjects.memory.entries.schema import ARCHIVE
from uds_lsp.subjects.memory.reading.masked import as_written
from uds_lsp.subjects.memory.review.cards import Card, card
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing import placing
from uds_lsp.subjects.memory.writing.draft import Draft, draft_of
from uds_lsp.subjects.memory.writing.feedback import refuse_faulty, verdict
from uds_lsp.subjects.memory.writing.reindex import reindex
from uds_lsp.syntax.yaml.values import Exactly, Value, plain_value
from uds_lsp.workspace.disk import relative


class Retired(Struct, frozen=True):
    id: str
    path: str  # In the archive.
    merged_into: Card | None = None


def retire(project: Project, store: Store, id: str) -> Outcome[Retired]:
    draft = draft_of(project, lookup.holding(project, store, id))
    entry = lookup.find_entry(draft.store, id)
    path = _copy_to_archive(draft, entry, {})
    _remove(draft, entry)
    reindex(draft)
    return _outcome(draft, Retired(entry.id, project.workspace.relative(path)))


def merge(project: Project, store: Store, keep: str, other: str) -> Outcome[Retired]:
    draft = draft_of(project, lookup.holding(project, store, keep))
    kept, merged = (lookup.find_entry(draft.store, id) for id in (keep, other))
    if kept is merged:
        raise UserError("Name two different entries.")
    path = _copy_to_archive(draft, merged, {"merged_into": kept.id})
    if merged.id not in kept.merged_from:  # Else an earlier run got this far, and counts would double.
        draft.update({kept: _joined(*(as_written(draft.doc(one.path), one) for one in (kept, merged)))})
    _remove(draft, lookup.find_entry(draft.store, other))
    reindex(draft)
    into = card(project, draft.store.named(keep.strip())[0])
    return _outcome(draft, Retired(merged.id, project.workspace.relative(path), into))


def _outcome(draft: Draft, retired: Retired) -> Outcome[Retired]:
    into = retired.merged_into
    headline = f"Merged {retired.id}" if into else f"Retired {retired.id}"
    merged = f"Merged {retired.id} into {into.id}, which has confidence {into.confidence:g}. " if into else ""
    return Outcome(
        retired,
        lambda: f"{merged}{retired.id} is now in {retired.path}.",
        draft.change(),
        summary=headline,
        then=draft.note_written,
    )


def _copy_to_archive(draft: Draft, entry: Entry, notes: Mapping[str, Value]) -> str:
    """Copy an entry to the archive.

    This comes first, so that a kill leaves it in both places, not in neither.
    """
    folder = draft.store.folder
    path = draft.archive = os.path.join(folder, ARCHIVE, *relative(entry.path, folder).split("/"))
    for copy in draft.store.named(entry.id)[1:2]:  # Left by such a kill, or by a save that we waited for.
        if copy.path == path and _is_copy(draft, copy, entry, notes):
            return path
        _remove(draft, copy)
    written, _ = placing.taken(draft.doc(entry.path), draft.node(entry))
    draft.edit(path, lambda doc: placing.appended(doc, written, entry.category), grows=1)
    draft.update({draft.store.named(entry.id)[-1]: {"retired_at": today().isoformat(), **notes}})
    return path


def _is_copy(draft: Draft, copy: Entry, entry: Entry, notes: Mapping[str, Value]) -> bool:
    """Say whether an archived entry is what retiring this one would write, whatever the day."""

    def lesson(one: Entry) -> dict[str, Value]:
        pairs = draft.node(one).pairs()
        return {
            key.value: plain_value(value) for key, value in pairs if key.value not in ("retired_at", *notes)
        }

    noted = all(draft.node(copy).text_at(key) == value for key, value in notes.items())
    return noted and lesson(copy) == lesson(entry)


def _remove(draft: Draft, entry: Entry) -> None:
    node = draft.node(entry)
    draft.edit(entry.path, lambda doc: placing.taken(doc, node)[1], grows=-1)


def _joined(kept: Entry, merged: Entry) -> dict[str, Value]:
    """Return what the entry that stays gains from the other."""
    refuse_faulty(kept)
    refuse_faulty(merged)
    values: dict[str, Value] = {}
    if merged.confidence > kept.confidence:
        values["confidence"] = merged.confidence
    for name in ("context", "anti_pattern", "resolution"):
        if not getattr(kept, name) and name not in kept.faulty:
            values[name] = getattr(merged, name)
    for name in ("tags", "triggers", "related", "not_here"):
        known = {text.casefold() for text in (*getattr(kept, name), kept.id)}
        values[name] = [text for text in getattr(merged, name) if text.casefold() not in known]
    values["every_use"] = merged.every_use and not kept.every_use
    values["example"] = {
        side: getattr(merged, side)
        for side in ("bad", "good")
        if getattr(merged, side) and not getattr(kept, side)
    }
    values["applicability"] = _widened(kept, merged)
    values["validity"] = _lasting(kept, merged)
    stats: dict[str, Value] = {
        name: getattr(kept, name) + getattr(merged, name)
        for name in ("times_surfaced", "times_useful", "times_not_useful")
        if getattr(merged, name)
    }
    if merged.last_surfaced > kept.last_surfaced:
        stats["last_surfaced"] = merged.last_surfaced
    if merged.last_counted > kept.last_counted:
        stats["last_counted"] = merged.last_counted
    values["stats"] = stats
    values["feedback"] = [verdict(one.date, one.result, one.note) for one in merged.feedback]
    values["merged_from"] = [merged.id]
    return {name: value for name, value in values.items() if value}


def _widened(kept: Entry, merged: Entry) -> dict[str, Value]:
    """Return the changes to `applicability` that make the lesson apply wherever either one did."""
    values: dict[str, Value] = {}
    for name in ("languages", "frameworks"):  # An empty list means all of them.
        known = {text.casefold() for text in getattr(kept, name)}
        if known and (more := [text for text in getattr(merged, name) if text.casefold() not in known]):
            values[name] = more
    if kept.frameworks and not merged.frameworks:
        values["frameworks"] = Exactly()
    every_language = merged.universal or not merged.languages
    if kept.languages and not kept.universal and every_language:
        values["universal"] = True
    named = {language_named(text): text for text in (*merged.exclusions, *kept.exclusions)}
    excluded = [
        text
        for language, text in named.items()
        if not any(holds_for(entry, languages_of(f".{language}")) for entry in (kept, merged))
    ]
    if set(excluded) != set(kept.exclusions):
        values["exclusions"] = Exactly(excluded)
    return values


def _lasting(kept: Entry, merged: Entry) -> dict[str, Value]:
    """Return the changes to `validity` that make the lesson last as long as either one did."""
    if kept.type == merged.type == "temporal" and kept.expires_at and merged.expires_at:
        return {"expires_at": max(kept.expires_at, merged.expires_at)}
    same_versions = kept.type == merged.type == "versioned" and kept.version_bound == merged.version_bound
    # The date or the bound stays in the entry, for a person who wants to narrow it again.
    return {"type": "evergreen"} if kept.type in ("temporal", "versioned") and not same_versions else {}
