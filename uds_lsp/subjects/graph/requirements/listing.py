"""Requirements as they are listed: in a document's outline, and in a search."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from uds_lsp.index.features import Landmark, Symbol
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.artifacts import Artifact
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements import specs
from uds_lsp.subjects.graph.requirements.specs import Requirement
from uds_lsp.workspace.document import Location

_MAX_LISTED = 100


def outline(project: Project, spec: Node, path: str, sections: Sequence[Symbol]) -> list[Symbol]:
    """Return a document's sections with its requirements, each below the section or requirement around it."""
    stated = [one for one in specs.requirements_of(project, spec) if one.path == path]
    headed = {one.extent.start for one in stated}
    pending = [
        *(section for section in sections if section.span.start not in headed),
        *(Symbol(one.local, one.title, "entry", one.extent, one.span) for one in stated),
    ]
    nested: list[Symbol] = []  # From the last to the first.
    for symbol in sorted(pending, key=lambda symbol: symbol.span.start, reverse=True):
        inside = []
        while nested and nested[-1].span.end <= symbol.span.end:
            inside.append(nested.pop())
        nested.append(replace(symbol, children=inside))
    return nested[::-1]


def matching(project: Project, query: str, *, everywhere: bool = False) -> Iterator[Requirement]:
    """Yield the requirements that `SPEC-001:words` asks for.

    A query that names no spec matches `everywhere` or nowhere, since that takes reading every spec.
    """
    name, colon, rest = query.strip().partition(":")
    among = specs.specs_named(project, name) if colon else []
    words = (rest if among else query).lower().split()
    for spec in among or (specs.all_specs(project) if everywhere and words else ()):
        for one in specs.requirements_of(project, spec):
            if all(word in f"{one.local} {one.title}".lower() for word in words):
                yield one


def as_artifact(project: Project, requirement: Requirement) -> Artifact:
    return Artifact(
        id=requirement.id,
        kind=specs.KIND,
        title=requirement.title,
        path=project.workspace.relative(requirement.path),
        confidence=requirement.spec.confidence,
        stub=False,
    )


def search(project: Project, query: str) -> Iterator[Landmark]:
    for one in islice(matching(project, query), _MAX_LISTED):
        yield Landmark(one.id, one.title, "entry", Location(one.path, one.span))
