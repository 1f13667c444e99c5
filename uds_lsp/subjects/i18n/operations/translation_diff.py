"""`uds-lsp translation diff`: the sections of a variant that need work."""

import os

from msgspec import Struct

from uds_lsp.base.wording import count, printable_line
from uds_lsp.index.operations import Arguments, Call, Offset, Outcome, operation
from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.subjects.i18n.desk.tasks import Task, tasks_of
from uds_lsp.subjects.i18n.glossary import Term
from uds_lsp.subjects.i18n.operations.common import VariantPath, job_for
from uds_lsp.subjects.i18n.terms import terms_for
from uds_lsp.syntax.diff import changed_lines

_SAYINGS = {
    "missing": "is missing",
    "untranslated": "is still to translate",
    "changed": "has changed",
    "differs": "has another command or number",
    "removed": "is no longer in the canonical file",
    "review": "may need an update",
}


class WorkQuery(Arguments, frozen=True):
    path: VariantPath
    offset: Offset = 0


class Work(Struct, frozen=True):
    path: str
    canonical: str
    locale: str
    state: str
    reason: str
    evidence: list[str]
    since: str  # The commit that the old sources are from, if the history tells.
    sections: list[Task]
    terms: list[Term]


@operation(
    "Show the sections of a translation that need work",
    command="translation diff",
    tool="translation_sections",
    whole_texts=True,
)
def translation_diff(call: Call, asked: WorkQuery) -> Outcome[Work]:
    """The sections to translate, with old and new source and terms. One in the state `review` may be fine.
    Use translation_write for each, then translation_done."""
    job = job_for(call, asked.path)
    work = _work(job, asked.offset)
    return Outcome(work, lambda: _as_text(job, work))


@operation("Report the sections of a variant that need work", editor_command="uds.showSections")
def show_sections(call: Call, asked: Arguments) -> Outcome[None]:
    job = Job(call.project, call.path)
    text = _as_text(job, _work(job, 0)) + "\n"
    return Outcome(
        None, lambda: text, report=f"{os.path.basename(call.path)}.txt", summary=job.verdict.reason
    )


def _work(job: Job, offset: int) -> Work:
    found, verdict, locale = tasks_of(job), job.verdict, job.doc.place.locale
    tasks = found.all[offset:]
    sources, translations = (
        "\n".join(one.source for one in tasks),
        "\n".join(one.translation for one in tasks),
    )
    return Work(
        job.name,
        job.project.workspace.relative(job.canonical.path),
        locale,
        verdict.state,
        verdict.reason,
        list(verdict.evidence),
        f"commit {found.earlier.commit} of {found.earlier.date}" if found.earlier else "",
        tasks,
        terms_for(job.project, job.file.path, locale, sources, translations),
    )


def _as_text(job: Job, work: Work) -> str:
    name = printable_line(work.path)
    lines = [f"{name} is {work.state}, {job.verdict.basis}." + f" {work.reason}." * bool(work.reason)]
    if work.sections:
        since = f", compared with {work.since}" if any(one.old_source for one in work.sections) else ""
        lines.append(f"It has {count(len(work.sections), 'section')} to look at{since}.")
    elif work.reason:
        lines.append("No section needs work. If you agree, run `uds-lsp translation done` on it.")
    for task in work.sections:
        place = f"{name}:{task.line}" if task.line else name
        lines += ["", f'{place}: "{printable_line(task.section)}" {_SAYINGS[task.state]}']
        if task.old_source or task.state in ("missing", "removed"):
            old = task.translation if task.state == "removed" else task.old_source * (task.state != "missing")
            lines += (f"  {line}".rstrip() for line in changed_lines(old, task.source).splitlines())
    if work.terms:
        lines += ["", "Terms"]
        for term in work.terms:
            avoid = f" (not {', '.join(term.avoid)})" if term.avoid else ""
            lines.append(f"  {term.source + ': ' if term.source else ''}{term.use}{avoid}")
    return "\n".join(lines)
