"""Read a source file: its mentions, and the definitions whose comments say what they implement."""

from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.facts import GraphFacts, Mention, Node, Origin
from uds_lsp.subjects.graph.scan import Scanner, plain_mentions
from uds_lsp.syntax.source import Definition, source_of
from uds_lsp.workspace.document import Document

MARKER = r"(?:(?i:\bimplements|@spec|\[source)\b:?[ \t]+|(?<![\w.])@)"
_MARKER_BEFORE = compiled(MARKER + r"(?:[\w./-]*/|\[\[|`)?\Z")
# A folder's name may be any word, so after `implements` one counts only if no sentence goes on from it.
_FOLDER_NAME = r"[a-z0-9]++(?:[-_][a-z0-9]++)*+"
_ALONE = r"(?=:\w|\.?[ \t]*(?:\*/|[\r\n]|\Z))"
_MARKED_NAMES = [
    compiled(rf"mplements(?<=\b[Ii]mplements):?[ \t]+((?=\d{{3}}-){_FOLDER_NAME}|{_FOLDER_NAME}{_ALONE})"),
    compiled(rf"@spec:?[ \t]+({_FOLDER_NAME})(?![\w/(]|\.\w)"),
    compiled(rf"\[Source: ({_FOLDER_NAME})(?=[:\]])"),
]
_LIST_GAP = compiled(r"[ \t]*(?:,|&|/|、|,? ?and)[ \t]*")


def read_code(doc: Document, speaks: bool) -> GraphFacts:
    scanner = Scanner(doc.text)
    found = sorted(plain_mentions(doc.text), key=lambda mention: mention.start)
    marked = list(_marked(doc.text, found)) if speaks else []
    marked += _marked_names(doc.text) if speaks else ()
    nodes: dict[str, Node] = {}
    if marked:  # Only then is the file worth parsing.
        source = source_of(doc.path, doc.text)
        numbers: dict[str, int] = {}
        for mention in marked:
            if source.in_comment(mention.start):
                node = code_node(doc.path, source.owner(mention.start))
                number = numbers.setdefault(node.id, len(numbers))
                nodes.setdefault(node.id, node)
                name = doc.text[mention.start : mention.end]
                name = name if mention.name.startswith(name) else mention.name
                scanner.add(Mention(name, mention.start, mention.end, "implements", number))
    for mention in found:
        scanner.add(mention)
    return GraphFacts(nodes=tuple(nodes.values()), mentions=scanner.mentions)


def code_node(path: str, definition: Definition | None) -> Node:
    """Return a definition's node, or the module's. The index puts the file's path before its id."""
    if definition is None:
        return Node("", path, Origin.CODE, kind="module")
    name = definition.name
    return Node(
        name, path, Origin.CODE, definition.name_span, name, kind=definition.kind, extent=definition.span
    )


def _marked_names(text: str) -> Iterator[Mention]:
    """Yield the words after a marker that may be the name of a spec's folder."""
    for pattern in _MARKED_NAMES:
        yield from (Mention(found[1], *found.span(1)) for found in pattern.finditer(text))


def _marked(text: str, mentions: list[Mention]) -> Iterator[Mention]:
    """Yield the mentions after a marker, and those that go on with its list."""
    last = -1
    for mention in mentions:
        start = mention.start
        goes_on = last >= 0 and _LIST_GAP.fullmatch(text, last, start)
        before = text[max(0, start - 80) : start].lower()
        may_follow = "@" in before or "implements" in before or "[source" in before  # Most mentions do not.
        if goes_on or (may_follow and _MARKER_BEFORE.search(text, max(0, start - 80), start)):
            yield mention
            last = mention.end
