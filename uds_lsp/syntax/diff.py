"""The difference between two texts as a patch, in time that grows with their length and not its square."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from uds_lsp.syntax.text import split_lines

_CONTEXT = 3
_LARGEST_TABLE = 10**8  # The longest common run takes a bit for each pair of lines.
# Lines that differ: where they start and end in the old text, and in the new.
Block = tuple[int, int, int, int]


def unified_diff(before: str, after: str, old_name: str, new_name: str) -> str:
    """Return the patch, or "" if the texts are the same."""
    old, new = split_lines(before), split_lines(after)
    hunks: list[list[Block]] = []
    for block in changed_blocks(old, new):
        if hunks and block[0] - hunks[-1][-1][1] <= 2 * _CONTEXT:
            hunks[-1].append(block)
        else:
            hunks.append([block])
    lines = [f"--- {old_name}\n", f"+++ {new_name}\n"] if hunks else []
    for hunk in hunks:
        lines += _hunk(old, new, hunk)
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines
    )


def changed_lines(before: str, after: str) -> str:
    """Return a short text's diff for a person, with no file names and no line numbers."""
    old, new = (text and text.rstrip("\n") + "\n" for text in (before, after))
    lines = split_lines(unified_diff(old, new, "", ""))
    return "".join("…\n" if line.startswith("@@") else line for line in lines[3:])


def _hunk(old: Sequence[str], new: Sequence[str], blocks: list[Block]) -> Iterator[str]:
    (first, _, new_first, _), (_, last, _, new_last) = blocks[0], blocks[-1]
    above, below = min(_CONTEXT, first), min(_CONTEXT, len(old) - last)
    yield f"@@ -{_range(first - above, last + below)} +{_range(new_first - above, new_last + below)} @@\n"
    done = first - above
    for start, end, new_start, new_end in blocks:
        for mark, lines in ((" ", old[done:start]), ("-", old[start:end]), ("+", new[new_start:new_end])):
            yield from (mark + line for line in lines)
        done = end
    yield from (" " + line for line in old[done : last + below])


def _range(start: int, end: int) -> str:
    return str(start + 1) if end - start == 1 else f"{start + (end > start)},{end - start}"


def changed_blocks(old: Sequence[str], new: Sequence[str]) -> Iterator[Block]:
    """Yield the runs of lines that differ. Comparing only between anchors keeps each comparison small."""
    from rapidfuzz.distance import Indel, Levenshtein

    for (start, new_start), (end, new_end) in pairwise([(-1, -1), *_anchors(old, new), (len(old), len(new))]):
        start, new_start = start + 1, new_start + 1
        gone, come = old[start:end], new[new_start:new_end]
        if gone == come:
            continue
        method = Indel if len(gone) * len(come) <= _LARGEST_TABLE else Levenshtein
        done = new_done = 0
        for at, new_at, size in method.opcodes(gone, come).as_matching_blocks():
            if (at, new_at) != (done, new_done):
                yield start + done, start + at, new_start + new_done, new_start + new_at
            done, new_done = at + size, new_at + size


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Return the longest rising run of lines that each text has exactly once, by their numbers in both."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: number for number, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    pairs = [(number, places[line]) for number, line in enumerate(old) if line in places]
    ends: list[int] = []  # For each length, the lowest line of the new text that such a run can end on.
    lengths = []
    for _, place in pairs:
        lengths.append(length := bisect_left(ends, place))
        ends[length : length + 1] = [place]
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]
