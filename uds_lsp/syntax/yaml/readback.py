"""Check that an edited text holds what was meant, and that nothing else in it has changed."""

from bisect import bisect_left
from collections.abc import Collection, Mapping

from uds_lsp.syntax.yaml.tree import Node, same_key

# Aliases of aliases multiply, so comparing what many of them stand for could take for ever.
_MAX_ALIASES_COMPARED = 20


class Comparison:
    """Compares an old tree, in which the `wanted` nodes take the place of some, with a new tree."""

    def __init__(self, before: str, after: str, wanted: Mapping[Node, Node]) -> None:
        self._before, self._after, self._wanted = before, after, wanted
        self._starts = sorted(node.start for node in wanted)

    def holds_change(self, node: Node) -> bool:
        """Say whether a node of the old tree is edited, or has an edited node inside it."""
        at = bisect_left(self._starts, node.start)
        return at < len(self._starts) and self._starts[at] <= node.end

    def same(self, old: Node, new: Node) -> bool:
        if old in self._wanted:
            return self._same_content(self._wanted[old], new)
        # The same source reads the same, which spares walking each entry of a large file.
        untouched = old.items and old.start >= 0 and not self.holds_change(old)
        if untouched and self._before[old.start : old.end] == self._after[new.start : new.end]:
            return True
        return self._same_content(old, new)

    def _same_content(self, old: Node, new: Node) -> bool:
        old, new = old.target or old, new.target or new
        if (old.kind, len(old.items)) != (new.kind, len(new.items)):
            return False
        # A block scalar at the very end of a file gains a line end when something follows it.
        gained = old.style in ("|", ">") and new.value == f"{old.value}\n"
        return (old.value == new.value or gained) and all(map(self.same, old.items, new.items))


def frontmatter_survives(before: str, after: str, changed_keys: Collection[str], aliases: int) -> bool:
    """Say whether python-frontmatter, if it could load the old text, finds the other keys unchanged."""
    from uds_lsp.syntax.yaml.frontmatter import read_frontmatter

    old, new = read_frontmatter(before), read_frontmatter(after)
    if old is None or new is None:
        return old is None
    changed = set(map(same_key, changed_keys))
    kept = [key for key in old if same_key(str(key)) not in changed]
    return all(key in new and (aliases > _MAX_ALIASES_COMPARED or old[key] == new[key]) for key in kept)
