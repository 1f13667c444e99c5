"""Which of a spec's ties belong to which of its requirements."""

from msgspec.structs import replace

from uds_lsp.subjects.code.ties.items import Items
from uds_lsp.subjects.code.ties.tie import Kind, Tie
from uds_lsp.subjects.code.ties.ties import Ties
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements import specs


def ties_by_requirement(ties: Ties, spec: Node) -> dict[str, list[Tie]]:
    """Return the ties of each requirement, by its local id. A requirement has those of its parts too."""
    project = ties.project
    stated = {one.local: one for one in specs.requirements_of(project, spec)}
    found: dict[str, list[Tie]] = {local: [] for local in stated}
    own_ties = ties.by_document.get(spec, ()) if stated else ()
    items: dict[str, Items] = {}
    files_at: dict[tuple[str, int], set[str]] = {}
    for tie in own_ties:
        if tie.kind is Kind.SYMBOL:
            files_at.setdefault((tie.found_in, tie.offset), set()).add(tie.path)
    for tie in own_ties:
        locals_ = [tie.local]
        if tie.found_in in ties.documents and (doc := project.workspace.document(tie.found_in)):
            if doc.path not in items:
                items[doc.path] = Items(doc.text)
            if len(files_at.get((doc.path, tie.offset), ())) > 1:
                continue  # Several of the spec's files define the name. A path beside it has its own tie.
            around = (one for one in reversed(stated.values()) if one.path == doc.path)
            locals_ = [one.local for one in around if one.extent.holds(tie.offset)][:1]
            if not locals_:
                cited = items[doc.path].cited_for(tie.offset)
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
