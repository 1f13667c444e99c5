"""Finding the file or package that an import names, by the rules of its language."""

import os

from uds_lsp.subjects.code.calls.files import Files
from uds_lsp.subjects.code.calls.modules.finder import Finder
from uds_lsp.subjects.code.calls.modules.go import GoFinder
from uds_lsp.subjects.code.calls.modules.java import JavaFinder
from uds_lsp.subjects.code.calls.modules.javascript import JavaScriptFinder
from uds_lsp.subjects.code.calls.modules.python import PythonFinder
from uds_lsp.subjects.code.calls.modules.rust import RustFinder
from uds_lsp.subjects.code.calls.values import Object, Package, Value, leaves
from uds_lsp.syntax.source import language_of


class Modules:
    """Hands each question to the `Finder` of the language, whose methods say what they mean."""

    def __init__(self, files: Files) -> None:
        self._files = files
        script = JavaScriptFinder(files)
        self._finders: dict[str, Finder] = {
            "javascript": script,
            "typescript": script,
            "python": PythonFinder(files),
            "go": GoFinder(files),
            "rust": RustFinder(files),
            "java": JavaFinder(files),
        }
        self._found: dict[tuple[Finder, str, str], Value | None] = {}

    def find(self, path: str, name: str) -> Value | None:
        finder = self._finders[language_of(path)]
        key = (finder, path.rpartition(os.sep)[0] if finder.same_for_a_folder else path, name)
        if key not in self._found:
            self._found[key] = finder.find(path, name)
        return self._found[key]

    def around(self, path: str) -> Package | None:
        return self._finders[language_of(path)].around(path)

    def root(self, path: str, name: str) -> Value | None:
        return self._finders[language_of(path)].root(path, name)

    def holders(self, package: Package, name: str) -> list[str]:
        return self._finders[package.language].holders(package, name)

    def below(self, module: Object | Package, name: str) -> Value | None:
        language = module.language if isinstance(module, Package) else language_of(module.path)
        return self._finders[language].below(module, name)

    def files_of(self, value: Value | None) -> list[str]:
        """Return the files that importing a module or a package brings in."""
        found = []
        for one in leaves(value):
            if isinstance(one, Package):
                found += self._finders[one.language].files_of(one)
            elif isinstance(one, Object) and not one.shape:
                found.append(one.path)
        return found

    def short_name(self, path: str) -> str:
        """Return the name that a file has as a member of its package."""
        folder, name = os.path.split(os.path.splitext(path)[0])
        return os.path.basename(folder) if name in ("__init__", "mod") else name
