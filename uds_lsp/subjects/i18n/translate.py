"""Start a variant from a canonical file, and keep `source` true when files move."""

from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.desk.copying import has_prose, marking, relinking
from uds_lsp.subjects.i18n.read_outline import outline_of
from uds_lsp.subjects.i18n.stamping import hash_form, source_for, synced_keys, with_keys
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.syntax.text import apply_edits
from uds_lsp.workspace.changes import Change, created
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.roles import Genre


def new_variants(project: Project, places: dict[str, str], locale: str) -> Change:
    """Return a copy of each canonical file at its place, with its sections marked as still to translate."""
    change, form = Change(), hash_form(project)
    for canonical, path in places.items():
        original = project.workspace.read(canonical)
        edits = relinking(project, original, path, locale, places)
        if original.place.genre is not Genre.SKILL:  # The standard lets a skill keep its instructions.
            sections = [one for one in outline_of(original).sections if len(one.keys) < 2]
            edits += (marking(original, one) for one in sections if has_prose(original, one))
        copy = project.workspace.with_text(path, apply_edits(original.text, edits))
        if copy.place.carries_source:
            keys = synced_keys(project, path, project.known_file(canonical), form=form)
            change += created(path, with_keys(copy, keys | {"status": drift.NEEDS_REVIEW})[0].after)
        else:
            change += created(path, copy.text)
    return change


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
