"""Rust's modules and the crates of a Cargo workspace.

A `mod` item names its file by its name, or as `=path` if it has a `path` attribute.
"""

import os
from typing import Any

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.calls.files import nearest
from uds_lsp.subjects.code.calls.modules.finder import Finder, table
from uds_lsp.subjects.code.calls.values import Object, Value
from uds_lsp.syntax.source.program import plain


class RustFinder(Finder):
    same_for_a_folder = False

    def find(self, path: str, name: str) -> Object | None:
        if name.endswith("super") and set(steps := name.split("::")) == {"super"}:
            for _ in steps:
                path = self._parents.get(path, "")
            return Object(path) if path else None
        if name == "crate":
            seen = {path}
            while path in self._parents and self._parents[path] not in seen:
                seen.add(path := self._parents[path])
            return Object(path)
        folder, file = os.path.split(path)
        if name.startswith("="):
            candidates = [os.path.join(folder, name[1:])]
        else:
            owns_folder = file in ("mod.rs", "lib.rs", "main.rs", "build.rs")
            homes = [folder] if owns_folder else [path.removesuffix(".rs"), folder]
            candidates = [
                os.path.join(home, name + ending) for home in homes for ending in (".rs", "/mod.rs")
            ]
        known = (one for one in map(os.path.normpath, candidates) if one in self.files.facts and one != path)
        return next(map(Object, known), None)

    def root(self, path: str, name: str) -> Value | None:
        name = plain(name)
        home = next((one for one in self.files.folders_above(path) if one in self._manifests), "")
        for kind in ("dependencies", "dev-dependencies"):
            for key, entry in table(self._manifests.get(home), kind).items():
                if key.replace("-", "_") == name:
                    name = str(table(entry).get("package", name)).replace("-", "_")
        found = nearest(self._libraries.get(name, []), path)
        return Object(found[0]) if len(found) == 1 else None

    @cached_property
    def _parents(self) -> dict[str, str]:
        """The file whose `mod` item brings in each file."""
        found: dict[str, str] = {}
        for path, facts in self.files.facts.items():
            for name in sorted(facts.modules) if path.endswith(".rs") else ():
                if name.partition("::")[0] in ("super", "crate"):
                    continue
                if (inner := self.find(path, name)) and (inner.path not in found or path.endswith("lib.rs")):
                    found[inner.path] = path
        return found

    @cached_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        import tomllib

        folders = self.files.by_folder
        read = {one: self.files.manifest(os.path.join(one, "Cargo.toml"), tomllib.loads) for one in folders}
        return {folder: manifest for folder, manifest in read.items() if manifest}

    @cached_property
    def _libraries(self) -> dict[str, list[str]]:
        """The root files of the project's libraries, by the names of the library and of its package."""
        found: dict[str, list[str]] = {}
        for folder, manifest in self._manifests.items():
            library = table(manifest, "lib")
            path = os.path.normpath(os.path.join(folder, str(library.get("path", "src/lib.rs"))))
            names = {str(one["name"]) for one in (library, table(manifest, "package")) if "name" in one}
            for name in {one.replace("-", "_") for one in names} if path in self.files.facts else ():
                found.setdefault(name, []).append(path)
        return found
