"""What a project's manifests say about the frameworks and versions that it uses."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from uds_lsp.base.patterns import compiled
from uds_lsp.base.versions import Release, Version, parse_version
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace

Range = tuple[Release, Release]  # From the first, up to but without the second.

_WITH_VERSIONS = (
    "package.json pyproject.toml requirements.txt Cargo.toml go.mod "
    ".nvmrc .node-version .python-version .tool-versions"
)
_WITH_NAMES = (
    "package.json pyproject.toml requirements.txt Cargo.toml go.mod Pipfile setup.py setup.cfg Gemfile "
    "composer.json pom.xml build.gradle build.gradle.kts pubspec.yaml mix.exs Package.swift"
)
_CLAUSE = r"(>=|<=|===?|~=|[<>=^~]|) *(v?\d++(?:\.\d++)*+)(?:\.[x*])*"
_REQUIREMENT = compiled(r"\s*(@?[A-Za-z][\w./-]*)(?:\[[^\]]*\])? *\(?([<>=^~][^;#)]*)")
_ENDLESS = (10**10,)


def package_name(name: str) -> str:
    """Return one name for `Next.js`, `nextjs` and `next`."""
    return re.sub(r"[-_. ]+", "-", re.sub(r"(?<=\w\w)[.-]?js$", "", name.strip().lower()))


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def named_around(workspace: Workspace, folder: str) -> list[set[str]]:
    """Return the words of each manifest from a folder up to the project's root."""
    found = (workspace.derived(path, _words) for path in _paths(workspace, folder, _WITH_NAMES))
    return [words for words in found if words is not None]


def outdated(workspace: Workspace, folder: str, bound: str) -> str:
    """Return why no version that the project allows fits a bound such as `react >= 18`, or ""."""
    found = _REQUIREMENT.fullmatch(bound)
    wanted = _range(found[2]) if found else None
    if not found or not wanted:
        return ""
    pins = [
        (path, spec, _range(spec))
        for path in _paths(workspace, folder, _WITH_VERSIONS)
        for spec in (workspace.derived(path, _pins) or {}).get(package_name(found[1]), ())
    ]
    # An open range such as `>=3.9` allows much. The pin beside it says what is in use.
    for path, spec, pinned in pins:
        if pinned and (pinned[1] <= wanted[0] or wanted[1] <= pinned[0]):
            return f"it holds for {bound}, and {workspace.relative(path)} has {found[1]} {spec}"
    return ""


def _paths(workspace: Workspace, folder: str, names: str) -> Iterator[str]:
    while is_under(folder, workspace.root):
        yield from (path for name in names.split() if disk.exists(path := os.path.join(folder, name)))
        if folder == workspace.root:
            break
        folder = os.path.dirname(folder)


def _words(doc: Document) -> set[str]:
    return words_of(doc.text)


def _range(spec: str) -> Range | None:
    """Return the versions that comparisons allow, or None for alternatives, tags and addresses."""
    if not re.fullmatch(rf"(?:{_CLAUSE}(?:[, ]++|$))+", spec.strip()[:200]):
        return None
    low, high = Version(()).release, Version(_ENDLESS).release
    for operator, digits in re.findall(_CLAUSE, spec):
        if (parsed := parse_version(digits, whole=True)) is None:
            return None
        version = parsed.numbers
        # How many leading parts may not change.
        fixed = {
            "^": next((place for place, part in enumerate(version, 1) if part), len(version)),
            "~": min(2, len(version)),
            "~=": max(1, len(version) - 1),
        }.get(operator, len(version))
        past = Version((*version[: fixed - 1], version[fixed - 1] + 1)).release
        if operator not in ("<", "<="):
            major, minor, patch, build = parsed.release
            low = max(low, (major, minor, patch + (operator == ">"), build))
        if operator not in (">", ">="):
            high = min(high, parsed.release if operator == "<" else past)
    return (low, high) if low < high else None


def _pins(doc: Document) -> dict[str, list[str]]:
    pins: dict[str, list[str]] = {}
    # A manifest that is broken, or of an unusual shape, pins nothing more.
    with suppress(ValueError, AttributeError, TypeError, RecursionError):
        for name, spec in _requirements(os.path.basename(doc.path), doc.text):
            if isinstance(spec, str):
                pins.setdefault(package_name(name), []).append(spec.strip())
    # Listed several times, as for several platforms, it has no one version.
    return {name: specs[:1] for name, specs in pins.items() if len(set(specs)) == 1}


def _requirements(file: str, text: str) -> Iterator[tuple[str, Any]]:
    if file == "package.json":
        data = json.loads(text)
        for section in ("dependencies", "devDependencies", "engines"):
            yield from data.get(section, {}).items()
    elif file.endswith(".toml"):
        yield from _in_toml(text)
    elif file == "requirements.txt":
        yield from _listed(text.splitlines())
    elif file == "go.mod":
        yield from ((name, f">={version}") for name, version in re.findall(r"(?m)^(go) (\S+)", text))
        yield from re.findall(r"(?m)^(?:require)?[ \t]+(\S+) v(\S+)", text)
    elif file == ".tool-versions":
        yield from re.findall(r"(?m)^([\w-]+) +(\S+) *\r?$", text)
    else:
        yield "python" if "python" in file else "node", " || ".join(text.split())


def _in_toml(text: str) -> Iterator[tuple[str, Any]]:
    import tomllib

    data = tomllib.loads(text)
    project = data.get("project", {})
    yield "python", project.get("requires-python")
    yield from _listed(project.get("dependencies", []))
    for group in (
        *project.get("optional-dependencies", {}).values(),
        *data.get("dependency-groups", {}).values(),
    ):
        yield from _listed([line for line in group if isinstance(line, str)])
    poetry = data.get("tool", {}).get("poetry", {})
    for table in (poetry, data, data.get("workspace", {})):
        for name, value in table.get("dependencies", {}).items():
            spec = value.get("version") if isinstance(value, dict) else value
            # To Cargo, a bare version means any that is compatible with it.
            bare = table is not poetry and isinstance(spec, str) and spec[:1].isdigit()
            yield name, f"^{spec}" if bare else spec


def _listed(lines: list[str]) -> Iterator[tuple[str, str]]:
    return ((found[1], found[2].rstrip("\\ ")) for line in lines if (found := _REQUIREMENT.match(line)))
