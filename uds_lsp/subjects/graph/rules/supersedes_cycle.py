from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.graph.edges import replacements
from uds_lsp.subjects.graph.facts import GraphFacts, Node
from uds_lsp.subjects.graph.graph import Graph, identity, same_node
from uds_lsp.subjects.graph.relations import SUPERSEDING
from uds_lsp.workspace.roles import Role


@rule("graph:supersedes-cycle", Severity.ERROR, Role.CANONICAL, Role.OTHER)
def supersedes_cycle(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """Documents supersede each other in a circle, or one supersedes itself.

    Then none of them is the one in force. Remove the relation that points backwards in time.
    """
    if not facts.replacing:
        return
    graph = Graph.of(project)
    own = graph.node_of(file.path)
    for mention in facts.relations() if own else ():
        other = graph.target(file.path, mention) if mention.field in SUPERSEDING else None
        if own and other:
            new, old = (own, other) if mention.field == "supersedes" else (other, own)
            if other is own:
                yield Finding(
                    mention.span, f"{shorten(own.id)} cannot supersede itself. Name the other decision."
                )
            elif chain := _chain(graph, old, new):
                names = [new.id, *chain] if len(chain) < 9 else [new.id, *chain[:6], "…", chain[-1]]
                yield Finding(
                    mention.span,
                    f"These supersede each other in a circle: {' → '.join(names)}. Remove one step.",
                )


def _chain(graph: Graph, start: Node, goal: Node) -> list[str]:
    """The ids along `SUPERSEDES` edges from start to goal, or nothing."""
    older = graph.mention_views.superseded
    came_from: dict[object, Node | None] = {identity(start): None}
    pending = [start]
    for node in pending:
        if same_node(node, goal):
            steps = [node]
            while previous := came_from[identity(steps[-1])]:
                steps.append(previous)
            return [step.id for step in reversed(steps)]
        if identity(node) not in older:
            older[identity(node)] = [old for new, old in replacements(graph, node) if same_node(new, node)]
        for old in older[identity(node)]:
            if identity(old) not in came_from:
                came_from[identity(old)] = node
                pending.append(old)
    return []
