"""The specs that lack code or tests."""

from msgspec.structs import replace

from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.ties import ties_of
from uds_lsp.subjects.code.tracing.text import in_brief
from uds_lsp.subjects.code.tracing.trace import TracedSpec, is_in_force, trace_of
from uds_lsp.subjects.code.worklists.rows import Row, Worklist, file_name, filled, in_words
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.impact import unreadable_around
from uds_lsp.subjects.graph.requirements.specs import all_specs, requirements_of

# By a spec's own gaps. One that has none is listed for those of its requirements.
_SECTIONS = {
    ("code", "tests"): "No code and no tests",
    ("tests",): "No tests",
    ("code",): "No code",
    (): "Requirements without tests",
}


def gaps_list(project: Project) -> Worklist:
    found = all_specs(project)
    notes = [one.warning for one in unreadable_around(project, None)]
    if not found:
        what = "A spec has an id such as SPEC-001, lies in a folder named specs, or states requirements."
        return Worklist(f"No spec was found among {count(len(project.files), 'file')}. {what}", [], notes)
    specs = list(filter(is_in_force, found))
    sections: dict[str, list[Row]] = {label: [] for label in _SECTIONS.values()}
    for spec, traced in zip(specs, trace_of(project, specs).specs, strict=True):
        untested = _untested(project, spec, traced)
        if traced.gaps or untested:
            sections[_SECTIONS[tuple(traced.gaps)]].append(_spec_row(traced, untested))
    if left_out := len(found) - len(specs):
        notes.append(f"Left out: {count(left_out, 'spec')} no longer in force.")
    sources, listed = len(ties_of(project).sources), sum(map(len, sections.values()))
    summary = f"Found gaps in {listed:,} of" if listed else "Found no gap in"
    basis = f"Looked for ties to {count(sources, 'source file')}."
    summary += f" {count(len(specs), 'spec')}. {basis if sources else 'The project has no source files.'}"
    return Worklist(summary if specs else "No spec is in force.", filled(sections), notes)


def _untested(project: Project, spec: Node, traced: TracedSpec) -> list[Row]:
    """Return the requirements that have no test. As in a trace's summary, one with parts counts by those."""
    stated = requirements_of(project, spec)
    parents = {one.parent for one in stated}
    return [
        Row(
            kind="requirement",
            label=one.local,
            title="" if row.title == one.local else row.title,
            reason=in_brief(replace(row, stale=[])),
            path=project.workspace.relative(one.path),
            line=row.line,
        )
        for one, row in zip(stated, traced.requirements, strict=True)
        if not row.tests and one.local not in parents
    ]


def _spec_row(spec: TracedSpec, untested: list[Row]) -> Row:
    files = [
        Row(
            kind="test" if file.path in spec.tests else "code",
            label=file_name(file.path),
            reason=in_words(first),
            path=file.path,
            line=first.line if first.path == file.path else 1,
        )
        for file in spec.ties or ()
        for first in file.evidence[:1]
    ]
    lacking = f" · {count(len(untested), 'requirement')} untested" * bool(untested)
    return Row(
        kind="document",
        label=spec.id,
        title="" if spec.title == spec.id else spec.title,
        reason=in_brief(replace(spec, stale=[])) + lacking,
        path=spec.path,
        rows=[*untested, *files],
    )
