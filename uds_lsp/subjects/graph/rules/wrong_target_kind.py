from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.relations import FIELDS, accepts
from uds_lsp.workspace.roles import Role


@rule("graph:wrong-target-kind", Severity.WARN, Role.CANONICAL, Role.OTHER)
def wrong_target_kind(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """A relation names an artifact of the wrong kind.

    `impacts` and `implements` name specs. `impacted_by`, `supersedes` and `superseded_by` name
    decisions, though a spec may supersede a spec. It is reported only where both kinds are known.

    ```yaml
    id: DEC-002
    impacts: [DEC-001]   # meant supersedes, or related
    ```
    """
    if not facts.candidates:
        return
    graph = Graph.of(project)
    own = graph.node_of(file.path)
    if own is None or own.kind == ids.DOCUMENT:
        return
    for mention in facts.relations():
        if mention.field in FIELDS and (wanted := FIELDS[mention.field].target):
            other = graph.target(file.path, mention)
            if other and not accepts(mention.field, own.kind, other.kind):
                message = f"`{mention.field}` takes a {wanted}, but {shorten(other.id)} is a {other.kind}."
                yield Finding(mention.span, f"{message} Use another field, such as `related`.")
