"""`uds-lsp trace`"""

import os
import re
from typing import Annotated, Literal

from msgspec import UNSET
from msgspec.structs import replace

from uds_lsp.base.errors import NotFoundError, UserError
from uds_lsp.base.wording import count, did_you_mean
from uds_lsp.index.history import History
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.ties import ties_of
from uds_lsp.subjects.code.tracing.text import as_markdown, as_text, closing, in_brief
from uds_lsp.subjects.code.tracing.trace import Trace, trace_of
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.impact import unreadable_around
from uds_lsp.subjects.graph.requirements.specs import Requirement, all_specs, find_named


class TraceQuery(Arguments, frozen=True):
    ids: Annotated[
        tuple[str, ...],
        argument(
            "Specs or requirements (SPEC-001:AC-2). Without any, all specs.",
            positional=True,
            metavar="ID",
            only=[Caller.COMMAND, Caller.SERVICE],
        ),
    ] = ()
    target: Annotated[str, argument(positional=True, only=[Caller.EDITOR])] = ""
    format: Annotated[Literal["text", "markdown", "json"], argument(only=[Caller.COMMAND])] = "text"
    fail_under: Annotated[
        float,
        argument(
            "Exit with 1 if a smaller share of the requirements has a test.",
            at_least=0,
            at_most=100,
            metavar="PERCENT",
            only=[Caller.COMMAND],
        ),
    ] = 0
    offset: Offset = 0


@operation(
    "List each spec and requirement with its code and tests",
    command="trace",
    tool="trace_specs",
    editor_command="uds.showTrace",
)
def trace(call: Call, asked: TraceQuery) -> Outcome[Trace]:
    """The code and tests of specs and their requirements, the gaps, and `stale` files that last changed
    before the text did. Give `ids` for requirements and evidence."""
    project, names = call.project, [*asked.ids, *filter(None, [asked.target])]
    named = [_named(project, name, call.folder) for name in names]
    specs = list(dict.fromkeys(one.spec if isinstance(one, Requirement) else one for one in named))
    only = [one for one in named if isinstance(one, Requirement) and one.spec not in named]
    result = trace_of(project, specs or all_specs(project), only)
    result = replace(result, notes=_notes(project, result) or UNSET)
    summary = result.summary
    if asked.fail_under and not summary.items:
        raise UserError("There is no spec here, so there is no share to hold against --fail-under.")
    below = 100 * summary.with_tests < asked.fail_under * summary.items
    given = result.specs[asked.offset :]
    if call.caller is Caller.SERVICE and not names:
        given = [replace(one, ties=UNSET, requirements=[]) for one in given]
    rows = [one for spec in result.specs for one in spec.requirements if one.id in names]
    return Outcome(
        replace(result, specs=given),
        lambda: (as_markdown if asked.format == "markdown" else as_text)(result),
        report=f"trace-{re.sub(r'[^A-Za-z0-9-]+', '_', asked.target)[-80:]}.txt",
        summary=f"{rows[0].id}: {in_brief(rows[0])}" if rows else " ".join(closing(result)),
        warnings=[f"{summary.percent:g}% with tests is under {asked.fail_under:g}%."] * below,
        status=int(below),
    )


def _named(project: Project, name: str, folder: str) -> Requirement | Node:
    if found := find_named(project, name, os.path.join(folder, "")):
        return found
    near = did_you_mean(name, {spec.id for spec in all_specs(project)}) if ":" not in name else ""
    raise NotFoundError(f"No spec or requirement is named `{name}`.{near}")


def _notes(project: Project, result: Trace) -> list[str]:
    """Return what the trace could not look at, since a gap or a missing `stale` would otherwise mislead."""
    if not result.specs:
        return [f"No spec was found among {count(len(project.files), 'file')}."]
    notes = [one.warning for one in unreadable_around(project, None)]
    if not ties_of(project).sources:
        notes.append("The project has no source files.")
    elif not (log := History.of(project).log()).commits:
        notes.append("There is no git history to go by, so no tie was checked for being stale.")
    elif not log.is_whole:
        notes.append("Only the recent part of git's history is here, so older stale ties are not found.")
    return notes
