"""Some top-level keys of a YAML file, from a parse of no more of it than has them."""

from collections.abc import Collection
from functools import cache

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.yaml.errors import too_dense
from uds_lsp.syntax.yaml.read import parse
from uds_lsp.syntax.yaml.tree import Node, same_key

# A line that may begin a top-level entry, with the key if it is a plain word.
_ENTRY = compiled(r"\n(?![\s#]|- |\Z)(?:([\w-]++):(?=\s))?")


class Head:
    def __init__(self, text: str) -> None:
        self._text = text
        self._entries = [(one.start(), same_key(one[1] or "")) for one in _ENTRY.finditer("\n" + text)]
        self._parsed, self._header = 0, Node("map", 0, 0)

    def with_keys(self, keys: tuple[str, ...]) -> Node | None:
        """Return a start of the header with these keys, or None if that takes a whole parse."""
        text, length = self._text, self._length(_spellings(keys))
        if length and length > self._parsed:
            # A lone CR ends a line too, and may hide an entry from the pattern.
            if ("\r" in text and text.count("\r") != text.count("\r\n")) or too_dense(text, 0):
                return None
            start = parse(text[:length])
            if start.problems or start.unportable:  # The cut may lie inside a quoted or bracketed value.
                return None
            self._parsed, self._header = length, start.header
        return self._header if length else None

    def _length(self, wanted: Collection[str]) -> int:
        """Return where the entries end that may be wanted, as the first always is, or 0 at the end."""
        end, follows_key = 0, False
        for start, key in self._entries:
            end = (end or start) if key and follows_key and key not in wanted else 0
            follows_key = bool(key)
        return end


@cache
def _spellings(keys: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(same_key, keys))
