"""JavaScript's and TypeScript's imports: relative paths, tsconfig's aliases and the workspace's packages."""

import os
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.calls.files import Files, nearest
from uds_lsp.subjects.code.calls.modules.finder import Finder, strings, table
from uds_lsp.subjects.code.calls.values import Object

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_SOURCES = {".js": (".ts", ".tsx", ".jsx", ".d.ts"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_STRING = r'("(?:[^"\\]|\\.)*")'
_OUTPUT = r"^(?:\./)?(?:dist|build|lib|out)(?:/(?:esm|cjs|es|types|src))*/"


class _Options(Struct, frozen=True):
    """What a tsconfig says about imports."""

    base: str = ""
    paths: dict[str, Any] | None = None
    paths_from: str = ""


class JavaScriptFinder(Finder):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._manifests: dict[str, dict[str, Any]] = {}
        self._options: dict[str, list[_Options]] = {}

    def find(self, path: str, name: str) -> Object | None:
        name = name.partition("?")[0]
        relative = name in (".", "..") or name.startswith(("./", "../"))
        candidates = [os.path.join(os.path.dirname(path), name)] if relative else self._candidates(path, name)
        found = next(filter(None, map(self._file, candidates)), None)
        return Object(found) if found else None

    def _file(self, written: str, *, as_package: bool = True) -> str | None:
        path, known = os.path.normpath(written), self.files.facts
        stem, ending = os.path.splitext(path)
        if path in known:
            return path
        names = [*(stem + one for one in _SOURCES.get(ending, ())), *(path + one for one in _ENDINGS)]
        if found := next((one for one in names if one in known and not written.endswith(("/", "."))), None):
            return found
        if path not in self.files.by_folder:
            return None
        entries = self._entries(path, ".") if as_package and self._package(path) else ()
        inside = (self._file(one, as_package=False) for one in entries)
        indexes = (index for one in _ENDINGS if (index := f"{path}{os.sep}index{one}") in known)
        return next(filter(None, inside), None) or next(indexes, None)

    def _candidates(self, path: str, name: str) -> Iterator[str]:
        folder = os.path.dirname(path)
        for options in self._options_in(folder):
            for target in _mapped(options.paths or {}, name):
                yield os.path.join(options.base or options.paths_from, target)
            if options.base:
                yield os.path.join(options.base, name)
        if name.startswith("#"):
            home = next(filter(self._package, self.files.folders_above(path)), folder)
            for target in _mapped(table(self._package(home), "imports"), name):
                yield from _with_sources(home, target)
        parts = name.split("/")
        count = 2 if name.startswith("@") else 1
        homes = self._packages.get("/".join(parts[:count]), [])
        if len(homes := nearest(homes, path)) == 1:
            yield from self._entries(homes[0], "/".join([".", *parts[count:]]))

    def _entries(self, home: str, inner: str) -> Iterator[str]:
        """Yield the files that a package may mean by a path inside it, or by "." for itself."""
        package = self._package(home)
        exports = package.get("exports")
        by_path = exports if any(key.startswith(".") for key in table(exports)) else {".": exports}
        targets = _mapped(table(by_path), inner)
        if inner == ".":
            targets += strings([package.get(key) for key in ("source", "module", "main", "types")])
            targets += ["index", "src/index"]
        elif not exports:
            targets += [inner, f"src/{inner}"]
        for target in sorted(targets, key=lambda one: one.endswith(".d.ts")):
            yield from _with_sources(home, target)

    def _json(self, path: str) -> dict[str, Any]:
        if path not in self._manifests:
            self._manifests[path] = table(self.files.manifest(path, _parse))
        return self._manifests[path]

    def _package(self, folder: str) -> dict[str, Any]:
        return self._json(f"{folder}{os.sep}package.json")

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The folders of the project's packages, by their names."""
        found: dict[str, list[str]] = {}
        for folder in self.files.by_folder:
            if isinstance(name := self._package(folder).get("name"), str):
                found.setdefault(name, []).append(folder)
        return found

    def _options_in(self, folder: str) -> list[_Options]:
        """Return the options of the nearest tsconfig, and of those that it refers to."""
        if folder not in self._options:
            configs = (
                os.path.join(folder, f"{name}.json") for name in ("tsconfig", "jsconfig", "tsconfig.base")
            )
            if config := next(filter(self._json, configs), None):
                named = [os.path.join(folder, one) for one in strings(self._json(config).get("references"))]
                paths = [config, *(os.path.normpath(one) for one in named if one.endswith(".json"))]
                self._options[folder] = [self._read_options(one, ()) for one in paths]
            else:
                above = self.files.folders_above(folder)
                self._options[folder] = self._options_in(above[0]) if above else []
        return self._options[folder]

    def _read_options(self, path: str, extending: tuple[str, ...]) -> _Options:
        config, folder = self._json(path), os.path.dirname(path)
        own = table(config, "compilerOptions")
        base = os.path.join(folder, own["baseUrl"]) if isinstance(own.get("baseUrl"), str) else ""
        options = _Options(base, table(own, "paths") if "paths" in own else None, folder)
        for name in reversed(strings(config.get("extends"))):
            parent = self._extended(folder, name)
            if parent and parent not in extending:
                inherited = self._read_options(parent, (*extending, path))
                source = inherited if options.paths is None else options
                options = _Options(options.base or inherited.base, source.paths, source.paths_from)
        return options

    def _extended(self, folder: str, name: str) -> str | None:
        for package, homes in () if name.startswith(".") else self._packages.items():
            if f"{name}/".startswith(f"{package}/"):
                folder, name = homes[0], "." + name.removeprefix(package)
                break
        path = os.path.normpath(os.path.join(folder, name))
        return next(filter(self._json, (path, f"{path}.json", os.path.join(path, "tsconfig.json"))), None)


def _parse(text: str) -> object:
    """Parse JSON that may have comments and trailing commas."""
    text = re.sub(_STRING + r"|//[^\r\n]*|/\*(?s:.*?)\*/", lambda found: found[1] or "", text)
    return msgspec.json.decode(re.sub(_STRING + r"|,(?=\s*[]}])", lambda found: found[1] or "", text))


def _mapped(patterns: dict[str, Any], name: str) -> list[str]:
    """Return the targets of the pattern that fits a name best. A pattern has at most one `*`."""
    if name in patterns:
        return strings(patterns[name])
    for pattern in sorted(patterns, key=lambda one: -one.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            middle = name[len(before) :].removesuffix(after)
            return [target.replace("*", middle) for target in strings(patterns[pattern])]
    return []


def _with_sources(home: str, target: str) -> Iterator[str]:
    """Yield a package's file and, since that is often built and not there, what it may be built from."""
    yield os.path.join(home, target)
    stem = re.sub(r"(?:\.d)?\.[cm]?[jt]s$", "", target)
    for folder in ("src/", ""):
        yield os.path.join(home, re.sub(_OUTPUT, folder, stem))
