"""Commits that one branch has copied from the other, as a cherry-pick does. Their verdicts count once."""

from collections.abc import Iterator

from uds_lsp.subjects.memory.merging import commits, rewriting
from uds_lsp.subjects.memory.merging.commits import Meeting
from uds_lsp.subjects.memory.merging.fields import Uniter
from uds_lsp.subjects.memory.merging.versions import Copy, Fields, Version, lessons_of
from uds_lsp.workspace.disk import relative

_JUDGED = ("feedback", "stats", "confidence")


def with_shared_verdicts(top: str, meeting: Meeting, base: Version) -> Version:
    """Return a meeting's base with the verdicts that both sides have from one commit.

    Two people's verdicts of one day may be equal, so only the history tells a copy from a second verdict.
    """
    for pair in _copied(top, meeting, base.folder):
        ours, theirs = (_gains(top, commit, base) for commit in pair)
        wanted: dict[str, dict[int, Fields]] = {}
        for copy in ours.keys() & theirs.keys():
            if _added(*ours[copy]) == _added(*theirs[copy]):  # Else a conflict was settled without it.
                fields, (before, after) = base.fields(copy), ours[copy]
                gained = Uniter().entry(before, _judged(fields), after, lambda _: {})
                wanted.setdefault(copy.name, {})[copy.position] = fields | gained
        texts = {name: rewriting.with_entries(base.doc(name), own).text for name, own in wanted.items()}
        base = Version(base.folder, base.texts | texts)
    return base


def _copied(top: str, meeting: Meeting, folder: str) -> Iterator[tuple[str, str]]:
    """Yield each commit of ours to a store with its copy or its original among theirs, the oldest first."""
    if not meeting.base:
        return
    path = relative(folder, top)
    ours, theirs = (
        commits.authored(top, side, f"^{other}", f"^{meeting.base}", "--", path)
        for side, other in ((meeting.ours, meeting.theirs), (meeting.theirs, meeting.ours))
    )
    by_authorship = {one.authorship: one for one in theirs}
    for own in reversed(ours):
        other = by_authorship.pop(own.authorship, None)
        # A script may make two commits in one second. A copy is committed later than it was written.
        if other and (own.is_recommitted or other.is_recommitted):
            yield own.id, other.id


def _gains(top: str, commit: str, base: Version) -> dict[Copy, tuple[Fields, Fields]]:
    """Return the base's entries that a commit gave verdicts, each with its figures before and after."""
    before, after = (commits.version_at(top, one, base.folder) for one in (f"{commit}^", commit))
    found = {
        one.ours: (_judged(before.fields(one.base)), _judged(after.fields(one.theirs)))
        for one in lessons_of(before, base, after)
        if one.base and one.ours and one.theirs
    }
    return {copy: change for copy, change in found.items() if _added(*change)}


def _judged(fields: Fields) -> Fields:
    return {key: fields[key] for key in _JUDGED if key in fields}


def _added(before: Fields, after: Fields) -> list[object]:
    old, new = (log if isinstance(log := one.get("feedback"), list) else [] for one in (before, after))
    return new[len(old) :]
