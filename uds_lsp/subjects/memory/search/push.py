"""Surface lessons for a commit or an assistant: what to show, and what to group."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.review.cards import Card, card
from uds_lsp.subjects.memory.search import surface
from uds_lsp.subjects.memory.search.recall import recall, recall_in
from uds_lsp.subjects.memory.search.surface import Match
from uds_lsp.syntax.text import Span
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document

_NAMED = 10  # Of a group's ids.


class Lesson(Struct, frozen=True, omit_defaults=True):
    entry: Card
    file: str = ""  # Where a trigger matched, from the project's root.
    line: int = 0
    column: int = 0
    text: str = ""
    ground: str = ""  # Why this place is thought to have the fault.


class Group(Struct, frozen=True):
    """Matches that are not shown, for a reader to sum up."""

    category: str
    count: int
    tags: list[str]  # The commonest.
    ids: list[str]


class Surfaced(Struct, frozen=True, omit_defaults=True):
    level: int
    total: int
    lessons: list[Lesson]
    overflow: list[Group]
    problems: list[str]
    warnings: list[str] = []
    resting: list[str] = []  # The ids of the lessons that only a cooldown holds back.


def documents(project: Project, name: str, folder: str) -> list[Document]:
    """Return the text of a file, or of the indexed files in a folder.

    A hook may pass images, which have none.
    """
    path = project.workspace.own_path(name, folder)
    paths = project.paths_under(path) if disk.isdir(path) else [path]
    return list(filter(None, map(project.workspace.document, paths)))


def surfaced(
    project: Project,
    path: str,
    docs: Sequence[tuple[Document, Sequence[Span]]],
    task: str = "",
    language: str = "",
    *,
    level: int | None = None,
    per_file: bool = False,
    personal: bool = True,
) -> tuple[Surfaced, list[Entry]]:
    """Return what to show, and the entries that are shown.

    Each file comes with its edited lines, if any. `level` overrides the push level, for a user who has asked
    to see more. `per_file` gives each file its own limit.
    """
    asked = recall(project, path, task, language, personal=personal)
    level, problems = asked.level if level is None else level, asked.problems
    if level == surface.SILENT:
        return Surfaced(level, 0, [], [], problems), []
    answers = [*(recall_in(project, doc, edited, personal=personal) for doc, edited in docs), asked]
    sources = [one.matches for one in answers]
    resting = list(dict.fromkeys(id for one in answers for id in one.resting))
    everything = _joined(sources)
    limit = surface.SHOWN[level]
    shown = [match for matches in sources for match in matches[:limit]] if per_file else everything[:limit]
    seen = {_place(match): match.entry for match in shown}
    lessons = [_lesson(project, match, full=level == surface.DETAILED) for match in shown]
    rest = [match.entry for match in everything if _place(match) not in seen]
    return Surfaced(
        level, len(everything), lessons, _grouped(rest) if limit else [], problems, asked.warnings, resting
    ), list(seen.values())


def _place(match: Match) -> tuple[str, int]:
    """Return what tells entries apart, since each search decodes its own copies of them."""
    return match.entry.path, match.entry.span.start


def _joined(sources: list[list[Match]]) -> list[Match]:
    first: dict[tuple[str, int], Match] = {}
    for match in (match for matches in sources for match in matches):
        first.setdefault(_place(match), match)
    matches = {match.entry: match for match in first.values()}
    relevances = {entry: match.relevance for entry, match in matches.items()}
    return [matches[entry] for entry in lifecycle.best_first(relevances)]


def _lesson(project: Project, match: Match, *, full: bool) -> Lesson:
    entry, doc, span = card(project, match.entry, match.relevance, full=full), match.doc, match.span
    if doc is None:
        return Lesson(entry)
    line, column = doc.lines.position(span.start)
    text = doc.text[span.start : span.end]
    return Lesson(entry, project.workspace.relative(doc.path), line + 1, column + 1, text, match.ground)


def _grouped(entries: list[Entry]) -> list[Group]:
    groups = []
    for category, number in Counter(entry.category for entry in entries).most_common():
        own = [entry for entry in entries if entry.category == category]
        tags = Counter(tag for entry in own for tag in entry.tags).most_common(3)
        groups.append(Group(category, number, [tag for tag, _ in tags], [entry.id for entry in own[:_NAMED]]))
    return groups
