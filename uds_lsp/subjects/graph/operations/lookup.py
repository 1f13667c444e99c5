"""Finding artifacts, for an assistant."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.graph import lookup
from uds_lsp.subjects.graph.artifacts import Artifact, artifact, with_status
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.impact import walk
from uds_lsp.subjects.graph.operations.common import TARGET


class Lookup(Arguments, frozen=True):
    target: Annotated[str, argument(TARGET, longest=1000)]


class ArtifactInPlace(Artifact, frozen=True, kw_only=True):
    """An artifact with what is around it."""

    line: int | None
    edges: list[Artifact]
    mentioned_in: list[str]


@operation("Look up an artifact", tool="lookup_artifact")
def lookup_artifact(call: Call, asked: Lookup) -> Outcome[ArtifactInPlace]:
    """Find a spec, decision, standard, memory or function: where it is, its status and confidence, its
    direct edges and the files that mention it. A stub is an id that is referred to but has no document."""
    project, graph = call.project, Graph.of(call.project)
    node = lookup.find(project, asked.target)
    lines = None if node.stub else project.text_facts(project.files[node.path]).lines
    return Outcome(
        ArtifactInPlace(
            **asdict(with_status(graph, node)),
            line=lines.position(node.span.start)[0] + 1 if lines else None,
            edges=[step for _, step in walk(graph, node, 1)],
            mentioned_in=lookup.mentioning(project, node),
        )
    )


class TitleSearch(Arguments, frozen=True):
    text: Annotated[str, argument("The start of an id, or words of a title.")]
    limit: Annotated[int, argument(at_least=1, at_most=200)] = 20


class Matches(Struct, frozen=True):
    artifacts: list[Artifact]


@operation("Search artifacts", tool="search_artifacts")
def search_artifacts(call: Call, asked: TitleSearch) -> Outcome[Matches]:
    """Find the ids of specs, decisions and other documents from words in their titles."""
    graph = Graph.of(call.project)
    nodes = lookup.search(graph, asked.text, asked.limit, graph.is_artifact)
    return Outcome(Matches([artifact(graph, node) for node in nodes]))
