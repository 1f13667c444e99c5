"""`uds-lsp impact`"""

import re
from typing import Annotated, Literal

from msgspec import UNSET
from msgspec.structs import replace

from uds_lsp.base.errors import NotFoundError, UserError
from uds_lsp.base.wording import count, shorten
from uds_lsp.index.operations import Arguments, Call, Caller, Offset, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.index.store import Store
from uds_lsp.subjects.code.calls.facts import CodeFacts
from uds_lsp.subjects.code.impact.answer import Analysis, Impact
from uds_lsp.subjects.code.impact.changed import Changed, add_changes_since
from uds_lsp.subjects.code.impact.targets import add_cursor, add_targets
from uds_lsp.subjects.code.impact.text import as_tree, what_was_looked_at
from uds_lsp.subjects.code.ties.facts import PathFacts, SymbolFacts
from uds_lsp.subjects.graph.artifacts import pointer_to
from uds_lsp.subjects.graph.facts import COPIES, GraphFacts
from uds_lsp.subjects.graph.ids import IN_SPECS_FOLDER
from uds_lsp.subjects.graph.impact import DEFAULT_HOPS, unreadable_around
from uds_lsp.subjects.graph.operations.common import Hops
from uds_lsp.subjects.graph.relations import WORDING
from uds_lsp.syntax.source import language_of
from uds_lsp.workspace.roles import Role

_TARGET = "An id, a path, a folder, path:line, path:Class.method, or a function's name."
_NAMED = 8  # In an editor's one-line summary.
_BRIEF = 10  # How many documents, tests and notes an assistant gets of a long answer about code.


class ImpactQuery(Arguments, frozen=True):
    target: Annotated[
        str,
        argument(
            _TARGET, longest=1000, positional=True, tool_name="nodeId", only=[Caller.SERVICE, Caller.EDITOR]
        ),
    ] = ""
    targets: Annotated[
        tuple[str, ...],
        argument(
            _TARGET,
            positional=True,
            metavar="TARGET",
            tool_name="nodeIds",
            only=[Caller.COMMAND, Caller.SERVICE],
        ),
    ] = ()
    since: Annotated[
        str, argument("Start from what differs from the merge base with this git ref.", metavar="REF")
    ] = ""
    max_hops: Hops = DEFAULT_HOPS
    format: Annotated[Literal["text", "markdown", "json"], argument(only=[Caller.COMMAND])] = "text"
    locations: Annotated[bool, argument(only=[Caller.EDITOR])] = False
    full: Annotated[bool, argument("Do not shorten a long answer.", only=[Caller.SERVICE])] = False
    offset: Offset = 0


@operation(
    "Show what a change to an id, a file or a function may affect",
    command="impact",
    tool="impact_analysis",
    editor_command="uds.showImpact",
    request="uds/impact",
)
def impact(call: Call, asked: ImpactQuery) -> Outcome[Impact]:
    """What a change to a spec, a decision or code may affect. Give `nodeId`, several `nodeIds` or `since`.
    `affected` has the specs and decisions, likeliest first, and `tests` the tests to run. `nodes` has the
    evidence for each."""
    project, changed = call.project, _changed(call, asked)
    analysis = Analysis(project, changed, asked.max_hops)
    nodes = [
        replace(row, location=pointer_to(node), wording=WORDING[str(row.edge)][row.direction == "in"])
        if asked.locations
        else row
        for node, row in analysis.rows
    ]
    notes = [*changed.unknown, *changed.notes, *analysis.notes]
    if not nodes:
        if not asked.since:
            _refuse_lone_page(changed)
        notes.append(what_was_looked_at(analysis))
    around = [*changed.documents, *(node for node, _ in analysis.rows)]
    name = ", ".join(changed.names[:3]) + (f" and {len(changed.names) - 3:,} more" * (len(changed.names) > 3))
    result = Impact(
        name,
        asked.max_hops,
        "degraded" if call.caller is Caller.COMMAND else "service",
        list(dict.fromkeys(node.id for node in analysis.affected)),
        analysis.tests,
        nodes,
        analysis.decisions,
        notes or UNSET,
        unreadable_around(project, None if changed.files and not nodes else around) or UNSET,
    )
    if call.caller is Caller.SERVICE and changed.files and not asked.full:
        result = _brief(result)
    names = [*result.affected, *(row.id for row in nodes)] if changed.files else [row.id for row in nodes]
    names = list(dict.fromkeys(names))
    listed = ", ".join(names[:_NAMED]) + ", …" * (len(names) > _NAMED)
    return Outcome(
        replace(result, nodes=result.nodes[asked.offset :]),
        lambda: (_as_markdown if asked.format == "markdown" else as_tree)(result, analysis),
        report=f"impact-{re.sub(r'[^A-Za-z0-9-]+', '_', name)[-80:]}.txt",
        summary=f"{name} reaches {count(len(nodes), 'node')}" + (f": {listed}" if listed else ""),
        status=2 if changed.unknown else 0,
    )


def _as_markdown(result: Impact, analysis: Analysis) -> str:
    from uds_lsp.subjects.code.impact.markdown import as_markdown

    return as_markdown(result, analysis)


def _changed(call: Call, asked: ImpactQuery) -> Changed:
    changed, targets = Changed(), [*filter(None, [asked.target]), *asked.targets]
    if targets or asked.since:
        read_ahead(call.project)
    add_targets(call.project, targets, call.folder, changed)
    if asked.since:
        add_changes_since(call.project, asked.since, changed)
        changed.names.append(f"the changes since {shorten(asked.since)}")
    elif not targets and call.offset is not None:
        add_cursor(call.project, call.path, call.offset, changed)
    elif not targets:
        wanted = (
            "a TARGET or --since REF" if call.caller is Caller.COMMAND else "`nodeId`, `nodeIds` or `since`"
        )
        raise UserError(f"What has changed is missing. Give {wanted}.")
    return changed


class _ReadAhead(Store):
    version: int | None = None  # Up to which all was read.


def read_ahead(project: Project) -> None:
    """Read in one pass what the answer will need, so that each file is parsed once and no core waits."""
    sources, specs, others = [], [], []
    done, files = _ReadAhead.of(project), project.files
    for file in filter(
        None, map(files.get, files if done.version is None else project.changed_since(done.version))
    ):
        if language_of(file.path):
            sources.append(file)
        elif file.place.role is Role.OTHER and IN_SPECS_FOLDER.search(project.workspace.relative(file.path)):
            specs.append(file)
        elif file.place.role not in COPIES:
            others.append(file)
    if sources:
        sources.sort(key=lambda file: language_of(file.path))  # So few processes load each grammar.
        project.read_aside(
            ([GraphFacts, CodeFacts], sources),
            ([GraphFacts, PathFacts, SymbolFacts], specs),
            ([GraphFacts], others),
        )
    done.version = project.version


def _refuse_lone_page(changed: Changed) -> None:
    """Refuse a question about one page that is no part of the graph, where a document was surely meant."""
    if len(changed.names) == len(changed.files) == 1 and changed.names[0].endswith((".md", ".yaml", ".yml")):
        raise NotFoundError(f"{changed.names[0]} declares no id, and no document names it.")


def _brief(result: Impact) -> Impact:
    """Return the best of a long answer, with one piece of evidence for each."""
    if max(len(result.nodes), len(result.tests)) <= _BRIEF:
        return result
    affected = result.affected[:_BRIEF]
    nodes = [replace(row, evidence=row.evidence[:1]) for row in result.nodes if row.id in affected]
    whole = f"{count(len(result.affected), 'document')} and {count(len(result.tests), 'test')}"
    notes = [f"These are the first of {whole}. Set `full` for all.", *(result.notes or ())][:_BRIEF]
    return replace(result, affected=affected, tests=result.tests[:_BRIEF], nodes=nodes, notes=notes)
