"""`uds-lsp translation done`: the statement that a variant is up to date."""

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import printable_line
from uds_lsp.index.operations import Call, Outcome, operation
from uds_lsp.subjects.i18n.desk.tasks import FRONTMATTER, frontmatter_tasks, states_of
from uds_lsp.subjects.i18n.judging import listed
from uds_lsp.subjects.i18n.operations.common import OneVariant, job_for
from uds_lsp.subjects.i18n.stamping import synced
from uds_lsp.workspace.roles import Genre


class Standing(Struct, frozen=True):
    path: str
    state: str
    reason: str


@operation("Mark a translation as up to date", "writes", command="translation done", tool="translation_done")
def translation_done(call: Call, asked: OneVariant) -> Outcome[Standing]:
    """Mark a translation as current, once each of its translation_sections is written or needs no change."""
    job = job_for(call, asked.path)
    if undone := [at for at, state in states_of(job).items() if state != "changed"]:
        raise UserError(f"{job.name} is not done. These still need work: {listed(job.sources, undone)}.")
    keys = frontmatter_tasks(job, None) if job.file.place.genre is Genre.SKILL else ()
    if any(one.section == FRONTMATTER + "description" for one in keys):
        raise UserError(f"{job.name} is not done. Its description is still to translate.")
    change = synced(job.project, job.file, job.canonical)
    verdict = job.after(change).verdict
    text = f"{printable_line(job.name)} is {verdict.state}." + f" {verdict.reason}." * bool(verdict.reason)
    return Outcome(Standing(job.name, verdict.state, verdict.reason), lambda: text, change, job.project)
