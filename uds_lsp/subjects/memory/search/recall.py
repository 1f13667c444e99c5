"""The lessons that are due for a text or a file, for a caller that must answer at once.

These read the store's kept index. They list no project, decode only the entries that fit, write nothing in
the project and leave the push level to the caller, who gets it with the matches.
"""

from functools import partial

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries import lifecycle
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import holds_for, language_named
from uds_lsp.subjects.memory.search import surface
from uds_lsp.subjects.memory.search.surface import Match
from uds_lsp.subjects.memory.store.catalogue import Catalogue, with_catalogue
from uds_lsp.workspace.document import Document


class Recalled(Struct, frozen=True):
    level: int  # The push level.
    matches: list[Match]  # The best first.
    problems: list[str]  # Files of the store that could not be read in full.
    warnings: list[str]  # Why the user's model took no part.


def recall(project: Project, path: str, text: str, language: str = "", *, meaning: bool = True) -> Recalled:
    """Return the lessons for a prompt, a task or an error, from the nearest store above a file or folder.

    Without `meaning`, the user's model is not loaded.
    """
    languages = (language_named(language),) if language else ()

    def wanted(entry: Entry) -> bool:
        return not entry.archived and holds_for(entry, languages)

    def matches(catalogue: Catalogue) -> Recalled:
        scores = catalogue.relevant(text, wanted, meaning=meaning) if text.strip() else {}
        due = surface.due(project, lifecycle.best_first(scores), catalogue.tree, text)
        return _recalled(project, catalogue, [Match(entry, scores[entry]) for entry in due])

    return with_catalogue(project, path, matches)


def recall_in(project: Project, doc: Document) -> Recalled:
    """Return the lessons for a file, each at the first place that deserves a hint."""
    return with_catalogue(project, doc.path, partial(_in_file, project, doc))


def _in_file(project: Project, doc: Document, catalogue: Catalogue) -> Recalled:
    found = catalogue.triggered(doc.text)
    ordered = lifecycle.best_first(dict.fromkeys(found, 1.0))
    return _recalled(project, catalogue, list(surface.at_places(project, doc, ordered, found.__getitem__)))


def _recalled(project: Project, catalogue: Catalogue, matches: list[Match]) -> Recalled:
    level = surface.push_level(project, catalogue.invalid_by_day)
    return Recalled(level, matches, catalogue.problems, catalogue.warnings)
