"""From the nodes of a store's file to its entries, or to what its index claims."""

from collections.abc import Iterator

from uds_lsp.base.limits import MAX_FINDINGS_PER_FILE
from uds_lsp.subjects.graph.declarations import value_span
from uds_lsp.subjects.memory.entries.facts import Claim, Entry, Flaw, IndexFacts, MemoryFacts, Named
from uds_lsp.subjects.memory.entries.schema import plain_word
from uds_lsp.subjects.memory.entries.secrets import secrets_in
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.subjects.memory.reading.values import Reader, head_of
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, store_folder

_STRAY = "This is not an entry. A file holds a list of entries, each with `id`, `insight` and so on."


def read_entries(doc: Document, *, archived: bool) -> MemoryFacts:
    layout = layout_of(doc)
    reader = Reader(doc.text, whole=not layout.problems)
    store = store_folder(doc.path, doc.place)
    entries, related = [], list[Named]()
    for node in layout.entries:
        values, faulty = reader.entry(node)
        id = node.get("id") if "id" in values else None
        where = value_span(doc, id) if id else head_of(node)
        line = doc.lines.position(node.start)[0] + 1
        span = Span(node.start, _end(node))
        entries.append(Entry(doc.path, store, line, span, where, archived, faulty, **values))
        if "related" in values:
            related += _related(doc, node, values["related"])
    flaws = list(dict.fromkeys(reader.flaws))  # An anchored value is read once for each of its users.
    if not layout.problems:
        flaws += (Flaw(_first_line(doc, node), _STRAY) for node in layout.strays[:MAX_FINDINGS_PER_FILE])
    elif doc.place.form is Form.JSONL:  # `yaml:invalid` reports those of YAML.
        flaws[:0] = (Flaw(problem.span, problem.message) for problem in layout.problems)
    return MemoryFacts(
        tuple(entries),
        tuple(flaws[: MAX_FINDINGS_PER_FILE + 1]),
        tuple(related),
        tuple(secrets_in(doc.text)),
        next(iter(layout.problems), None),
    )


def read_index(doc: Document) -> MemoryFacts:
    layout_of(doc)  # Follows aliases.

    def claim(key: Node, value: Node) -> Claim:
        if value.kind == "list":
            return Claim(key.span, tuple(item.text for item in value.items))
        return Claim(key.span if value.is_empty or value.items else value.span, value.text)

    last, total, categories = map(doc.header.pair, ("last_id", "total_entries", "by_category"))
    if categories and categories[1].kind != "map" and not categories[1].is_empty:
        categories = None  # A form of the project's own.
    claims = (
        {plain_word(key.value): claim(key, value) for key, value in categories[1].pairs()}
        if categories
        else {}
    )
    index = IndexFacts(
        last and claim(*last), total and claim(*total), categories and categories[0].span, claims
    )
    return MemoryFacts(broken=next(iter(doc.yaml.problems), None), index=index)


def _related(doc: Document, entry: Node, names: tuple[str, ...]) -> Iterator[Named]:
    value = entry.get("related")
    if value and value.kind == "list":
        yield from (Named(item.text, value_span(doc, item)) for item in value.items if item.text)
    elif value:
        for name in names:
            start = doc.text.find(name, value.start, value.end)
            yield Named(name, Span(start, start + len(name)) if start >= 0 else value.span)


def _end(node: Node) -> int:
    """Return where a node ends. A collection that a syntax error cut short has no end of its own."""
    return max(node.end, _end(node.items[-1])) if node.items else node.end


def _first_line(doc: Document, node: Node) -> Span:
    return Span(node.start, min(node.end, line_at(doc.text, node.start).end))
