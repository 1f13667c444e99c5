"""`uds-lsp search`: specs, decisions and other documents, by their ids, their titles or what they say."""

import re
from functools import partial
from itertools import islice
from typing import Annotated

from msgspec import Struct

from uds_lsp.base.wording import shorten
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.index.search.text_index import Contents, Record, TextIndex, with_index
from uds_lsp.subjects.graph import lookup
from uds_lsp.subjects.graph.artifacts import Artifact, artifact
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.requirements import listing
from uds_lsp.workspace.roles import Form

# A long document has most words somewhere, so what it is about is taken from its start and its headings.
_OPENING, _GIST, _MAX_CHARACTERS = 1500, 700, 100_000


class Search(Arguments, frozen=True):
    text: Annotated[str, argument("The start of an id, words or a question.", positional=True, words=True)]
    limit: Annotated[int, argument(at_least=1, at_most=200)] = 20


class Matches(Struct, frozen=True, omit_defaults=True):
    artifacts: list[Artifact]
    warnings: list[str] = []  # Why the user's model took no part.


@operation("Search specs, decisions and other documents", command="search", tool="search_artifacts")
def search_artifacts(call: Call, asked: Search) -> Outcome[Matches]:
    """Find specs, decisions and requirements by id, title or what they say. The best come first."""
    graph = Graph.of(call.project)
    nodes = lookup.search(graph, asked.text, asked.limit, graph.is_artifact)
    stated = islice(
        listing.matching(call.project, asked.text, everywhere=not nodes), asked.limit - len(nodes)
    )
    found = [
        *(artifact(graph, node) for node in nodes),
        *(listing.as_artifact(call.project, one) for one in stated),
    ]
    warnings: list[str] = []
    # The start of an id asks for those ids, and not for every document that mentions one.
    first_word = asked.text.strip().lower().partition(":")[0]
    if len(found) < asked.limit and not (found and found[0].id.lower().startswith(first_word)):
        more, warnings = _by_text(call.project, graph, asked.text)
        listed = {one.path for one in found}
        others = (one for one in (artifact(graph, node) for node in more) if one.path not in listed)
        found += islice(others, asked.limit - len(found))
    lines = [f"{one.id}  {shorten(one.title, 100)}  ({one.path})" for one in found] or [
        "No document matches."
    ]
    return Outcome(
        Matches(found, warnings), lambda: "\n".join(lines), warnings=[f"uds-lsp: {one}" for one in warnings]
    )


def _by_text(project: Project, graph: Graph, text: str) -> tuple[list[Node], list[str]]:
    nodes: dict[str, Node] = {}
    for node in graph.documents():
        if node.origin not in (Origin.MEMORY, Origin.CODE) and graph.is_artifact(node):
            nodes.setdefault(node.path, node)

    def search(index: TextIndex) -> tuple[list[Node], list[str]]:
        scores = index.search(text, list)
        found = {nodes[path]: scores[number] for number, path in index.paths(scores).items() if path in nodes}
        return sorted(found, key=lambda node: (-found[node], node.superseded, node.id)), index.warnings

    files = {path: project.files[path].signature for path in nodes}
    return with_index(project.root, "documents", files, partial(_contents, project, nodes), search)


def _contents(project: Project, nodes: dict[str, Node], path: str) -> Contents:
    doc, title = project.workspace.document(path), nodes[path].title
    if doc is None:
        return Contents(whole=False)
    text = doc.text[:_MAX_CHARACTERS]
    if doc.place.form is Form.MARKDOWN and doc.yaml_span:
        text = text[doc.yaml_span.end :]
    headings = re.findall(r"(?m)^#{2,6} +(.*)", text)
    # Tables, rules and `**Status**: Draft` lines say nothing of the subject.
    prose = " ".join(
        re.findall(r"(?m)^(?![#|\s]|---|```|(?:[-*>] )?\*\*[^*\n]{1,20}\*\*[:：].{0,40}$).+", text)
    )
    labels = [
        one.text for key in ("tags", "keywords") if (node := doc.header.get(key)) for one in node.scalars()
    ]
    record = Record(
        title=title,
        keywords=" ".join([nodes[path].stem, *labels]),
        body="\n".join([prose[:_OPENING], *headings]),
        code=text,
        gists=[title, f"{title}\n{prose[:_GIST]}"],
    )
    return Contents([record])
