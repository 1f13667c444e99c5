import os
from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import nearest, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.graph.facts import GraphFacts, Mention, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.relations import RELATED_STANDARDS
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import Role


@rule("graph:unknown-standard", Severity.WARN, Role.CANONICAL)
def unknown_standard(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """`related_standards` names no standard.

    A standard is known by its id, by its file's stem, and by its `core/<name>.md`. Installed
    standards count too.

    **Fix.** Changes it to the nearest id (manual).
    """
    for mention in facts.relations():
        if mention.field != RELATED_STANDARDS or (graph := Graph.of(project)).resolve(file.path, mention):
            continue
        if project.complete and not graph.is_id(mention.name) and not _on_disk(project, file.path, mention):
            message = f"There is no standard `{shorten(mention.name)}`. Check the name."
            yield Finding(mention.span, message, suggest=partial(_fixes, project, file.path, mention))


def _fixes(project: Project, path: str, mention: Mention) -> Iterator[Fix]:
    others = (
        node for node in Graph.of(project).documents() if node.origin is Origin.STANDARD and node.path != path
    )
    for id in nearest(mention.name, sorted({node.id for node in others})):
        yield Fix(f"Change to {id}", Safety.MANUAL, project.replacing(path, mention.span, id))


def _on_disk(project: Project, path: str, mention: Mention) -> bool:
    """Whether it names a `core/` file or an installed standard, which are no nodes of the graph."""
    trees = [project.root, *project.workspace.further_roots]
    while len(path := os.path.dirname(path)) > len(project.root):
        trees.append(path)
    for tree in trees:
        core, installed = os.path.join(tree, "core"), os.path.join(tree, ".standards")
        names = (os.path.join(core, f"{mention.name}.md"), os.path.join(installed, f"{mention.name}.ai.yaml"))
        if any(map(project.workspace.exists, names)):
            return True
        # An adopter has no `core/`, so there `x.md` is a page of UDS that we cannot see.
        if (
            mention.end - mention.start == len(mention.name + ".md")
            and disk.isdir(installed)
            and not disk.isdir(core)
        ):
            return True
    return False
