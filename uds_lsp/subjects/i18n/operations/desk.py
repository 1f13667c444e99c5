"""The translator's desk: all that an editor draws on a variant beside its canonical file, and its steps."""

from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, shorten
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.i18n.behind import Earlier
from uds_lsp.subjects.i18n.desk.handing_back import handed_back
from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.subjects.i18n.desk.marks import Mark, Step, StepName, marks_for
from uds_lsp.subjects.i18n.desk.placing import with_links, with_missing_sections, without_marks
from uds_lsp.subjects.i18n.desk.sheets import Sheet, sheets_of
from uds_lsp.subjects.i18n.desk.tasks import doubts_of, obstacle_of, removed_of
from uds_lsp.subjects.i18n.operations.translation_done import marked_done
from uds_lsp.subjects.i18n.origins import is_stamped_current
from uds_lsp.subjects.i18n.verdict import Evidence
from uds_lsp.workspace.changes import Change


class Desk(Struct, frozen=True, rename="camel"):
    state: str
    to_do: int
    summary: str  # A few words for a status line.
    evidence: list[Evidence]
    rests_on: str  # The evidence, in a few words.
    explanation: str  # The verdict and its evidence, in sentences.
    steps: list[Step]  # Those for the whole file.
    canonical: Sheet
    variant: Sheet


@operation("Compare a translation with its canonical file", request="uds/desk")
def desk(call: Call, asked: Arguments) -> Outcome[Desk]:
    job = Job(call.project, call.path)
    verdict, (states, earlier) = job.verdict, doubts_of(job)
    marks = marks_for(job, states, earlier)
    missing = len(verdict.missing)
    steps = [Step(f"Insert {count(missing, f'missing {job.part}')}", "insert")] if missing else []
    is_recorded = is_stamped_current(job.project, job.file, job.canonical)
    if (verdict.reasons or (marks and not is_recorded)) and not obstacle_of(job):
        steps.append(Step(f"Mark as done{_unedited(job)}", "done"))
    return Outcome(
        Desk(
            verdict.state,
            verdict.known_work,
            _summary(job, marks),
            verdict.evidence,
            *_grounds(job, earlier),
            steps,
            *sheets_of(job, marks, earlier),
        )
    )


def _summary(job: Job, marks: list[Mark]) -> str:
    """Count the sections to do as coverage does. Any other mark, as on a template, is one to check."""
    to_do = job.verdict.known_work
    doubtful = max(0, sum(mark.size for mark in marks if mark.state != "edited") - to_do)
    parts = [f"{count(to_do, job.part)} to do"] if to_do else []
    parts += [f"{doubtful if to_do else count(doubtful, job.part)} to check"] if doubtful else []
    return ", ".join(parts) or ("Ready to mark as done" if job.verdict.reasons else "Current")


def _unedited(job: Job) -> str:
    """Return a clause on the work that marking a variant as done passes over, or "" if there is none."""
    return f", with {count(left, job.part)} left unedited" if (left := job.verdict.known_work) else ""


def _grounds(job: Job, earlier: Earlier | None) -> tuple[str, str]:
    """Return what the marks rest on, in a few words and in sentences."""
    verdict = job.verdict
    brief = f"by {', '.join(verdict.evidence)}"
    whole = f"It is {verdict.state}, {verdict.basis}." + f" {verdict.reason}." * bool(verdict.reason)
    if is_stamped_current(job.project, job.file, job.canonical):
        return brief, whole
    if earlier is None:
        lack = "Git gives no history of this translation, so changed wording cannot be shown."
        return f"no history, {brief}", f"{whole} {lack}"
    whole += f" Changes count from commit {earlier.commit} of {earlier.date}."
    if "history" in verdict.evidence:
        return brief, whole
    return f"partial history, {brief}", f"{whole} The history here does not tell of earlier ones."


class StepQuery(Arguments, frozen=True):
    step: Annotated[StepName, argument(positional=True)]
    section: Annotated[str, argument(positional=True)] = ""


@operation("Take a step at the translator's desk", "writes", editor_command="uds.deskStep")
def desk_step(call: Call, asked: StepQuery) -> Outcome[None]:
    """A step within the file says nothing, since the desk shows what it did."""
    job = Job(call.project, call.path)
    if asked.step == "done":
        done = marked_done(job)
        left = done.result.reason
        text = f"Marked as done, but still drifted. {left}." if left else f"Marked as done{_unedited(job)}."
        return Outcome(None, lambda: text, done.change)
    if asked.step == "insert":
        if not job.verdict.missing:
            raise UserError(f"Nothing to insert: no {job.part} is missing.")
        return Outcome(None, change=with_missing_sections(job)[0])
    change: Change = []
    if asked.step == "delete" and asked.section in removed_of(job):
        change = with_links(job, handed_back(job, asked.section, ""))
    elif asked.step == "translated" and asked.section in job.names:
        target = job.counterpart(job.names.index(asked.section))
        change = without_marks(job, target) if target else []
    if not change:
        raise UserError(f'Nothing was changed: "{shorten(asked.section)}" does not need that step.')
    return Outcome(None, change=change)
