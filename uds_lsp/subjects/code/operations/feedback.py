"""`uds-lsp feedback`"""

import os
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Struct
from msgspec.structs import asdict

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, printable_line
from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.subjects.graph.confidence import SIGNALS, ConfidenceStep, moved_confidence
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import find
from uds_lsp.subjects.graph.requirements.specs import can_have_requirements
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change

if TYPE_CHECKING:
    from uds_lsp.syntax.junit import Case

_STEPS = ", ".join(f"{name} {float(step):+}" for name, step in SIGNALS.items())


class Signal(Arguments, frozen=True):
    id: Annotated[
        str,
        argument("A document's id or path.", positional=True, tool_name="nodeId", required=[Caller.SERVICE]),
    ] = ""
    signal: Annotated[
        str, argument(_STEPS, choices=list(SIGNALS), positional=True, required=[Caller.SERVICE])
    ] = ""
    junit: Annotated[
        tuple[str, ...],
        argument(
            "Take the signals from a JUnit XML report, or a folder of them.",
            metavar="FILE",
            only=[Caller.COMMAND],
        ),
    ] = ()


class Verified(ConfidenceStep, frozen=True):
    signal: str
    passed: int
    failed: int


class TestRun(Struct, frozen=True):
    specs: list[Verified]
    cases: int
    untied: int  # The cases that ran and verify no spec.


@operation("Raise or lower an artifact's confidence", "writes", command="feedback", tool="graph_feedback")
def feedback(call: Call, asked: Signal) -> Outcome[ConfidenceStep]:
    """Move a spec's or decision's `confidence` after its tests pass or fail, or a person corrects it."""
    if bool(asked.junit) == bool(asked.id or asked.signal or call.caller is Caller.SERVICE):
        raise UserError("Give an ID and a SIGNAL, or else --junit FILE.")
    if asked.junit:
        return _from_test_run(call, asked.junit)  # Only the command line gets this other result.
    step, change = moved_confidence(call.project, find(call.project, asked.id, call.folder), asked.signal)
    return Outcome(step, lambda: _moved(step), change)


def _moved(step: ConfidenceStep) -> str:
    return f"{step.id}: confidence {step.before} -> {step.after} ({step.path})"


def _from_test_run(call: Call, reports: tuple[str, ...]) -> Outcome[Any]:
    """Move each spec once: down if any of its tests failed, and up if those that ran all passed."""
    from uds_lsp.subjects.code.ties.ties import ties_of
    from uds_lsp.subjects.code.tracing.runs import Run

    project, cases = call.project, [case for name in reports for case in _cases(call.folder, name)]
    run, results, untied = Run(ties_of(project)), dict[Node, Counter[str]](), 0
    for case in (case for case in cases if case.result != "skipped"):
        specs = [node for node in run.specs_of(case) if can_have_requirements(Graph.of(project), node)]
        untied += not specs
        for spec in specs:
            results.setdefault(spec, Counter())[case.result] += 1
    steps, refusals = [], []
    change: Change = []
    for spec, counts in sorted(results.items(), key=lambda pair: (pair[0].id, pair[0].path)):
        signal = "test_fail" if counts["failed"] else "test_pass"
        try:
            step, edits = moved_confidence(project, spec, signal)
        except UserError as error:  # One such spec must not cost the others their signal.
            refusals.append(printable_line(str(error)))
            continue
        steps.append(
            Verified(**asdict(step), signal=signal, passed=counts["passed"], failed=counts["failed"])
        )
        change += edits if step.after != step.before else []
    lines = [f"{_moved(one)}: {one.passed:,} passed, {one.failed:,} failed" for one in steps]
    skipped = sum(case.result == "skipped" for case in cases)
    lines.append(f"{count(len(cases), 'test case')}: {skipped:,} skipped, {untied:,} tied to no spec.")
    result = TestRun(steps, len(cases), untied)
    return Outcome(result, lambda: "\n".join(lines), change, warnings=refusals, status=2 if refusals else 0)


def _cases(folder: str, name: str) -> "list[Case]":
    """Return the cases of a report, or of all reports below a folder. Other XML there is passed over."""
    from pathlib import Path

    from uds_lsp.syntax.junit import read_cases

    top, reports = Path(folder, name), []
    for path in sorted(top.rglob("*.[xX][mM][lL]")) if disk.isdir(str(top)) else [top]:
        try:
            reports.append(read_cases(path.read_bytes()))
        except (OSError, UserError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else error
            shown = name if path == top else os.path.join(name, path.relative_to(top))
            raise UserError(f"{shown} cannot be read as a test report. {cause}") from error
    if all(report is None for report in reports):
        raise UserError(f"{name} holds no JUnit report, which starts with <testsuites> or <testsuite>.")
    return [case for report in reports for case in report or ()]
