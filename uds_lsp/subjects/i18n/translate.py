"""Start a variant from a canonical file, and keep `source` true when files move."""

import os

from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.stamping import source_for, synced_keys, with_keys
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.syntax.text import apply_edits
from uds_lsp.workspace.changes import Change, created
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.links import links, retargeted


def new_variant(project: Project, canonical: str, path: str) -> Change:
    """Return a copy of the canonical file, marked as needing translation."""
    original = project.workspace.read(canonical)
    place = project.workspace.place_of(path)
    edits = []
    for link in links(original, project.root):
        translated = os.path.join(place.tree, "locales", place.locale, relative(link.path, place.tree))
        target = os.path.normpath(translated) if project.workspace.exists(translated) else link.path
        edits += retargeted(original, link, os.path.dirname(path), link.path if target == path else target)
    copy = project.workspace.with_text(path, apply_edits(original.text, edits))
    keys = synced_keys(project, path, project.files[canonical]) | {"status": drift.NEEDS_REVIEW}
    return created(path, with_keys(copy, keys)[0].after)


def follow_moves(project: Project, moves: dict[str, str]) -> Change:
    variants = {variant for old in moves for variant in Variants.of(project).naming(old)}
    variants |= {old for old in moves if old in project.files and project.files[old].place.mirror}
    change: Change = []
    for path in sorted(variants):
        file = project.files[path]
        source, named = drift.tracing(project, file).source, drift.named_source(project, file)
        if source and named and project.workspace.owns(path) and (named.path in moves or path in moves):
            target = moves.get(named.path, named.path)
            from_tree = source.text == relative(named.path, file.place.tree)
            tree = project.workspace.place_of(moves.get(path, path)).tree
            written = (
                relative(target, tree) if from_tree and tree else source_for(moves.get(path, path), target)
            )
            change += with_keys(project.workspace.read(path), {"source": written})
    return change
