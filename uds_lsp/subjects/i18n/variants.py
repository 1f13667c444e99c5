"""Which variants may translate which file."""

import os
from collections import Counter

from uds_lsp.index.table import Table
from uds_lsp.subjects.i18n.facts import Tracing
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Place, Role


def source_paths(path: str, place: Place, written: str) -> list[str]:
    """Return what a `source` may name: from the variant's folder or, with no leading dot, from its tree."""
    if not written or "://" in written:
        return []
    written = written.replace("\\", "/")
    bases = [os.path.dirname(path)] + ([] if written.startswith(".") else [place.tree])
    return [os.path.normpath(os.path.join(base, written.lstrip("/"))) for base in bases]


class Variants(Table[Tracing]):
    kind = Tracing
    roles = (Role.VARIANT,)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._by_target: dict[str, set[str]] = {}
        self._entries: dict[str, tuple[Place, set[str]]] = {}
        self._locales: Counter[tuple[str, str]] = Counter()

    def naming(self, path: str) -> list[str]:
        """Return the variants that mirror a file or name it as their `source`."""
        return sorted(self._by_target.get(path, ()))

    def all(self) -> list[str]:
        return sorted(self._entries)

    def locales(self, path: str) -> list[tuple[str, str]]:
        """Return the tree and tag of each locale folder that could hold a variant of a file."""
        around = [pair for pair, used in self._locales.items() if used and path.startswith(pair[0] + os.sep)]
        nearest = max((tree for tree, _ in around), key=len, default="")
        return sorted(pair for pair in around if pair[0] == nearest)

    def update(self, path: str, place: Place | None, facts: Tracing | None) -> None:
        if old := self._entries.pop(path, None):
            self._locales[old[0].tree, old[0].locale] -= 1
            for target in old[1]:
                self._by_target[target].discard(path)
                if not self._by_target[target]:
                    del self._by_target[target]
        if place:
            source = facts.source if facts else None
            targets = {place.mirror, *source_paths(path, place, source.text if source else "")}
            self._entries[path] = place, targets
            self._locales[place.tree, place.locale] += 1
            for target in targets:
                self._by_target.setdefault(target, set()).add(path)
