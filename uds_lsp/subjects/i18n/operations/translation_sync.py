"""`uds-lsp translation sync`, and the tool that takes a translated section."""

from typing import Annotated

from msgspec import Struct

from uds_lsp.base.wording import count, printable_line
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.i18n.desk.handing_back import handed_back
from uds_lsp.subjects.i18n.desk.placing import with_links, with_missing_sections
from uds_lsp.subjects.i18n.desk.tasks import removed_of, states_of
from uds_lsp.subjects.i18n.judging import listed
from uds_lsp.subjects.i18n.operations.common import OneVariant, VariantPath, Written, job_for
from uds_lsp.subjects.i18n.outline import TRANSLATE_MARK


@operation("Copy the missing sections into a translation, marked", "adds", command="translation sync")
def translation_sync(call: Call, asked: OneVariant) -> Outcome[Written]:
    job = job_for(call, asked.path)
    change, indexes = with_missing_sections(job) if job.verdict.missing else ([], [])
    missing, name = [job.names[at] for at in indexes], printable_line(job.name)
    part = job.part
    lines = [f"{name} lacks no {part}."]
    if missing:
        lines = [
            f"Copied {count(len(missing), part)} into {name}:",
            *(f"  {printable_line(one)}" for one in missing),
        ]
        lines.append(f"Translate each, and delete its `{TRANSLATE_MARK}` comment.")
    after = job.after(change)
    if left := after.verdict.missing:
        lines.append(f"It still lacks {listed(after.sources, left)}.")
    if others := len(after.verdict.changed) + len(after.verdict.removed) + len(after.verdict.differences):
        lines.append(f"`uds-lsp translation diff` shows {count(others, f'other {part}')} to look at.")
    return Outcome(Written(job.name, missing), lambda: "\n".join(lines), change, job.project)


class Translated(Arguments, frozen=True):
    path: VariantPath
    section: Annotated[str, argument("As translation_sections names it.")]
    text: Annotated[
        str, argument("The whole section, with its heading or key. Empty deletes a removed one.")
    ] = ""


class Progress(Struct, frozen=True, omit_defaults=True):
    path: str
    remaining: list[str]  # The sections that surely need work still.
    relinked: list[str] = []  # The other files whose links have followed the heading.


@operation("Write one translated section", "writes", tool="translation_write")
def translation_write(call: Call, asked: Translated) -> Outcome[Progress]:
    """Put one translated section in its place. A wrong structure, script or term is refused."""
    job = job_for(call, asked.path)
    edits = handed_back(job, asked.section, asked.text)
    index = job.names.index(asked.section) if asked.section in job.names else None
    change = [file for file in with_links(job, edits, index) if file.after != file.before]
    after = job.after(change)
    remaining = [*(after.names[at] for at in states_of(after)), *removed_of(after)]
    others = [job.project.workspace.relative(file.path) for file in change if file.path != job.doc.path]
    return Outcome(Progress(job.name, remaining, others), change=change)
