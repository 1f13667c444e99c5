"""`uds-lsp translation done`: the statement that a variant is up to date."""

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import printable_line
from uds_lsp.index.operations import Call, Outcome, operation
from uds_lsp.subjects.i18n.desk.job import Job
from uds_lsp.subjects.i18n.desk.tasks import obstacle_of
from uds_lsp.subjects.i18n.operations.common import OneVariant, job_for
from uds_lsp.subjects.i18n.stamping import synced


class Standing(Struct, frozen=True):
    path: str
    state: str
    reason: str


@operation("Mark a translation as up to date", "writes", command="translation done", tool="translation_done")
def translation_done(call: Call, asked: OneVariant) -> Outcome[Standing]:
    """Mark a translation as current, once each of its translation_sections is written or needs no change."""
    return marked_done(job_for(call, asked.path))


def marked_done(job: Job) -> Outcome[Standing]:
    if obstacle := obstacle_of(job):
        raise UserError(f"Not marked as done. {obstacle} in {job.name} first.")
    change = synced(job.project, job.file, job.canonical)
    verdict = job.after(change).verdict
    text = f"{printable_line(job.name)} is {verdict.state}." + f" {verdict.reason}." * bool(verdict.reason)
    return Outcome(Standing(job.name, verdict.state, verdict.reason), lambda: text, change, job.project)
