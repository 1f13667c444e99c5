"""Which files we answer for."""

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.skills.scope import is_authored
from uds_lsp.workspace.roles import Form, Role


def is_ours(project: Project, file: File) -> bool:
    """Say whether a file has a role, lies under `skills/` or is in the graph. A site's pages are not ours."""
    place = file.place
    if place.role is not Role.OTHER:
        return is_authored(project, file)
    if place.form is Form.MARKDOWN and place.under_skills:
        return True
    facts = project.facts(GraphFacts, file)
    if project.text_facts(file).unreadable:
        graph = Graph.of(project)
        holds_id = facts is not None and any(map(graph.is_id, facts.salvaged))
        return holds_id or (place.form is Form.MARKDOWN and graph.names_document(file.path))
    node = Graph.of(project).node_of(file.path) if facts and facts.candidates else None
    return node is not None and Graph.of(project).is_artifact(node)
