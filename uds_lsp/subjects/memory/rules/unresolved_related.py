from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import nearest, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.memory.entries.facts import MemoryFacts, Named
from uds_lsp.subjects.memory.rules.common import store_of
from uds_lsp.workspace.roles import Role


@rule("memory:unresolved-related", Severity.WARN, Role.MEMORY)
def unresolved_related(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """`related` names no entry.

    It may name a retired entry, or a document such as a spec. While a file of the store has a syntax
    error, nothing is reported, since the entry may be in the part that cannot be read.

    **Fix.** Changes it to a near id (manual).
    """
    store = store_of(project, file)
    missing = [
        one
        for one in (facts.related)
        if not store.named(one.name)
        and not Graph.of(project).named(one.name.removeprefix("[[").removesuffix("]]"))
        and (ids.prefix(one.name) == "MEM" or not Graph.of(project).kept_elsewhere(one.name))
    ]
    if not missing or not project.complete:
        return
    from uds_lsp.subjects.memory.store.lookup import problems

    if problems(project, store):
        return
    for one in missing:
        message = f"No entry has the id {shorten(one.name)}. Correct it, or take it out."
        yield Finding(one.span, message, suggest=partial(_nearest, project, file, one))


def _nearest(project: Project, file: File, related: Named) -> Iterator[Fix]:
    known = [entry.id for entry in store_of(project, file).entries]
    for id in nearest(related.name, known, cutoff=85):
        yield Fix(f"Change to {id}", Safety.MANUAL, project.replacing(file.path, related.span, id))
