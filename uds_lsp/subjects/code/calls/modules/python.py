"""Python's imports: relative ones, and absolute ones from the project's source roots."""

import os
import sys

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.calls.files import nearest
from uds_lsp.subjects.code.calls.modules.finder import Finder
from uds_lsp.subjects.code.calls.values import Object, Package, Value, several
from uds_lsp.syntax.source.program import CONFTEST


class PythonFinder(Finder):
    def find(self, path: str, name: str) -> Value | None:
        if name == CONFTEST:
            shared = (os.path.join(one, CONFTEST) for one in self.files.folders_above(path))
            return several((Object(one) for one in shared if one in self.files.facts), merged=True)
        folder, parts = os.path.dirname(path), name.lstrip(".").split(".")
        if dots := len(name) - len(name.lstrip(".")):
            for _ in range(dots - 1):
                folder = os.path.dirname(folder)
            return self._at(os.path.join(folder, *filter(None, parts)))
        above = [one for one in self.files.folders_above(path) if not self._is_package(one)]
        if parts[0] in sys.stdlib_module_names:  # Only a script's own folder comes before the library.
            return self._at(os.path.join(folder, *parts), folders=False) if folder in above else None
        for root in [*above, *(os.path.join(one, "src") for one in above), self.files.workspace.root]:
            if found := self._at(os.path.join(root, *parts), folders=False):
                return found
        roots = [one for one in self._roots.get(parts[0], ()) if self._at(os.path.join(one, *parts))]
        if len(roots := nearest(roots, path)) == 1:
            return self._at(os.path.join(roots[0], *parts))
        candidates = (os.path.join(root, inner, *parts) for root in above for inner in ("", "src"))
        return next(filter(None, map(self._at, map(os.path.normpath, candidates))), None)

    def below(self, module: Object | Package, name: str) -> Value | None:
        if isinstance(module, Package):
            return self._at(os.path.join(module.name, name))
        folder, file = os.path.split(module.path)
        return self._at(os.path.join(folder, name)) if file.startswith("__init__.") else None

    def _at(self, stem: str, *, folders: bool = True) -> Value | None:
        for ending in (f"{os.sep}__init__.py", ".py", f"{os.sep}__init__.pyi", ".pyi"):
            if stem + ending in self.files.facts:
                return Object(stem + ending)
        return Package("python", stem) if folders and stem in self.files.by_folder else None

    def _is_package(self, folder: str) -> bool:
        return f"{folder}{os.sep}__init__.py" in self.files.facts

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """The folders that hold each top-level package, and each module or folder in a `src`."""
        found: dict[str, list[str]] = {}
        for folder, paths in self.files.by_folder.items():
            root, name = os.path.split(folder)
            if not self._is_package(root) and (self._is_package(folder) or os.path.basename(root) == "src"):
                found.setdefault(name, []).append(root)
            if name == "src":
                for path in paths:
                    found.setdefault(os.path.basename(path).removesuffix(".py"), []).append(folder)
        return found
