"""Which of a spec's ties belong to which of its requirements."""

from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.ties.tie import Tie
from uds_lsp.subjects.code.ties.ties import Ties
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements import specs
from uds_lsp.subjects.graph.requirements.citations import citations
from uds_lsp.syntax.text import Span, line_at

# A task, with the lines below it that are indented and are no tasks of their own.
_TASK = compiled(r"(?m)^[ \t]*[-*] \[.\].*(?:\n[ \t\r]*(?=\n)|\n[ \t]++(?![-*] \[.\]).*)*")


def ties_by_requirement(ties: Ties, spec: Node) -> dict[str, list[Tie]]:
    """Return the ties of each requirement, by its local id. A requirement has those of its parts too."""
    project = ties.project
    stated = {one.local: one for one in specs.requirements_of(project, spec)}
    found: dict[str, list[Tie]] = {local: [] for local in stated}
    tasks: dict[str, list[Span]] = {}
    for tie in ties.by_document.get(spec, ()) if stated else ():
        locals_ = [tie.local]
        if tie.found_in in ties.documents and (doc := project.workspace.document(tie.found_in)):
            if doc.path not in tasks:
                tasks[doc.path] = [Span(*task.span()) for task in _TASK.finditer(doc.text)]
            around = (one for one in reversed(stated.values()) if one.path == doc.path)
            locals_ = [one.local for one in around if one.extent.holds(tie.offset)][:1]
            if not locals_:  # A table's row or a task says which requirements its files are for.
                task = next((one for one in tasks[doc.path] if one.holds(tie.offset)), None)
                item = task or line_at(doc.text, tie.offset)
                cited = citations(doc.text, item.start, item.end)
                meant = (specs.resolve(project, one, doc.path, [spec]) for one in cited)
                locals_ = [one.local for one in meant if one and one.spec is spec]
        for local in dict.fromkeys(locals_):
            own, holders = replace(tie, local=local), []
            while local in stated and local not in holders:
                holders.append(local)
                found[local].append(own)
                local = stated[local].parent
    return found


def ties_of_requirement(ties: Ties, requirement: specs.Requirement) -> list[Tie]:
    return ties_by_requirement(ties, requirement.spec).get(requirement.local, [])
