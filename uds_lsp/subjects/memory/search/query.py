"""Search a store, in the standard's order: relevance, confidence, hit rate, then the newest."""

from typing import Annotated

from msgspec import Struct

from uds_lsp.index.operations import Arguments, argument
from uds_lsp.index.project import Project
from uds_lsp.index.search.words import folded
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import holds_for, language_named
from uds_lsp.subjects.memory.entries.schema import CATEGORIES, choice
from uds_lsp.subjects.memory.review.cards import Card, card
from uds_lsp.subjects.memory.sharing.personal import with_personal
from uds_lsp.subjects.memory.store.catalogue import Catalogue, with_catalogue


class Query(Arguments, frozen=True):
    text: Annotated[str, argument("Words, a question, an error or an id.", positional=True, words=True)] = ""
    tags: Annotated[
        tuple[str, ...],
        argument("Only entries with all these tags.", flags=["--tags", "--tag"], commas=True, metavar="A,B"),
    ] = ()
    category: Annotated[str, argument(f"One of {', '.join(CATEGORIES)}.", metavar="NAME")] = ""
    language: Annotated[
        str, argument("Only entries that hold for this programming language.", metavar="NAME")
    ] = ""
    min_confidence: Annotated[float, argument(at_least=0, at_most=1)] = 0.0
    archived: Annotated[bool, argument("Search the retired entries too.")] = False
    limit: Annotated[int, argument(at_least=1)] = 20


class Found(Struct, frozen=True, omit_defaults=True):
    total: int
    entries: list[Card]
    problems: list[str]  # Files of the store that could not be read in full.
    warnings: list[str] = []  # Why the user's model took no part.


def query(project: Project, path: str, asked: Query) -> Found:
    """Return what the nearest store above a path and the personal one have for a query."""
    category = asked.category and choice("category", asked.category, CATEGORIES)
    tags = set(map(folded, asked.tags))
    languages = (language_named(asked.language),) if asked.language else ()
    text = asked.text.strip()

    def wanted(entry: Entry) -> bool:
        return (
            (asked.archived or not entry.archived)
            and entry.confidence >= asked.min_confidence
            and category in ("", entry.category)
            and holds_for(entry, languages)
            and (not tags or tags.issubset(map(folded, entry.tags)))
        )

    def search(catalogue: Catalogue) -> tuple[dict[Entry, float], list[str], list[str]]:
        if not text:
            return dict.fromkeys(filter(wanted, catalogue.everything()), 1.0), catalogue.problems, []
        return catalogue.relevant(text, wanted, by="symptoms"), catalogue.problems, catalogue.warnings

    scores, problems, warnings = with_catalogue(project, path, search)
    own, faults = with_personal(project, search)
    for more, _, cautions in own:
        scores, warnings = scores | more, [*warnings, *cautions]
    warnings = list(dict.fromkeys([*warnings, *faults]))
    best = lifecycle.ranked(scores)[: asked.limit]
    cards = [card(project, entry, scores[entry] if text else None) for entry in best]
    return Found(len(scores), cards, problems, warnings)
