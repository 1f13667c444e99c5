"""Find the store and the entry that a request is about, as they are on disk now."""

import os

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import did_you_mean, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import Entry, MemoryFacts
from uds_lsp.subjects.memory.store.stores import Store, Stores
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.roles import MEMORY_FOLDER, Role


def store_for(project: Project, path: str) -> Store:
    """Return the nearest store above a file or folder; else the project's own, which may not exist yet."""
    store = Stores.of(project).around(path)
    if store and is_under(store.folder, project.root):
        return store
    return Stores.of(project).at(os.path.join(project.root, MEMORY_FOLDER))


def current(project: Project, store: Store) -> Store:
    """Return the store as it is on disk.

    Another process may have written, and the watcher not yet told us.
    """
    project.catch_up_in(store.folder)
    return Stores.of(project).at(store.folder)


def holding(project: Project, store: Store, id: str) -> Store:
    """Return the store with this id: the given one if it has it, else any other of the project."""
    stores = [current(project, store), *Stores.of(project).all()]
    found = next(
        (one for one in stores if one.named(id.strip()) and project.workspace.owns(one.folder)), None
    )
    return found or stores[0]


def problems(project: Project, store: Store) -> list[str]:
    """Return the files that cannot be read in full, each with its cause."""
    paths = sorted(path for path in project.files if path.startswith(store.folder + os.sep))
    return [problem for path in paths if (problem := problem_of(project, project.files[path]))]


def problem_of(project: Project, file: File) -> str:
    """Return why a file of a store cannot be read in full, or ""."""
    if file.place.role is not Role.MEMORY:
        return ""
    name, facts = project.workspace.relative(file.path), project.facts(MemoryFacts, file)
    text = project.text_facts(file)
    if text.unreadable:
        return f"{name}: {text.unreadable}"
    if facts and facts.broken:
        return f"{name}:{text.lines.position(facts.broken.span.start)[0] + 1}: {facts.broken.message}"
    return ""


def find_entry(store: Store, id: str) -> Entry:
    """Return the one entry with this id that is not retired."""
    named = store.named(id.strip())
    if not named:
        known = [entry.id for entry in store.entries]
        raise UserError(f"There is no memory `{shorten(id)}`.{did_you_mean(id, known)}")
    if named[0].archived:
        raise UserError(f"{named[0].id} is retired. To use it again, move it out of the archive.")
    if store.twins(named[0]):
        raise UserError(f"Several entries have the id {named[0].id}. Renumber one first.")
    return named[0]
