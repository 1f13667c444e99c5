"""The source files of one version of a project, and the manifests beside them."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import msgspec

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.code.calls.facts import CodeFacts
from uds_lsp.subjects.code.calls.names import type_names
from uds_lsp.subjects.code.calls.skipping import reason_in_path
from uds_lsp.syntax.source import language_of
from uds_lsp.syntax.source.program import Program
from uds_lsp.workspace.disk import Signature, UnreadableError, is_under, read_text, signature
from uds_lsp.workspace.files import Workspace

if TYPE_CHECKING:
    from uds_lsp.index.project import Project

T = TypeVar("T")
_DECODER = msgspec.msgpack.Decoder(Program)


class Files:
    @classmethod
    def of(cls, project: "Project") -> "Files":
        """Return a project's source files, reading those that the index has no facts of."""
        skipped, wanted, read = {}, [], {}
        for path in sorted(filter(language_of, project.files)):
            file = project.files[path]
            name = path.removeprefix(project.workspace.base_of(path)).lstrip(os.sep).replace(os.sep, "/")
            if reason := reason_in_path(name, file.signature[2] if file.signature else 0):
                skipped[path] = reason
            else:
                wanted.append(file)
        project.read_aside(([CodeFacts], wanted))
        for file in wanted:
            facts = project.facts(CodeFacts, file)
            if facts is None or facts.skipped:
                skipped[file.path] = facts.skipped if facts else "unreadable"
            else:
                read[file.path] = facts
        return cls(project.workspace, read, skipped)

    def __init__(self, workspace: Workspace, facts: dict[str, CodeFacts], skipped: dict[str, str]) -> None:
        self.workspace, self.facts = workspace, facts
        self.skipped = skipped  # Why each file in a language that we read is left out.
        self._programs: dict[str, Program] = {}
        self._extensions: dict[str, list[tuple[str, int]]] = {}
        # Manifests are not indexed, so their signatures tell when this is out of date.
        self._signatures: dict[str, Signature | None] = {}

    def same_as(self, other: "Files") -> bool:
        return (self.facts, self.skipped) == (other.facts, other.skipped)

    @cached_property
    def defining(self) -> dict[str, list[str]]:
        """The files that define each name."""
        found: dict[str, list[str]] = {}
        for path, facts in self.facts.items():
            for name in facts.defined:
                found.setdefault(name, []).append(path)
        return found

    def other_names(self, *names: str) -> set[str]:
        """Return these names, those that any file passes them on under, and those of their subclasses."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._aliases.get(name, ())
        return found

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for facts in self.facts.values():
            for name, other in facts.aliases:
                found.setdefault(name, []).append(other)
        return found

    def program(self, path: str) -> Program:
        if path not in self._programs:
            self._programs[path] = _DECODER.decode(self.facts[path].program)
        return self._programs[path]

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """The files in each folder. A folder that only has files further down is here too."""
        found: dict[str, list[str]] = {}
        for path in self.facts:
            found.setdefault(path.rpartition(os.sep)[0], []).append(path)
        for folder in list(found):
            for above in self.folders_above(folder):
                found.setdefault(above, [])
        return found

    def folders_above(self, path: str) -> list[str]:
        """Return the project's folders that hold a path, the nearest first."""
        tops = (self.workspace.root, *self.workspace.further_roots)
        top = next((top for top in tops if is_under(path, top)), path)
        found = []
        while len(path) > len(top):
            path = os.path.dirname(path)
            found.append(path)
        return found

    def extensions(self, name: str, near: str) -> list[tuple[str, int]]:
        """Return the file and number of each shape that may add methods to a type of the file `near`."""
        if name not in self._extensions:
            self._extensions[name] = [
                (path, number)
                for path, facts in self.facts.items()
                if name in facts.extended
                for number, shape in enumerate(self.program(path).shapes)
                if name in type_names(self.program(path), shape.extends)
            ]
        found = self._extensions[name]
        if near.endswith(".go"):
            return [one for one in found if os.path.dirname(one[0]) == os.path.dirname(near)]
        return found

    def manifest(self, path: str, parse: Callable[[str], T]) -> T | None:
        """Return a manifest as it is saved, or None if it is missing, invalid or outside the project."""
        self._signatures[path] = signature(path)
        real = self.workspace.resolve(path) if self._signatures[path] else None
        try:
            return parse(read_text(real)) if real else None
        except (UnreadableError, ValueError, RecursionError):
            return None

    def manifests_changed(self) -> bool:
        return any(signature(path) != known for path, known in self._signatures.items())


def nearest(paths: list[str], to: str) -> list[str]:
    """Return those of some paths that share the most folders with another."""
    if len(paths) < 2:
        return paths
    shared = [len(os.path.commonpath([path, to])) for path in paths]
    return [path for path, count in zip(paths, shared, strict=True) if count == max(shared)]
