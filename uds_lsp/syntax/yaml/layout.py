"""Where the parts of a YAML text lie among its lines, commas and comments. The editor builds on these."""

import re
from collections.abc import Collection, Sequence

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Span, line_at, next_line
from uds_lsp.syntax.yaml.tree import Node

_COMMA = compiled(r"(?:\s|#.*)*+(, *)")


def indented(lines: Sequence[str], width: int) -> list[str]:
    return [" " * width + line if line else line for line in lines]


def dashed(lines: Sequence[str], width: int = 2) -> list[str]:
    """Return lines as one item of a block list."""
    return ["-".ljust(width) + lines[0], *indented(lines[1:], width)]


def column(text: str, offset: int) -> int:
    return offset - line_at(text, offset).start


def written_end(text: str, node: Node) -> int:
    """Return where a node's last character is. A block scalar's span also holds the line ends after it."""
    return node.start + len(text[node.start : node.end].rstrip(" \t\r\n"))


def line_below(text: str, node: Node) -> int:
    """Return where the line after a node's last line starts."""
    return next_line(text, max(node.end - 1, node.start))


def item_lines(text: str, item: Node) -> Span:
    """Return the whole lines of a block list's item, or of a document, with the comments under it."""
    start = line_at(text, item.start).start
    if not text[start : item.start].strip():  # Its dash may stand on a line above.
        above = re.search(r"(?m)^ *-(?:\s++|#.*+)*+\Z", text[max(0, start - 2000) : start])
        start -= len(above[0]) if above else 0
    depth = len(text[start : item.start + 1]) - len(text[start : item.start + 1].lstrip(" "))
    end, comment = line_below(text, item), re.compile(rf" {{{depth + 1},}}#")
    while comment.match(text, end):
        end = next_line(text, end)
    return Span(start, end)


def comments_in(text: str, span: Span, node: Node) -> list[str]:
    """Return the comments in a span that holds a node and nothing else."""
    gaps, done, pending = [], span.start, [node]
    while pending:
        pending += reversed((inner := pending.pop()).items)
        if inner.kind == "scalar":
            gaps.append(text[done : inner.start])
            done = inner.end
    gaps.append(text[done : span.end])
    return [comment.rstrip() for gap in gaps for comment in re.findall(r"#[^\r\n]*", gap)]


def comments_above(text: str, start: int) -> int:
    """Return where the comments begin that stand right above a line, indented no deeper than it."""
    depth = re.compile(" *").match(text, start)
    comment = re.compile(rf" {{0,{len(depth[0]) if depth else 0}}}#")
    while start and comment.match(text, (above := _line_above(text, start)).start):
        start = above.start
    return start


def with_blank_line(text: str, start: int, end: int) -> Span:
    """Return the span of some lines together with the blank line that sets them apart."""
    if start and not text[(above := _line_above(text, start)).start : above.end].strip():
        return Span(above.start, end)
    below = next_line(text, end)
    return Span(start, end if text[end:below].strip() else below)


def with_document_marker(text: str, start: int, end: int) -> Span:
    """Return the span of a document's lines together with one `---` beside them, and its `...`."""
    before = re.search(r"(?m)^---[ \t]*(?:\r\n?|\n)\Z", text[max(0, start - 80) : start])
    after = None if before else re.compile(r"(?m)\s*^---[ \t]*(?:\r\n?|\n)").match(text, end)
    after = after or re.compile(r"\.\.\.[ \t]*(?:\r\n?|\n|\Z)").match(text, end)
    return Span(start - len(before[0] if before else ""), after.end() if after else end)


def with_commas(text: str, parent: Node, members: Sequence[Span], gone: Collection[Span]) -> list[Span]:
    """Return what to delete so that some members leave a flow collection, each with one comma."""
    spans = []
    last_kept = max((member.start for member in members if member not in gone), default=-1)
    for number, member in enumerate(members):
        if member in gone:
            if member.start < last_kept or last_kept < 0:
                comma = _COMMA.match(text, member.end, parent.end)
            else:  # At the end of the collection, the comma before it goes.
                comma = _COMMA.match(text, members[number - 1].end, member.start)
            spans += [member, *([Span(*comma.span(1))] if comma else [])]
    return spans


def _line_above(text: str, start: int) -> Span:
    return line_at(text, start - (2 if text.endswith("\r\n", 0, start) else 1))
