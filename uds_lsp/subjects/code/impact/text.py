"""An impact analysis as a tree for a terminal, and the sentences that end any report."""

from collections.abc import Iterator, Sequence

from uds_lsp.base.wording import count
from uds_lsp.subjects.code.impact.answer import Analysis, Impact, Reached
from uds_lsp.subjects.code.ties.evidence import RELATION
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.relations import WORDING
from uds_lsp.workspace.roles import Form

_NAMED = 20


def as_tree(result: Impact, analysis: Analysis) -> str:
    ranks = {id: rank for rank, id in enumerate(result.affected)} if analysis.changed.files else {}
    children: dict[tuple[object, object], list[Reached]] = {}
    for step in sorted(result.nodes, key=lambda step: ranks.get(step.id, len(ranks)) * (step.hops == 1)):
        children.setdefault(("" if step.hops == 1 else step.from_, step.hops), []).append(step)
    start = _only_document(analysis)
    title = "" if start is None else "(stub)" if start.stub else start.title
    lines = [f"{result.node_id}  {title}".rstrip()]
    if start is None and (edited := _edited(analysis)):
        lines.append(f"Changed documents: {_listed(edited)}")

    def draw(steps: list[Reached], lead: str, hops: int) -> None:
        for number, step in enumerate(steps, 1):
            last = number == len(steps)
            below = lead + ("   " if last else "│  ")
            lines.append(f"{lead}{'└─' if last else '├─'} {_row(step, result.node_id)}")
            further = children.pop((step.id, hops + 1), [])
            lines.extend(f"{below}{'│' if further else ' '}  {line}" for line in _reasons(step))
            draw(further, below, hops + 1)

    draw(children.get(("", 1), []), "", 1)
    if result.tests:
        lines += ["Tests to run:", *(f"  {path}" for path in result.tests)]
    return "\n".join([*lines, *closing(result, analysis)]) + "\n"


def _row(step: Reached, start: str) -> str:
    notes = ["stub"] if step.stub else [f"confidence {step.confidence:g}"] if step.confidence < 1 else []
    climbed = isinstance(step.chain, list) and len(step.chain) > 2
    notes += [f"through {step.from_}"] if step.hops == 1 and step.from_ != start and not climbed else []
    wording = WORDING[str(step.edge)][step.direction == "in"]
    row = (
        f"{'reaches' if climbed else wording} {step.id}  {'' if step.kind in ids.CODE_KINDS else step.title}"
    )
    return row.rstrip() + (f" ({', '.join(notes)})" if notes else "")


def _reasons(step: Reached) -> Iterator[str]:
    """Yield the calls and the evidence. A relation, or a marker on the code itself, needs no explaining."""
    climbed = isinstance(step.chain, list) and len(step.chain) > 2
    if isinstance(step.chain, list) and climbed:
        yield " ← ".join(step.chain[:-1])
    first = step.evidence[0]
    if climbed or first.kind not in (RELATION, "marker") or not first.line:
        yield "; ".join(f"{one.wording} at {one.place}" for one in step.evidence[:2])


def _only_document(analysis: Analysis) -> Node | None:
    changed = analysis.changed
    alone = len(changed.documents) == 1 and changed.names == [changed.documents[0].id]
    return changed.documents[0] if alone else None


def _edited(analysis: Analysis) -> list[str]:
    return sorted(node.id for node in analysis.changed.edited)


def closing(result: Impact, analysis: Analysis) -> list[str]:
    """Return the notes and, for an empty answer, the files that mention its start."""
    notes = result.notes if isinstance(result.notes, list) else []
    lines = [*notes[:_NAMED], *[f"There are {len(notes) - _NAMED} more notes."] * (len(notes) > _NAMED)]
    lines += (one.warning for one in result.unreadable or ())
    changed = analysis.changed
    if analysis.rows or not (changed.files or changed.documents or changed.requirements):
        return lines
    if mentioning := _pointing_at(analysis):
        where = f"{count(len(mentioning), 'file')}: {_listed(mentioning)}"
        return [*lines, f"It has no relations, but is mentioned in {where}"]
    return lines if result.unreadable or result.tests else [*lines, "Nothing is linked to it."]


def what_was_looked_at(analysis: Analysis) -> str:
    """Return a sentence that says what an empty answer rests on."""
    changed = analysis.changed
    if not (changed.files or changed.documents or changed.requirements):
        return "No file differs."
    if not changed.files and not analysis.has_code:
        return f"Looked at the relations in {count(len(analysis.project.files), 'file')}. There is no code."
    ties = analysis.ties
    documents = count(len(ties.documents), "document")
    if not changed.files:
        code = count(len(ties.sources), "source file")
        return f"Looked at the relations and paths in {documents} with an id, and the comments in {code}."
    sources = [path for path in changed.files if ties.project.workspace.place_of(path).form is Form.CODE]
    files = f"{count(len(changed.files), 'file')}, the paths and names in {documents} with an id"
    calls = f", {count(analysis.callers, 'caller')} and {count(len(analysis.tests), 'test file')}"
    unread = [path for path in sources if path in ties.project.files and path not in ties.code.paths]
    names = _listed([ties.project.workspace.relative(path) for path in unread])
    return f"No document is tied to it. Looked at {files}{calls if sources else ''}." + (
        f" No calls are known for {names}." if unread else ""
    )


def _pointing_at(analysis: Analysis) -> list[str]:
    """Return the other files that mention or link to the one thing asked about, which makes no edge."""
    from uds_lsp.subjects.graph.lookup import mentioning
    from uds_lsp.subjects.graph.moves import may_link_to
    from uds_lsp.workspace.links import links

    project, changed = analysis.project, analysis.changed
    paths = [*changed.files, *(node.path for node in changed.documents)]
    if len(paths) != 1:
        return []
    documents = map(project.workspace.document, may_link_to(project, filter(None, paths)))
    linking = (
        project.workspace.relative(doc.path)
        for doc in documents
        if doc and doc.path not in paths and any(link.path in paths for link in links(doc, project.root))
    )
    return sorted({*(name for node in changed.documents for name in mentioning(project, node)), *linking})


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + ", …" * (len(names) > _NAMED)
