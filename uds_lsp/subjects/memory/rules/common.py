"""What the rules of a store share."""

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.store.stores import Store, Stores
from uds_lsp.workspace.roles import store_folder


def store_of(project: Project, file: File) -> Store:
    return Stores.of(project).at(store_folder(file.path, file.place))


def in_use(facts: MemoryFacts) -> list[Entry]:
    """Return the entries of a file that a review looks at."""
    return [entry for entry in facts.entries if entry.id and not entry.archived]
