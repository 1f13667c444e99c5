"""Read a source file: its mentions, and the definitions whose comments say what they implement."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.graph.facts import GraphFacts, Mention, Node, Origin
from uds_lsp.subjects.graph.scan import Scanner, plain_ids
from uds_lsp.syntax.source import Definition, source_of
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

MARKER = r"(?:(?i:\bimplements|@spec|\[source)\b:?[ \t]+|(?<![\w.])@)"
_MARKER_BEFORE = re.compile(MARKER + r"(?:[\w./-]*/|\[\[|`)?\Z")
_LIST_GAP = re.compile(r"[ \t]*(?:,|&|/|、|,? ?and)[ \t]*")


def read_code(doc: Document, speaks: bool) -> GraphFacts:
    scanner = Scanner(doc.text)
    marked = list(_marked(doc.text)) if speaks else []
    nodes: dict[str, Node] = {}
    if marked:  # Only then is the file worth parsing.
        source = source_of(doc.path, doc.text)
        numbers: dict[str, int] = {}
        for span in marked:
            if source.in_comment(span.start):
                node = code_node(doc.path, source.owner(span.start))
                number = numbers.setdefault(node.id, len(numbers))
                nodes.setdefault(node.id, node)
                scanner.add(
                    Mention(doc.text[span.start : span.end], span.start, span.end, "implements", number)
                )
    scanner.plain()
    return GraphFacts(nodes=tuple(nodes.values()), mentions=scanner.mentions)


def code_node(path: str, definition: Definition | None) -> Node:
    """Its id is the qualified name alone, "" for the module: the index puts the file's path before it."""
    if definition is None:
        return Node("", path, Origin.CODE, kind="module")
    name = definition.name
    return Node(
        name, path, Origin.CODE, definition.name_span, name, kind=definition.kind, extent=definition.span
    )


def _marked(text: str) -> Iterator[Span]:
    """Ids after a marker, and those that go on with its list."""
    last = -1
    for start, end in plain_ids(text):
        goes_on = last >= 0 and _LIST_GAP.fullmatch(text, last, start)
        if goes_on or _MARKER_BEFORE.search(text, max(0, start - 80), start):
            yield Span(start, end)
            last = end
