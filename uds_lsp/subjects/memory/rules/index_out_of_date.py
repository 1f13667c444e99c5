from collections.abc import Iterator
from functools import partial

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.rules.common import store_of
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.roles import Role


@rule("memory:index-out-of-date", Severity.WARN, Role.MEMORY)
def index_out_of_date(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """`_index.yaml` disagrees with the entries.

    The entries are the truth, and retired ones are not counted. `by_category` may hold counts or lists
    of ids. `last_id` may be ahead of the entries, never behind. A store needs no index.

    **Fix.** Updates the values, in the form that they have (safe).
    """
    if facts.index is None or not project.complete:
        return
    from uds_lsp.subjects.memory.store.index_file import mismatches
    from uds_lsp.subjects.memory.store.lookup import problems

    store = store_of(project, file)
    found = list(mismatches(store, facts.index))
    if found and not problems(project, store):
        fix = Fix("Update the index", Safety.SAFE, partial(_reindex, project, file.path))
        yield from (Finding(one.span, f"{one.message} Update the index.", (fix,)) for one in found)


def _reindex(project: Project, path: str) -> Change:
    from uds_lsp.subjects.memory.writing.repairs import reindexing

    return reindexing(project, path)
