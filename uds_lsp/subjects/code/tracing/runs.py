"""Find the specs that the cases of a test run verify."""

import math
import re

from msgspec import Struct

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.ties.paths import Paths
from uds_lsp.subjects.code.ties.read_code import ids_in_identifier
from uds_lsp.subjects.code.ties.tie import Kind, Tie
from uds_lsp.subjects.code.ties.ties import Ties
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.scan import plain_mentions
from uds_lsp.syntax.junit import Case
from uds_lsp.syntax.source import Definition, source_of

_PLACEHOLDER = compiled(r"%[a-z#]|\$\{[^}]*\}|\$\w+")  # In the title of a test that runs for each row.
_PARAMETERS = compiled(r"(?s)(?<=\w)[(\[].*")


class Test(Struct, frozen=True):
    """A test or a group of tests, as its file defines it."""

    name: str  # With the groups around it.
    pattern: str  # What its words look like in a report.
    start: int
    is_test: bool  # Otherwise it is a helper.


class Run:
    """Reports name a case by its file (Vitest), its module or class (pytest, Surefire), its package (Go) or
    only its titles (Jest)."""

    def __init__(self, ties: Ties) -> None:
        self._ties = ties
        self._tests: dict[str, list[Test]] = {}

    def specs_of(self, case: Case) -> set[Node]:
        """Return the documents that a case verifies. Where it could be in several files, all must agree."""
        files = self._files_named(case)
        if len(files) != 1:
            files = self._defining(files or self._in_package(case), _words(case))
        each = [{tie.document for tie in self._ties_in(path) if self._applies(tie, case)} for path in files]
        return set.intersection(*each) if each else self._named_in(case)

    @cached_property
    def _files(self) -> dict[str, str]:
        """The files that hold tests, by their names from the root."""
        ties = self._ties
        paths = (path for path in ties.sources if ties.is_test_code(path) or path.endswith(".rs"))
        return {ties.project.workspace.relative(path): path for path in paths}

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self._files)

    def _files_named(self, case: Case) -> list[str]:
        """Return the files that the case's path, or its dotted module or class, may mean."""
        written = [one.replace("\\", "/") for one in (case.file, case.class_name, *case.suites[:1]) if one]
        dotted = (case.class_name or case.name).partition("$")[0].split(".")
        modules = ["/".join(dotted[:end]) for end in range(len(dotted), 0, -1)]
        endings = (".py", ".java", ".kt", ".scala", ".groovy", ".cs", ".php")
        for name in (*written, *(module + ending for module in modules for ending in endings)):
            if name in self._files:
                return [self._files[name]]
            # The runner may have counted from a folder below the root, or from one above it.
            parts = name.split("/")
            tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
            found = self._paths.ending_in(name) or [tail for tail in tails if tail in self._files][:1]
            if files := [self._files[one] for one in found if one in self._files]:
                return files
        return []

    def _in_package(self, case: Case) -> list[str]:
        """Return the files that a case with no path may be in. Go names the package by its import path."""
        if not re.match(r"(?:Test|Example|Fuzz|Benchmark)\w*(?:/|\Z)", case.name):
            return [path for path in self._files.values() if not path.endswith((".go", ".py", ".java"))]
        package = (case.class_name or "".join(case.suites[-1:])).split("/")[::-1]

        def shared(name: str) -> int:
            folders = name.split("/")[-2::-1]
            pairs = zip(folders, package, strict=False)
            return next((at for at, (one, other) in enumerate(pairs) if one != other), len(folders))

        go = {name: shared(name) for name in self._files if name.endswith(".go")}
        most = max(go.values(), default=0)
        return [self._files[name] for name, same in go.items() if same == most]

    def _defining(self, files: list[str], words: str) -> list[str]:
        """Return the files whose definition of a test matches the most of a case's name."""
        lengths = {
            path: max((len(one.pattern) for one in self._tests_in(path) if _occurs(one, words)), default=0)
            for path in files
        }
        most = max(lengths.values(), default=0)
        return [path for path, length in lengths.items() if length == most > 0]

    def _tests_in(self, path: str) -> list[Test]:
        if path not in self._tests:
            doc = self._ties.project.workspace.document(path)
            text = doc.text if doc else ""
            self._tests[path] = [
                Test(one.name, _pattern(one.name), one.span.start, _is_test(one, text))
                for one in source_of(path, text).definitions()
            ]
        return self._tests[path]

    def _ties_in(self, path: str) -> list[Tie]:
        """Return a file's ties. If its tests cite several documents, each has only those that cite it."""
        citing = {tie.document for tie in self._ties.in_code(path) if tie.symbol}
        shared = citing if len(citing) > 1 else set()
        return [
            tie
            for tie in self._ties.written_on(path)
            if tie.kind is not Kind.FOLDER and not tie.document.stub
            if tie.symbol or tie.found_in == path or tie.document not in shared
        ]

    def _section_of(self, tie: Tie) -> list[Test] | None:
        """Return the tests that a comment between tests heads, or None for a tie of the whole file."""
        tests = self._tests_in(tie.path) if tie.found_in == tie.path else []
        first = next((one.start for one in tests if one.start > tie.offset), None)
        if first is None or not any(one.is_test and one.start < tie.offset for one in tests):
            return None
        later = (one.offset for one in self._ties.in_code(tie.path) if not one.symbol and one.offset > first)
        end = min(later, default=math.inf)
        return [one for one in tests if first <= one.start < end]

    def _applies(self, tie: Tie, case: Case) -> bool:
        """Say whether a tie in the case's file is one of the whole file, of a group around it, or its own."""
        section = None if tie.symbol else self._section_of(tie)
        if not tie.symbol and section is None:
            return self._ties.is_test_code(tie.path)
        if _is_file(case, tie.path):
            return case.result == "failed"  # The file did not load, so none of its tests ran.
        if section is not None:
            meant = self._test_of(case, tie.path)
            return self._ties.is_test_code(tie.path) and (meant is None or meant in section)
        if tie.kind is Kind.TEST_NAME and not tie.local and ids.is_id(tie.document.id):
            # Gradle reports a test by its title, and Go has one function for all of its subtests.
            named = tie.document in self._named_in(case)
            if named or tie.path.endswith(".go"):
                return named
        words, own = _words(case, with_class=True), _pattern(tie.symbol)
        if not re.search(rf"(?:^| ){own}(?: |$)", words):
            return False
        meant = self._test_of(case, tie.path)
        return meant is None or f"{meant.name}.".startswith(f"{tie.symbol}.")

    def _test_of(self, case: Case, path: str) -> Test | None:
        """Return a case's definition. Of "logs in" and "user logs in", the longer that fits is meant."""
        words = _words(case, with_class=True)
        matching = (one for one in self._tests_in(path) if _occurs(one, words, at_end=True))
        return max(matching, key=lambda one: len(one.pattern), default=None)

    def _named_in(self, case: Case) -> set[Node]:
        """Return the documents whose ids a case has in its name or in that of its class."""
        graph, title = self._ties.graph, " ".join((case.class_name, _without_arguments(case)))
        names = [*(mention.name for mention in plain_mentions(title)), *ids_in_identifier(title)]
        return {graph.main_of(node) for name in names for node in graph.named(name, limit=1)}


def _is_file(case: Case, path: str) -> bool:
    """Say whether a case stands for a whole file, as runners report one that does not load."""
    names = (case.name.replace("\\", "/"), case.name.replace(".", "/") + ".py")
    return f"/{path}".replace("\\", "/").endswith(tuple("/" + name.lstrip("/") for name in names))


def _is_test(definition: Definition, text: str) -> bool:
    has_title = text[definition.name_span.start] in "\"'`"
    return has_title or definition.name.lower().startswith("test")


def _without_arguments(case: Case) -> str:
    """Return a case's name without the arguments that a runner puts after a function's."""
    is_call = re.match(r"\w+[(\[]", case.name) and case.name != case.class_name
    return _PARAMETERS.sub("", case.name) if is_call else case.name


def _words(case: Case, *, with_class: bool = False) -> str:
    """Return a case's name as plain words, perhaps after those of its groups and class."""
    name = _without_arguments(case)
    groups = (*case.suites[1:], case.class_name) if with_class and name != case.class_name else ()
    return " ".join(re.findall(r"\w+", " ".join((*groups, name))))


def _pattern(name: str) -> str:
    pieces = (" ".join(re.findall(r"\w+", piece)) for piece in _PLACEHOLDER.split(name))
    return ".*?".join(pieces)


def _occurs(test: Test, words: str, *, at_end: bool = False) -> bool:
    first = test.pattern.partition(".")[0]  # Far quicker to rule a test out than a pattern is.
    pattern = rf"(?:^| ){test.pattern}" + ("$" if at_end else "(?: |$)")
    return bool(first or at_end) and first in words and re.search(pattern, words) is not None
