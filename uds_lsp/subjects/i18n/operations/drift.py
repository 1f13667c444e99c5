"""What changed in a canonical file since a variant was translated."""

import os
from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, Pointer, argument, operation
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.verdict import Evidence, SectionNames, verdict_of
from uds_lsp.workspace.roles import Role


class Comparison(Struct, frozen=True, rename="camel"):
    """A canonical file then and now, for an editor's diff view."""

    canonical: Pointer
    commit: str
    date: str
    found_by: str
    before: str
    after: str
    diff: str


@operation(
    "Report the diff of a variant's canonical file", editor_command="uds.showDrift", request="uds/drift"
)
def show_drift(call: Call, asked: Arguments) -> Outcome[Comparison]:
    from uds_lsp.subjects.i18n.history import canonical_change

    found = canonical_change(call.project, call.path)
    result = Comparison(
        Pointer(found.canonical),
        found.commit,
        found.date,
        found.found_by,
        found.before,
        found.after,
        found.diff,
    )
    since = f"{found.date} (commit {found.commit}, found by {found.found_by})"
    name = call.project.workspace.relative(found.canonical)
    if not found.diff:
        return Outcome(result, lambda: f"{name} has not changed since {since}.")
    report = f"{os.path.basename(found.canonical)}.diff"
    return Outcome(result, lambda: found.diff, report=report, summary=f"{name} has changed since {since}")


class VariantQuery(Arguments, frozen=True):
    path: Annotated[str, argument("A translated file, from the project's root.")]


class DriftReport(Struct, frozen=True):
    path: str
    canonical: str
    drifted: bool
    reason: str
    evidence: list[Evidence]
    sections: SectionNames
    diff: list[str]  # Its lines.
    note: str  # What the diff starts from, or why there is none.


@operation("Say why a translation is behind", tool="translation_drift")
def translation_drift(call: Call, asked: VariantQuery) -> Outcome[DriftReport]:
    """Whether a translation is behind, and its source's diff since it was translated."""
    from uds_lsp.subjects.i18n.history import canonical_change

    project = call.project
    path, relative = project.own_path(asked.path), project.workspace.relative
    project.refresh(project.outdated([path]))
    file = project.file(path)
    canonical = drift.canonical_of(project, file) if file and file.place.role is Role.VARIANT else None
    if file is None or canonical is None:
        raise UserError(f"{asked.path} is not a translation whose canonical file exists.")
    project.refresh(project.outdated([canonical.path]))
    verdict = verdict_of(project, file)
    try:
        found = canonical_change(project, path)
        diff, note = found.diff.splitlines(), f"Since commit {found.commit} of {found.date}."
    except UserError as error:
        diff, note = [], str(error)
    return Outcome(
        DriftReport(
            relative(path),
            relative(canonical.path),
            bool(verdict.reasons),
            verdict.reason,
            verdict.evidence,
            verdict.sections,
            diff,
            note,
        )
    )
