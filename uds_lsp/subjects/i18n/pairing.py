"""Pair the sections of two texts: of a translation and its source, or of two versions of one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product

from rapidfuzz.distance import Indel, Levenshtein, Opcodes

from uds_lsp.subjects.i18n.likeness import Scores
from uds_lsp.subjects.i18n.outline import Outline, Section

_SLACK = 5  # How many sections a pair may lie off the way that the two counts leave open.
_MOST_CELLS = 250_000
_LARGEST_TABLE = 4_000_000  # With more pairs of sections than this, only their form is compared.
_SURE = 4.5  # A score that is proof enough of a pair, even out of order.
_CERTAIN = 7.0  # A score that no other pair need be weighed against.


def pair_sections(source: Outline, target: Outline, source_text: str, target_text: str) -> dict[int, int]:
    """Return, for each section of the source that has one, the index of its counterpart in the target."""
    ours, theirs = source.sections, target.sections
    if source.by_keys or target.by_keys:
        return _pair_keys(ours, theirs)
    if _run_parallel(ours, theirs):
        return {index: index for index in range(len(ours))}
    if len(ours) == 1 or len(theirs) == 1:
        return {0: 0}
    if len(ours) * len(theirs) > _LARGEST_TABLE:
        runs = Levenshtein.opcodes(
            *([hash((one.level, one.shape)) for one in side[1:]] for side in (ours, theirs))
        )
        return dict([(0, 0), *_in_step(runs, "equal"), *_in_step(runs, "replace")])
    scores = Scores(ours, theirs, source_text, target_text)
    pairs = _with_moved(_with_parents(_best_in_order(scores), ours, scores), scores)
    pairs = _with_holders(pairs, source, target, scores.shift)
    pairs = _with_rewritten(pairs, ours, theirs, scores)
    return dict(sorted(_with_displaced(pairs, ours, theirs, scores).items()))


def pair_versions(now: Outline, then: Outline) -> dict[int, int]:
    """Return, for each section of a file that is not new, its index in an earlier version of that file."""
    ours, theirs = now.sections, then.sections
    if now.by_keys:
        return _pair_keys(ours, theirs)
    pairs: dict[int, int] = {}
    runs = Levenshtein.opcodes([one.title for one in ours[1:]], [one.title for one in theirs[1:]])
    same_title, retitled = _in_step(runs, "equal"), _in_step(runs, "replace")
    free = set(range(len(theirs)))

    def take(candidates: Iterable[tuple[int, int]]) -> None:
        for source, target in candidates:
            if source not in pairs and target in free:
                pairs[source] = target
                free.remove(target)

    def alike(key: Callable[[Section], object]) -> Iterator[tuple[int, int]]:
        waiting: dict[object, list[int]] = {}
        for target in sorted(free, reverse=True):
            waiting.setdefault(key(theirs[target]), []).append(target)
        for source, section in enumerate(ours):
            if source not in pairs and waiting.get(key(section)):
                yield source, waiting[key(section)].pop()

    # First what is untouched, then what kept its heading in place or elsewhere, and last what was retitled.
    take([(0, 0), *(one for one in same_title if ours[one[0]].digest == theirs[one[1]].digest)])
    take(alike(lambda section: section.digest))
    take(same_title)
    take(alike(lambda section: section.title))
    take(alike(lambda section: (section.title.lstrip("0123456789.) "), section.level)))
    take(one for one in retitled if ours[one[0]].shape == theirs[one[1]].shape)
    return pairs


def _in_step(runs: Opcodes, tag: str) -> list[tuple[int, int]]:
    """Return the pairs in the runs of one kind, which are over all sections but the opening text."""
    return [
        (run.src_start + step, run.dest_start + step)
        for run in runs
        if run.tag == tag
        for step in range(1, run.src_end - run.src_start + 1)
    ]


def _run_parallel(ours: Sequence[Section], theirs: Sequence[Section]) -> bool:
    """Say whether two outlines have the same headings, with no two in a row that differ in their blocks."""
    if len(ours) != len(theirs) or any(a.level != b.level for a, b in zip(ours, theirs, strict=True)):
        return False
    unlike = [at for at in range(2, len(ours)) if ours[at].shape != theirs[at].shape]
    return len(unlike) < 2


def _pair_keys(ours: Sequence[Section], theirs: Sequence[Section]) -> dict[int, int]:
    """Pair YAML by its keys. Those that are phrases may be translated, and are paired in their order."""
    children = [_children(ours), _children(theirs)]
    pairs, waiting = {}, [(0, 0)]
    while waiting:
        source, target = waiting.pop()
        pairs[source] = target
        if source not in children[0] or target not in children[1]:
            continue
        free = {theirs[at].keys[-1]: at for at in children[1][target]}
        left = []
        for at in children[0][source]:
            if ours[at].keys[-1] in free:
                waiting.append((at, free.pop(ours[at].keys[-1])))
            else:
                left.append(at)
        if left and free:
            phrases = [at for at in left if _is_phrase(ours[at].keys[-1])]
            foreign = [at for key, at in free.items() if not key.isascii()]
            waiting += (
                zip(left, foreign, strict=False) if foreign else zip(phrases, free.values(), strict=False)
            )
    return dict(sorted(pairs.items()))


def _is_phrase(key: str) -> bool:
    return " " in key or not key.isascii()


def _children(sections: Sequence[Section]) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    last = {0: 0}
    for index, section in enumerate(sections[1:], 1):
        found.setdefault(last.get(section.level - 1, 0), []).append(index)
        last[section.level] = index
    return found


def _bands(scores: Scores) -> Iterator[range]:
    """Yield for each source section the targets that are worth scoring: those between two sure pairs."""
    rows, columns = len(scores.ours), len(scores.theirs)
    widest = max(2 * _SLACK, _MOST_CELLS // rows)
    for (top, left), (bottom, right) in pairwise([(0, 0), *_anchors(scores), (rows, columns)]):
        surplus = (right - left) - (bottom - top)
        for row in range(top + 1, bottom):
            straight = left + row - top
            start, stop = straight - _SLACK + min(0, surplus), straight + _SLACK + max(0, surplus) + 1
            if stop - start > widest:
                start = left + (row - top) * (right - left) // (bottom - top) - widest // 2
                stop = start + widest
            yield range(max(left + 1, start), min(right, stop))
        if bottom < rows:
            yield range(right, right + 1)


def _anchors(scores: Scores) -> list[tuple[int, int]]:
    """Return sure pairs that keep their order. They share a word or a shape that no other section has."""
    places = []
    for side in (scores.ours, scores.theirs):
        place: dict[object, int] = {}
        for index, (_, shape, _, words, _) in enumerate(side):
            for mark in (shape, *words):
                place[mark] = 0 if mark in place else index
        places.append(place)
    hinted = {
        (source, target) for mark, source in places[0].items() if source and (target := places[1].get(mark))
    }
    best: dict[int, tuple[float, int]] = {}
    for source, target in hinted:
        if (score := scores.between(source, target)) >= _CERTAIN:
            best[source] = max(best.get(source, (score, target)), (score, target))
    sources = sorted(best)
    targets = [best[source][1] for source in sources]
    runs = Indel.opcodes(targets, sorted(set(targets)))
    return [
        (sources[at], targets[at])
        for run in runs
        if run.tag == "equal"
        for at in range(run.src_start, run.src_end)
    ]


def _best_in_order(scores: Scores) -> dict[int, int]:
    """Return the pairs that keep their order and have the highest sum of scores."""
    rows, columns = len(scores.ours), len(scores.theirs)
    best, table = [0.0] * columns, []
    for row, band in enumerate(_bands(scores), 1):
        above, best = best, best[: band.start]
        value = best[-1]
        for score, diagonal, up in zip(
            scores.row(row, band), above[band.start - 1 :], above[band.start :], strict=False
        ):
            if up > value:
                value = up
            if diagonal + score > value:
                value = diagonal + score
            best.append(value)
        best += [value] * (columns - len(best))
        table.append((above, best))
    pairs, row, column = {0: 0}, rows - 1, columns - 1
    while row and column:
        above, best = table[row - 1]
        if best[column] == above[column]:
            row -= 1
        elif best[column] == best[column - 1]:
            column -= 1
        else:
            pairs[row] = column
            row, column = row - 1, column - 1
    return pairs


def _with_parents(pairs: dict[int, int], ours: Sequence[Section], scores: Scores) -> dict[int, int]:
    """Give a heading that fits either end of a gap to the end at which its subsections go on."""
    order = sorted(pairs)
    for first, after in pairwise(order[1:]):
        last, target = after - 1, pairs.get(first)
        if target is None or last == first or pairs[after] != target + 1:
            continue
        same_rank = ours[first].level == ours[last].level < ours[after].level
        if same_rank and scores.between(last, target) > scores.between(first, target) - 2:
            pairs[last] = pairs.pop(first)
    return pairs


def _with_holders(pairs: dict[int, int], source: Outline, target: Outline, shift: int) -> dict[int, int]:
    """Pair the headings above paired subsections, which an abridged translation keeps with other text.

    It may put a subsection's text right under the heading above it, or only write that heading anew.
    """
    ours, theirs, taken = source.sections, target.sections, set(pairs.values())
    waiting = sorted(pairs)
    while waiting:
        inner = waiting.pop()
        outer, counterpart = source.parent_of(inner), pairs[inner]
        if outer in pairs:
            continue
        rank, holder = ours[outer].level + shift, target.parent_of(counterpart)
        if theirs[counterpart].level <= rank:
            pairs[outer] = pairs.pop(inner)
        elif holder not in taken and theirs[holder].level == rank:
            pairs[outer] = holder
            taken.add(holder)
        waiting += [outer] * (outer in pairs)
    return pairs


def _with_rewritten(
    pairs: dict[int, int], ours: Sequence[Section], theirs: Sequence[Section], scores: Scores
) -> dict[int, int]:
    """Add the sections whose texts have nothing in common, but whose place shows that they are one.

    Those are two titles, and two headings above the same first subsection. They are also two in one gap,
    if one is only a heading for its subsections or a part of the other, or if both are prose of one kind
    and alone there.
    """
    free = set(range(len(theirs))).difference(pairs.values())
    for source in range(len(ours) - 1, 0, -1) if free else ():
        if source in pairs:
            continue
        section, before, after = ours[source], pairs.get(source - 1), pairs.get(source + 1)
        candidates = []
        if after is not None and ours[source + 1].level > section.level:
            candidates.append(after - 1)
        if before is not None and before + 1 in free:
            other = theirs[before + 1]
            is_title = source == 1 and section.level == 1
            if (
                is_title
                or (after == before + 2 and _is_same_prose(section, other))
                or scores.abridges(source, before + 1)
                or _only_holds(other)
                or (_only_holds(section) and other.whole != other.own)
            ):
                candidates.append(before + 1)
        for target in candidates:
            if source not in pairs and target in free and theirs[target].level == section.level:
                pairs[source] = target
                free.remove(target)
    return pairs


def _with_displaced(
    pairs: dict[int, int], ours: Sequence[Section], theirs: Sequence[Section], scores: Scores
) -> dict[int, int]:
    """Add the sections that have their heading, but whose text is partly under the heading next to it.

    One of the two then seems to be missing, and a heading seems to be extra. It would look the same if one
    section had been left out and another added, so the words of the missing one must be there.
    """
    owners = {target: source for source, target in pairs.items()}
    for source, step in product(range(1, len(ours)), (1, -1)):
        neighbour = source + step
        if source in pairs or (near := pairs.get(neighbour)) is None:
            continue
        # Its text has gone to the neighbour. Or the neighbour's has come and taken its heading, and its own
        # is still there or on the heading's other side.
        for moves, places in (
            ({source: near - step}, (near,)),
            ({source: near, neighbour: near + step}, (near, near - step)),
        ):
            claimant, spare = next((at, to) for at, to in moves.items() if to != near)
            if (
                0 < spare < len(theirs)
                and spare not in owners
                and all(ours[at].level + scores.shift == theirs[to].level for at, to in moves.items())
                and scores.may_be_part(claimant, spare)
                and any(scores.is_within(source, at, owners.get(at)) for at in places if at < len(theirs))
            ):
                pairs |= moves
                owners |= {to: at for at, to in moves.items()}
                break
    return pairs


def _is_same_prose(section: Section, other: Section) -> bool:
    return "C" not in section.shape + other.shape and not set(section.shape).isdisjoint(other.shape)


def _only_holds(section: Section) -> bool:
    return not section.shape and section.whole != section.own


def _with_moved(pairs: dict[int, int], scores: Scores) -> dict[int, int]:
    """Add the sections that the translation has in another place."""
    free = set(range(len(scores.theirs))).difference(pairs.values())
    missing = [at for at in range(len(scores.ours)) if at not in pairs]
    if len(free) * len(missing) > _MOST_CELLS:
        return pairs
    candidates = [(scores.between(at, to), at, to) for at in missing for to in free]
    for score, source, target in sorted(candidates, reverse=True):
        if score >= _SURE and source not in pairs and target in free:
            pairs[source] = target
            free.remove(target)
    return pairs
