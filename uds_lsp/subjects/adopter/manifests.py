"""The manifests that upstream's `uds` writes. Other tools use the same file names for theirs."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from uds_lsp.subjects.adopter.hashes import digest
from uds_lsp.subjects.adopter.layout import COMMANDS_FOLDERS, STANDARDS, Slot, below
from uds_lsp.subjects.adopter.replacing import json_text, replaced
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import SKILLS_FOLDERS

_PROJECT, _FOLDER = f"{STANDARDS}/manifest.json", ".manifest.json"
_SOURCE, _REPOSITORY = "universal-dev-standards", "asiaostrich/universal-dev-standards"
_Json = dict[str, Any]


class Upstream(Struct, frozen=True):
    """What the manifests say of a folder that `uds` installed into."""

    version: str
    locale: str
    project: _Json  # The project's manifest; empty if only the folder has one.

    def digest(self, slot: Slot) -> str:
        section, key = _entry(slot)
        return _text(self.project, section, key, "hash").lower()

    @property
    def skill_names(self) -> list[Any]:
        return _list(self.project, "skills", "names")

    @property
    def standards_format(self) -> str:
        return _text(self.project, "format")

    @property
    def skills_locale(self) -> str:
        return _text(self.project, "skills", "locale")

    @property
    def standards(self) -> list[str] | None:
        """The paths or ids of the standards that the project chose, or None if the manifest has no list."""
        listed = self.project.get("standards")
        return [one for one in listed if isinstance(one, str)] if isinstance(listed, list) else None

    @property
    def hashed_files(self) -> list[str]:
        hashes = self.project.get("fileHashes")
        return list(hashes) if isinstance(hashes, dict) else []


def upstream(workspace: Workspace, tree: str, folder: str) -> Upstream | None:
    """Return what the manifests say of a folder, or None unless `uds` has installed into it."""
    project = workspace.derived(below(tree, _PROJECT), _of_project) or {}
    if folder == STANDARDS:
        return Upstream(_version(project, "upstream"), "", project) if project else None
    if folder in COMMANDS_FOLDERS:
        # A hash's key is the same for a command that went into the home folder.
        places = _list(project, "commands", "installations")
        here = _is_among(COMMANDS_FOLDERS[folder], places) if places else bool(project)
        locale = _text(project, "commands", "locale") or _text(project, "skills", "locale")
        return Upstream(_version(project, "upstream"), locale, project) if here else None
    own = _folder_manifest(workspace, tree, folder)
    if not own and not (project and _fills(project, folder) and not _has_moved(workspace, tree, folder)):
        return None
    return Upstream(
        _version(own) or _version(project, "skills") or _version(project, "upstream"),
        _text(own, "locale") or _text(project, "skills", "locale"),
        project,
    )


def updated(workspace: Workspace, texts: dict[Slot, str], locale: str) -> Change:
    """Keep the manifests that `uds` has here true of the files that we install. We never create one."""

    def rewrite(path: str, read: Callable[[Document], _Json], update: Callable[[_Json], None]) -> Change:
        doc = workspace.document(path)
        if doc is None or not (data := read(doc)):
            return []
        update(data)
        return [] if data == read(doc) else replaced(doc, json_text(data) + "\n" * doc.text.endswith("\n"))

    def update_project(data: _Json) -> None:
        for slot, text in texts.items():
            section, key = _entry(slot)
            # Only what it tracks already: the other files are not its to answer for.
            if _text(data, section, key, "hash") not in ("", digest(text)):
                data[section][key] |= {"hash": digest(text), "size": len(with_line_ending(text).encode())}
        if folders and isinstance(data.get("skills"), dict) and any(_fills(data, one) for one in folders):
            data["skills"]["locale"] = locale

    folders = sorted({slot.folder for slot in texts} - {STANDARDS})
    change: Change = []
    for slot in (Slot(workspace.root, folder, _FOLDER) for folder in folders):
        rewritten = rewrite(slot.path, _of_folder, lambda data: data.update(locale=locale))
        change += rewritten
        # The project's manifest holds this one's hash too, and a stopped install may have written just one.
        if (doc := workspace.document(slot.path)) and _of_folder(doc):
            texts = texts | {slot: rewritten[0].after if rewritten else doc.text}
    return change + rewrite(below(workspace.root, _PROJECT), _of_project, update_project)


def _fills(project: _Json, folder: str) -> bool:
    """Say whether the project's manifest leaves open that a folder with none holds UDS's skills."""
    if _at(project, "skills", "installed") is False:
        return False
    agent, places = SKILLS_FOLDERS.get(folder.lower()), _list(project, "skills", "installations")
    if places:
        return _is_among(agent, places)
    elsewhere = _text(project, "skills", "location") in ("marketplace", "user")
    return not elsewhere and agent in (_list(project, "aiTools") or [agent])


def _is_among(agent: str | None, installations: list[Any]) -> bool:
    """Say whether a tool has an installation in the project. Early releases list just its name."""
    return any(
        one == agent or (_text(one, "agent") == agent and _text(one, "level") != "user")
        for one in installations
    )


def _has_moved(workspace: Workspace, tree: str, folder: str) -> bool:
    """Say whether `uds` used another of this tool's folders, as a different release would."""
    agent = SKILLS_FOLDERS.get(folder.lower())
    return any(
        _folder_manifest(workspace, tree, one)
        for one, its in SKILLS_FOLDERS.items()
        if its == agent and one != folder
    )


def _folder_manifest(workspace: Workspace, tree: str, folder: str) -> _Json:
    return workspace.derived(below(tree, f"{folder}/{_FOLDER}"), _of_folder) or {}


def _entry(slot: Slot) -> tuple[str, str]:
    """Return the section of the project's manifest that has a file's hash, and its key there."""
    if slot.is_command:
        return "commandHashes", f"{COMMANDS_FOLDERS[slot.folder]}/{slot.name}"
    if slot.folder == STANDARDS:
        return "fileHashes", slot.key
    return "skillHashes", f"{SKILLS_FOLDERS.get(slot.folder.lower())}/project/{slot.name}"


def _of_project(doc: Document) -> _Json:
    data = _decoded(doc)
    return data if _text(data, "upstream", "repo").lower() == _REPOSITORY else {}


def _of_folder(doc: Document) -> _Json:
    data = _decoded(doc)
    return data if _text(data, "source").lower() == _SOURCE else {}


def _decoded(doc: Document) -> _Json:
    try:
        return msgspec.json.decode(doc.text, type=_Json)
    except (msgspec.DecodeError, RecursionError):
        return {}


def _at(data: object, *keys: str) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: object, *keys: str) -> str:
    return value.strip() if isinstance(value := _at(data, *keys), str) else ""


def _list(data: object, *keys: str) -> list[Any]:
    return value if isinstance(value := _at(data, *keys), list) else []


def _version(data: object, *keys: str) -> str:
    return _text(data, *keys, "version").lower().removeprefix("v")
