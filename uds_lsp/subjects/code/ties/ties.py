"""All ties of a project: the written ones, and those that follow from what its tests call and import."""

from collections import Counter
from collections.abc import Collection, Iterator

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.subjects.code.calls.graph import CodeGraph
from uds_lsp.subjects.code.ties.direct import DirectTies
from uds_lsp.subjects.code.ties.facts import RemarkFacts
from uds_lsp.subjects.code.ties.in_documents import Holder
from uds_lsp.subjects.code.ties.testing import (
    bare_name,
    is_inline_test,
    is_named_after,
    is_test,
    is_test_code,
    tested_name,
)
from uds_lsp.subjects.code.ties.tie import Kind, Tie
from uds_lsp.subjects.graph.facts import COPIES, Node
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.roles import Form, form_of

_WIDELY_USED = 8  # A test uses a file with more importers to set the stage, unless it bears its name.
# One plain word may be any word. A name of several words is taken for the function that has it.
_SEVERAL_WORDS = compiled(r"[a-z0-9][A-Z]|[a-z0-9]_[a-z]")
_FEW_FILES = 5
_HEAD = 2000  # A comment this many characters into a file or a group says nothing of the tests above it.
_SHORTEST_NAME = 10  # For a name with no path beside it.


class Ties(DirectTies):
    def __init__(self, project: Project, also: Collection[str] = ()) -> None:
        super().__init__(project, also)
        self._on_file: dict[str, list[Tie]] = {}
        self._through_test: dict[str, list[Tie]] = {}
        self._is_test_code: dict[str, bool] = {}
        self._is_test: dict[str, bool] = {}

    @cached_property
    def code(self) -> CodeGraph:
        return CodeGraph.of(self.project)

    def is_test_code(self, path: str, symbol: str = "") -> bool:
        if path not in self._is_test_code:
            self._is_test_code[path] = is_test_code(self.project.workspace.relative(path))
        return self._is_test_code[path] or is_inline_test(path, symbol)

    def is_test(self, path: str, symbol: str = "") -> bool:
        """Say whether a test runner runs a file, or a definition in a file of other code."""
        if not self.is_test_code(path):
            return is_inline_test(path, symbol)
        if path not in self._is_test:
            self._is_test[path] = form_of(path) is Form.CODE and is_test(
                self.project.workspace.relative(path)
            )
        return self._is_test[path]

    def on_file(self, path: str) -> list[Tie]:
        """Return every tie to a file or to a definition in it."""
        if path not in self._on_file:
            found = self.written_on(path)
            if not self.is_test_code(path):
                through = (tie for test in self.tests_using(path) for tie in self.through_test(test))
                found += [*self._by_names(path), *(tie for tie in through if tie.path == path)]
            self._on_file[path] = found
        return self._on_file[path]

    def written_on(self, path: str) -> list[Tie]:
        """Return the ties that a file itself states, and those from documents that name it."""
        return [*self.in_code(path), *map(self._with_real_symbol, self.named.get(path, ()))]

    @cached_property
    def by_document(self) -> dict[Node, list[Tie]]:
        """Every tie of the project."""
        found: dict[Node, list[Tie]] = {}
        read = self.code.paths  # Their comments were read along with their calls.
        rest = [self.project.files[path] for path in self.sources if path not in read]
        self.project.read_ahead([RemarkFacts], rest)
        for path in sorted({*self.sources, *self.named}):
            for tie in (*self.written_on(path), *self._by_names(path), *self.through_test(path)):
                found.setdefault(tie.document, []).append(tie)
        return found

    @cached_property
    def breadth(self) -> Counter[Node]:
        """How many files each document names one by one."""
        pairs = {(tie.document, path) for path in self.named for tie in self.naming(path)}
        return Counter(document for document, _ in pairs)

    def _with_real_symbol(self, tie: Tie) -> Tie:
        """Return a `path:symbol` tie under the definition's full name, or for the file if it has none."""
        if not tie.symbol or tie.path not in self.project.files:
            return tie
        names = (one.name for one in self.code.definitions(tie.path))
        found = [name for name in names if f".{name}".endswith(f".{tie.symbol}")]
        if tie.symbol in found or len(found) == 1:
            return tie.on(tie.symbol if tie.symbol in found else found[0], tie.kind, tie.weight)
        return tie.on("", Kind.PATH, 0.7)

    # The names of functions

    @cached_property
    def _symbols(self) -> dict[str, list[Holder]]:
        return self._written.symbols()

    def _by_names(self, path: str) -> Iterator[Tie]:
        """Yield the ties from documents that hold the name of one of a file's definitions."""
        naming = {tie.document for tie in self.naming(path)}
        for symbol in () if self.is_test_code(path) else self.code.definitions(path):
            name = symbol.name.rpartition(".")[2]
            distinct = _SEVERAL_WORDS.search(name) is not None
            for node, found_in, offset, in_prose in self._symbols.get(name, ()):
                if node in naming and (distinct or (in_prose and name == symbol.name)):
                    yield Tie(node, path, symbol.name, Kind.SYMBOL, found_in, offset, 0.8)
                elif distinct and in_prose and self._stands_alone(symbol.name):
                    yield Tie(node, path, symbol.name, Kind.NAME, found_in, offset, 0.5)

    def _stands_alone(self, qualified: str) -> bool:
        """Say whether a name needs no path: it is long, defined once, and no helper inside something."""
        outer, _, name = qualified.rpartition(".")
        if len(name) < _SHORTEST_NAME or outer[:1].islower():
            return False
        return sum(not self.is_test_code(one.path) for one in self.code.named(name)) == 1

    # Tests

    def tests_using(self, path: str) -> list[str]:
        """Return the files of tests that import a file or call into it."""
        users = {edge.path for edge in self.code.importers(path)}
        if path.endswith((".go", ".java", ".rs")):  # A package's own tests need no import.
            calls = (edge for symbol in self.code.definitions(path) for edge in self.code.callers(symbol))
            users |= {edge.caller.path for edge in calls}
        return sorted(one for one in users if self.is_test_code(one) or one.endswith(".rs"))

    def tests_named_after(self, path: str) -> list[str]:
        """Return the tests that have a file's name, as `deploy.test.js` has that of `deploy.sh`."""
        return self._tests_by_name.get(bare_name(self.project.workspace.relative(path)), [])

    @cached_property
    def _tests_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for test in filter(self.is_test, self.sources):
            found.setdefault(tested_name(self.project.workspace.relative(test)), []).append(test)
        return found

    def tests_naming(self, document: Node) -> set[str]:
        """Return the tests whose comments or names hold a document's id."""
        files, places = self.project.files, self.graph.mentions_in_originals(document)
        paths = filter(self.is_test, {path for path, _ in places if files[path].place.role not in COPIES})
        return {path for path in paths if any(tie.document is document for tie in self.in_code(path))}

    def through_test(self, test: str) -> list[Tie]:
        """Return the ties that a test passes on to the code that it calls and imports."""
        if test not in self._through_test:
            # A document that lists many files, as a test strategy does, is not about what each one tests.
            naming = (
                tie for tie in self.naming(test) if tie.symbol or self.breadth[tie.document] <= _FEW_FILES
            )
            own = [*self.in_code(test), *map(self._with_real_symbol, naming)]
            own = [tie for tie in own if self.is_test_code(test, tie.symbol)]
            self._through_test[test] = list(self._passed_on(test, own)) if own else []
        return self._through_test[test]

    def _passed_on(self, test: str, own: list[Tie]) -> Iterator[Tie]:
        uses = [
            *((one.callee.path, one.callee.name, one.offset, True) for one in self.code.calls_in(test)),
            *(
                (
                    one.symbol.path if one.symbol else one.target,
                    one.symbol.name if one.symbol else "",
                    one.offset,
                    False,
                )
                for one in self.code.imports(test)
            ),
        ]
        uses = [use for use in uses if not self.is_test_code(use[0], use[1])]
        used = {path for path, *_ in uses}
        subjects = {path for path in used if path == test or is_named_after(test, path)}
        shares = {path: self._share(path, subjects, len(used)) for path in used}
        seen = set()
        for tie in own:
            scope = tie.scope if tie.symbol else None
            if tie.symbol and not scope:
                scope = next(
                    (one.span for one in self.code.definitions(test) if one.name == tie.symbol), None
                )
            if tie.scope and tie.offset - tie.scope.start > _HEAD:  # It heads a part of the file or group.
                scope = Span(tie.offset, tie.scope.end)
            called = {path for path, _, offset, _ in uses if scope and scope.holds(offset)}
            for path, symbol, offset, is_call in uses:
                if scope is None or scope.holds(offset):
                    weight = shares[path] * (1 if is_call else 0.7)
                elif not is_call and path in subjects - called and not tie.local:
                    symbol, weight = "", 0.3
                else:
                    continue
                # A document may name a test for one case among many, which is less than a test that names it.
                if tie.found_in != test and not tie.symbol:
                    if path not in subjects and (subjects or len(used) > 1):
                        continue
                    weight /= 2
                key = (tie.document, tie.local, tie.found_in, path, symbol, is_call)
                is_plain = path in subjects or len(used) <= _FEW_FILES
                if weight and key not in seen and (is_plain or self._borne_out(tie, path, is_call)):
                    seen.add(key)
                    kind = Kind.TEST_CALL if is_call else Kind.TEST_IMPORT
                    yield Tie(tie.document, path, symbol, kind, test, offset, weight * tie.weight, tie.local)

    def _borne_out(self, tie: Tie, path: str, is_call: bool) -> bool:
        """Say whether a tie of a test that uses many files holds for one. Most of them only set the stage."""
        if tie.local and not tie.symbol:  # The head of the file lists what any of its tests checks.
            return False
        if not is_call and path.endswith(".go"):  # The import is of a whole package.
            return False
        return any(one.document is tie.document for one in (*self.naming(path), *self.in_code(path)))

    def _share(self, path: str, subjects: set[str], files_used: int) -> float:
        """Return how far a test is about one of the files that it uses."""
        if path in subjects or files_used == 1:
            return 0.8
        if len(self.code.files_importing(path)) > _WIDELY_USED:
            return 0
        return 0.3 if subjects else 0.6


class _Kept(Store):
    ties: Ties | None = None
    version = -1


def ties_of(project: Project) -> Ties:
    """Return the ties of the project as it is now. They are kept until a file changes."""
    kept = _Kept.of(project)
    if kept.ties is None or kept.version != project.version:
        kept.ties, kept.version = Ties(project), project.version
    return kept.ties


def specs_of_file(project: Project, path: str) -> list[Node]:
    """Return the documents that a source file names or, if it names none, those that name it."""
    ties = ties_of(project)
    return list(dict.fromkeys(tie.document for tie in ties.in_code(path) or ties.naming(path)))
