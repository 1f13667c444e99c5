"""What a translator has to do to bring a variant up to date, section by section."""

from contextlib import suppress
from typing import Literal

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.versions import release_of
from uds_lsp.index.history import History
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.behind import Earlier, earlier_canonical
from uds_lsp.subjects.i18n.desk.copying import has_prose
from uds_lsp.subjects.i18n.desk.job import Job, text_of
from uds_lsp.subjects.i18n.desk.placing import copies_of
from uds_lsp.subjects.i18n.facts import Stamp
from uds_lsp.subjects.i18n.history import canonical_change
from uds_lsp.subjects.i18n.judging import listed
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.subjects.i18n.origins import is_stamped_current
from uds_lsp.subjects.i18n.pairing import pair_versions
from uds_lsp.subjects.i18n.read_outline import outline_of
from uds_lsp.subjects.i18n.skill_keys import is_for_people
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.workspace.roles import Genre

# `review` is for a section that may be up to date, where the evidence cannot tell.
State = Literal["missing", "untranslated", "changed", "differs", "removed", "review"]
FRONTMATTER, REMOVED = "frontmatter: ", "removed: "


class Task(Struct, frozen=True, rename="camel"):
    section: str
    state: State
    source: str  # As it is now, with its links leading from the variant.
    old_source: str  # Where that differs and is known.
    translation: str
    line: int  # In the variant, from 1; 0 for a missing section.


class Tasks(Struct, frozen=True):
    all: list[Task]
    earlier: Earlier | None  # What the old sources are from.


def states_of(job: Job) -> dict[int, State]:
    """Return the canonical's sections that surely need work, by their index."""
    verdict, outline = job.verdict, job.alignment.variant

    def sources_at(offsets: list[int]) -> list[int]:
        found = (job.alignment.source_of(outline.section_at(offset)) for offset in offsets)
        return [index for index in found if index is not None]

    copied = [at for at in job.alignment.pairs if verdict.untranslated and _needs_own_text(job, at)]
    templates = sources_at([one.span.start for one in job.templates.all] if job.templates else [])
    groups: dict[State, list[int]] = {
        "differs": list(verdict.differing),
        "changed": verdict.changed,
        "untranslated": [*verdict.pending, *copied, *templates],
        "missing": verdict.missing,
    }
    return dict(sorted({index: state for state, indexes in groups.items() for index in indexes}.items()))


def removed_of(job: Job) -> dict[str, int]:
    """Return the variant's sections whose source was deleted, by the name of their task."""
    titles = [job.targets[at].name for at in job.verdict.removed]
    return {
        REMOVED + title + (f" ({before + 1})" if (before := titles[:number].count(title)) else ""): at
        for number, (title, at) in enumerate(zip(titles, job.verdict.removed, strict=True))
    }


def doubts_of(job: Job) -> tuple[dict[int, State], Earlier | None]:
    """Return the sections that need work or may, and the earlier text that they are compared with."""
    states, earlier = states_of(job), earlier_canonical(job.project, job.file)
    if _labels_say_behind(job):
        # The translation may have been edited since without following, so its keys say where it started.
        earlier = _labelled(job) or earlier
        if earlier and _predates_history(job, earlier):
            earlier = None
        doubtful = (at for at in job.alignment.pairs if _may_have_changed(job, at, earlier))
        states = {at: states.get(at, "review") for at in sorted({*doubtful, *states})}
    return states, earlier


def obstacle_of(job: Job) -> str:
    """Return what must be done before the variant may be marked as done, as an order, or "" if nothing."""
    undone = {at for at, state in states_of(job).items() if state != "changed"} | job.verdict.differing
    if undone:
        return f"Finish {listed(job.sources, sorted(undone))}"
    keys = frontmatter_tasks(job, None) if job.file.place.genre is Genre.SKILL else ()
    return "Translate the description" * any(one.section == FRONTMATTER + "description" for one in keys)


def tasks_of(job: Job) -> Tasks:
    states, earlier = doubts_of(job)
    tasks = frontmatter_tasks(job, earlier)
    for (index, state), source in zip(states.items(), copies_of(job, list(states)), strict=True):
        target, old = job.counterpart(index), old_text(job, index, earlier)
        translation = _clean(text_of(job.doc, target)) if target else ""
        line = job.doc.lines.position(target.heading.start)[0] + 1 if target else 0
        tasks.append(Task(job.names[index], state, source, old, translation, line))
    for name, at in removed_of(job).items():
        line = job.doc.lines.position(job.targets[at].heading.start)[0] + 1
        tasks.append(Task(name, "removed", "", "", _clean(text_of(job.doc, job.targets[at])), line))
    return Tasks(tasks, earlier)


def old_text(job: Job, index: int, earlier: Earlier | None) -> str:
    """Return what one of the canonical's sections said when it was translated, if that was otherwise."""
    if earlier is None or index not in earlier.counterparts:
        return ""
    then = earlier.outline.sections[earlier.counterparts[index]]
    return "" if then.digest == job.sources[index].digest else _clean(text_of(earlier.doc, then))


def frontmatter_tasks(job: Job, earlier: Earlier | None) -> list[Task]:
    tasks = []
    stamped = is_stamped_current(job.project, job.file, job.canonical)
    for key, node in () if job.by_keys else job.source.header.pairs():
        if not (is_for_people(key.value) and node.text):
            continue
        own, old = job.doc.header.get(key.value), earlier.doc.header.text_at(key.value) if earlier else ""
        changed = bool(old) and old.split() != node.text.split() and not stamped
        copied = own is not None and own.text == node.text and " " in node.text and not _is_english(job)
        if key.value == "description" and job.language:  # It may be a copy of an earlier one.
            copied |= any(one.lacks_script for one in job.language.descriptions)
        if changed or (copied and key.value != "argument-hint") or (not own and key.value == "description"):
            state: State = "missing" if not own else "untranslated" if copied else "review"
            line = job.doc.lines.position(own.start)[0] + 1 if own else 0
            name = FRONTMATTER + key.value
            tasks.append(Task(name, state, node.text, old * changed, own.text if own else "", line))
    return tasks


def _labels_say_behind(job: Job) -> bool:
    keys, stamp = drift.tracing(job.project, job.file), job.project.facts(Stamp, job.canonical)
    source, now = (
        release_of(keys.source_version.text if keys.source_version else ""),
        stamp.version if stamp else "",
    )
    behind = (
        drift.version_drift(keys, stamp)
        or drift.content_drift(keys, stamp)
        or (source and source < release_of(now))
    )
    return bool(behind) and not is_stamped_current(job.project, job.file, job.canonical)


def _labelled(job: Job) -> Earlier | None:
    with suppress(UserError):
        found = canonical_change(job.project, job.file.path)
        doc = job.source.with_text(found.before)
        outline = outline_of(doc)
        return Earlier(
            found.commit, found.date, doc, outline, pair_versions(job.alignment.canonical, outline)
        )
    return None


def _predates_history(job: Job, earlier: Earlier) -> bool:
    """Say whether the hash shows a change though git has only the present text, as after a squash."""
    project = job.project
    if not drift.content_drift(drift.tracing(project, job.file), project.facts(Stamp, job.canonical)):
        return False
    steps = History.of(project).log().lineage(project.workspace.relative(job.canonical.path))
    is_as_then = with_line_ending(earlier.doc.text) == with_line_ending(job.source.text)
    return is_as_then and len({touch.blob for _, touch in steps}) == 1


def _may_have_changed(job: Job, index: int, earlier: Earlier | None) -> bool:
    section = job.sources[index]
    if job.by_keys and not section.digest:  # A key that only holds others.
        return False
    if earlier is None or index not in earlier.counterparts:
        return has_prose(job.source, section)
    return bool(old_text(job, index, earlier))


def _needs_own_text(job: Job, index: int) -> bool:
    """Say whether a section of a mere copy is to be translated. A skill may keep its instructions."""
    section = job.sources[index]
    return (
        job.file.place.genre is not Genre.SKILL and len(section.keys) < 2 and has_prose(job.source, section)
    )


def _is_english(job: Job) -> bool:
    return subtags(job.doc.place.locale)[0] == subtags(job.project.workspace.settings.language)[0]


def _clean(text: str) -> str:
    return with_line_ending(text).strip("\n") + "\n" if text.strip() else ""
