"""From changed code up through its callers, to the nearest ties and to the tests that run it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.turns import checkpoint
from uds_lsp.subjects.code.calls.symbols import Symbol
from uds_lsp.subjects.code.impact.changed import ChangedCode, is_nested
from uds_lsp.subjects.code.impact.readers import readers_of
from uds_lsp.subjects.code.ties.evidence import code_id, strongest
from uds_lsp.subjects.code.ties.tie import Kind, Tie
from uds_lsp.subjects.code.ties.ties import Ties
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import identity

_MAX_CALLS = 12  # In one chain.
_PER_CALL = 0.5  # What is left of a tie's weight for each call between it and the change.
_FILE_SHARE = 0.7  # What a tie to a whole file says of one function in it.
_FIRM = 0.3  # A climb ends at a caller with a tie of this weight.
# Callers that lead to more documents show that the code serves everyone. Only the clear leaders then stay.
_CROWD, _LEADERS = 8, 5
_MANY_TESTS = 20


class Reach(Struct):
    """A document, and how the change gets to it."""

    document: Node
    score: float
    ties: list[Tie]
    chain: list[str]  # The changed code, then each caller up to the tied one.
    callers: list[Symbol]


class Climb:
    """The climb from the changes in one file."""

    def __init__(self, ties: Ties, changed: ChangedCode) -> None:
        self._ties, self._changed = ties, changed
        self.reached: dict[object, Reach] = {}  # By the document's identity.
        self.left_out = 0  # Documents.
        self.callers: set[Symbol] = set()  # Those that were looked at.
        self.tests: dict[str, int] = {}  # With the number of calls from each to the change.
        self.more_tests = False
        self._readers = readers_of(ties, changed)
        self._add(self._own_ties(), [], 1.0)
        own = len(self.reached)
        self._climb()
        self._drop_crowd(own)
        self._find_tests()

    def _own_ties(self) -> list[Tie]:
        changed = self._changed
        found = [*self._ties.on_file(changed.path), *self._old_ties()]
        share = 1 if changed.whole and not changed.symbols else _FILE_SHARE
        return [
            tie
            if any(is_nested(tie.symbol, own) for own in changed.symbols)
            else tie.on(tie.symbol, tie.kind, tie.weight * share)
            for tie in found
            if not tie.symbol or changed.covers(tie.symbol)
        ]

    def _old_ties(self) -> list[Tie]:
        """Return the ties that the file stated before the change, and no longer does."""
        changed, ties = self._changed, self._ties
        if changed.old is None:
            return []
        kept = {(identity(tie.document), tie.symbol) for tie in ties.in_code(changed.path)}
        before = ties.from_facts(changed.path, changed.old.marked, changed.old.noted)
        return [replace(tie, offset=-1) for tie in before if (identity(tie.document), tie.symbol) not in kept]

    def _add(self, ties: list[Tie], chain: list[Symbol], share: float) -> None:
        """Note the documents that are tied to one place. The fewer they are, the more it says of each."""
        groups: dict[object, list[Tie]] = {}
        for tie in ties:
            groups.setdefault(identity(tie.document), []).append(tie)
        weights = {key: _together(group) for key, group in groups.items()}
        total, project = max(1.0, sum(weights.values())), self._ties.project
        for key, group in groups.items():
            best, known = strongest(group), self.reached.get(key)
            document = best[0].document
            score = share * weights[key] / total**0.5
            if all(tie.found_in != tie.path for tie in best):  # An overview names many files in passing.
                score /= max(1, self._ties.breadth[document]) ** 0.15
            if known is None or (len(known.chain) >= len(chain) > 0 and score > known.score):
                ids = [code_id(project, one.path, one.name) for one in chain]
                self.reached[key] = Reach(document, score, best, ids or [self._start_of(best[0])], chain[1:])

    def _start_of(self, tie: Tie) -> str:
        """Return the id of the changed code that one of the file's own ties bears on."""
        changed = self._changed
        named = (own for own in changed.symbols if not tie.symbol or is_nested(tie.symbol, own))
        return code_id(self._ties.project, changed.path, next(named, ""))

    def _starts(self) -> list[Symbol]:
        code, changed = self._ties.code, self._changed
        symbols = [one for one in code.definitions(changed.path) if changed.covers(one.name)]
        # A change to one method is none to its class, whose callers only construct it.
        inner = (one for one in symbols if not any(own.startswith(one.name + ".") for own in changed.symbols))
        undefined = sorted(
            self._readers.keys() - {one.name for one in symbols}
        )  # Constants, and what is gone.
        module = [code.module(changed.path)] * (changed.whole and changed.path in code.paths)
        return [*inner, *(Symbol(changed.path, name) for name in undefined), *module]

    def _callers(self, symbol: Symbol) -> Iterator[Symbol]:
        """Yield what calls or reads a definition, also through an interface, or imports a module's values."""
        checkpoint()
        code = self._ties.code
        if not symbol.name:
            if symbol.path == self._changed.path and self._changed.whole:
                yield from (code.module(one.path) for one in code.importers(symbol.path) if not one.symbol)
            return
        for called in (symbol, *code.overridden(symbol)):
            yield from (edge.caller for edge in (*code.callers(called), *code.users(called)))
        if symbol.path == self._changed.path:
            yield from self._readers.get(symbol.name, ())

    def _climb(self) -> None:
        ties, level = self._ties, [([start], 1.0) for start in self._starts()]
        seen = {chain[0] for chain, _ in level}
        for _ in range(_MAX_CALLS):
            above = []
            for chain, share in level:
                callers = dict.fromkeys(self._callers(chain[-1]))
                users = [one for one in callers if not ties.is_test_code(one.path, one.name)]
                share *= _PER_CALL / max(1, len({one.path for one in users})) ** 0.5
                for caller in (one for one in users if one not in seen):
                    seen.add(caller)
                    self.callers.add(caller)
                    found = self._ties_on(caller)
                    self._add(found, [*chain, caller], share)
                    if not any(tie.weight >= _FIRM and tie.kind is not Kind.FOLDER for tie in found):
                        above.append(([*chain, caller], share))
            level = above

    def _ties_on(self, caller: Symbol) -> list[Tie]:
        """Return a caller's ties. Those of the changed file as a whole have been counted."""
        return [
            tie if tie.symbol else tie.on("", tie.kind, tie.weight * _FILE_SHARE)
            for tie in self._ties.on_file(caller.path)
            if (is_nested(tie.symbol, caller.name) if tie.symbol else caller.path != self._changed.path)
        ]

    def _drop_crowd(self, own: int) -> None:
        climbed = sorted(list(self.reached.items())[own:], key=lambda pair: -pair[1].score)
        if len(climbed) > _CROWD:
            bar = climbed[_LEADERS][1].score
            for key in (key for key, reach in climbed if reach.score <= bar):
                del self.reached[key]
                self.left_out += 1

    def _find_tests(self) -> None:
        """Find the tests that reach the change, the nearest first, until a further call brings too many."""
        ties, changed = self._ties, self._changed
        level = self._starts()
        seen = set(level)
        if ties.is_test(changed.path) and changed.path in ties.project.files:
            self.tests[changed.path] = 0
        for calls in range(1, _MAX_CALLS + 1):
            level = list(dict.fromkeys(one for low in level for one in self._callers(low) if one not in seen))
            seen.update(level)
            found = {one.path for one in level if ties.is_test(one.path, one.name)} - self.tests.keys()
            if calls > 1 and len(found) + len(self.tests) > _MANY_TESTS and found:
                self.more_tests = True
                break
            self.tests |= dict.fromkeys(sorted(found), calls)
        # A test may use a file in a way that leaves no call to follow.
        if changed.whole or not self.tests:
            self.tests |= dict.fromkeys(filter(ties.is_test, ties.tests_using(changed.path)), 1)
        if changed.path not in ties.code.paths:
            self.tests |= dict.fromkeys(ties.tests_named_after(changed.path), 1)


def _together(ties: list[Tie]) -> float:
    """Return the weight of several ties to one document, where each kind of evidence counts once."""
    doubt = 1.0
    for kind in {tie.kind for tie in ties}:
        doubt *= 1 - 0.9 * max(tie.weight for tie in ties if tie.kind is kind)
    return 1 - round(doubt, 9)
