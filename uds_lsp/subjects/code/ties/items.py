"""Which requirements a task, a table's row or a sentence in a spec's files says that a path is for."""

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.requirements.citations import citations
from uds_lsp.subjects.graph.requirements.facts import Citation
from uds_lsp.syntax.text import Span, line_at

# A task, with the lines below it that are indented and are no tasks of their own.
_TASK = compiled(r"(?m)^[ \t]*[-*] \[.\].*(?:\n[ \t\r]*(?=\n)|\n[ \t]++(?![-*] \[.\]).*)*")
_SENTENCE_END = compiled(r"(?<!e\.g)(?<!i\.e)[.;!?][*_)]*\s|[。；]|\n\s*[-*+] ")
# Ids that label a whole task: `[US1]`, a line `_Requirements: 1.1_`, or brackets that end its first line.
_LABEL = compiled(
    r"(?m)\[[^\[\]\n]{1,40}\](?!\()|^[ \t*_-]*+[\w ]{1,30}[*_]*[:：][^`\n]*$"
    r"|[(（][^()（）`\n]*[)）][.。\s]*\Z"
)
# A bold opening, as in `- **Retries** (FR-003): ...`.
_LEAD = compiled(r"[\s\d.*+-]*?\*\*[^*\n]{1,80}\*\*(?: \([^()\n]{1,40}\))?")
_CELL = compiled(r"[^|]+")
_LONG_TASK, _LONG_LINE = 600, 300  # Anything longer tells of several things, as a note of progress does.
_HEAD, _REACH = 120, 200


class Items:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tasks = [Span(*task.span()) for task in _TASK.finditer(text)]
        self._cited: dict[Span, list[Citation]] = {}

    def cited_for(self, offset: int) -> list[Citation]:
        """Return the citations that speak of the path or the name at an offset."""
        text = self._text
        task = next((one for one in self._tasks if one.holds(offset)), None)
        item = task or line_at(text, offset)
        if item not in self._cited:
            self._cited[item] = citations(text, item.start, item.end)
        cited, is_row = self._cited[item], text[item.start : item.end].lstrip().startswith("|")
        if item.end - item.start <= (_LONG_TASK if task or is_row else _LONG_LINE):
            return cited
        if all(one.span.start < item.start + _HEAD for one in cited):  # It opens with its only subject.
            return cited
        parts = [self._sentence(item, offset)]
        if lead := _LEAD.match(text, item.start, item.end):
            parts.append(Span(*lead.span()))
        if task:
            lines = (line_at(text, item.start), line_at(text, offset))
            parts += (line for line in lines if line.end - line.start <= _LONG_LINE)
            parts += (Span(*found.span()) for found in _LABEL.finditer(text, item.start, item.end))
        if is_row:  # A cell of ids is for the whole row.
            cells = _CELL.finditer(text, item.start, item.end)
            parts += (Span(*cell.span()) for cell in cells if len(cell[0]) <= _HEAD)
        return [one for one in cited if any(part.holds(one.span.start) for part in parts)]

    def _sentence(self, item: Span, offset: int) -> Span:
        start, end = max(item.start, offset - _REACH), min(item.end, offset + _REACH)
        for stop in _SENTENCE_END.finditer(self._text, start, end):
            if stop.start() >= offset:
                return Span(start, stop.start())
            start = stop.end()
        return Span(start, end)
