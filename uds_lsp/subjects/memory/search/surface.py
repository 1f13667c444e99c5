"""Which lessons to bring up for a file or a task, under the standard's noise control. It only reads."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import holds_for, languages_of
from uds_lsp.subjects.memory.entries.schema import HINT_RULE
from uds_lsp.subjects.memory.review import advice
from uds_lsp.subjects.memory.sharing.personal import is_readable, with_personal
from uds_lsp.subjects.memory.sharing.pushes import Cooldowns
from uds_lsp.subjects.memory.store import manifests
from uds_lsp.subjects.memory.store.catalogue import Catalogue
from uds_lsp.subjects.memory.store.lookup import store_for
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Role

SILENT, SUMMARY, ACTIVE, DETAILED = range(4)
SHOWN = {SILENT: 0, SUMMARY: 0, ACTIVE: 3, DETAILED: 5}
_TOO_MANY_INVALID, _INVALID_DAYS = 3, 7


class Match(Struct, frozen=True):
    entry: Entry
    relevance: float = 1.0
    doc: Document | None = None  # The file with the trigger, and where it is.
    span: Span = Span(0, 0)
    rests: bool = False  # Only this person's cooldown holds it back.
    ground: str = ""  # What a hint in a file rests on.


def push_level(project: Project, invalid_by_day: Mapping[str, int]) -> int:
    """Return the push level, after "not now" and the last days' feedback."""
    if HINT_RULE in project.muted:
        return SILENT
    now = today()
    # Counted from the log, so that the editor, the command line and assistants all quieten together.
    invalid = sum(times for day, times in invalid_by_day.items() if lifecycle.within(day, _INVALID_DAYS, now))
    level = project.workspace.settings.memory.push_level
    return min(level, SUMMARY) if invalid >= _TOO_MANY_INVALID else level


def in_file(project: Project, doc: Document, *, personal: bool = True) -> Iterator[Match]:
    """Yield the entries that apply to a file and do not rest: the project's best, then the personal ones."""
    yield from (match for match in _of_the_project(project, doc) if not match.rests)
    own = with_personal(project, lambda one: list(triggered_in(project, doc, one)))[0] if personal else ()
    for matches in own:
        yield from (match for match in matches if not match.rests)


def triggered_in(
    project: Project,
    doc: Document,
    catalogue: Catalogue,
    wanted: Callable[[Entry], bool] | None = None,
    edited: Sequence[Span] = (),
) -> Iterator[Match]:
    """Yield the `wanted` lessons for a file: those with a trigger in the `edited` lines, then the best."""
    found = catalogue.triggered(doc.text)
    entries = lifecycle.best_first(dict.fromkeys(filter(wanted, found), 1.0))
    if edited:
        entries.sort(key=lambda one: not any(_has_one_in(edited, spans) for spans in found[one].values()))
    return at_places(project, doc, entries, found.__getitem__, edited)


def _has_one_in(stretches: Sequence[Span], spans: Sequence[Span]) -> bool:
    nearest = ((one, bisect_left(spans, Span(one.start, 0))) for one in stretches)
    return any(index < len(spans) and spans[index].start < one.end for one, index in nearest)


def _of_the_project(project: Project, doc: Document) -> Iterator[Match]:
    store = store_for(project, doc.path)
    if not store.entries:
        return iter(())
    places = store.triggers.matches(doc.text, doc.path)
    entries = {entry for trigger in places for entry in store.by_trigger[trigger]}
    return at_places(
        project,
        doc,
        sorted(entries, key=store.ranks.__getitem__),
        lambda entry: {trigger: places[trigger] for trigger in entry.triggers if trigger in places},
    )


def at_places(
    project: Project,
    doc: Document,
    entries: Sequence[Entry],
    matches_of: Callable[[Entry], Mapping[str, Sequence[Span]]],
    edited: Sequence[Span] = (),
) -> Iterator[Match]:
    """Yield those of the triggered entries that are due in a file, each at its best place for a hint."""
    if not entries or doc.place.role is Role.MEMORY:
        return
    from uds_lsp.subjects.memory.hints.places import Places

    places, languages = Places(doc, edited), languages_of(doc.path) if os.path.isabs(doc.path) else ()
    holding = (entry for entry in entries if holds_for(entry, languages))
    cooldowns = Cooldowns(project.workspace.settings.memory.cooldown_days)
    for entry in due(project, holding, os.path.dirname(doc.path), doc.text):
        if best := places.best(entry, matches_of(entry)):
            span, ground = best
            yield Match(entry, 1.0, doc, span, cooldowns.rests(entry), ground)


def hints(project: Project, doc: Document) -> tuple[int, list[Match]]:
    """Return the push level and the matches that it shows in a file or, for a summary, counts."""
    store = store_for(project, doc.path)
    # The settings can make hints findings of `check`, which end up in reports and logs that others read.
    personal = doc.path in project.workspace.buffers and is_readable()
    level = push_level(project, store.invalid_by_day) if store.entries or personal else SILENT
    if level == SILENT:
        return level, []
    return level, list(islice(in_file(project, doc, personal=personal), SHOWN[level] or None))


def due(project: Project, entries: Iterable[Entry], folder: str, text: str) -> Iterator[Entry]:
    """Yield the entries that may surface but for a cooldown, one by one, since thousands may match."""
    settings, now = project.workspace.settings.memory, today()

    @cache
    def named() -> list[set[str]]:
        return manifests.named_around(project.workspace, folder)

    @cache
    def in_use(framework: str) -> bool:
        """With no manifest, nobody can tell, so the trigger decides."""
        name = manifests.package_name(framework)
        words = manifests.words_of(name)
        return not named() or any(words <= manifest for manifest in named()) or name in text.lower()

    for entry in entries:
        if (
            entry.id
            and entry.insight
            and lifecycle.is_trusted(entry, settings)
            and "confidence" not in entry.faulty
            and (not entry.frameworks or any(map(in_use, entry.frameworks)))
            and not advice.staleness(project, entry, now)
        ):
            yield entry
