"""The plans of the rules' fixes."""

from uds_lsp.base.clock import today
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.store.index_file import next_id
from uds_lsp.subjects.memory.store.stores import Stores
from uds_lsp.subjects.memory.writing.draft import Draft, refuse_broken
from uds_lsp.subjects.memory.writing.reindex import reindex
from uds_lsp.syntax.yaml.values import Value
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.roles import store_folder


def setting(project: Project, entry: Entry, name: str, value: Value) -> Change:
    draft = _draft(project, entry.path)
    draft.update({entry: {name: value}})
    return draft.change()


def dating(project: Project, entry: Entry, name: str) -> Change:
    return setting(project, entry, name, today().isoformat())


def renumbering(project: Project, entry: Entry) -> Change:
    draft = _draft(project, entry.path)
    refuse_broken(project, draft.store)
    draft.update({entry: {"id": next_id(project, draft.store, today())}})
    reindex(draft)
    return draft.change()


def reindexing(project: Project, path: str) -> Change:
    draft = _draft(project, path)
    reindex(draft)
    return draft.change()


def _draft(project: Project, path: str) -> Draft:
    return Draft(project, Stores.of(project).at(store_folder(path, project.workspace.place_of(path))))
