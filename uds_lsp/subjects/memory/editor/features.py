"""The memory's editor features."""

import os
from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.features import Action, Command, Completions, Features, Hover, Symbol
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding
from uds_lsp.subjects.graph.facts import Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import node_at
from uds_lsp.subjects.memory.editor.completion import complete
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.entries.schema import HINT_RULE, INVALID, NEEDS_REVISION, VALID
from uds_lsp.subjects.memory.operations.memory_add import record_selection
from uds_lsp.subjects.memory.operations.memory_dismiss import not_here
from uds_lsp.subjects.memory.operations.memory_feedback import feedback
from uds_lsp.subjects.memory.operations.memory_merge import merge_lessons
from uds_lsp.subjects.memory.operations.memory_query import search
from uds_lsp.subjects.memory.operations.memory_retire import retire_lesson
from uds_lsp.subjects.memory.operations.memory_review import review
from uds_lsp.subjects.memory.operations.memory_surface import not_now, show_matches
from uds_lsp.subjects.memory.review import advice, cards
from uds_lsp.subjects.memory.search import surface
from uds_lsp.subjects.memory.sharing.personal import is_personal, is_readable
from uds_lsp.subjects.memory.store.doubles import double_of
from uds_lsp.subjects.memory.store.lookup import store_for
from uds_lsp.subjects.memory.store.stores import Stores
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document, Location
from uds_lsp.workspace.roles import MEMORY_FOLDER, Role

_VERDICTS = {"Useful": VALID, "Not useful": INVALID, "Needs revision": NEEDS_REVISION}
_SELECTION = range(4, 4001)  # Some editors always select one character, and a whole file is no lesson.


def _hover(project: Project, doc: Document, offset: int) -> Hover | None:
    if not (Stores.of(project).all() or is_readable()):
        return None

    if named := _named_at(project, doc, offset):
        return Hover(named[1], cards.as_markdown(cards.card(project, named[0])))
    level, matches = surface.hints(project, doc)
    here = [match for match in matches if match.span.holds(offset)]
    if here and project.workspace.settings.rules.get(HINT_RULE) != "off":
        shown = matches[: surface.SHOWN[surface.DETAILED]] if level == surface.SUMMARY else here
        texts = (
            f"{cards.as_markdown(cards.card(project, one.entry))}\n\nShown because {one.ground}."
            for one in shown
        )
        return Hover(here[0].span, "\n\n---\n\n".join(texts))
    return None


def _complete(project: Project, doc: Document, offset: int) -> Completions | None:
    return complete(project, doc, offset) if doc.place.role is Role.MEMORY else None


def _named_at(project: Project, doc: Document, offset: int) -> tuple[Entry, Span] | None:
    found = node_at(Graph.of(project), doc.path, offset)
    if (
        found
        and found[0].origin is Origin.MEMORY
        and (entry := _entry_at(project, found[0].path, found[0].span.start))
    ):
        return entry, found[1]
    return None


def _entry_at(project: Project, path: str, offset: int) -> Entry | None:
    facts = project.facts(MemoryFacts, project.files[path])
    return (
        next((entry for entry in reversed(facts.entries) if entry.span.holds(offset)), None)
        if facts
        else None
    )


def _symbols(project: Project, doc: Document) -> Iterator[Symbol]:
    facts = project.facts(MemoryFacts, project.files[doc.path])
    for entry in facts.entries if facts else ():
        yield Symbol(
            shorten(entry.id) or "(no id)", shorten(entry.insight, 100), "entry", entry.span, entry.id_span
        )


def _on_hints(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    hints = [finding for finding in touched if finding.rule == HINT_RULE]
    if not hints:
        return

    level, matches = surface.hints(project, doc)
    if level == surface.SUMMARY:
        yield _offer("Show the relevant memories", Command(show_matches, doc.path), hints[0])
    for finding in hints:
        for match in matches:
            if finding.related and finding.related[0].location == Location(
                match.entry.path, match.entry.id_span
            ):
                yield from _verdicts(match.entry, doc, finding)
                if os.path.isabs(doc.path):
                    place = (match.entry.id, f":{doc.lines.position(match.span.start)[0] + 1}")
                    title = f"Not here: {shorten(match.entry.id)}"
                    yield _offer(title, Command(not_here, doc.path, place), finding, match.entry.path)
    yield _offer("Not now: hide memory hints", Command(not_now, doc.path), hints[0])


def _verdicts(entry: Entry, doc: Document, finding: Finding | None = None) -> Iterator[Action]:
    path = doc.path if is_personal(entry.id) else entry.path  # A command runs in the project of its file.
    for title, result in _VERDICTS.items():
        yield _offer(
            f"{title}: {shorten(entry.id)}", Command(feedback, path, (entry.id, result)), finding, entry.path
        )


def _on_entry(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    named = _named_at(project, doc, span.start)
    entry = named[0] if named else _entry_at(project, doc.path, span.start)
    if entry and entry.id and not entry.archived and project.workspace.owns(entry.path):
        own = {finding.rule: finding for finding in touched if finding.span == entry.id_span}
        double = double_of(project, store_for(project, entry.path), entry)
        if double and double.is_opposed:
            yield _offer(
                f"Retire {shorten(double.entry.id)}, which this seems to contradict",
                Command(retire_lesson, double.entry.path, (double.entry.id,)),
                own.get("memory:merge"),
                double.entry.path,
            )
        elif double:
            ids = tuple(one.id for one in advice.better_first(entry, double.entry))
            yield _offer(
                f"Merge {ids[1]} into {ids[0]}, and archive it",
                Command(merge_lessons, entry.path, ids),
                own.get("memory:merge"),
                *dict.fromkeys((entry.path, double.entry.path)),
            )
        if entry.path == doc.path:
            cause = own.get("memory:retire") or own.get("memory:stale")
            cause = cause or (own.get("memory:merge") if double and double.is_opposed else None)
            yield _offer(
                f"Retire {shorten(entry.id)} to the archive",
                Command(retire_lesson, entry.path, (entry.id,)),
                cause,
            )
        yield from _verdicts(entry, doc)
    if project.facts(MemoryFacts, project.files[doc.path]):
        yield _offer("Review the memory store", Command(review, doc.path))


def _on_selection(project: Project, doc: Document, span: Span, touched: list[Finding]) -> Iterator[Action]:
    text = doc.text[span.start : span.end]
    if (
        len(text.strip()) in _SELECTION
        and doc.place.role is not Role.MEMORY
        and project.workspace.extent.depth != 0
    ):
        yield _offer(f"Record as memory, in {MEMORY_FOLDER}/", Command(record_selection, doc.path, (text,)))
        if store_for(project, doc.path).entries or is_readable():
            yield _offer("Search memories for the selection", Command(search, doc.path, (text,)))


def _offer(title: str, command: Command, finding: Finding | None = None, *writes: str) -> Action:
    return Action(
        title, "quickfix" if finding else "refactor", command=command, finding=finding, writes=writes
    )


FEATURES = Features(
    hover=[_hover],
    complete=[_complete],
    actions=[_on_hints, _on_entry, _on_selection],
    symbols=[_symbols],
)
