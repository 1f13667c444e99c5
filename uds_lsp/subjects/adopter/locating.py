"""Where in an installed file the edit is."""

from collections.abc import Sequence
from itertools import accumulate

from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.hashes import digests_of_starts, fingerprints_of_starts, lines_of
from uds_lsp.subjects.adopter.originals import closest
from uds_lsp.subjects.adopter.recovery import last_committed
from uds_lsp.syntax.text import Span, line_at, split_lines
from uds_lsp.workspace.document import Document


def first_edit(known: Evidence, doc: Document) -> Span | None:
    """Return the first line that was edited, or None if nothing shows which it is."""
    originals = list(known.originals())
    overlaid = [overlay.text] if (overlay := known.overlay) else []
    if texts := known.installed_texts(doc, originals) + overlaid:
        return _first_difference(doc.text, texts)
    if (end := _end_of_original(known, doc)) is not None:
        return _line_from(doc.text, end)
    if committed := last_committed(known, doc):
        return _first_difference(doc.text, [committed])
    return _first_difference(doc.text, closest(originals, doc.text).texts) if originals else None


def _end_of_original(known: Evidence, doc: Document) -> int | None:
    """Return where an addition at the end starts. Hashes show that, since the text before it has one."""
    ends = [end for end, found in digests_of_starts(doc.text) if found in known.digests]
    if not ends and known.slot.skill:
        ends = [end for end, found in fingerprints_of_starts(doc) if known.is_released(found)]
    return max(ends, default=None)


def _first_difference(text: str, originals: Sequence[str]) -> Span:
    """Return the first line that differs, a new one if there is any: most order and spacing is no edit."""
    lines = split_lines(text)
    starts = [0, *accumulate(map(len, lines))]
    old = {line for original in originals for line in lines_of(original)}
    written = [(start, line.rstrip()) for start, line in zip(starts, lines, strict=False) if line.strip()]
    if new := [start for start, line in written if line not in old]:
        return line_at(text, new[0])
    words = [line for _, line in written]
    if alike := [original for original in originals if lines_of(original) == words]:
        same = max(_same_lines(_bare(lines), _bare(split_lines(original))) for original in alike)
        return line_at(text, starts[max(0, min(same, len(lines) - 1))])
    same = max(_same_lines(words, lines_of(original)) for original in originals)
    return line_at(text, written[min(same, len(written) - 1)][0] if written else 0)


def _line_from(text: str, offset: int) -> Span:
    """Return the first line from an offset on that is not blank."""
    rest = text[offset:]
    return line_at(text, len(text) - len(rest.lstrip()) if rest.strip() else offset)


def _bare(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]


def _same_lines(ours: list[str], theirs: list[str]) -> int:
    """Return how many lines two texts start with in common."""
    differing = (index for index, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(ours), len(theirs)))
