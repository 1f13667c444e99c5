"""Which specs state a local id, and how well each one's text fits the words around a citation."""

from collections import Counter
from collections.abc import Collection

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements import local_ids, specs
from uds_lsp.subjects.graph.requirements.specs import Requirement

# A word or a part of an identifier, by its first letters. Other scripts count by pairs of characters.
_STEM = compiled(r"([A-Z]{3,5})[A-Z]*(?![a-z])|([A-Za-z][a-z]{2,4})[a-z]*|\b([1-5][0-9]{2})\b(?<!-...)")
_PAIR = compiled(r"(?=([^\W\x00-\x7f]{2}))")
_FILLERS = frozenset(
    "the and for are not but any all can may has its was with that this from when then than into only each "  # noqa: SIM905
    "must shall shoul syste have does never every which their there these they also witho befor after "
    "given story prior test tests spec phase requi same one via per use uses used".split()
)
_OPENING = 800  # Of a requirement's text. A story goes on for pages, and would fit anything.


class Stated:
    """It holds for one version of the project. Tests cite the same ids hundreds of times."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._cited: dict[tuple[Node, str], Requirement | None] = {}
        self._stems: dict[Requirement, set[str]] = {}

    @cached_property
    def specs(self) -> list[Node]:
        return specs.all_specs(self.project)

    def among(self, nodes: Collection[Node], local: str) -> list[Requirement]:
        """Return what a local id would mean in each of the specs that has it."""
        for node in nodes:
            if (node, local) not in self._cited:
                self._cited[node, local] = specs.requirement_cited(self.project, node, local)
        return [found for node in nodes if (found := self._cited[node, local])]

    def has(self, spec: Node, local: str) -> bool:
        """Say whether a spec states the very id, and not only one that it could be a part of."""
        return any(local_ids.key(one.local) == local_ids.key(local) for one in self.among([spec], local))

    def fits(self, text: str, requirements: Collection[Requirement]) -> dict[Node, float]:
        """Count the words that each spec's requirement shares with a text. A common one is worth less."""
        words = _stems(text)
        for one in requirements:
            if one not in self._stems:
                self._stems[one] = _stems(specs.text_of(self.project, one)[:_OPENING])
        shared = {one: words & self._stems[one] for one in requirements}
        holders = Counter(word for found in shared.values() for word in found)
        return {
            one.spec: sum(sorted(holders[word] ** -0.5 for word in found)) for one, found in shared.items()
        }


def _stems(text: str) -> set[str]:
    found = {"".join(groups).lower() for groups in _STEM.findall(text)} - _FILLERS
    return {word.removesuffix("s")[:5] for word in found}.union(() if text.isascii() else _PAIR.findall(text))
