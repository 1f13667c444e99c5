import os
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.edges import is_superseded, successors
from uds_lsp.subjects.graph.facts import GraphFacts, Mention, Node
from uds_lsp.subjects.graph.graph import Graph, identity
from uds_lsp.subjects.graph.relations import SUPERSEDING
from uds_lsp.syntax.text import Edit, line_at
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.roles import Form, Role

_NOT_LIVE = ("archived", "deprecated", "rejected", "withdrawn", "obsolete", "cancelled")


@rule("graph:superseded-reference", Severity.HINT, Role.CANONICAL, Role.ROOT_INSTRUCTIONS, Role.OTHER)
def superseded_reference(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """A live document, or code, relies on a decision that was superseded.

    Editors strike the id through. A file that also names the successor knows its history, and passes.

    **Fix.** Names the successor instead (manual).
    """
    graph, path = Graph.of(project), file.path
    code = file.place.form is Form.CODE
    own = None if code else graph.node_of(path)
    if own and (own.state.startswith(_NOT_LIVE) or is_superseded(graph, own)):
        return
    for key, mentions in facts.mentions.items():
        if key not in graph.replacing and all(
            node.kind != ids.DECISION for node in graph.declared.get(key, ())
        ):
            continue
        for mention in mentions:
            relied_on = (code or mention.field) and mention.field not in SUPERSEDING
            old = graph.target(path, mention) if relied_on else None
            if old is None or old.kind != ids.DECISION or not is_superseded(graph, old):
                continue
            chain = _successors(graph, old)
            if not any(new is own or new.keys[0] in facts.mentions for new in chain):
                latest = [new for new in chain if not successors(graph, new)]
                fixes = tuple(
                    Fix(f"Use {new.id}", Safety.MANUAL, partial(_use, project, path, mention, new))
                    for new in latest[:3]
                )
                by = f" by {' and '.join(new.id for new in latest[:3])}" if latest else ""
                yield Finding(mention.span, f"{old.id} was superseded{by}.", fixes, deprecated=True)


def _use(project: Project, path: str, mention: Mention, new: Node) -> Change:
    from uds_lsp.syntax.markdown import inline_links

    doc = project.workspace.read(path)
    if not mention.link:
        return edited(doc, [Edit(mention.start, mention.end, new.id)])
    line = line_at(doc.text, mention.start)
    links = doc.markdown.links if doc.place.form is Form.MARKDOWN else inline_links(doc.text, line)
    link = next(one for one in links if one.span.start <= mention.start < one.span.end)
    target = re.sub(r"[^\w/.-]", lambda found: quote(found[0]), relative(new.path, os.path.dirname(path)))
    if link.kind == "html" and not new.stub:
        return edited(doc, [Edit(link.destination.start, link.destination.end, target)])
    return edited(
        doc, [Edit(link.span.start, link.span.end, new.id if new.stub else f"[{new.id}]({target})")]
    )


def _successors(graph: Graph, node: Node) -> list[Node]:
    """Return a node's successors, theirs, and so on."""
    found, seen = [node], {identity(node)}
    for one in found:
        for new in successors(graph, one):
            if identity(new) not in seen:
                seen.add(identity(new))
                found.append(new)
    return found[1:]
