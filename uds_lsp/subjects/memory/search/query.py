"""Search a store, in the standard's order: relevance, confidence, hit rate, then the newest."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Struct

from uds_lsp.index.operations import Arguments, argument
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import holds_for, language_named
from uds_lsp.subjects.memory.entries.schema import CATEGORIES, choice
from uds_lsp.subjects.memory.review.cards import Card, card
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.store.words import folded, terms
from uds_lsp.syntax.text import Span


class Query(Arguments, frozen=True):
    text: Annotated[
        str, argument("Words to look for, in any language, or an entry's id.", positional=True, words=True)
    ] = ""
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


class Found(Struct, frozen=True):
    total: int
    entries: list[Card]
    problems: list[str]  # Files of the store that could not be read in full.


def query(project: Project, store: Store, asked: Query) -> Found:
    store = lookup.current(project, store)
    category = asked.category and choice("category", asked.category, CATEGORIES)
    tags = set(map(folded, asked.tags))
    languages = (language_named(asked.language),) if asked.language else ()
    entries = [
        entry
        for entry in (store.everything if asked.archived else store.entries)
        if entry.confidence >= asked.min_confidence
        and category in ("", entry.category)
        and holds_for(entry, languages)
        and (not tags or tags.issubset(map(folded, entry.tags)))
    ]
    text = asked.text.strip()
    scores = relevance(store, entries, text) if text else dict.fromkeys(entries, 1.0)
    best = lifecycle.ranked(scores)[: asked.limit]
    cards = [card(project, entry, scores[entry] if text else None) for entry in best]
    return Found(len(scores), cards, lookup.problems(project, store))


def triggered(store: Store, text: str, name: str = "") -> dict[Entry, Span]:
    """Return the entries with a trigger in the text, each with its first match."""
    found: dict[Entry, Span] = {}
    for trigger, span in store.triggers.first_matches(text, name).items():
        for entry in store.by_trigger[trigger]:
            found.setdefault(entry, span)
    return found


def relevance(store: Store, entries: Iterable[Entry], text: str) -> dict[Entry, float]:
    """Return a relevance from 0 to 1 for each entry that has any."""
    if named := store.named(text):
        return {entry: 1.0 for entry in entries if entry in named}
    wanted, matched = terms(text), triggered(store, text)
    searched = store.searched_text
    scores = {}
    for entry in entries:
        if entry in matched:
            scores[entry] = 1.0
        elif (parts := [term for term in wanted if term in searched[entry]]) and (
            score := _shared(entry, searched[entry], wanted, parts)
        ):
            scores[entry] = score
    return scores


def _shared(entry: Entry, searched: str, wanted: frozenset[str], parts: list[str]) -> float:
    """Return the share of the asked words that an entry has, or of its insight or tags that they cover."""
    own = terms(searched)
    # `postgres` finds `postgresql`, and one Chinese character its pairs, but `go` does not find `cargo`.
    shared = sum(part in own or len(part) > 4 or not part.isascii() for part in parts)
    covered = [
        len(wanted & whole) / len(whole)
        for whole in (terms(entry.insight), terms(" ".join(entry.tags)))
        if 1 < len(whole) < len(wanted) and shared > 1
    ]
    # Covering is worth a little less, so that an entry with every word asked for comes first.
    return max(shared / len(wanted), 0.9 * max(covered, default=0))
