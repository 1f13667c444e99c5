"""What the working tree's changes may affect."""

from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.impact.answer import Analysis, Reached, code_node
from uds_lsp.subjects.code.impact.changed import ChangedCode
from uds_lsp.subjects.code.impact.text import what_was_looked_at
from uds_lsp.subjects.code.worklists.rows import Row, Worklist, file_name, filled, in_words
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import identity
from uds_lsp.subjects.graph.impact import unreadable_around
from uds_lsp.subjects.graph.relations import WORDING
from uds_lsp.workspace.disk import lexists


def changes_list(analysis: Analysis, since: str) -> Worklist:
    project, changed, affected = analysis.project, analysis.changed, analysis.affected
    if not (changed.files or changed.documents):
        return Worklist(f"No saved file differs from {since} in a way that could affect a spec or a test.")
    steps = {identity(node): step for node, step in reversed(analysis.rows)}
    documents = [_reached(project, node, steps.get(identity(node))) for node in affected]
    ranked = set(map(identity, affected))
    others = [_reached(project, node, step) for node, step in analysis.rows if identity(node) not in ranked]
    reasons = {project.workspace.relative(path): why for path, why in analysis.test_reasons.items()}
    tests = [Row(kind="test", label=file_name(one), reason=reasons[one], path=one) for one in analysis.tests]
    edited = [_changed_document(project, path, node) for path, node in changed.document_files.items()]
    files = [*edited, *(_changed_file(analysis, code) for code in changed.files.values())]
    sections = {
        "Documents to review": documents,
        "Tests to run": tests,
        "Tied code": [row for row in others if row.kind == "code"],
        "Also linked": [row for row in others if row.kind != "code"],
        "Changed files": files,
    }
    notes = [*changed.notes, *analysis.notes, *(one.warning for one in unreadable_around(project, None))]
    summary = (
        f"Since {since}, changes to {count(len(files), 'file')} may affect "
        f"{count(len(documents), 'document')} and {count(len(tests), 'test file')}."
    )
    if not documents:
        summary += f" {what_was_looked_at(analysis)}"
    elif not analysis.rows:
        notes.insert(0, what_was_looked_at(analysis))
    return Worklist(summary, filled(sections), notes)


def _reached(project: Project, node: Node, step: Reached | None) -> Row:
    """Return the row of a node that the change leads to or, with no step, of one that it is in."""
    path = project.workspace.relative(node.path) if node.path else None
    evidence = [
        Row(kind="evidence", label=in_words(one), path=one.path if one.line else None, line=one.line or 1)
        for one in dict.fromkeys(step.evidence if step else ())
    ]
    is_code = node.kind in ids.CODE_KINDS
    return Row(
        kind="code" if is_code else "stub" if node.stub else "document",
        label=_short(node.id) if is_code else node.id,
        title=(path or "") if is_code else "no document" if node.stub else node.title,
        reason=_way_to(step) if step else "its own text changed" if path else "its file was deleted",
        path=path,
        line=_line_of(project, node),
        rows=evidence,
    )


def _way_to(step: Reached) -> str:
    if isinstance(step.chain, list):
        start, *callers = map(_short, step.chain[:-1])
        return f"tied to {', which uses '.join([*reversed(callers), start])}"
    return f"{WORDING[str(step.edge)][step.direction == 'out']} {step.from_}"


def _changed_document(project: Project, path: str, node: Node) -> Row:
    name = project.workspace.relative(path)
    if lexists(path):
        return Row(kind="document", label=file_name(name), reason=f"changed: {node.id}", path=name)
    return Row(kind="stub", label=file_name(name), reason=f"deleted: {node.id}")


def _changed_file(analysis: Analysis, code: ChangedCode) -> Row:
    project, name = analysis.project, analysis.project.workspace.relative(code.path)
    is_there = lexists(code.path)
    first = code_node(analysis.ties, code.path, code.symbols[0]) if is_there and code.symbols else None
    what = "changed" if code.whole or not code.symbols else f"changed: {', '.join(code.symbols)}"
    return Row(
        kind="code",
        label=file_name(name),
        reason=what if is_there else "deleted",
        path=name if is_there else None,
        line=_line_of(project, first) if first else 1,
    )


def _short(code_id: str) -> str:
    """Return the name of a definition, or of a file."""
    path, _, name = code_id.partition(":")
    return name or file_name(path)


def _line_of(project: Project, node: Node) -> int:
    file = project.files.get(node.path)
    return project.text_facts(file).lines.position(node.span.start)[0] + 1 if file else 1
