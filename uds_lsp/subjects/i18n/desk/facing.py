"""For each line of a variant and of its canonical file, the line of the other that belongs beside it."""

from bisect import bisect_left

from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.subjects.i18n.outline import TRANSLATE_MARK, Section
from uds_lsp.syntax.text import Span, split_lines
from uds_lsp.workspace.document import Document


def line_of(doc: Document, offset: int) -> int:
    return doc.lines.position(offset)[0]


def lines_of(doc: Document, span: Span) -> tuple[int, int]:
    """Return the first and the last line of a span, without the blank ones at its ends."""
    text = doc.text[span.start : span.end]
    start = span.start + (len(text) - len(text.lstrip()) if text.strip() else 0)
    return line_of(doc, start), line_of(doc, max(start, span.start + len(text.rstrip()) - 1))


def facing(job: Job) -> tuple[list[int], list[int]]:
    """Return the variant's line for each line of the canonical file, and the same the other way round."""
    pairs = job.alignment.pairs
    back = {target: source for source, target in pairs.items()}
    return (
        _across(job.source, job.sources, job.doc, job.targets, pairs),
        _across(job.doc, job.targets, job.source, job.sources, back),
    )


def _across(
    doc: Document,
    sections: tuple[Section, ...],
    other: Document,
    others: tuple[Section, ...],
    pairs: dict[int, int],
) -> list[int]:
    """Spread each section's lines of text over its counterpart's. One that has none waits at the gap."""
    ours, theirs = _filled(doc, sections), _filled(other, others)
    head, other_head = (line_of(one, parts[0].own.start) for one, parts in ((doc, sections), (other, others)))
    found = {line: line * other_head // head for line in range(head)}
    gap = other_head
    for index, lines in enumerate(ours):
        across = theirs[pairs[index]] if index in pairs else []
        for number, line in enumerate(lines):
            found[line] = across[number * len(across) // len(lines)] if across else gap
        gap = across[-1] + 1 if across else gap
    result, last = [0], len(other.lines.starts) - 1
    for line in range(1, len(doc.lines.starts)):
        result.append(min(last, found.get(line, result[-1] + (line - 1 in found))))
    return result


def _filled(doc: Document, sections: tuple[Section, ...]) -> list[list[int]]:
    """Return the lines of each section that have text. Blank ones and marks need not be alike in both."""
    rows = enumerate(split_lines(doc.text))
    filled = [number for number, row in rows if row.strip() and TRANSLATE_MARK not in row]
    starts = [bisect_left(filled, line_of(doc, one.own.start)) for one in sections]
    return [filled[start:end] for start, end in zip(starts, [*starts[1:], len(filled)], strict=True)]
