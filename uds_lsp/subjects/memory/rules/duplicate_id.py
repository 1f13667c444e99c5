from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Related, Safety, Severity, rule
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.rules.common import store_of
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule("memory:duplicate-id", Severity.ERROR, Role.MEMORY)
def duplicate_id(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """Two entries of a store share an id, as after a merge of two branches that each recorded one.

    A retired entry keeps its id, so the archive counts too.

    **Fix.** Gives this entry the next id (manual). Mentions keep the old one, since nobody can tell
    which entry they meant.
    """
    store = store_of(project, file)
    for entry in facts.entries:
        if twins := store.twins(entry):
            from uds_lsp.subjects.memory.writing.repairs import renumbering

            other = project.workspace.relative(twins[0].path)
            yield Finding(
                entry.id_span,
                f"Another entry in {other} has the id {shorten(entry.id)}. Give one of them a new id.",
                (Fix("Renumber this entry", Safety.MANUAL, partial(renumbering, project, entry)),),
                tuple(Related(Location(twin.path, twin.id_span), "Also used here") for twin in twins[:10]),
            )
