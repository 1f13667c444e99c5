"""Which of several documents with one name a file means: the nearest."""

import os
import re
from collections.abc import Iterator

from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.names import folders_above

_COMPANION = r"[-_.](?:(?i:a?tdd|bdd|traceability|acceptance|tests?|test-plan|tasks)|[a-z]{2}-[A-Z]{2})$"


def is_companion(node: Node) -> bool:
    """Say whether a file is named like a spec's tests or notes. With no such spec, it stands alone."""
    return node.origin not in (Origin.STANDARD, Origin.FOLDER) and bool(re.search(_COMPANION, node.stem))


class Namesakes:
    """The documents are filed under every folder above them, so the nearest is found without a search."""

    def __init__(self, nodes: list[Node], root: str) -> None:
        self._root = root
        self._under: dict[str, list[Node]] = {}
        nodes = [node for node in nodes if not is_companion(node)] or nodes
        for node in sorted(nodes, key=lambda node: (node.path.count(os.sep), node.path, node.span)):
            for place in {node.path, *folders_above(node.path), ""}:
                self._under.setdefault(place, []).append(node)

    def best_first(self, origin: str) -> Iterator[Node]:
        """Yield the documents in the order in which the file `origin` may mean them."""
        nearest = self._nearest_first(origin)
        if (best := next(nearest, None)) is None:
            return
        yield best
        if best.origin is Origin.RECORD:  # Each folder numbers its own.
            folder = os.path.dirname(best.path)
            beside = (node for node in self._under[folder] if os.path.dirname(node.path) == folder)
            yield from (node for node in beside if node is not best)
        else:
            yield from nearest

    def _nearest_first(self, origin: str) -> Iterator[Node]:
        name, seen = origin.removeprefix(self._root), set()
        for place in (origin, *folders_above(origin), ""):
            nodes = self._under.get(place, ())
            # `SPEC-005-b-atdd.md` means `SPEC-005-b.md` before any other SPEC-005 that is as near.
            for is_in_name in (True, False):
                for node in nodes:
                    if (node.stem in name) is is_in_name and node not in seen:
                        seen.add(node)
                        yield node
