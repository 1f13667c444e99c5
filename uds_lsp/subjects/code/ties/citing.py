"""Which requirement each local id in a source file means. Most specs have an `FR-001`, so doubt ties none."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.ties.facts import Remark
from uds_lsp.subjects.code.ties.stated import Stated
from uds_lsp.subjects.code.ties.tie import Tie
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements import local_ids, specs
from uds_lsp.subjects.graph.requirements.facts import Citation
from uds_lsp.subjects.graph.requirements.specs import Requirement
from uds_lsp.syntax.text import Span

_CLEARLY = 1.5  # In shared words: one may be chance.
_BETTER = 1.25  # Of many specs, one shares a few more words by chance.
_TOP = 1000  # The characters of a file or a definition that say what it is for.
_Fit = dict[Node, float]


class Citing:
    def __init__(
        self,
        stated: Stated,
        path: str,
        remarks: Sequence[Remark],
        whole: list[Tie],
        naming: Callable[[], set[Node]],
    ) -> None:
        """The file names the documents of the ties in `whole`, and `naming` gives those that name it."""
        self._stated, self._path, self._remarks, self._whole = stated, path, remarks, whole
        self._find_naming = naming
        self._qualifying: set[Node] = set()  # The specs that are written beside a local id.
        self._fits: dict[bool, tuple[dict[Remark, _Fit], _Fit]] = {}
        self._qualified: dict[tuple[str, str, frozenset[Node]], Requirement | None] = {}
        self._in_passage: dict[int, set[Node]] = {}  # The specs that each passage names.
        self._bare: dict[object, set[str]] = {}  # The bare ids of each passage, each definition and the file.
        self._by_number = {one.start for one in remarks if specs.is_by_number(one.name)}
        at = {tie.offset: tie.document for tie in whole}
        for remark in remarks:
            if remark.start in at and not remark.local:
                self._in_passage.setdefault(remark.passage, set()).add(at[remark.start])
            elif not remark.name:
                for place in (remark.passage, remark.owner, None):
                    self._bare.setdefault(place, set()).add(remark.local)

    def requirements(self) -> Iterator[tuple[Remark, Requirement]]:
        cited = [remark for remark in self._remarks if remark.local]
        qualified = {one: found for one in cited if one.name and (found := self._with_spec(one))}
        for remark, requirement in qualified.items():
            self._in_passage.setdefault(remark.passage, set()).add(requirement.spec)
            self._qualifying.add(requirement.spec)
        for remark in cited:
            is_bare = not remark.name or self._is_label(remark)
            if found := qualified.get(remark) or (self._without_spec(remark) if is_bare else None):
                yield remark, found

    @cached_property
    def _naming(self) -> set[Node]:
        return self._find_naming()

    @cached_property
    def _tied(self) -> set[Node]:
        return {tie.document for tie in self._whole} | self._qualifying | self._naming

    def _is_label(self, remark: Remark) -> bool:
        """Say whether the word before an id is no spec's name, as in `Covers:AC-1`."""
        may_be = remark.name.isalpha() and bool(local_ids.prefix(remark.local))
        return may_be and not specs.specs_named(self._stated.project, remark.name, self._path)

    def _nearest(self, remark: Remark) -> list[set[Node]]:
        """Return the specs that are named in the innermost definition, in all around it, and in the file."""
        around = [tie for tie in self._whole if tie.scope is None or tie.scope.holds(remark.start)]
        depth = max((len(tie.symbol) for tie in around), default=0)
        innermost = [tie for tie in around if len(tie.symbol) == depth]
        return [{tie.document for tie in ties} for ties in (innermost, around, self._whole)]

    def _with_spec(self, remark: Remark) -> Requirement | None:
        if self._is_label(remark):
            return None
        cited = Citation(remark.local, Span(remark.start, remark.start), remark.name)
        for among in self._nearest(remark) if self._whole else [self._naming]:
            if (key := (remark.name, remark.local, frozenset(among))) not in self._qualified:
                self._qualified[key] = specs.resolve(self._stated.project, cited, self._path, among)
            if found := self._qualified[key]:
                return found
        return None

    def _without_spec(self, remark: Remark) -> Requirement | None:
        among, local = self._stated.among, remark.local
        if len(found := among(self._in_passage.get(remark.passage, ()), local)) == 1:
            allowed = self._stating_all(remark.passage, self._tied)
            if not allowed or found[0].spec in allowed:
                return found[0]
        for nodes in self._nearest(remark):
            if len(found := among(nodes, local)) == 1:
                if not self._is_doubtful(remark, found[0].spec, heads=found[0].spec in self._heading(remark)):
                    return found[0]
                break
        for nodes in (self._qualifying, self._naming):
            if len(found := among(nodes, local)) == 1 and not self._is_doubtful(remark, found[0].spec):
                return found[0]
        return None

    def _heading(self, remark: Remark) -> set[Node]:
        """Return the specs that the file names, but not those that it only calls by number in passing."""
        return {
            tie.document
            for tie in self._whole
            if tie.offset not in self._by_number
            or (tie.scope and tie.scope.holds(remark.start) and tie.offset - tie.scope.start < _TOP)
        }

    def _is_doubtful(self, remark: Remark, spec: Node, *, heads: bool = False) -> bool:
        """Say whether the ids or the words around a citation leave room for another spec's requirement.

        A spec that only names the file, or is named in passing, may have made it or changed it later. So it
        must hold its own against every spec, and beat those that are tied to the file as well.
        """
        stated = self._stated
        if not heads and remark.local[0].isdigit():  # Each Kiro spec has a `1.1`.
            numbers = (one for one in self._bare.get(remark.owner, ()) if one[0].isdigit())
            if not all(stated.among([spec], one) for one in numbers):
                return True
        others = self._tied if heads else stated.specs
        if not (rivals := {one.spec for one in stated.among(others, remark.local)} - {spec}):
            return False
        beside, in_file = (self._stating_all(place, {spec, *rivals}) for place in (remark.passage, None))
        if beside == {spec}:
            return False
        scores = self._scores(remark, heads)
        own, rival = scores[spec], max(scores[one] for one in rivals)
        tied = max((scores[one] for one in rivals & self._tied), default=None)
        if beside and spec not in beside:
            return own < rival + _CLEARLY
        if in_file and spec not in in_file and own < rival + (0 if heads else _CLEARLY):
            return True
        if heads:
            return rival >= _BETTER * own + _CLEARLY
        if in_file == {spec}:
            return False
        return rival > _BETTER * own or (tied is not None and own < tied + _CLEARLY)

    def _stating_all(self, place: int | None, nodes: set[Node]) -> set[Node]:
        """Return those of the specs that state each bare id of a passage, or of the whole file."""
        cited = self._bare.get(place, ())
        return {one for one in nodes if all(self._stated.has(one, local) for local in cited)}

    def _scores(self, remark: Remark, only_tied: bool) -> dict[Node, float]:
        """Return how well each spec fits the words at a citation, plus its mean fit at the file's others."""
        if only_tied not in self._fits:
            stated, nodes = self._stated, self._tied if only_tied else self._stated.specs
            bare = (one for one in self._remarks if one.local and (not one.name or self._is_label(one)))
            fits = {one: stated.fits(one.near, stated.among(nodes, one.local)) for one in bare}
            totals: _Fit = defaultdict(float)
            for fit in fits.values():
                for spec, words in fit.items():
                    totals[spec] += words
            self._fits[only_tied] = fits, totals
        fits, totals = self._fits[only_tied]
        rest = max(1, len(fits) - 1)
        return defaultdict(
            float, {one: fit + (totals[one] - fit) / rest for one, fit in fits[remark].items()}
        )
