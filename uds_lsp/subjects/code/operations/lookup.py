"""Finding artifacts, for an assistant."""

from typing import Annotated

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict

from uds_lsp.base.errors import NotFoundError
from uds_lsp.base.wording import did_you_mean, shorten
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import lookup
from uds_lsp.subjects.graph.artifacts import Artifact, with_status
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.impact import walk
from uds_lsp.subjects.graph.operations.common import TARGET
from uds_lsp.subjects.graph.requirements import listing, specs
from uds_lsp.subjects.graph.requirements.specs import Requirement

_LONGEST_TEXT = 4000


class Lookup(Arguments, frozen=True):
    target: Annotated[str, argument(TARGET, longest=1000, tool_name="nodeId")]


class ArtifactInPlace(Artifact, frozen=True, kw_only=True):
    """An artifact with what is around it."""

    line: int | None
    edges: list[Artifact]
    mentioned_in: list[str]
    requirements: dict[str, str] | UnsetType = UNSET  # A spec's titles, by local id.
    text: str | UnsetType = UNSET  # A requirement's.


@operation("Look up an artifact", tool="lookup_artifact")
def lookup_artifact(call: Call, asked: Lookup) -> Outcome[ArtifactInPlace]:
    """The place, status, edges and mentions of a spec, requirement (SPEC-001:AC-2), decision or function. A
    stub is an id with no document."""
    project, graph = call.project, Graph.of(call.project)
    if isinstance(requirement := specs.find_named(project, asked.target), Requirement):
        return Outcome(_requirement_in_place(project, requirement))
    node = lookup.find(project, asked.target)
    stated = {one.local: shorten(one.title, 80) for one in specs.requirements_of(project, node)}
    name, colon, local = asked.target.partition(":")
    if colon and node in specs.specs_named(project, name) and specs.can_have_requirements(graph, node):
        raise NotFoundError(f"{node.id} has no requirement `{shorten(local)}`.{did_you_mean(local, stated)}")
    lines = None if node.stub else project.text_facts(project.files[node.path]).lines
    return Outcome(
        ArtifactInPlace(
            **asdict(with_status(graph, node)),
            line=lines.position(node.span.start)[0] + 1 if lines else None,
            edges=[step for _, step in walk(graph, node, 1)],
            mentioned_in=lookup.mentioning(project, node),
            requirements=stated or UNSET,
        )
    )


def _requirement_in_place(project: Project, requirement: Requirement) -> ArtifactInPlace:
    from uds_lsp.subjects.code.local_ids import SCOPES
    from uds_lsp.subjects.graph.requirements.navigation import places_citing

    citing = {place.path for place in places_citing(SCOPES, project, requirement)} - {requirement.path}
    text = specs.text_of(project, requirement)
    return ArtifactInPlace(
        **asdict(listing.as_artifact(project, requirement)),
        line=project.workspace.read(requirement.path).lines.position(requirement.span.start)[0] + 1,
        edges=[],
        mentioned_in=sorted(map(project.workspace.relative, citing)),
        text=text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…",
    )
