from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import nearest, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import DELTA, GraphFacts, Mention, Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.relations import RELATED_STANDARDS
from uds_lsp.workspace.roles import Role


@rule("graph:unresolved-reference", Severity.INFO, Role.CANONICAL, Role.ROOT_INSTRUCTIONS, Role.OTHER)
def unresolved_reference(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """A relation or wiki-link names an id that no document declares.

    The standard allows such a stub, but it is often a typing mistake. Plain mentions are never
    reported. Nor is a prefix that is evidently kept in another repository: at least five of its ids,
    named in at least three files, have no document here, and they outnumber those that do.

    ```yaml
    impacts: [SPEC-020]   # meant SPEC-002
    ```

    **Fix.** Change it to a near id, or create the document (manual).
    """
    named = [mention for mention in facts.relations() if mention.field not in (RELATED_STANDARDS, DELTA)]
    if not named:
        return
    graph, path = Graph.of(project), file.path
    for mention in named:
        if not graph.resolve(path, mention, 1):
            stub = graph.target(path, mention)
            if stub and project.complete and not graph.kept_elsewhere(stub.id):
                name = shorten(mention.name, 100) if stub.keys[0] in graph.declared else stub.id
                message = f"No document declares {name}. Check the id, or create the document."
                yield Finding(mention.span, message, suggest=partial(_fixes, project, path, mention, stub))


def _fixes(project: Project, path: str, mention: Mention, stub: Node) -> Iterator[Fix]:
    from uds_lsp.subjects.graph.authoring import create_document
    from uds_lsp.subjects.graph.lookup import next_free, with_prefix

    graph = Graph.of(project)
    alike, own = with_prefix(graph, stub.id), graph.node_of(path, mention)
    for id in nearest(stub.id, alike, cutoff=75):
        if own is None or id != own.id:
            title = f"Change to {id} {shorten(alike[id].title, 40)}".rstrip()
            yield Fix(title, Safety.MANUAL, project.replacing(path, mention.span, id))
    for id in dict.fromkeys((stub.id, next_free(graph, stub.id))) if stub.kind != ids.MEMORY else ():
        title = f"Create {id}" if id == stub.id else f"Create it as {id}, the next free number"
        yield Fix(title, Safety.MANUAL, partial(create_document, project, stub, path, id))
