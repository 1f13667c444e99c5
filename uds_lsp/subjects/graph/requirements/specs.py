"""A project's specs, their requirements, and what a name or a citation means among them."""

import os
import re
from collections.abc import Collection, Iterable

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import DELTA, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.requirements import local_ids
from uds_lsp.subjects.graph.requirements.facts import Citation, RequirementFacts, Statement
from uds_lsp.subjects.graph.requirements.qualifiers import BY_NUMBER
from uds_lsp.syntax.text import Span

KIND = "requirement"
_BY_NUMBER = compiled(BY_NUMBER)
_TWO_NUMBERS = compiled(r"(\D+)([0-9]{2,})[-_]([0-9]{3,})([a-z]|[-._][0-9]+)?")


class Requirement(Struct, frozen=True, gc=False):
    """Two are equal if they are the same requirement in the same version of its spec."""

    spec: Node
    local: str
    title: str
    path: str
    span: Span  # Its id, number or name.
    extent: Span  # Its whole text.
    parent: str = ""  # The local id of the requirement that it lies in: `1` for Kiro's `1.2`.

    @property
    def id(self) -> str:
        return f"{self.spec.id}:{self.local}"


def all_specs(project: Project) -> list[Node]:
    """Return the specs by id, with the documents of unknown kind that act as one.

    Those are the ones in a folder named `specs`, and those that state requirements.
    """
    graph = Graph.of(project)
    nodes = [node for node in graph.documents() if can_have_requirements(graph, node)]
    project.read_ahead([RequirementFacts], [project.files[node.path] for node in nodes])
    specs = (
        node
        for node in nodes
        if node.kind == ids.SPEC
        or ids.IN_SPECS_FOLDER.search(project.workspace.relative(node.path))
        or requirements_of(project, node)
    )
    return sorted(specs, key=lambda node: (node.id, node.path))


def can_have_requirements(graph: Graph, node: Node) -> bool:
    return node.kind in (ids.SPEC, ids.DOCUMENT) and not node.stub and graph.is_artifact(node)


def files_of(project: Project, spec: Node) -> list[str]:
    """Return the paths of a spec's files: its own first, then its companions or the rest of its folder."""
    graph = Graph.of(project)
    return [spec.path, *sorted([*(node.path for node in graph.family(spec)[1:]), *graph.parts_of(spec)])]


def requirements_of(project: Project, spec: Node) -> list[Requirement]:
    """Return a spec's requirements, in the order of its text."""
    graph = Graph.of(project)
    path, statements = _statements(project, spec)
    return [_requirement(spec, path, one) for one in statements if not _is_document(graph, one)]


def requirement_in(project: Project, spec: Node, local: str) -> Requirement | None:
    """Return the requirement of a spec that has this local id, in any spelling."""
    key = local_ids.key(local)
    path, statements = _statements(project, spec)
    found = next((one for one in statements if one.key == key), None)
    return _requirement(spec, path, found) if found and not _is_document(Graph.of(project), found) else None


def requirement_cited(project: Project, spec: Node, local: str) -> Requirement | None:
    """Return the requirement with this local id, or the one of which it cites a part, as `AC-2a` does."""
    keys = local_ids.keys_cited(local)
    # `FR-011-005` is an id of another series, where `FR-020-022` is a range if the spec has its end.
    if (pair := _TWO_NUMBERS.fullmatch(local)) and not (
        int(pair[2]) < int(pair[3]) and requirement_in(project, spec, pair[1] + pair[3])
    ):
        keys = keys[: 2 if pair[4] else 1]
    return next(filter(None, (requirement_in(project, spec, key) for key in keys)), None)


def may_mean(cited: Citation, requirement: Requirement) -> bool:
    """Say, from the spelling alone, whether a citation can be of a requirement."""
    return local_ids.key(requirement.local) in local_ids.keys_cited(cited.local)


def text_of(project: Project, requirement: Requirement) -> str:
    return project.workspace.read(requirement.path).text[requirement.extent.start : requirement.extent.end]


def _statements(project: Project, spec: Node) -> tuple[str, tuple[Statement, ...]]:
    """Return the file that states a spec's requirements, and those. A companion does if the spec does not."""
    graph = Graph.of(project)
    if can_have_requirements(graph, spec):
        for path in (spec.path, *sorted(node.path for node in graph.family(spec)[1:])):
            if facts := project.facts(RequirementFacts, project.file(path)):
                return path, facts.statements
    return spec.path, ()


def _is_document(graph: Graph, statement: Statement) -> bool:
    """Say whether an id is the project's, as `REQ-0001` is where each requirement has a file."""
    return graph.is_id(statement.local) and bool(graph.named(statement.local, limit=1))


def _requirement(spec: Node, path: str, one: Statement) -> Requirement:
    return Requirement(spec, one.local, one.title, path, one.span, one.extent, one.parent)


def requirement_around(project: Project, path: str, offset: int) -> Requirement | None:
    """Return the innermost requirement whose text holds an offset of a file."""
    spec = Graph.of(project).node_of(path)
    stated = reversed(requirements_of(project, spec)) if spec else ()
    return next((one for one in stated if one.path == path and one.extent.holds(offset)), None)


def specs_of_document(project: Project, path: str) -> list[Node]:
    """Return the specs in which a document's bare local ids are sought.

    That is the spec that it is, belongs to or translates. For an OpenSpec delta, it is the spec that changes.
    """
    graph, file = Graph.of(project), project.file(path)
    own = graph.node_of(path) or (graph.node_of(file.place.mirror) if file else None)
    if own is None or not own.keys:
        return []
    if can_have_requirements(graph, own):
        return [own]
    deltas = (one for one in graph.mentions_in(path) if one.field == DELTA)
    return [spec for one in deltas for spec in graph.resolve(path, one)]


def resolve_local(project: Project, local: str, specs: Iterable[Node]) -> Requirement | None:
    """Return the requirement that a bare local id means, or None unless exactly one of the specs has it."""
    found = [one for spec in set(specs) if (one := requirement_cited(project, spec, local))]
    return found[0] if len(found) == 1 else None


def resolve(project: Project, cited: Citation, origin: str, specs: Collection[Node]) -> Requirement | None:
    """Return the requirement that a citation in the file `origin` means. A bare one is sought in `specs`."""
    if not cited.spec:
        return resolve_local(project, cited.local, specs)
    if named := specs_named(project, cited.spec, origin):
        # Of specs that share an id, one that the file is tied to is meant before the nearest.
        return resolve_local(project, cited.local, [one for one in named if one in specs] or named[:1])
    is_label = cited.spec.isalpha() and local_ids.prefix(cited.local)  # As in `Covers:AC-1`.
    return resolve_local(project, cited.local, specs) if is_label else None


def specs_named(project: Project, name: str, origin: str = "") -> list[Node]:
    """Return the documents that an id, a folder spec's name or a path may mean, the likeliest first.

    A path is that of a spec's folder or of any of its files, from the file `origin` or a folder above it.
    """
    graph = Graph.of(project)
    if is_by_number(name) and (numbered := _numbered(graph, name[-3:])):
        return numbered if len(numbered) == 1 else []
    if "/" in name or name != ids.stem_of(name):
        folder = os.path.dirname(origin) or project.root
        while True:
            path = os.path.normpath(os.path.join(folder, name.lstrip("/")))
            if (node := graph.node_of(path) or graph.node_of(graph.head_of(path))) and node.keys:
                return [node]
            if len(folder) <= len(project.root):
                break
            folder = os.path.dirname(folder)
        name = ids.stem_of(name.rstrip("/"))
        if not ids.leading(name).isupper():  # A file that has moved is still known by the id in its name.
            return []
    named = (graph.main_of(node) for node in graph.named(name, origin) if node.origin is not Origin.STANDARD)
    return sorted(dict.fromkeys(named), key=lambda node: not can_have_requirements(graph, node))


def is_by_number(name: str) -> bool:
    """Say whether a name calls a spec by its number alone, as `spec 012` does."""
    return _BY_NUMBER.fullmatch(name) is not None


def _numbered(graph: Graph, number: str) -> list[Node]:
    """Return the specs whose folder's name starts with a number, or else those with `SPEC-` and it as id."""
    start = ids.key(f"{number}-")
    named = (node for key, nodes in graph.declared.items() if key.startswith(start) for node in nodes)
    found = [node for node in named if graph.folder_of(node)] or graph.named(f"SPEC-{number}")
    return list(dict.fromkeys(map(graph.main_of, found)))


def find_named(project: Project, name: str, origin: str = "") -> Requirement | Node | None:
    """Return the requirement that `SPEC-001:AC-2` means, or the document that an id, name or path does."""
    name = name.strip().removeprefix("[[").removesuffix("]]")
    for mark in re.finditer("[:#]", name):
        if named := specs_named(project, name[: mark.start()], origin):
            local = name[mark.end() :]
            plain = re.sub(r"(?i)^requirement[-: ]+", "", local)
            return requirement_in(project, named[0], local) or requirement_in(project, named[0], plain)
    return next(iter(specs_named(project, name, origin)), None)
