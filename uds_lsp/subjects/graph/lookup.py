"""Find a node: under the cursor, by name or path, or by searching ids and titles."""

import os
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice

from uds_lsp.base.errors import NotFoundError
from uds_lsp.base.wording import did_you_mean
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import DELTA, Mention, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, Role


def mention_at(graph: Graph, path: str, offset: int) -> Mention | None:
    around = (mention for mention in graph.mentions_in(path) if mention.start <= offset <= mention.end)
    return max(around, key=lambda mention: (bool(mention.field), mention.start), default=None)


def node_at(graph: Graph, path: str, offset: int) -> tuple[Node, Span] | None:
    """Return the artifact that the cursor names or declares, and the characters that do."""
    for node in graph.nodes.get(path, ()):
        if node.keys and node.span.end and node.span.holds(offset):
            inner = mention_at(graph, path, offset)
            if inner is None or inner.start == node.span.start:
                return graph.main_of(node), node.span
    mention = mention_at(graph, path, offset)
    target = graph.target(path, mention) if mention else None
    return (target, mention.span) if target and mention else None


def node_around(project: Project, doc: Document, offset: int) -> Node | None:
    """Return the artifact that the cursor names, or else the document, entry or function that it is in."""
    graph = Graph.of(project)
    if named := node_at(graph, doc.path, offset):
        return named[0]
    nodes = graph.nodes.get(doc.path, [])
    if nodes and doc.place.form is Form.CODE:
        from uds_lsp.subjects.graph.code import code_node
        from uds_lsp.syntax.source import source_of

        code = graph.placed(code_node(doc.path, source_of(doc.path, doc.text).owner(offset)))
        return next((node for node in nodes if node.id == code.id), code)
    inside = (node for node in nodes if node.extent is None or node.extent.holds(offset))
    return next(
        map(graph.main_of, inside), graph.node_of(doc.place.mirror or doc.path) if not nodes else None
    )


def find(project: Project, target: str, folder: str | None = None) -> Node:
    """Return the node for an id, a path from `folder` or the root, `path:Class.method`, or a function."""
    graph, name = Graph.of(project), target.strip().removeprefix("[[").removesuffix("]]").removesuffix("()")
    if named := graph.named(name):
        return graph.main_of(named[0])
    if graph.is_id(name) and ids.key(name) in graph.mentioned:
        return graph.stub(name)
    deltas = (one for group in graph.mentioned.get(ids.key(name), {}).values() for one in group)
    if any(one.field == DELTA and one.name == name for one in deltas):
        return graph.named_stub(name)
    for file, inner in ((name, ""), name.partition(":")[::2], name.rpartition(":")[::2]):
        for base in (folder or project.root, project.root):
            path = project.workspace.resolve(os.path.join(base, file)) if file else None
            if path in project.files and path:
                return _in_file(project, path, inner)
            if path and not inner and (spec := graph.node_of(graph.head_of(path))):
                return spec
    from uds_lsp.subjects.graph.requirements.specs import Requirement, find_named

    if isinstance(stated := find_named(project, name), Requirement):
        return stated.spec
    matches = list(_functions(project, name, sorted(graph.nodes)))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise NotFoundError(
            f"`{name}` is ambiguous. Name one of: {', '.join(node.id for node in matches[:10])}"
        )
    known = [
        node.title if node.origin is Origin.CODE else node.id
        for nodes in graph.nodes.values()
        for node in nodes
    ]
    raise NotFoundError(f"No document, file or function is named `{name}`.{did_you_mean(name, set(known))}")


def target_name(project: Project, node: Node) -> str:
    """Return what `find` takes for a node: its id, or its path where another document has that id too."""
    named = Graph.of(project).named(node.id, limit=1) if node.keys and not node.stub else [node]
    return node.id if named[:1] == [node] or node.extent else project.workspace.relative(node.path)


def _in_file(project: Project, path: str, name: str) -> Node:
    graph, place = Graph.of(project), project.files[path].place
    if name:
        matches = list(_functions(project, name, [path]))
        if exact := [node for node in matches if node.title == name] or matches:
            return exact[0]
        raise NotFoundError(f"{project.workspace.relative(path)} defines no function or class `{name}`.")
    if place.form is Form.CODE:
        module = graph.placed(Node("", path, Origin.CODE, kind="module"))
        return next((node for node in graph.nodes.get(path, ()) if node.id == module.id), module)
    if node := graph.node_of(path) or graph.node_of(place.mirror):
        return node
    raise NotFoundError(f"{project.workspace.relative(path)} declares no id.")


def _functions(project: Project, name: str, paths: list[str]) -> Iterator[Node]:
    """Yield the definitions of that name: those that implement something, or else any in these files."""
    graph = Graph.of(project)
    code = [path for path in paths if project.files[path].place.form is Form.CODE]

    def matches(node: Node) -> bool:
        return bool(name) and (node.title == name or node.title.endswith("." + name))

    if marked := [node for path in code for node in graph.nodes.get(path, ()) if matches(node)]:
        yield from marked
        return
    from uds_lsp.subjects.graph.code import code_node
    from uds_lsp.syntax.source import source_of

    for doc in filter(None, map(project.workspace.document, code)):
        if name.rpartition(".")[2] in doc.text:
            nodes = (
                graph.placed(code_node(doc.path, found))
                for found in source_of(doc.path, doc.text).definitions()
            )
            yield from {node.id: node for node in nodes if matches(node)}.values()


def with_prefix(graph: Graph, id: str) -> dict[str, Node]:
    """Return the documents whose ids have the same prefix, by id."""
    lead = ids.prefix(id) + "-"
    known = graph.node_views.by_prefix
    if lead not in known:
        known[lead] = {node.id: node for node in graph.documents() if node.id.startswith(lead)}
    return known[lead]


def next_free(graph: Graph, like: str) -> str:
    """Return the id after the highest that a series declares, skipping those that stubs have taken."""
    series, digits = ids.split(like)
    known = graph.node_views.highest_number
    if series not in known:
        numbers = (number for other, number in map(ids.split, with_prefix(graph, like)) if other == series)
        known[series] = max(filter(str.isdecimal, numbers), key=int, default=None)
    highest = known[series] or "0" * len(digits)
    number = int(highest) + 1
    while f"{series}-{number}" in graph.mentioned and f"{series}-{number}" != ids.key(like):
        number += 1
    return f"{series}-{number:0{len(highest)}}"


def search(graph: Graph, query: str, limit: int, accept: Callable[[Node], bool] | None = None) -> list[Node]:
    """Return the id that is the query, those that start with it, then ids and titles with its words."""
    views = graph.node_views
    if views.ranked is None:
        ranked = sorted(graph.documents(), key=_rank)
        views.ranked = [(f"{node.id} {node.title}".lower(), node) for node in ranked]
    catalogue = views.ranked
    typed = query.strip().lower()
    words = typed.split() or [""]
    exact = [node for node in graph.named(typed) if node.id.lower() == typed]
    starting = (node for text, node in catalogue if text.startswith(typed))
    having = (
        node
        for text, node in catalogue
        if words[0] in text and not text.startswith(typed) and all(word in text for word in words)
    )
    rest = (node for node in chain(starting, having) if not exact or node.id.lower() != typed)
    return list(islice(filter(accept, chain(exact, rest)), limit))


def _rank(node: Node) -> tuple[object, ...]:
    series, _, number = node.id.rpartition("-")
    return node.superseded, -node.confidence, series, len(number), number, node.path


def mentioning(project: Project, node: Node) -> list[str]:
    """Return the names of the other files that mention a node."""
    paths = {path for path, _ in Graph.of(project).mentions_of(node) if path != node.path}
    return sorted(map(project.workspace.relative, paths))


def unreadable_with(
    project: Project, keys: Collection[str], passed: Collection[Role] = ()
) -> list[tuple[str, str]]:
    """Return the files that cannot be read and hold one of these ids, each by name and with the cause."""
    return sorted(
        (project.workspace.relative(path), project.text_facts(project.files[path]).unreadable)
        for path, held in Graph.of(project).salvaged.items()
        if any(key in keys for key in held) and project.files[path].place.role not in passed
    )
