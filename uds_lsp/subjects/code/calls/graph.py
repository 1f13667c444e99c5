"""The code graph: definitions, and the calls, imports and overrides between them, resolved when asked for."""

import os
import re
from collections.abc import Collection, Iterator, KeysView
from typing import TYPE_CHECKING

from uds_lsp.base.lazy import cached_property
from uds_lsp.index.table import Table
from uds_lsp.subjects.code.calls.evaluation import Evaluator
from uds_lsp.subjects.code.calls.facts import CodeFacts
from uds_lsp.subjects.code.calls.files import Files
from uds_lsp.subjects.code.calls.modules import Modules
from uds_lsp.subjects.code.calls.names import ANY, last_part, names_of
from uds_lsp.subjects.code.calls.overrides import Overrides
from uds_lsp.subjects.code.calls.symbols import CallEdge, ImportEdge, Symbol, symbols_of
from uds_lsp.subjects.code.calls.values import Function, Object, Several, Value, leaves
from uds_lsp.syntax.source import language_of
from uds_lsp.syntax.source.program import CONSTRUCTOR, NOBODY, Defined, Import, Op, Program, Site, Term

if TYPE_CHECKING:
    from uds_lsp.index.project import Project


class _Latest(Table[CodeFacts]):
    """Keeps a project's last code graph. It takes no updates, so that typing parses no code."""

    kind, roles = CodeFacts, ()
    graph: "CodeGraph | None" = None
    version = 0


class CodeGraph:
    """The code of one version of a project. Ask `of` again after any change."""

    @classmethod
    def of(cls, project: "Project") -> "CodeGraph":
        latest = _Latest.of(project)
        graph = latest.graph
        if graph and graph._files.manifests_changed():
            graph = None
        if graph is None or any(map(language_of, project.changed_since(latest.version))):
            files = Files.of(project)
            if graph is None or not files.same_as(
                graph._files
            ):  # What is resolved outlives a document's edit.
                graph = cls(files)
        latest.graph, latest.version = graph, project.version
        return graph

    def __init__(self, files: Files) -> None:
        self._files, self._workspace = files, files.workspace
        self.skipped = files.skipped
        self._modules = Modules(self._files)
        self._evaluator = Evaluator(self._files, self._modules)
        self._overrides = Overrides(files, self._evaluator)
        self._symbols: dict[str, list[Symbol]] = {}
        self._details: dict[str, dict[Symbol, Defined]] = {}
        self._importers: dict[str, list[ImportEdge]] = {}
        self._names: dict[Symbol, set[str]] = {}
        self._terms: dict[str, dict[str, set[int]]] = {}
        self._reached: dict[str, dict[Symbol, list[tuple[str, int]]]] = {}
        self._targets: dict[tuple[str, int], list[Symbol]] = {}

    # Definitions

    @property
    def paths(self) -> KeysView[str]:
        """The files that were read."""
        return self._files.facts.keys()

    def id_of(self, symbol: Symbol) -> str:
        path = self._workspace.relative(symbol.path)
        return f"{path}:{symbol.name}" if symbol.name else path

    def module(self, path: str) -> Symbol:
        return Symbol(path)

    def definitions(self, path: str) -> list[Symbol]:
        """Return a file's functions and classes in the order of the text."""
        if path not in self._symbols:
            self._symbols[path] = symbols_of(path, self._files.program(path)) if path in self.paths else []
        return self._symbols[path]

    def program(self, path: str) -> Program:
        return self._files.program(path) if path in self.paths else Program()

    def definition_on_line(self, path: str, line: int) -> Symbol | None:
        """Return the innermost definition that has a line, which counts from 1."""
        return next(
            (one for one in reversed(self.definitions(path)) if one.line <= line <= one.end_line), None
        )

    def named(self, name: str) -> list[Symbol]:
        """Return the definitions whose name is this one or ends with it, as `method` ends `Class.method`."""
        paths = self._files.defining.get(last_part(name), ())
        return [
            one for path in paths for one in self.definitions(path) if f".{one.name}".endswith(f".{name}")
        ]

    def _defined(self, symbol: Symbol) -> Defined | None:
        """Return what the file's program says of a definition, or None for a module or an old version."""
        if symbol.path not in self._details:
            listed = self._files.program(symbol.path).definitions if symbol.path in self.paths else []
            self._details[symbol.path] = dict(zip(self.definitions(symbol.path), listed, strict=True))
        return self._details[symbol.path].get(symbol)

    # Calls

    def calls_in(self, path: str) -> list[CallEdge]:
        return list(self._edges(path, self._files.program(path).calls)) if path in self.paths else []

    def callees(self, symbol: Symbol) -> list[CallEdge]:
        return [edge for edge in self.calls_in(symbol.path) if edge.caller == symbol]

    def callers(self, symbol: Symbol) -> list[CallEdge]:
        return self._edges_to(symbol, uses=False)

    def users(self, symbol: Symbol) -> list[CallEdge]:
        """Return the places that hand a function on without calling it."""
        return self._edges_to(symbol, uses=True)

    def _edges_to(self, symbol: Symbol, *, uses: bool) -> list[CallEdge]:
        terms: dict[str, set[int]] = {}
        for name in self._known_as(symbol):
            for path, term in self._reached_as(name).get(symbol, ()):
                terms.setdefault(path, set()).add(term)
        found: list[CallEdge] = []
        for path, wanted in sorted(terms.items()):
            program = self._files.program(path)
            sites = [site for site in (program.uses if uses else program.calls) if site.callee in wanted]
            found += (edge for edge in self._edges(path, sites) if edge.callee == symbol)
        return found

    def _reached_as(self, name: str) -> dict[Symbol, list[tuple[str, int]]]:
        """Return the definitions that are called under a name, each with the files and terms that call it."""
        if name not in self._reached:
            found: dict[Symbol, list[tuple[str, int]]] = {}
            for path in self._calling.get(name, ()):
                for term in self._terms_by_name(path).get(name, ()):
                    for symbol in self._called(path, term):
                        found.setdefault(symbol, []).append((path, term))
            self._reached[name] = found
        return self._reached[name]

    def _edges(self, path: str, sites: list[Site]) -> Iterator[CallEdge]:
        symbols = self.definitions(path)
        for site in sites:
            for callee in self._called(path, site.callee):
                caller = Symbol(path) if site.caller == NOBODY else symbols[site.caller]
                yield CallEdge(caller, callee, site.offset, site.line)

    def _called(self, path: str, term: int) -> list[Symbol]:
        """Return the definitions that calling a term runs."""
        if (path, term) not in self._targets:
            found = dict.fromkeys(self._run_by(self._evaluator.value(path, term)))
            names = names_of(self._files.program(path), term) if found else set()
            # Only what `callers` would find by name, so that the two directions agree.
            self._targets[path, term] = [
                one for one in found if last_part(one.name) in names or names & self._known_as(one)
            ]
        return self._targets[path, term]

    def _run_by(self, value: Value | None) -> list[Symbol]:
        if isinstance(value, Several):
            each = [self._run_by(one) for one in value.values]
            return next(filter(None, each), []) if value.merged else [one for some in each for one in some]
        if isinstance(value, Object):
            if value.instance or not value.shape:
                return []
            if constructor := self._symbol(self._evaluator.member(value, CONSTRUCTOR)):
                return [constructor]
        return list(filter(None, [self._symbol(value)]))

    def _symbol(self, value: Value | None) -> Symbol | None:
        if not isinstance(value, Function | Object):
            return None
        program = self._files.program(value.path)
        owner = (
            program.shapes[value.shape] if isinstance(value, Object) else program.signatures[value.signature]
        )
        return None if owner.definition == NOBODY else self.definitions(value.path)[owner.definition]

    def _known_as(self, symbol: Symbol) -> set[str]:
        """Return every name under which a definition may be called."""
        if symbol not in self._names:
            defined, parts = self._defined(symbol), symbol.name.split(".")
            if defined is None:
                return set()
            pending = parts[-2:] if defined.member.startswith(CONSTRUCTOR) else parts[-1:]
            pending += [ANY] * (defined.local)
            self._names[symbol] = self._files.other_names(*pending)
        return self._names[symbol]

    @cached_property
    def _calling(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, facts in self._files.facts.items():
            for name in facts.called:
                found.setdefault(name, []).append(path)
        return found

    def _terms_by_name(self, path: str) -> dict[str, set[int]]:
        if path not in self._terms:
            program, found = self._files.program(path), self._terms.setdefault(path, {})
            for term in {site.callee for site in (*program.calls, *program.uses)}:
                for name in names_of(program, term):
                    found.setdefault(name, set()).add(term)
        return self._terms[path]

    # Imports

    def imports(self, path: str) -> list[ImportEdge]:
        """Return what a file imports from the project. A name that is passed on gives an edge to each end."""
        listed = self._files.program(path).imports if path in self.paths else []
        return [edge for one in listed for edge in self._import_edges(path, one)]

    def importers(self, path: str) -> list[ImportEdge]:
        """Return the imports of a file, and those of its definitions through other files."""
        if path not in self.paths or path in self._importers:
            return self._importers.get(path, [])
        outer = (one for one in self.definitions(path) if "." not in one.name)
        names = {name for one in outer for name in self._known_as(one)} - {ANY}
        names.add(self._modules.short_name(path))
        found = self._importers[path] = []
        for other, facts in self._files.facts.items():
            modules = self._importing.get(path, {}).get(other, ())
            if modules or not names.isdisjoint(facts.imported):
                program = self._files.program(other)
                for one in program.imports:
                    if one.name in names or _may_be(program.terms[one.module], modules):
                        found += (edge for edge in self._import_edges(other, one) if edge.target == path)
        return found

    def files_importing(self, path: str) -> set[str]:
        """Return the files that import a file, in JavaScript only those that do so directly."""
        if language_of(path) not in ("javascript", "typescript"):  # An import there may name it as a member.
            return {edge.path for edge in self.importers(path)}
        return self._importing.get(path, {}).keys() - {path}

    def files_missing(self, path: str) -> list[str]:
        """Return the files with an import that leads nowhere, and whose last words are those of a path."""
        own = _module_words(self._workspace.relative(path))
        return [
            other
            for other, facts in self._files.facts.items()
            for module in facts.modules
            if (words := _module_words(module)[-2:])
            and words == own[-len(words) :]
            and not self._modules.files_of(self._modules.find(other, module))
        ]

    @cached_property
    def _importing(self) -> dict[str, dict[str, list[str]]]:
        """For each file, those that import it, with how they spell it."""
        found: dict[str, dict[str, list[str]]] = {}
        for path, facts in self._files.facts.items():
            for module in facts.modules:
                for target in self._modules.files_of(self._modules.find(path, module)):
                    found.setdefault(target, {}).setdefault(path, []).append(module)
        return found

    def _import_edges(self, path: str, one: Import) -> list[ImportEdge]:
        value = next(iter(leaves(self._evaluator.value(path, one.term))), None)
        symbol = None if isinstance(value, Object) and value.instance else self._symbol(value)
        ends = [symbol.path] if symbol else self._modules.files_of(value)
        targets = dict.fromkeys([*self._modules.files_of(self._evaluator.value(path, one.module)), *ends])
        return [
            ImportEdge(
                path,
                target,
                one.name if symbol or target not in ends else "",
                symbol,
                one.offset,
                one.line,
                one.passes_on,
            )
            for target in targets
            if target != path
        ]

    # Overrides

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        """Return the methods of bases and interfaces that a method overrides. Their callers may reach it."""
        defined = self._defined(symbol)
        found = self._overrides.overridden_by(symbol.path, defined) if defined else ()
        methods = (self._symbol(one) for value in found for one in leaves(value))
        return [one for one in dict.fromkeys(methods) if one and one != symbol]


def _module_words(name: str) -> list[str]:
    """Return `shop` and `cart` for `shop/cart/index.ts`, `@/shop/cart.js` and `.shop.cart`."""
    words = re.findall(r"[\w-]+", os.path.splitext(name)[0] if language_of(name) else name)
    return words[:-1] if words[-1:] in (["index"], ["__init__"]) else words


def _may_be(module: Term, spellings: Collection[str]) -> bool:
    """Say whether an import's module may be one of these. Rust names it by a path, which needs evaluating."""
    return module.name in spellings if module.op is Op.MODULE else True
