import re
from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import nearest, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import GraphFacts, Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.requirements import local_ids, specs
from uds_lsp.subjects.graph.requirements.facts import Citation
from uds_lsp.workspace.roles import Form, Role


@rule("graph:unknown-requirement", Severity.WARN, Role.CANONICAL, Role.ROOT_INSTRUCTIONS, Role.OTHER)
def unknown_requirement(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """A document or a comment cites a requirement that its spec does not have.

    It judges a qualified id, and the numbers after `Requirements:` in a Kiro spec's other files. The spec
    must state requirements of that kind, and must not have the id anywhere in its text. Other bare ids,
    code in Markdown and a program's strings are never reported.

    ```python
    # implements SPEC-001:AC-9   (the spec ends at AC-8)
    ```

    **Fix.** Change it to a near id (manual).
    """
    if not facts.cited or not project.complete:
        return
    graph, path = Graph.of(project), file.path
    for cited in facts.cited:
        named = (
            specs.specs_named(project, cited.spec, path)
            if cited.spec
            else specs.specs_of_document(project, path)
        )
        # The index knows which ids a spec's text has, which spares nearly every spec a parse.
        key = ids.key(cited.local)
        if not named or any(
            project.file(spec.path) and graph.mentions_under(key, spec.path) for spec in named
        ):
            continue
        if all(_lacks(project, spec, cited.local) for spec in named) and _is_meant(project, path, cited):
            message = f"{shorten(named[0].id)} has no requirement {cited.local}. Check the id, or add it."
            yield Finding(cited.span, message, suggest=partial(_fixes, project, path, cited, named[0]))


def _lacks(project: Project, spec: Node, local: str) -> bool:
    """Say whether a spec surely has no such requirement, in any way that it may have been written."""
    stated = specs.requirements_of(project, spec)
    if not stated or any(specs.requirement_in(project, spec, key) for key in local_ids.keys_cited(local)):
        return False
    prefix = local_ids.prefix(local)
    if not prefix:
        # Where the criteria have no numbers, people count them, so only numbered ones prove anything.
        parent = local.partition(".")[0]
        has_parent = any(one.local == parent for one in stated)
        if local.count(".") > 1 or not any(
            one.parent == parent if has_parent else one.local.isdigit() for one in stated
        ):
            return False
    elif all(local_ids.prefix(one.local) != prefix for one in stated):
        return False
    parts = r"[-_. ]?0*".join(map(re.escape, local_ids.key(local).split("-")))
    written = re.compile(
        rf"(?i)(?<![a-z0-9]){parts}(?![0-9])" if prefix else rf"(?m)^\W*{re.escape(local)}\b"
    )
    texts = (project.workspace.read(path).text for path in {spec.path, stated[0].path})
    return not any(map(written.search, texts))


def _is_meant(project: Project, path: str, cited: Citation) -> bool:
    """Say whether a citation is no example and no program's data."""
    doc = project.workspace.read(path)
    if doc.place.form is Form.MARKDOWN:
        return not doc.markdown.is_inert(cited.span.start)
    if doc.place.form is not Form.CODE:
        return True
    from uds_lsp.syntax.source import source_of

    return source_of(path, doc.text).in_comment(cited.span.start)


def _fixes(project: Project, path: str, cited: Citation, spec: Node) -> Iterator[Fix]:
    stated = {one.local: one for one in specs.requirements_of(project, spec)}
    for local in nearest(cited.local, stated):
        title = f"Change to {local} {shorten(stated[local].title, 40)}".rstrip()
        yield Fix(title, Safety.MANUAL, project.replacing(path, cited.span, local))
