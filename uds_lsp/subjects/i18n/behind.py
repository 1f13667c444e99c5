"""The sections of a canonical file that have changed since a variant was translated."""

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.alignment import Alignment
from uds_lsp.subjects.i18n.comparison import Changes
from uds_lsp.subjects.i18n.edits import must_follow
from uds_lsp.subjects.i18n.origins import Origin, Origins
from uds_lsp.subjects.i18n.outline import Outline, Section
from uds_lsp.subjects.i18n.pairing import pair_sections, pair_versions
from uds_lsp.subjects.i18n.read_outline import wording_digest
from uds_lsp.subjects.i18n.read_versions import hashes_of
from uds_lsp.workspace.document import Document


class Earlier(Struct, frozen=True):
    """A canonical file as it was when a variant was translated."""

    commit: str
    date: str
    doc: Document
    outline: Outline
    counterparts: dict[int, int]  # From each section now to the same one then. A new one has none.

    def text_of(self, index: int) -> str:
        """Return the text that a section of the present file had then, or "" if it is new."""
        if index not in self.counterparts:
            return ""
        return _own(self.doc.text, self.outline.sections[self.counterparts[index]])


def earlier_canonical(project: Project, variant: File) -> Earlier | None:
    """Return the text that a variant was translated from, or None if the history does not tell."""
    canonical = drift.canonical_of(project, variant)
    origin = Origins.of(project).origin(variant, canonical) if canonical else None
    return _earlier(project, canonical, origin) if canonical and origin else None


def _earlier(project: Project, canonical: File, origin: Origin) -> Earlier | None:
    then, now = (
        Origins.of(project).committed(origin.canonical_blob, canonical),
        project.facts(Outline, canonical),
    )
    if then is None or now is None:
        return None
    return Earlier(origin.commit[:10], origin.date, *then, pair_versions(now, then[1]))


def changes_since(
    project: Project, canonical: File, variant: File, alignment: Alignment, origin: Origin
) -> Changes | None:
    """Return what the variant has yet to follow, or None if the clone lacks a text to tell it from."""
    earlier = _earlier(project, canonical, origin)
    if earlier is None:
        return None
    now, then, theirs = alignment.canonical.sections, earlier.outline.sections, alignment.variant.sections
    counterparts = earlier.counterparts
    if corrected := _pairs_by_history(project, variant, alignment, earlier):
        alignment = replace(alignment, pairs=corrected)
    places = alignment.pairs | alignment.fenced
    edited = [at for at in places if at in counterparts and now[at].digest != then[counterparts[at]].digest]
    gone = set(range(len(then))).difference(counterparts.values())
    if not edited and not gone:
        return Changes(pairs=corrected)
    source, target = (project.workspace.read(file.path).text for file in (canonical, variant))
    done = edited_since_commit(project, variant, target, alignment.variant, origin)
    if done is None:
        return None
    changed = [
        at
        for at in edited
        if places[at] not in done
        and must_follow(
            earlier.text_of(at), _own(source, now[at]), target, theirs[places[at]].own, variant.place.locale
        )
    ]
    removed = []
    if gone:
        translated = pair_sections(earlier.outline, alignment.variant, earlier.doc.text, target)
        for index in sorted({translated[at] for at in gone if at in translated} - done):
            stand_in = alignment.source_of(index)
            # Among sections of one form, it may have been paired with one that has a translation of its own.
            if stand_in is None or counterparts.get(stand_in) in translated:
                removed.append(index)
            elif stand_in not in counterparts:  # A new section has taken the place of the one translated.
                changed.append(stand_in)
    return Changes(tuple(sorted(changed)), tuple(alignment.variant.outermost(removed)), corrected)


def _pairs_by_history(
    project: Project, variant: File, alignment: Alignment, earlier: Earlier
) -> dict[int, int] | None:
    """Return the right pairs, where a section was added or dropped among its like and the texts misled.

    That is sure only if the variant has just the sections of the earlier text, and none was rewritten.
    """
    counterparts, now, then = earlier.counterparts, alignment.canonical, earlier.outline
    count = len(then.sections)
    if now.by_keys or len(now.sections) == count or len(alignment.variant.sections) != count:
        return None
    if len(counterparts) < min(count, len(now.sections)):
        return None
    translated = pair_sections(
        then, alignment.variant, earlier.doc.text, project.workspace.read(variant.path).text
    )
    if len(translated) < count:
        return None
    pairs = {at: translated[before] for at, before in sorted(counterparts.items())}
    return pairs if pairs != alignment.pairs else None


def edited_since_commit(
    project: Project, variant: File, text: str, now: Outline, origin: Origin
) -> set[int] | None:
    """Return the variant's sections that are not as they were last committed."""
    if origin.variant_blob.startswith(hashes_of(text)[::2]):
        return set()
    committed = Origins.of(project).committed(origin.variant_blob, variant)
    if committed is None:
        return None
    before, then = pair_versions(now, committed[1]), committed[1].sections

    def is_edited(new: Section, old: Section) -> bool:
        if new.digest == old.digest or now.by_keys:
            return new.digest != old.digest
        return wording_digest(_own(text, new)) != wording_digest(_own(committed[0].text, old))

    return {at for at, one in enumerate(now.sections) if at not in before or is_edited(one, then[before[at]])}


def _own(text: str, section: Section) -> str:
    return text[section.own.start : section.own.end]
