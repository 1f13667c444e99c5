"""What the desk marks: each piece of work, with its place in both files and the words for it."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from uds_lsp.base.wording import count, shorten
from uds_lsp.subjects.i18n.behind import Earlier, edited_since_commit
from uds_lsp.subjects.i18n.desk.copying import marks_of
from uds_lsp.subjects.i18n.desk.job import Job, span_of
from uds_lsp.subjects.i18n.desk.placing import offset_for
from uds_lsp.subjects.i18n.desk.tasks import FRONTMATTER, State, frontmatter_tasks, old_text, removed_of
from uds_lsp.subjects.i18n.origins import Origins, is_stamped_current
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

# `edited` is a changed section that has been worked on. Its changes must stay in sight while one types.
Look = State | Literal["edited"]
StepName = Literal["insert", "translated", "delete", "done"]
_NEWS: dict[Look, str] = {
    "missing": "Missing",
    "untranslated": "Still to translate",
    "changed": "Changed",
    "differs": "A command or a number differs",
    "removed": "No longer in the canonical file",
    "review": "May need an update",
    "edited": "Edited",
}


class Step(Struct, frozen=True):
    """Something that `uds.deskStep` can do now."""

    title: str
    step: StepName
    section: str = ""


class Mark(Struct, frozen=True):
    state: Look
    source: Span | None  # None for a section that the canonical file no longer has.
    target: Span  # Empty where something is missing.
    source_note: str
    target_note: str
    size: int = 1  # Sections that are missing side by side are one mark.
    was: Span | None = None  # In the earlier text, if it said something else.
    step: Step | None = None


def marks_for(job: Job, states: dict[int, State], earlier: Earlier | None) -> list[Mark]:
    looks: dict[int, Look] = {at: state for at, state in states.items() if state != "missing"}
    looks |= {
        at: "edited"
        for at in _worked_on(job)
        if states.get(at) == "review" or (at not in states and old_text(job, at, earlier))
    }
    marks = [*_in_frontmatter(job, earlier), *_gaps(job)]
    marks += (_on_section(job, index, state, earlier) for index, state in looks.items())
    for name, at in removed_of(job).items():
        step = Step(f"Delete this {job.part}", "delete", name)
        marks.append(Mark("removed", None, span_of(job.targets[at]), "", _NEWS["removed"], step=step))
    return sorted(marks, key=lambda mark: mark.target)


def _worked_on(job: Job) -> list[int]:
    """Return the canonical's sections whose translation has been edited since its last commit."""
    origin = Origins.of(job.project).origin(job.file, job.canonical)
    if origin is None or is_stamped_current(job.project, job.file, job.canonical):
        return []
    edited = edited_since_commit(job.project, job.file, job.doc.text, job.alignment.variant, origin) or ()
    return [at for at, own in job.alignment.pairs.items() if own in edited]


def _on_section(job: Job, index: int, state: Look, earlier: Earlier | None) -> Mark:
    target = job.targets[(job.alignment.pairs | job.alignment.fenced)[index]]
    was, ours, theirs = None, _NEWS[state], _NEWS[state]
    if earlier and old_text(job, index, earlier):
        was = span_of(earlier.outline.sections[earlier.counterparts[index]])
        theirs = f"Changed since {earlier.date}"
    elif earlier and index not in earlier.counterparts and state in ("changed", "review"):
        theirs = f"New since {earlier.date}"
    if state == "changed":
        ours = "Its source has changed" + ", and a command or a number differs" * (
            index in job.verdict.differing
        )
    elif state == "untranslated" and not (target.pending or job.verdict.untranslated):
        ours = theirs = "Has a template still to translate"
    step = None
    if marks_of(job.doc, target):
        step = Step("Mark as translated", "translated", job.names[index])
    return Mark(state, span_of(job.sources[index]), span_of(target), theirs, ours, was=was, step=step)


def _gaps(job: Job) -> Iterator[Mark]:
    doubtful = job.alignment.in_doubt(job.verdict.missing)
    for at, group in groupby(job.verdict.missing, lambda index: offset_for(job, index)):
        run = list(group)
        news = "Missing" if doubtful.isdisjoint(run) else "Perhaps missing"
        names = count(len(run), job.part) if run[1:] else f'"{shorten(job.sources[run[0]].name, 32)}"'
        source = Span(job.sources[run[0]].own.start, span_of(job.sources[run[-1]]).end)
        theirs = f"{news} in {job.doc.place.locale}" + f": {names}" * (len(run) > 1)
        ours = f"{news} here: {names}"
        total = len(job.verdict.missing)
        step = Step(f"Insert all {total}" if total > 1 else "Insert it", "insert")
        yield Mark("missing", source, Span(at, at), theirs, ours, len(run), step=step)


def _in_frontmatter(job: Job, earlier: Earlier | None) -> Iterator[Mark]:
    def entry(doc: Document, key: str) -> Span | None:
        pair = doc.header.pair(key)
        return Span(pair[0].start, pair[1].end) if pair else None

    for task in frontmatter_tasks(job, earlier):
        key = task.section.removeprefix(FRONTMATTER)
        was = entry(earlier.doc, key) if earlier and task.old_source else None
        ours = f"Missing here: {key}" if task.state == "missing" else _NEWS[task.state]
        theirs = f"Changed since {earlier.date}" if earlier and was else _NEWS[task.state]
        target = entry(job.doc, key) or Span(0, 0)
        yield Mark(task.state, entry(job.source, key), target, theirs, ours, was=was)
