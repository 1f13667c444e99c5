"""Java's packages, which are what their files declare, wherever those lie."""

import os

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.calls.files import nearest
from uds_lsp.subjects.code.calls.modules.finder import Finder
from uds_lsp.subjects.code.calls.values import Object, Package, Value
from uds_lsp.syntax.source.program import plain


class JavaFinder(Finder):
    def find(self, path: str, name: str) -> Package | None:
        return Package("java", name, os.path.dirname(path)) if name in self._packages else None

    def around(self, path: str) -> Package | None:
        return self.find(path, self.files.facts[path].package)

    def root(self, path: str, name: str) -> Value | None:
        return self.find(path, plain(name)) if name else None

    def holders(self, package: Package, name: str) -> list[str]:
        paths = [one for one in self._packages[package.name] if plain(name) in self.files.facts[one].defined]
        paths = [one for one in paths if name in self.files.program(one).shapes[0].members]
        # Two modules of one build may each have a class of this name.
        return found if len(found := nearest(paths, package.seen_from)) == 1 else []

    def below(self, module: Object | Package, name: str) -> Value | None:
        if isinstance(module, Package) and (inner := f"{module.name}.{plain(name)}") in self._packages:
            return Package("java", inner, module.seen_from)
        return None

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The files of each package. The packages above those are here too."""
        found: dict[str, list[str]] = {}
        for path, facts in self.files.facts.items():
            if path.endswith(".java"):
                found.setdefault(name := facts.package, []).append(path)
                while name := name.rpartition(".")[0]:
                    found.setdefault(name, [])
        return found
