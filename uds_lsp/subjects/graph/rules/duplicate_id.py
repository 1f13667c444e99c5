from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Related, Safety, Severity, rule
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import GraphFacts, Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Location
from uds_lsp.workspace.roles import Role


@rule("graph:duplicate-id", Severity.WARN, Role.CANONICAL, Role.OTHER)
def duplicate_id(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """Two documents declare one id.

    Companions of a spec (`SPEC-001-atdd.md`, `-traceability.md`), translations, templates and records
    numbered in different folders are not duplicates.

    **Fix.** Gives this document, and its file, the next free number (manual). Mentions in other files
    keep the old id, since nobody can tell which document they meant.
    """
    if not facts.candidates:
        return
    graph = Graph.of(project)
    for node in graph.nodes.get(file.path, ()):
        twins = [twin for twin in graph.twins(node) if graph.is_artifact(twin)]
        if twins and graph.is_artifact(node):
            renumber = Fix("Renumber this document", Safety.MANUAL, partial(_renumber, project, node))
            other = project.workspace.relative(twins[0].path)
            yield Finding(
                node.span,
                f"{shorten(node.id)} is also declared by {other}. Give one of them a new id.",
                (renumber,) if ids.is_id(node.id) else (),
                tuple(Related(Location(twin.path, twin.span), "Also declared here") for twin in twins[:10]),
            )


def _renumber(project: Project, node: Node) -> Change:
    from uds_lsp.subjects.graph.lookup import next_free
    from uds_lsp.subjects.graph.rename import rename

    return rename(project, node, next_free(Graph.of(project), node.id), node.path)
