"""Which files have a word in the paths of their links."""

from collections.abc import Collection

from uds_lsp.index.table import Table
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place


class Linking(Table[GraphFacts]):
    kind = GraphFacts

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._linked: dict[str, str] = {}  # By path.
        self._paths: dict[str, set[str]] = {}  # By word.

    def outward(self, path: str) -> object:
        return None  # No finding depends on this table.

    def update(self, path: str, place: Place | None, facts: GraphFacts | None) -> None:
        if old := self._linked.pop(path, ""):
            for word in set(old.split("/")):
                self._paths[word].remove(path)
                if not self._paths[word]:
                    del self._paths[word]
        if facts and facts.linked:
            self._linked[path] = facts.linked
            for word in facts.linked.split("/"):
                self._paths.setdefault(word, set()).add(path)

    def files_with(self, words: Collection[str]) -> set[str]:
        """Return the files whose links have one of these words. The empty word stands for any."""
        if "" in words:
            return set(self._linked)
        return {path for word in words for path in self._paths.get(word, ())}
