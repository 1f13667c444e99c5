"""`uds-lsp feedback`"""

from typing import Annotated

from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.graph.confidence import SIGNALS, ConfidenceStep, moved_confidence
from uds_lsp.subjects.graph.lookup import find

_STEPS = ", ".join(f"{name} {float(step):+}" for name, step in SIGNALS.items())


class Signal(Arguments, frozen=True):
    id: Annotated[str, argument("A document's id or path.", positional=True)]
    signal: Annotated[str, argument(_STEPS, choices=list(SIGNALS), positional=True)]


@operation("Raise or lower an artifact's confidence", "writes", command="feedback", tool="graph_feedback")
def feedback(call: Call, asked: Signal) -> Outcome[ConfidenceStep]:
    """Raise or lower the confidence of a spec or decision after its tests pass or fail, or a person
    corrects it. Writes `confidence` in the document's frontmatter."""
    step, change = moved_confidence(call.project, find(call.project, asked.id, call.folder), asked.signal)
    return Outcome(step, lambda: f"{step.id}: confidence {step.before} -> {step.after} ({step.path})", change)
