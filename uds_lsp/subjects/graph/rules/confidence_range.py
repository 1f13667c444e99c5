from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace.roles import Role


@rule("graph:confidence-range", Severity.WARN, Role.CANONICAL, Role.OTHER)
def confidence_range(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """A document's `confidence` is a number outside 0.1 to 1.0.

    The floor keeps a run of failures from erasing an artifact.

    **Fix.** Sets the nearest bound (unsafe: 85 may have meant 0.85).
    """
    span = facts.confidence
    for node in Graph.of(project).nodes.get(file.path, ()) if span else ():
        if span and Graph.of(project).is_artifact(node):
            bound = str(node.confidence)
            fix = Fix(f"Set confidence to {bound}", Safety.UNSAFE, project.replacing(file.path, span, bound))
            yield Finding(span, "`confidence` must be from 0.1 to 1.0.", (fix,))
