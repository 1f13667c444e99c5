"""The files that a dead path most likely means."""

import os
from collections.abc import Iterator
from os.path import commonpath

from uds_lsp.base.wording import nearest
from uds_lsp.subjects.links.targets import Targets
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under, names_in
from uds_lsp.workspace.links import FOLDER_PAGES
from uds_lsp.workspace.spelling import is_miscased

_OFFERED = 3
_MAX_FOLDERS = 300  # Of a skill, that are searched for a file which we do not index.


def in_other_case(target: str, root: str) -> str | None:
    """Return the path that differs from this one in letter case alone, or None if there is none."""
    found = root
    for part in target[len(root) + 1 :].split(os.sep):
        path = os.path.join(found, part)
        names = [part] if disk.lexists(path) and not is_miscased(path) else names_in(found)
        if (name := next((name for name in names if name.lower() == part.lower()), None)) is None:
            return None
        found = os.path.join(found, name)
    return found if found != target else None


def nearest_files(targets: Targets, path: str, target: str) -> list[str]:
    """Return the best guesses for a `path` as written, which leads to the missing `target`."""
    found: dict[str, None] = {}
    for guess in _guesses(targets, path, target):
        if guess != targets.file.path and is_under(guess, targets.project.root) and targets.exists(guess):
            found[guess] = None
            if len(found) == _OFFERED:
                break
    return list(found)


def _guesses(targets: Targets, path: str, target: str) -> Iterator[str]:
    project, name = targets.project, os.path.basename(target)
    yield os.path.normpath(os.path.join(targets.folder, path.replace("\\", "/")))
    if mirror := targets.file.place.mirror:  # A link that was copied from the canonical file.
        yield os.path.normpath(os.path.join(os.path.dirname(mirror), path))
    tail = os.path.normpath(os.sep + path).lstrip(os.sep)  # Without its leading `../`.
    yield from (os.path.join(folder, tail) for folder in targets.upward())
    yield project.workspace.place_of(target).mirror or target
    yield from _respelled(target, project.root, cutoff=85)
    if targets.skill:
        walked = zip(range(_MAX_FOLDERS), os.walk(targets.skill), strict=False)
        yield from (os.path.join(top, name) for _, (top, _, names) in walked if name in names)
    # Every skill has a SKILL.md, so such a name says nothing without its folder's.
    is_common = name in (*FOLDER_PAGES, "SKILL.md")
    ending = os.sep + os.sep.join(target.split(os.sep)[-1 - is_common :])
    moved = [one for one in (*project.files, *project.listing.folders) if one.endswith(ending)]
    yield from sorted(moved, key=lambda one: (-_shared(one[::-1], target[::-1]), -_shared(one, target), one))
    yield from _respelled(target, project.root, cutoff=65)


def _respelled(target: str, root: str, cutoff: int) -> Iterator[str]:
    """Yield the path with its first missing part replaced by each name that is near it."""
    folder, rest = target, list[str]()
    while folder != root and is_under(folder, root) and not disk.isdir(folder):
        folder, part = os.path.split(folder)
        rest.insert(0, part)
    if rest:
        # An ending that all the names share would make them all look alike.
        ending = os.path.splitext(rest[0])[1]
        names = {name.removesuffix(ending): name for name in names_in(folder)}
        stem = rest[0].removesuffix(ending)
        twins = [name for name in names.values() if os.path.splitext(name)[0] == stem]
        for name in (*twins, *(names[one] for one in nearest(stem, names, cutoff=cutoff))):
            yield os.path.join(folder, name, *rest[1:])


def _shared(one: str, other: str) -> int:
    """Return how many whole parts two paths start with in common."""
    return commonpath([one, other]).count(os.sep)
