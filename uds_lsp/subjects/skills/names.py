"""Which skills are loaded together under one name."""

import os
from collections.abc import Collection
from contextlib import suppress

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.table import Table
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.workspace.disk import UnreadableError, read_bytes
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place, Role

_Key = tuple[str, str]  # The folder that a tool loads skills from, and a name.


class SkillNames(Table[SkillFacts]):
    kind = SkillFacts
    roles = (Role.CANONICAL, Role.INSTALLED)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._keys: dict[str, _Key] = {}  # By path.
        self._paths: dict[_Key, set[str]] = {}

    def outward(self, path: str) -> object:
        return self._keys.get(path)

    def update(self, path: str, place: Place | None, facts: SkillFacts | None) -> None:
        if old := self._keys.pop(path, None):
            self._paths[old].remove(path)
            if not self._paths[old]:
                del self._paths[old]
        if facts:
            key = self._keys[path] = _key(self.workspace, path, facts)
            self._paths.setdefault(key, set()).add(path)

    def paths_with(self, key: _Key) -> Collection[str]:
        return self._paths.get(key, ())


def namesakes(project: Project, file: File, skill: SkillFacts) -> list[str]:
    """Return the other skills that a tool would load with this one and under its name."""
    workspace = project.workspace
    key = _key(workspace, file.path, skill)
    if project.is_listed or len(project.paths_read()) > 1:
        return sorted({*SkillNames.of(project).paths_with(key)} - {file.path})
    # For one file alone, reading its neighbours is quicker than opening the project's cache.
    found = []
    for path in workspace.listing(below=[key[0]]).files:
        if path != file.path and path.lower().endswith(f"{os.sep}skill.md") and _may_have_name(path, key[1]):
            other = project.file(path)
            facts = (
                project.facts(SkillFacts, other) if other and other.place.role in SkillNames.roles else None
            )
            if facts and _key(workspace, path, facts) == key:
                found.append(path)
    return sorted(found)


def _may_have_name(path: str, name: str) -> bool:
    with suppress(UnreadableError):
        return name in path or name.encode() in read_bytes(path)
    return False


def _key(workspace: Workspace, path: str, skill: SkillFacts) -> _Key:
    """Return a skill's name, after the nearest `skills` folder above it or else the one that holds it."""
    folder, base = os.path.dirname(path), workspace.base_of(path)
    above, found, _ = folder.removeprefix(base).rpartition(f"{os.sep}skills{os.sep}")
    collection = base + above + found[:-1] if found else os.path.dirname(folder)
    return collection, skill.text("name") or os.path.basename(folder)
