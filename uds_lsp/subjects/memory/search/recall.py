"""The lessons that are due for a text or a file, for a caller that must answer at once.

These read the store's kept index. They list no project, decode only the entries that fit, write nothing in
the project and leave the push level to the caller, who gets it with the matches.
"""

from collections.abc import Callable, Sequence
from itertools import islice

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.index.search.text_index import By
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import holds_for, language_named
from uds_lsp.subjects.memory.search import surface
from uds_lsp.subjects.memory.search.surface import Match
from uds_lsp.subjects.memory.sharing.personal import with_personal
from uds_lsp.subjects.memory.sharing.pushes import Cooldowns
from uds_lsp.subjects.memory.store.catalogue import Catalogue, with_catalogue
from uds_lsp.syntax.text import Span, covers
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.document import Document


class Recalled(Struct, frozen=True):
    level: int  # The push level.
    matches: list[Match]  # Those in edited lines first, then the best.
    problems: list[str]  # Files of the store that could not be read in full.
    warnings: list[str]  # Why the user's model took no part, and faults of the personal store.
    resting: list[str]  # The ids of the lessons that only a cooldown holds back.


def recall(
    project: Project, path: str, text: str, language: str = "", *, by: By = "symptoms", personal: bool = True
) -> Recalled:
    """Return the lessons for a prompt, a task or an error, from the nearest store above a file or folder.

    By "words", the user's model is not loaded. With `personal`, the personal store is read too.
    """
    languages = (language_named(language),) if language else ()

    def wanted(entry: Entry) -> bool:
        return not entry.archived and holds_for(entry, languages)

    cooldowns = Cooldowns(project.workspace.settings.memory.cooldown_days)

    def matches(catalogue: Catalogue) -> list[Match]:
        scores = catalogue.relevant(text, wanted, by=by) if text.strip() else {}
        tree = catalogue.tree if is_under(catalogue.tree, project.root) else project.root
        due = surface.due(project, lifecycle.best_first(scores), tree, text)
        return [Match(entry, scores[entry], rests=cooldowns.rests(entry)) for entry in due]

    return _recalled(project, path, matches, personal=personal)


def recall_in(
    project: Project, doc: Document, edited: Sequence[Span] = (), *, personal: bool = True
) -> Recalled:
    """Return the lessons for a file, each at the place that most deserves a hint."""

    def matches(catalogue: Catalogue) -> list[Match]:
        return list(surface.triggered_in(project, doc, catalogue, edited=edited))

    return _recalled(project, doc.path, matches, edited, personal=personal)


def recall_best_in(
    project: Project, doc: Document, edited: Sequence[Span], wanted: Callable[[Entry], bool], most: int
) -> Recalled:
    """Return the best `wanted` lessons for a file that do not rest, and at `most` so many from each store.

    A long file can trigger hundreds of a large store's lessons, and judging them all takes too long.
    """
    cooldowns = Cooldowns(project.workspace.settings.memory.cooldown_days)

    def matches(catalogue: Catalogue) -> list[Match]:
        found = surface.triggered_in(
            project, doc, catalogue, lambda one: wanted(one) and not cooldowns.rests(one), edited
        )
        return list(islice(found, most))

    return _recalled(project, doc.path, matches, edited, personal=True)


def _recalled(
    project: Project,
    path: str,
    search: Callable[[Catalogue], list[Match]],
    edited: Sequence[Span] = (),
    *,
    personal: bool,
) -> Recalled:
    found, catalogue = with_catalogue(project, path, lambda one: (search(one), one))
    own, faults = with_personal(project, search) if personal else ([], [])
    if any(own):
        matches = {match.entry: match for match in (*found, *own[0])}
        found = [
            matches[one]
            for one in lifecycle.best_first({one: match.relevance for one, match in matches.items()})
        ]
    due = (match for match in found if not match.rests)
    return Recalled(
        surface.push_level(project, catalogue.invalid_by_day),
        sorted(due, key=lambda one: not covers(edited, one.span.start)),
        catalogue.problems,
        [*catalogue.warnings, *faults],
        [match.entry.id for match in found if match.rests],
    )
