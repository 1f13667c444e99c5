"""Find the specs that the cases of a test run verify."""

import re
from functools import cached_property

from msgspec import Struct

from uds_lsp.subjects.code.ties.paths import Paths
from uds_lsp.subjects.code.ties.read_code import ids_in_identifier
from uds_lsp.subjects.code.ties.tie import Kind, Tie
from uds_lsp.subjects.code.ties.ties import Ties
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.scan import plain_mentions
from uds_lsp.syntax.junit import Case
from uds_lsp.syntax.source import source_of

_PLACEHOLDER = re.compile(r"%[a-z#]|\$\{[^}]*\}|\$\w+")  # In the title of a test that runs for each row.
_PARAMETERS = re.compile(r"(?s)(?<=\w)[(\[].*")


class Test(Struct, frozen=True):
    """A test or a group of tests, as its file defines it."""

    name: str  # With the groups around it.
    pattern: str  # What its words look like in a report.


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
            names = (one.name for one in source_of(path, doc.text).definitions()) if doc else ()
            self._tests[path] = [Test(name, _pattern(name)) for name in names]
        return self._tests[path]

    def _ties_in(self, path: str) -> list[Tie]:
        return [
            tie
            for tie in self._ties.written_on(path)
            if tie.kind is not Kind.FOLDER and not tie.document.stub
        ]

    def _applies(self, tie: Tie, case: Case) -> bool:
        """Say whether a tie in the case's file is one of the whole file, of a group around it, or its own."""
        if not tie.symbol:
            return self._ties.is_test_code(tie.path)
        if tie.path.replace("\\", "/").endswith((case.name, case.name.replace(".", "/") + ".py")):
            return case.result == "failed"  # The file did not load, so none of its tests ran.
        if tie.kind is Kind.TEST_NAME and not tie.local and ids.is_id(tie.document.id):
            # Gradle reports a test by its title, and Go has one function for all of its subtests.
            named = tie.document in self._named_in(case)
            if named or tie.path.endswith(".go"):
                return named
        words, own = _words(case, with_class=True), _pattern(tie.symbol)
        if not re.search(rf"(?:^| ){own}(?: |$)", words):
            return False
        # In "logs in" and "logs in twice", the longer title is not a case of the shorter.
        matching = [one for one in self._tests_in(tie.path) if re.search(rf"(?:^| ){one.pattern}$", words)]
        meant = max(matching, key=lambda one: len(one.pattern), default=None)
        return meant is None or f"{meant.name}.".startswith(f"{tie.symbol}.")

    def _named_in(self, case: Case) -> set[Node]:
        """Return the documents whose ids a case has in its name or in that of its class."""
        graph, title = self._ties.graph, " ".join((case.class_name, _without_arguments(case)))
        names = [*(mention.name for mention in plain_mentions(title)), *ids_in_identifier(title)]
        return {graph.main_of(node) for name in names for node in graph.named(name, limit=1)}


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


def _occurs(test: Test, words: str) -> bool:
    first = test.pattern.partition(".")[0]  # Far quicker to rule a test out than a pattern is.
    return bool(first) and first in words and re.search(rf"(?:^| ){test.pattern}(?: |$)", words) is not None
