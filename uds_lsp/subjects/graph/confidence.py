"""Feedback on an artifact. It is written to the frontmatter, so that it outlives the index."""

from decimal import Decimal

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.declarations import bounded, bounded_confidence, confidence_of
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.workspace.changes import Change, edited, keeping_meaning

SIGNALS = {"test_pass": "0.10", "test_fail": "-0.25", "human_fix": "0.15", "status_change": "0"}


class ConfidenceStep(Struct, frozen=True):
    id: str
    path: str
    before: float
    after: float


def moved_confidence(project: Project, node: Node, signal: str) -> tuple[ConfidenceStep, Change]:
    if signal not in SIGNALS:
        raise UserError(f"The signal must be one of {', '.join(SIGNALS)}.")
    if node.origin is Origin.MEMORY:
        raise UserError(f"{node.id} is a memory. Use `uds-lsp memory feedback`.")
    if node.stub or node.origin in (Origin.CODE, Origin.STANDARD):
        raise UserError(f"{node.id} has no frontmatter of its own to keep a confidence in.")
    if twins := Graph.of(project).twins(node):
        paths = " and ".join(project.workspace.relative(one.path) for one in (node, twins[0]))
        raise UserError(f"{node.id} is declared by both {paths}. Renumber one first.")
    doc = project.workspace.read(node.path)
    name = project.workspace.relative(node.path)
    if doc.yaml.problems:
        raise UserError(
            f"The frontmatter of {name} is not valid, so it is left alone: {doc.yaml.problems[0].message}"
        )
    old = doc.header.get("confidence")
    if old and (old.text or old.kind != "scalar") and confidence_of(doc.header) is None:
        raise UserError(f"The confidence in {name} is not a number, so it is left alone.")
    before = bounded_confidence(doc.header)
    after = bounded(float(Decimal(str(before)) + Decimal(SIGNALS[signal])))
    change = keeping_meaning(edited(doc, doc.editor().set({"confidence": after}).finish().edits))
    return ConfidenceStep(node.id, name, before, after), change
