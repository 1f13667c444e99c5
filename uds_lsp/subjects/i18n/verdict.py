"""The one answer to whether a variant is current, with its reasons and what it rests on."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from uds_lsp.base.versions import release_of
from uds_lsp.base.wording import count
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift, judging
from uds_lsp.subjects.i18n.alignment import Alignment
from uds_lsp.subjects.i18n.comparison import Difference
from uds_lsp.subjects.i18n.facts import Stamp, Tracing
from uds_lsp.subjects.i18n.origins import is_stamped_current

Evidence = Literal["hash", "version", "history", "outline"]
_AWAITS_REVIEW = "This translation awaits review"
_BASES = {"hash": "its hash", "version": "its version", "history": "git's history", "outline": "its sections"}


class SectionNames(Struct, frozen=True):
    """Headings, or paths of YAML keys. The missing and the changed are the canonical file's."""

    missing: list[str] = []
    changed: list[str] = []
    extra: list[str] = []


class Verdict(Struct, frozen=True):
    """Sections are given by their index in the alignment's outlines. What a comment excuses is left out."""

    reasons: list[str]  # Why the variant counts as drifted.
    evidence: list[Evidence] = []
    alignment: Alignment | None = None
    missing: list[int] = []  # The canonical's sections. Of YAML keys within each other, only the outermost.
    pending: list[int] = []  # The canonical's sections whose counterpart is marked as still to translate.
    changed: list[int] = []  # The canonical's sections.
    removed: list[int] = []  # The variant's sections whose source has been deleted.
    extra: list[int] = []  # The variant's sections with no counterpart, among which are the removed.
    differences: list[Difference] = []
    untranslated: bool = False

    @property
    def state(self) -> Literal["current", "drifted"]:
        return "drifted" if self.reasons else "current"

    @property
    def reason(self) -> str:
        return ". ".join(self.reasons)

    @property
    def awaits_review(self) -> bool:
        """Whether nothing is amiss but that the variant is marked `needs-review`."""
        return self.reasons == [_AWAITS_REVIEW]

    @property
    def basis(self) -> str:
        """What the verdict rests on, as a phrase."""
        return basis_of(self.evidence)

    @property
    def sections(self) -> SectionNames:
        if self.alignment is None:
            return SectionNames()
        ours, theirs = self.alignment.canonical.sections, self.alignment.variant.sections
        return SectionNames(
            [ours[at].name for at in sorted({*self.missing, *self.pending})],
            [ours[at].name for at in self.changed],
            [theirs[at].name for at in self.extra],
        )

    @property
    def differing(self) -> set[int]:
        """The canonical's sections with a command or a number that the variant does not have."""
        outline = self.alignment.canonical if self.alignment else None
        return {outline.section_at(one.source.start) for one in self.differences} if outline else set()

    @property
    def work(self) -> int:
        """How many sections there are to translate or to mend. Any drift counts as one at least."""
        return max(self.known_work, int(bool(self.reasons)))

    @property
    def known_work(self) -> int:
        """How many sections are known to be amiss. It is none where only the keys are behind."""
        if self.untranslated and self.alignment:
            return self.alignment.canonical.size
        return len({*self.missing, *self.pending, *self.changed, *self.differing}) + len(self.removed)


def basis_of(evidence: Iterable[Evidence]) -> str:
    """Return a phrase such as "going by its version and its sections"."""
    *others, last = [_BASES[one] for one in evidence] or [""]
    if not last:
        return "with nothing to compare it by"
    return f"going by {', '.join(others)} and {last}" if others else f"going by {last}"


def verdict_of(project: Project, file: File) -> Verdict:
    """Return whether a variant is current, going by its keys, its text and git's history."""
    if unreadable := project.text_facts(file).unreadable:
        return Verdict([unreadable])
    canonical, keys = drift.canonical_of(project, file), drift.tracing(project, file)
    stamp = project.facts(Stamp, canonical)
    reasons, evidence = _by_labels(keys, stamp)
    waiting = [_AWAITS_REVIEW] if keys.status and keys.status.text.lower() == drift.NEEDS_REVIEW else []
    pair = judging.pair_of(project, file)
    if pair is None:
        unread = ["It cannot be compared with its canonical file, for one of them cannot be read"]
        is_comparable = canonical is not None and canonical.place.form is file.place.form
        return Verdict(reasons + unread * is_comparable + waiting, evidence)
    if "hash" not in evidence and is_stamped_current(project, file, pair.canonical):
        evidence.insert(0, "hash")
    missing, pending, differences = pair.missing(), pair.pending(), pair.differences()
    behind, untranslated = pair.behind(), pair.is_untranslated()
    changed, removed = (list(behind.changes.changed), list(behind.changes.removed)) if behind else ([], [])
    part = "key" if pair.alignment.canonical.by_keys else "section"
    # A new variant is a marked copy, of which "awaits review" says all.
    is_new = waiting and not (reasons or missing or changed or removed or differences)
    faults = {
        "It has no text of its own": untranslated and not is_new,
        f"It lacks {count(len(missing), part)}": missing,
        f"It has {count(len(pending), part)} still to translate": pending and not is_new,
        f"The canonical file has changed in {count(len(changed + removed), part)}": changed or removed,
        f"It differs in {count(len(differences), 'command or number', 'commands or numbers')}": differences,
    }
    reasons += [reason for reason, applies in faults.items() if applies]
    evidence += ["history", "outline"] if behind else ["outline"]
    extra = pair.alignment.variant.outermost(pair.alignment.extra)
    return Verdict(
        reasons + waiting,
        evidence,
        pair.alignment,
        missing,
        pending,
        changed,
        removed,
        extra,
        differences,
        untranslated,
    )


def _by_labels(keys: Tracing, stamp: Stamp | None) -> tuple[list[str], list[Evidence]]:
    """Return what a variant's own keys show of its drift, and which of them could be compared."""
    evidence: list[Evidence] = ["hash"] if stamp and drift.filled(keys.source_hash) else []
    source = drift.filled(keys.source_version)
    stated = source or drift.filled(keys.translation_version) or keys.stated_version
    theirs, ours = release_of(stated.text if stated else ""), release_of(stamp.version if stamp else "")
    if theirs and ours:
        evidence.append("version")
    if found := drift.version_drift(keys, stamp) or drift.content_drift(keys, stamp):
        return [found.reason], evidence
    if source and stamp and theirs and theirs < ours:
        return [
            f"`source_version` {source.text} is lower than the canonical file's {stamp.version}"
        ], evidence
    return [], evidence
