"""Each spec and requirement with its code and its tests."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, TypedDict

from msgspec import UNSET, Struct, UnsetType

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.by_requirement import ties_by_requirement
from uds_lsp.subjects.code.ties.evidence import Evidence, code_id, evidence_of, strongest
from uds_lsp.subjects.code.ties.tie import Tie
from uds_lsp.subjects.code.ties.ties import Ties, ties_of
from uds_lsp.subjects.code.tracing.stale import Stale, Versions
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements.specs import Requirement, requirements_of
from uds_lsp.workspace.roles import Form, form_of

Gap = Literal["code", "tests"]
_NOT_IN_FORCE = ("rejected", "withdrawn", "deprecated", "obsolete", "cancelled")


class TiedFile(Struct, frozen=True):
    path: str
    evidence: list[Evidence]


class Traced(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    code: list[str]  # Each is `path` or `path:Class.method`.
    tests: list[str]  # Paths.
    gaps: list[Gap]
    stale: list[Stale]
    ties: list[TiedFile] | UnsetType = UNSET


class TracedRequirement(Traced, frozen=True, kw_only=True):
    line: int


class TracedSpec(Traced, frozen=True, kw_only=True):
    path: str
    requirements: list[TracedRequirement]


class Summary(Struct, frozen=True, rename="camel"):
    """It counts each requirement that has no parts, and each spec that has no requirements."""

    items: int
    with_code: int
    with_tests: int
    percent: float  # Of the items, those with tests.


class Trace(Struct, frozen=True):
    summary: Summary
    specs: list[TracedSpec]
    notes: list[str] | UnsetType = UNSET


def trace_of(project: Project, specs: Sequence[Node], only: Collection[Requirement] = ()) -> Trace:
    """Trace these specs. Of a spec that has one of the requirements in `only`, no other is traced."""
    ties, versions = ties_of(project), Versions.of(project)
    stated = {spec: requirements_of(project, spec) for spec in specs}
    tied = [spec for spec in specs if spec in ties.by_document]
    versions.read_ahead({spec.path for spec in tied} | {one.path for spec in tied for one in stated[spec]})
    traced, counted = [], list[Traced]()
    for spec, requirements in stated.items():
        asked = {one.local for one in only if one.spec is spec}
        parents = {one.parent for one in requirements}
        chosen = [one for one in requirements if not asked or {one.local, one.parent} & asked]
        traced.append(row := _traced_spec(ties, versions, spec, chosen))
        leaves = [own for one, own in zip(chosen, row.requirements, strict=True) if one.local not in parents]
        if len(specs) == 1 or is_in_force(spec):
            counted += leaves or [row]
    tested = sum(bool(one.tests) for one in counted)
    percent = 1000 * tested // len(counted) / 10 if counted else 0  # Down, so that 100 means all.
    return Trace(Summary(len(counted), sum(bool(one.code) for one in counted), tested, percent), traced)


def is_in_force(spec: Node) -> bool:
    return not (spec.superseded or spec.state.startswith(_NOT_IN_FORCE))


def _traced_spec(ties: Ties, versions: Versions, spec: Node, requirements: list[Requirement]) -> TracedSpec:
    project, rows = ties.project, []
    by_local = ties_by_requirement(ties, spec)
    for one in requirements:
        found = _in_sources(by_local[one.local])
        line = project.text_facts(project.files[one.path]).lines.position(one.span.start)[0] + 1
        stale = _stale(versions, one.path, one.local, {tie.path for tie in found})
        rows.append(
            TracedRequirement(id=one.id, title=one.title, line=line, stale=stale, **_sorted(ties, found))
        )
    found = _in_sources(ties.by_document.get(spec, ()))
    # A file that is tied to single requirements is judged by their text, and not by the whole spec's.
    rest = {tie.path for tie in found} - {tie.path for group in by_local.values() for tie in group}
    stale = [*_stale(versions, spec.path, "", rest), *(one for row in rows for one in row.stale)]
    return TracedSpec(
        id=spec.id,
        title=spec.title,
        path=project.workspace.relative(spec.path),
        requirements=rows,
        stale=list({one.path: one for one in stale}.values()),
        **_sorted(ties, found),
    )


def _in_sources(ties: Iterable[Tie]) -> list[Tie]:
    return [tie for tie in ties if form_of(tie.path) is Form.CODE]


def _stale(versions: Versions, spec: str, local: str, paths: set[str]) -> list[Stale]:
    return list(filter(None, (versions.stale(spec, local, path) for path in sorted(paths))))


class _Sorted(TypedDict):
    code: list[str]
    tests: list[str]
    gaps: list[Gap]
    ties: list[TiedFile]


def _sorted(ties: Ties, found: list[Tie]) -> _Sorted:
    """Sort ties into code and tests. A fixture or a test's helper is neither."""
    project, relative = ties.project, ties.project.workspace.relative
    code = [tie for tie in found if not ties.is_test_code(tie.path, tie.symbol)]
    tests = [tie for tie in found if ties.is_test(tie.path, tie.symbol)]
    by_file: dict[str, list[Tie]] = {}
    for tie in sorted((*code, *tests), key=lambda tie: tie.path):
        by_file.setdefault(tie.path, []).append(tie)
    gaps: list[Gap] = ["code", "tests"]
    return {
        "code": sorted({code_id(project, tie.path, tie.symbol) for tie in code}),
        "tests": sorted({relative(tie.path) for tie in tests}),
        "gaps": [gap for gap, present in zip(gaps, (code, tests), strict=True) if not present],
        "ties": [
            TiedFile(relative(path), [evidence_of(project, tie) for tie in strongest(group)])
            for path, group in by_file.items()
        ],
    }
