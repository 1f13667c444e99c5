"""Move along the graph, and describe its nodes."""

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest

from uds_lsp.base.wording import shorten
from uds_lsp.index.features import DocumentLink, Hover, InlayHint, Symbol, SymbolKind
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.edges import Edge, edges_of, successors
from uds_lsp.subjects.graph.facts import Mention, Node, Origin
from uds_lsp.subjects.graph.graph import Graph, same_node
from uds_lsp.subjects.graph.impact import origins
from uds_lsp.subjects.graph.lookup import mention_at, node_at
from uds_lsp.subjects.graph.relations import IMPLEMENTS, WORDING
from uds_lsp.subjects.graph.requirements.listing import outline
from uds_lsp.syntax.markdown import escape
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document, Location
from uds_lsp.workspace.roles import Form

_EDGES_SHOWN = 8
_ORDER = list(dict.fromkeys(words for pair in WORDING.values() for words in pair))
_SYMBOL_KINDS: dict[str, SymbolKind] = {
    ids.DECISION: "decision",
    ids.MEMORY: "entry",
    "function": "function",
    "class": "class",
    "module": "module",
}


def location_of(node: Node) -> Location:
    return Location(node.path, node.span)


def symbol_kind(node: Node) -> SymbolKind:
    return _SYMBOL_KINDS.get(node.kind, "document")


def may_have_edges(graph: Graph, node: Node) -> bool:
    """Say whether a node is ours to describe. Plain code and a site's pages are left to other servers."""
    if node.origin is Origin.CODE:
        return any(edges_of(graph, origin) for origin in origins(graph, node))
    return graph.is_artifact(node)


def definition(project: Project, doc: Document, offset: int) -> list[Location]:
    mention = mention_at(Graph.of(project), doc.path, offset)
    if mention and (nodes := Graph.of(project).resolve(doc.path, mention)):
        return [location_of(node) for node in nodes]
    found = node_at(Graph.of(project), doc.path, offset)
    return [location_of(found[0])] if found and not found[0].stub else []


def references(project: Project, doc: Document, offset: int, declaration: bool) -> list[Location]:
    """Return every mention, and the far end of each edge that only this artifact declares."""
    graph = Graph.of(project)
    found = node_at(graph, doc.path, offset)
    if found is None:
        return []
    node = found[0]
    places = [
        (path, mention.start, mention.end)
        for path, mention in graph.mentions_of(node)
        if path != node.path or mention.start != node.span.start
    ]
    naming = {place[0] for place in places}
    for mention in graph.mentions_in(node.path):
        if mention.field and graph.node_of(node.path, mention) is node:
            other = graph.target(node.path, mention)
            if other and other is not node and not other.stub and other.path not in naming:
                naming.add(other.path)
                places.append((other.path, other.span.start, other.span.end))
    locations = [Location(path, Span(start, end)) for path, start, end in sorted(places)]
    return [location_of(node), *locations] if declaration and not node.stub else locations


def implementations(project: Project, doc: Document, offset: int) -> list[Location]:
    found = node_at(Graph.of(project), doc.path, offset)
    node = found[0] if found else None if doc.place.form is Form.CODE else Graph.of(project).node_of(doc.path)
    edges = edges_of(Graph.of(project), node) if node else []
    return sorted(
        edge.locations[0] if edge.other.kind == "module" else location_of(edge.other)
        for edge in edges
        if edge.kind == IMPLEMENTS and edge.direction == "in"
    )


def highlights(project: Project, doc: Document, offset: int) -> list[Span]:
    graph = Graph.of(project)
    found = node_at(graph, doc.path, offset)
    if found is None:
        return []
    mentions = (one for key in found[0].keys for one in graph.mentions_under(key, doc.path))
    return sorted(
        {found[1], *(one.span for one in mentions if same_node(graph.target(doc.path, one), found[0]))}
    )


def resolved(graph: Graph, path: str, span: Span) -> Iterator[tuple[Mention, Node]]:
    """Yield the mentions in a span that lead to another document, in order."""
    for mention in sorted(graph.mentions_in(path), key=lambda mention: mention.start):
        if span.holds(mention.end) and not mention.link:
            found = graph.resolve(path, mention)
            if found and (
                found[0].path != path or (found[0].extent and not found[0].extent.holds(mention.start))
            ):
                yield mention, found[0]


def document_links(project: Project, doc: Document) -> Iterator[DocumentLink]:
    for mention, node in resolved(Graph.of(project), doc.path, Span(0, len(doc.text))):
        if node.extent is None:  # A link opens a file at its top, and an entry of a store is further down.
            yield DocumentLink(mention.span, node.path, node.title)


def title_hints(project: Project, doc: Document, span: Span) -> Iterator[InlayHint]:
    """Yield a title after each id that does not come with one."""
    translated = Graph.of(project).node_of(doc.place.mirror)
    for mention, node in resolved(Graph.of(project), doc.path, span):
        after = doc.text[mention.end : mention.end + 60].lower()
        bare = ids.leading(mention.name) == mention.name and not after.startswith(("|", ".md"))
        if bare and node.title and node is not translated and node.title[:20].lower() not in after:
            in_wiki_link = after.startswith("]]") and doc.text.endswith("[[", 0, mention.start)
            yield InlayHint(mention.end + 2 * in_wiki_link, shorten(node.title, 40))


def hover(project: Project, doc: Document, offset: int) -> Hover | None:
    found = node_at(Graph.of(project), doc.path, offset)
    return Hover(found[1], describe(Graph.of(project), found[0])) if found else None


def describe(graph: Graph, node: Node) -> str:
    if node.stub:
        where = "kept in another repository" if graph.kept_elsewhere(node.id) else "no document declares it"
        parts = [f"**{escape(node.id)}**", f"{node.kind} · stub: {where} · confidence {node.confidence:g}"]
    elif node.origin is Origin.MEMORY:
        parts = []  # The memory standard describes its entries.
    else:
        facts = (
            node.kind,
            node.status,
            f"confidence {node.confidence:g}",
            graph.workspace.relative(node.path),
        )
        parts = [
            f"**{escape(node.id)}** {escape(node.title)}".rstrip(),
            escape(" · ".join(filter(None, facts))),
        ]
    if newer := successors(graph, node):
        parts.append(f"**Superseded by {escape(', '.join(one.id for one in newer[:_EDGES_SHOWN]))}**")
    groups: dict[str, list[Edge]] = {}
    for edge in edges_of(graph, node):
        groups.setdefault(edge.wording, []).append(edge)
    lines = []
    for words in filter(groups.__contains__, _ORDER):
        others = [edge.other for edge in groups[words]]
        for other in nsmallest(_EDGES_SHOWN, others, key=lambda other: (-other.confidence, other.id)):
            note = "(stub)" if other.stub else "" if other.origin is Origin.CODE else shorten(other.title)
            lines.append(f"- {words} **{escape(other.id)}** {escape(note)}".rstrip())
        if len(others) > _EDGES_SHOWN:
            lines.append(f"- {words} {len(others) - _EDGES_SHOWN:,} more")
    return "\n\n".join(filter(None, [*parts, "\n".join(lines)])) or f"**{escape(node.id)}**"


def edge_counts(graph: Graph, node: Node) -> str:
    counts = Counter(edge.wording for edge in edges_of(graph, node))
    return " · ".join(f"{words} {counts[words]:,}" for words in _ORDER if counts[words])


def symbols(project: Project, doc: Document) -> Iterator[Symbol]:
    """Yield the artifact that a document declares, with its sections and requirements."""
    for node in Graph.of(project).nodes.get(doc.path, ()):
        if node.origin not in (Origin.CODE, Origin.MEMORY) and Graph.of(project).is_artifact(node):
            headings = (
                [one for one in doc.markdown.headings() if one.level == 2]
                if doc.place.form is Form.MARKDOWN
                else []
            )
            ends = [*(one.span.start for one in headings), len(doc.text)][1:]
            sections = [
                Symbol(one.text or "#", "", "field", Span(one.span.start, end), one.span)
                for one, end in zip(headings, ends, strict=True)
            ]
            children = outline(project, Graph.of(project).main_of(node), doc.path, sections)
            yield Symbol(node.id, node.title, symbol_kind(node), Span(0, len(doc.text)), node.span, children)
