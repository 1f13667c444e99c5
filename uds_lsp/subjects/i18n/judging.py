"""What is amiss in a variant's text, less what its comments excuse. The rules and the verdict share this."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File, Suppression
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.alignment import Alignment
from uds_lsp.subjects.i18n.comparison import Changes, Comparison, Comparisons, Difference
from uds_lsp.subjects.i18n.facts import LanguageFacts
from uds_lsp.subjects.i18n.origins import Origin, Origins, is_stamped_current
from uds_lsp.subjects.i18n.outline import Outline, Section
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.disk import UnreadableError
from uds_lsp.workspace.roles import Genre

MISSING_SECTION = "locale:missing-section"
CODE_DIFFERS = "locale:code-must-match"
BEHIND_CANONICAL = "locale:behind-canonical"
UNTRANSLATED = "locale:untranslated"
_MOST_NAMED = 20


class Behind(Struct, frozen=True):
    origin: Origin
    changes: Changes


class Pair(Struct, frozen=True):
    """A variant with its canonical file."""

    project: Project
    canonical: File
    variant: File
    alignment: Alignment
    comparison: Comparison

    @property
    def top(self) -> Span:
        """Where a finding about the variant's text as a whole goes: its first heading or key."""
        sections = self.alignment.variant.sections
        return sections[1].heading if len(sections) > 1 else drift.tracing(self.project, self.variant).top

    def missing(self) -> list[int]:
        return unexcused_missing(self.alignment, self.top, self._ignores(MISSING_SECTION))

    def pending(self) -> list[int]:
        """Return the canonical's sections whose counterpart is marked as still to translate."""
        sections = self.alignment.variant.sections
        marked = [source for source, target in self.alignment.pairs.items() if sections[target].pending]
        return marked if marked and not self._is_ignored(UNTRANSLATED, self.top) else []

    def differences(self) -> list[Difference]:
        return [one for one in self.comparison.differences if not self._is_ignored(CODE_DIFFERS, one.target)]

    def is_untranslated(self) -> bool:
        if not self.comparison.is_copy or self._is_ignored(UNTRANSLATED, self.top):
            return False
        if self.variant.place.genre is not Genre.SKILL or not self.variant.place.carries_source:
            return True
        # The standard lets a skill keep its instructions in English, so its description is text enough.
        ours, theirs = (self.project.facts(LanguageFacts, file) for file in (self.canonical, self.variant))
        originals = [one.value.text.split() for one in ours.descriptions] if ours else []
        own = theirs.descriptions if theirs else ()
        return all(one.lacks_script or one.value.text.split() in originals for one in own)

    def behind(self) -> Behind | None:
        """Return what the history shows, which may be that nothing changed, or None if it does not tell."""
        project, canonical, variant = self.project, self.canonical, self.variant
        if is_stamped_current(project, variant, canonical) or self._is_ignored(BEHIND_CANONICAL, self.top):
            return None
        origins = Origins.of(project)
        origin = origins.origin(variant, canonical)
        if origin is None:
            return None
        changes: Changes | None = Changes()
        if not origins.is_text_of(origin.canonical_blob, canonical):
            blobs = origin.canonical_blob, origin.variant_blob
            changes = Comparisons.of(project).changes(self.comparison, blobs, lambda: self._changes(origin))
        if changes is None or (changes == Changes() and not origin.exact):
            return None
        return Behind(origin, changes)

    def _changes(self, origin: Origin) -> Changes | None:
        from uds_lsp.subjects.i18n.behind import changes_since

        return changes_since(self.project, self.canonical, self.variant, self.alignment, origin)

    def _ignores(self, rule: str) -> list[Span]:
        return ignores_of(self.project.text_facts(self.variant).suppressions, rule)

    def _is_ignored(self, rule: str, span: Span) -> bool:
        return any(one.holds(span.start) for one in self._ignores(rule))


def pair_of(project: Project, variant: File) -> Pair | None:
    """Return a variant with its canonical file, or None if it has none that it can be compared with."""
    canonical = drift.canonical_of(project, variant)
    source, target = project.facts(Outline, canonical), project.facts(Outline, variant)
    if canonical is None or source is None or target is None or source.by_keys != target.by_keys:
        return None
    try:
        comparison = Comparisons.of(project).between(canonical, variant, source, target)
    except UnreadableError:  # It has gone since it was outlined.
        return None
    alignment = Alignment(source, target, comparison.pairs, comparison.fenced)
    pair = Pair(project, canonical, variant, alignment, comparison)
    behind = pair.behind() if len(source.sections) != len(target.sections) and not source.by_keys else None
    if behind and behind.changes.pairs:
        return replace(pair, alignment=replace(alignment, pairs=behind.changes.pairs))
    return pair


def ignores_of(suppressions: Iterable[Suppression], rule: str) -> list[Span]:
    return [one.span for one in suppressions if rule in one.rules]


def unexcused_missing(alignment: Alignment, top: Span, ignores: Sequence[Span]) -> list[int]:
    """Return the missing sections, but for those that an ignore comment stands in for.

    A comment at or above the `top` is for all of them, and any other for those that would come next.
    """
    if len(alignment.pairs) == len(alignment.canonical.sections) or any(
        one.holds(top.start) for one in ignores
    ):
        return []
    excusing = {alignment.variant.section_at(one.start) for one in ignores}
    missing = alignment.missing if 0 not in excusing else []
    if excusing:
        missing = [at for at in missing if not _around(alignment, at) & excusing]
    return alignment.canonical.outermost(missing)


def _around(alignment: Alignment, missing: int) -> set[int]:
    """Return the variant's sections at whose end a reader would look for a missing one."""
    before = next(alignment.pairs[at] for at in range(missing, -1, -1) if at in alignment.pairs)
    return {before, alignment.variant.section_at(alignment.place_for(missing) - 1)}


def listed(sections: Sequence[Section], indexes: Sequence[int]) -> str:
    """Return the names of sections for a message. Of a long list, the subsections are the first to go."""
    named = [sections[at] for at in indexes]
    if len(named) > _MOST_NAMED:
        ends = accumulate((one.whole.end for one in named), max, initial=0)
        named = [one for one, end in zip(named, ends, strict=False) if one.own.start >= end][:_MOST_NAMED]
    names = ", ".join(f'"{shorten(one.title, 100)}"' if one.title else "the opening text" for one in named)
    return f"{names} and {len(indexes) - len(named)} more" if len(named) < len(indexes) else names


def titles(sections: Sequence[Section], indexes: Sequence[int]) -> tuple[str, ...]:
    """Return the titles of sections for a baseline, which needs those that `listed` only counts."""
    return tuple(shorten(sections[at].title, 100) for at in indexes)
