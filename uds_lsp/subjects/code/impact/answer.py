"""What a change may affect. Every front end gives this shape."""

from os.path import basename
from typing import TYPE_CHECKING

from msgspec import UNSET, Struct, UnsetType

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.subjects.code.impact.changed import Changed, ChangedCode
from uds_lsp.subjects.code.ties.evidence import (
    RELATION,
    Evidence,
    code_id,
    evidence_at,
    evidence_of,
    strongest,
)
from uds_lsp.subjects.code.ties.tie import Kind, Tie
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.artifacts import Artifact
from uds_lsp.subjects.graph.edges import Direction, Edge, edges_of
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph, identity
from uds_lsp.subjects.graph.impact import Decision, Step, Unreadable, decisions_on, steps_from
from uds_lsp.subjects.graph.relations import IMPACTS, IMPLEMENTS, RELATED
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.roles import Form

if TYPE_CHECKING:
    from uds_lsp.subjects.code.impact.climb import Reach
    from uds_lsp.subjects.code.ties.ties import Ties

_PER_EDGE, _PER_RELATED = 0.3, 0.15  # What is left of a score after one edge between documents.
_PER_CHANGE = 0.6  # What the specs of an OpenSpec change share of its score.
_EDITED = 100.0  # A document whose own text changed comes before any that code leads to.
_PAST = 0.3  # For a stub, a document that is no longer in force, or a record of finished work.
_GO_ON_FROM = 3  # The walk goes on from this many of the best tied documents, and from all with a marker.
_MAX_EVIDENCE = 5
_NOT_AFFECTED = (*ids.CODE_KINDS, ids.MEMORY, ids.CONTEXT, ids.STANDARD)


class Reached(Artifact, frozen=True, kw_only=True, gc=False):
    evidence: list[Evidence]
    chain: list[str] | UnsetType = UNSET  # From the changed code through its callers to this node.


class Impact(Struct, frozen=True, rename="camel"):
    node_id: str
    max_hops: int
    mode: str  # "degraded" where the files were read for this one query, else "service".
    affected: list[str]
    tests: list[str]
    nodes: list[Reached]
    decisions: list[Decision]
    notes: list[str] | UnsetType = UNSET  # What was left out or not read.
    unreadable: list[Unreadable] | UnsetType = UNSET


class Analysis:
    """It finds the first hop from the ties and the edges, and all further hops from the edges alone."""

    def __init__(self, project: Project, changed: Changed, max_hops: int) -> None:
        self.project, self.graph, self.changed = project, Graph.of(project), changed
        self.max_hops = max_hops
        self.rows: list[tuple[Node, Reached]] = []
        self.notes: list[str] = []
        self.callers = 0  # How many were looked at.
        self._tests: dict[str, float] = {}  # With how far each is from the change.
        self.test_reasons: dict[str, str] = {}  # Why each of them is worth running, by its path.
        self._starts = [*changed.documents, *dict.fromkeys(one.spec for one in changed.requirements)]
        self._scores = {identity(node): _EDITED if node in changed.edited else 1.0 for node in self._starts}
        self.reaches = self._climb() if changed.files else []
        self._walk(self.reaches)

    @cached_property
    def has_code(self) -> bool:
        return any(file.place.form is Form.CODE for file in self.project.files.values())

    @cached_property
    def ties(self) -> "Ties":
        from uds_lsp.subjects.code.ties.ties import Ties, ties_of

        also = [path for path in self.changed.files if path not in self.project.files]
        return Ties(self.project, also) if also else ties_of(self.project)

    @property
    def tests(self) -> list[str]:
        return [self.project.workspace.relative(path) for path in sorted(self._tests, key=self._test_order)]

    def _test_order(self, path: str) -> tuple[float, str]:
        return self._tests[path], path

    @property
    def affected(self) -> list[Node]:
        """The specs, decisions and other documents, the likeliest first."""
        nodes = {identity(node): node for node in (*self.changed.edited, *(node for node, _ in self.rows))}
        return sorted(
            (node for node in nodes.values() if node.kind not in _NOT_AFFECTED),
            key=lambda node: (-self.score(node), node.id, node.path),
        )

    def score(self, node: Node) -> float:
        return self._scores[identity(node)] * (0.5 + node.confidence / 2)

    @property
    def decisions(self) -> list[Decision]:
        tied = (reach.document for reach in self.reaches)
        return decisions_on(self.graph, [*self._starts, *tied], self.max_hops)

    def _climb(self) -> "list[Reach]":
        """Return the documents that the changed code leads to. Each file that leads to one adds to it."""
        from uds_lsp.subjects.code.impact.climb import Climb

        best: dict[object, Reach] = {}
        totals: dict[object, float] = {}
        for code in self.changed.files.values():
            climb = Climb(self.ties, code)
            self.callers += len(climb.callers)
            self._note(code, climb.left_out, more_tests=climb.more_tests)
            for path, calls in climb.tests.items():
                self._add_test(path, calls, _reaching(code, calls))
            for key, reach in climb.reached.items():
                totals[key] = totals.get(key, 0) + reach.score
                if key not in best or reach.score > best[key].score:
                    best[key] = reach
        for key, total in totals.items():
            node = best[key].document
            self._scores[key] = self._scores.get(key, 0) + total * _standing(node)
            # OpenSpec's specs name no code, but the changes that made them do.
            for edge in (specs := self._specs_changed_by(node)):
                share = total * _PER_CHANGE / len(specs)
                self._scores[identity(edge.other)] = self._scores.get(identity(edge.other), 0) + share
        return sorted(best.values(), key=lambda reach: (-self.score(reach.document), reach.document.id))

    def _specs_changed_by(self, node: Node) -> list[Edge]:
        edges = edges_of(self.graph, node, related=False) if _is_change(node) else ()
        return [edge for edge in edges if edge.kind == IMPACTS and not edge.other.stub]

    def _note(self, code: ChangedCode, left_out: int, *, more_tests: bool) -> None:
        name = self.project.workspace.relative(code.path)
        if reason := self.ties.code.skipped.get(code.path):
            self.notes.append(f"The calls in {name} were not read: {reason}")
        name += f":{code.symbols[0]}" if len(code.symbols) == 1 and not code.whole else ""
        parts = [count(left_out, "more document")] * bool(left_out) + ["further tests"] * more_tests
        if parts:
            self.notes.append(f"{name} is widely used. Left out: {' and '.join(parts)} behind its callers.")

    def _walk(self, reaches: "list[Reach]") -> None:
        graph, changed = self.graph, self.changed
        marked = (node for path in changed.files for node in graph.nodes.get(path, ()))
        own = [node for node in marked if not node.title or changed.files[node.path].covers(node.title)]
        seen = set(map(identity, (*self._starts, *own)))
        onward = []
        for rank, reach in enumerate(reaches):
            if identity(reach.document) not in seen:
                seen.add(identity(reach.document))
                self._add_tied(reach)
                marked_itself = len(reach.chain) == 1 and reach.ties[0].kind is Kind.MARKER
                if (rank < _GO_ON_FROM and not _is_change(reach.document)) or marked_itself:
                    onward.append(reach.document)
                if len(reach.chain) > 1:  # The caller is in the chain already.
                    seen.update(
                        node for node in graph.nodes.get(reach.ties[0].path, ()) if node.id in reach.chain
                    )
        for reach in reaches if self.max_hops > 1 else ():
            for edge in self._specs_changed_by(reach.document):
                if identity(edge.other) not in seen:
                    seen.add(identity(edge.other))
                    self._add_step(Step(reach.document, edge, 2))
        seen.update(self._other_requirements_code())
        first = steps_from(graph, self._starts, seen, range(1, 2))
        onward += (step.edge.other for step in first)
        for step in (*first, *steps_from(graph, onward, seen, range(2, self.max_hops + 1))):
            self._add_step(step)
        for reach in reaches[:1]:  # The likeliest spec's own tests may run the code through a command.
            if len(reach.chain) == 1:
                for path in self.ties.tests_naming(reach.document):
                    self._add_test(path, 20, f"tied to {reach.document.id}")
        if self._starts and self.has_code:
            self._add_code([step.edge.other for step in first if step.edge.kind == IMPACTS])
        self.rows.sort(key=lambda row: (row[1].hops, -row[0].confidence, row[0].id, row[0].path))

    def _other_requirements_code(self) -> list[Node]:
        """Return the marked code of the specs of which only a requirement is asked about."""
        specs = {one.spec for one in self.changed.requirements}.difference(self.changed.documents)
        owners = (
            self.graph.node_of(*place) for spec in specs for place in self.graph.mentions_of(spec, [""])
        )
        return [node for node in owners if node and node.origin is Origin.CODE]

    def _add_tied(self, reach: "Reach") -> None:
        evidence = [evidence_of(self.project, tie) for tie in reach.ties[:_MAX_EVIDENCE]]
        tie = reach.ties[0]
        source = code_id(self.project, tie.path, tie.symbol) if tie.kind is Kind.MARKER else reach.chain[-1]
        chain = [*reach.chain, reach.document.id]
        self._add(reach.document, 1, source, IMPLEMENTS, "out", evidence, chain)

    def _add_step(self, step: Step) -> None:
        edge, node = step.edge, step.edge.other
        share = _PER_RELATED if edge.kind == RELATED else _PER_EDGE
        self._scores.setdefault(identity(node), min(self._scores[identity(step.source)], 1) * share)
        kind = Kind.MARKER if Origin.CODE in (node.origin, step.source.origin) else RELATION
        places = edge.places[:_MAX_EVIDENCE]
        evidence = [evidence_at(self.project, kind, path, mention.start) for path, mention in places]
        self._add(node, step.hops, step.source.id, edge.kind, edge.direction, evidence)

    def _add_code(self, impacted: list[Node]) -> None:
        """Add the code of the changed documents, and the tests of those and of what they impact."""
        from uds_lsp.subjects.code.ties.by_requirement import ties_of_requirement

        ties, changed = self.ties, self.changed
        groups = [(node, ties.by_document.get(node, [])) for node in changed.documents]
        groups += ((one.spec, ties_of_requirement(ties, one)) for one in changed.requirements)
        listed = {node.id for node, _ in self.rows} | set(map(self.project.workspace.relative, changed.files))
        for document, found in groups:
            for group in _by_code(found):
                node = code_node(ties, group[0].path, group[0].symbol)
                if node.id not in listed and not ties.is_test_code(node.path, node.title):
                    listed.add(node.id)
                    evidence = [evidence_of(self.project, tie) for tie in strongest(group)[:_MAX_EVIDENCE]]
                    self._add(node, 1, document.id, IMPLEMENTS, "in", evidence)
        groups += ((node, ties.by_document.get(node, [])) for node in impacted if node.kind != ids.DECISION)
        for tie in (tie for _, found in groups for tie in found):
            if ties.is_test(tie.path, tie.symbol):
                self._add_test(tie.path, 0, f"tied to {tie.document.id}")
            elif not tie.kind.is_from_test and tie.kind is not Kind.FOLDER:
                for test in filter(ties.is_test, ties.tests_using(tie.path)):
                    if test not in self._tests:
                        self._add_test(test, 2, f"uses {basename(tie.path)}, of {tie.document.id}")

    def _add_test(self, path: str, distance: int, reason: str) -> None:
        if distance < self._tests.get(path, distance + 1):
            self._tests[path], self.test_reasons[path] = distance, reason

    def _add(
        self,
        node: Node,
        hops: int,
        source: str,
        edge: str,
        direction: Direction,
        evidence: list[Evidence],
        chain: list[str] | UnsetType = UNSET,
    ) -> None:
        row = Reached(
            id=node.id,
            kind=node.kind,
            title=node.title,
            path=self.project.workspace.relative(node.path) if node.path else None,
            hops=hops,
            from_=source,
            edge=edge,
            direction=direction,
            confidence=node.confidence,
            stub=node.stub,
            evidence=evidence,
            chain=chain,
        )
        self.rows.append((node, row))


def code_node(ties: "Ties", path: str, name: str) -> Node:
    """Return the node of a definition or, with no name, of a file."""
    symbol = next((one for one in ties.code.definitions(path) if one.name == name), None) if name else None
    kind = symbol.kind if symbol else "function" if name else "module"
    span = symbol.name_span if symbol else Span(0, 0)
    return ties.graph.placed(Node(name, path, Origin.CODE, span, name, kind=kind))


def _by_code(ties: list[Tie]) -> list[list[Tie]]:
    """Group ties by file and definition. A file that is tied as a whole stands for what tests call in it."""
    whole = {tie.path for tie in ties if not tie.symbol}
    groups: dict[tuple[str, str], list[Tie]] = {}
    for tie in sorted(ties, key=lambda tie: bool(tie.symbol)):
        merged = tie.path in whole and tie.found_in != tie.path
        groups.setdefault((tie.path, "" if merged else tie.symbol), []).append(tie)
    return list(groups.values())


def _reaching(code: ChangedCode, calls: int) -> str:
    name = basename(code.path)
    return ("it changed", f"uses {name}", f"{calls} calls from {name}")[min(calls, 2)]


def _is_change(node: Node) -> bool:
    return node.kind == ids.DECISION and node.origin is Origin.FOLDER


def _standing(node: Node) -> float:
    finished = _is_change(node) and node.state == "archived"
    return (
        _PAST
        if finished or node.stub or node.superseded or node.state.startswith(("rejected", "deprecated"))
        else 1
    )
