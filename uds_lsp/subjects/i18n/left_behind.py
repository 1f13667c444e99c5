"""The variants that are behind one canonical file, found without listing the project where that can be."""

import os

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.drift import variants_of
from uds_lsp.workspace.layouts import may_hold_variants
from uds_lsp.workspace.roles import is_locale
from uds_lsp.workspace.walk import Listing, walk


def variants_behind(project: Project, canonical: str) -> list[File]:
    variants = None if project.is_listed else _mirrors(project, canonical)
    if not (variants := variants_of(project, canonical) if variants is None else variants):
        return []
    from uds_lsp.subjects.i18n.verdict import verdict_of

    return [file for file in variants if verdict_of(project, file).reasons]


def _mirrors(project: Project, canonical: str) -> list[File] | None:
    """Return the variants whose paths follow from the file's, or None if there may be others."""
    workspace = project.workspace
    if workspace.settings.translations:
        return None
    *folders, name = workspace.relative(canonical).split("/")
    stem = name.partition(".")[0]

    def is_on_the_way(path: str) -> bool:
        last = os.path.basename(path)
        return path == project.root or last in folders or last.startswith(stem) or may_hold_variants(last)

    near = Listing()
    walk(workspace.extent, workspace.settings.exclude, near, wanted=is_on_the_way)
    found = [file for file in map(project.file, near.files) if file and file.place.mirror == canonical]
    # Under `locales/`, a variant with another path may name the file as its `source`.
    tags = (os.path.split(folder) for folder in near.folders)
    locales = {tag for above, tag in tags if os.path.basename(above) == "locales" and is_locale(tag)}
    return found if locales <= {file.place.locale for file in found} else None
