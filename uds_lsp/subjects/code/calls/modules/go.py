"""Go's packages, which are folders below a go.mod."""

import os
import re

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.calls.files import nearest
from uds_lsp.subjects.code.calls.modules.finder import Finder
from uds_lsp.subjects.code.calls.values import Package, Value


class GoFinder(Finder):
    def find(self, path: str, name: str) -> Package | None:
        parts = name.split("/")
        for count in range(len(parts), 0, -1):
            for home in nearest(self._modules.get("/".join(parts[:count]), []), path):
                if self.files.by_folder.get(folder := os.path.join(home, *parts[count:])):
                    return Package("go", folder)
        return None

    def around(self, path: str) -> Package:
        return Package("go", os.path.dirname(path), path)

    def root(self, path: str, name: str) -> Value | None:
        """Return the imported package with a name that its folder does not have."""
        for module in sorted(self.files.facts[path].modules):
            package = self.find(path, module)
            if package and any(self.files.facts[one].package == name for one in self.files_of(package)):
                return package
        return None

    def holders(self, package: Package, name: str) -> list[str]:
        facts, own = self.files.facts, package.seen_from
        beside = (one for one in self.files.by_folder[package.name] if one.endswith(".go"))
        paths = (
            [one for one in beside if facts[one].package == facts[own].package]
            if own
            else self.files_of(package)
        )
        return [one for one in paths if name in self.files.program(one).shapes[0].members]

    def files_of(self, package: Package) -> list[str]:
        paths = self.files.by_folder[package.name]
        return [one for one in paths if one.endswith(".go") and not one.endswith("_test.go")]

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """The folders of the project's modules, by their paths."""
        found: dict[str, list[str]] = {}
        for folder in self.files.by_folder:
            text = self.files.manifest(os.path.join(folder, "go.mod"), str) or ""
            if module := re.search(r'(?m)^\s*module\s+"?([^\s"]+)', text):
                found.setdefault(module[1], []).append(folder)
        return found
