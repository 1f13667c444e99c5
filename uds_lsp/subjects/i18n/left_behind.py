"""The variants that are behind one canonical file, found without listing the project where that can be."""

import os
from contextlib import suppress

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.drift import variants_of
from uds_lsp.subjects.i18n.verdict import verdict_of
from uds_lsp.workspace.roles import is_locale


def variants_behind(project: Project, canonical: str) -> list[File]:
    variants = _mirror_in_every_locale(project, canonical) or variants_of(project, canonical)
    return [file for file in variants if verdict_of(project, file).reasons]


def _mirror_in_every_locale(project: Project, canonical: str) -> list[File]:
    """Return the file's mirror in each folder of `locales/`, or nothing if some variant may lie elsewhere."""
    tree = project.workspace.place_of(canonical).tree
    folder, mirrors = os.path.join(tree, "locales"), []
    with suppress(OSError):
        tags = [tag for tag in sorted(os.listdir(folder)) if is_locale(tag)]
        mirrors = [project.file(os.path.join(folder, tag) + canonical[len(tree) :]) for tag in tags]
    found = [file for file in mirrors if file and file.place.mirror == canonical]
    return found if len(found) == len(mirrors) else []
