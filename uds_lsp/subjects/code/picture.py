"""Functions and their calls in a picture of the graph."""

import os
from collections.abc import Collection, Iterable

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.calls.graph import CodeGraph
from uds_lsp.subjects.code.calls.symbols import CallEdge, Symbol
from uds_lsp.subjects.graph.artifacts import Artifact
from uds_lsp.subjects.graph.export import Arc, Picture
from uds_lsp.workspace.disk import is_under

CALLS, OVERRIDES = "CALLS", "OVERRIDES"
CALLS_INTERFACE = "CALLS_INTERFACE"  # What runs is one of the methods that override the callee.


def symbols_named(project: Project, target: str, folder: str) -> list[Symbol]:
    """Return the code that a path, `path:Class.method` or a function's name stands for."""
    code, name = CodeGraph.of(project), target.strip().removesuffix("()")
    for file, inner in ((name, ""), name.rpartition(":")[::2]):
        for base in (folder, project.root):
            top = project.workspace.resolve(os.path.join(base, file)) if file else None
            if paths := [path for path in code.paths if top and is_under(path, top)]:
                if inner:
                    return [one for one in code.named(inner) if one.path in paths]
                return [one for path in paths for one in (code.module(path), *code.definitions(path))]
    return code.named(name)


def with_all_code(drawn: Picture, code: CodeGraph) -> Picture:
    symbols = [one for path in code.paths for one in code.definitions(path) if one.kind == "function"]
    return _joined(drawn, code, symbols, [edge for path in code.paths for edge in code.calls_in(path)])


def with_code_around(drawn: Picture, code: CodeGraph, starts: Collection[Symbol], max_hops: int) -> Picture:
    """Add some code, what calls it and what it calls, each up to `max_hops` calls away."""
    edges: set[CallEdge] = set()
    for step in (code.callers, code.callees):
        reached, last = set(starts), set(starts)
        for _ in range(max_hops):
            found = [edge for one in last for edge in step(one)]
            edges.update(found)
            last = {edge.caller if step == code.callers else edge.callee for edge in found} - reached
            reached |= last
    return _joined(drawn, code, starts, edges)


def _joined(drawn: Picture, code: CodeGraph, symbols: Iterable[Symbol], edges: Iterable[CallEdge]) -> Picture:
    # A class without a constructor runs no code of its own when it is made.
    pairs = {(edge.caller, edge.callee) for edge in edges if edge.callee.kind == "function"}
    shown = {*symbols, *(end for pair in pairs for end in pair)}
    overrides = {(one, base) for one in shown for base in code.overridden(one)}
    ids = {one: code.id_of(one) for one in shown | {base for _, base in overrides}}
    nodes = {node.id: node for node in drawn.nodes}
    for one in sorted(ids):
        if ids[one] not in nodes:
            path = code.id_of(code.module(one.path))
            nodes[ids[one]] = Artifact(
                id=ids[one],
                kind=one.kind,
                title=one.name or path,
                status="",
                path=path,
                confidence=1.0,
                stub=False,
                superseded=False,
            )
    arcs = {
        Arc(ids[one], ids[callee], CALLS_INTERFACE if callee.in_interface else CALLS) for one, callee in pairs
    }
    arcs |= {Arc(ids[one], ids[base], OVERRIDES) for one, base in overrides}
    return Picture(list(nodes.values()), sorted([*drawn.edges, *arcs]))
