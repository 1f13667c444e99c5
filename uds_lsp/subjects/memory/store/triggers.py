"""Find thousands of literal triggers in a text in one pass, and after an edit in the changed lines only."""

import re
from functools import lru_cache
from typing import Any

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.words import folded
from uds_lsp.syntax.text import Span, without_lone_cr

# Matching whole tokens keeps `Promise.all` from firing on `Promise.allSettled`. Spaces are no tokens, and
# in a script without spaces each character is one.
TOKEN = compiled(r"[A-Za-z0-9_\u00c0-\u0dff\u1e00-\u1fff]+|\S")
OPERATORS = "=!<>+-*&|"
_END = ""  # The key, in a node of the trie, of the triggers that end there.
_MAX_TOKENS = 64
_KEPT_TEXTS = 8

_Hits = tuple[tuple[str, int, int], ...]
_key = lru_cache(maxsize=1 << 14)(folded)


def tokens_of(text: str) -> list[str]:
    """Return a text's tokens as they are compared."""
    return TOKEN.findall(text.lower()) if text.isascii() else list(map(_key, TOKEN.findall(text)))


class Matcher:
    def __init__(self, triggers: frozenset[str]) -> None:
        self._trie: dict[str, Any] = {}
        self._lines: dict[str, dict[str, _Hits]] = {}  # By the name of a text, then by line.
        for trigger in triggers:
            if tokens := tokens_of(trigger)[:_MAX_TOKENS]:
                node = self._trie
                for token in tokens[:-1]:
                    node = node.setdefault(token, {})
                last = tokens[-1]
                for ending in (last, f"{last}s") if len(last) > 3 else (last,):
                    node.setdefault(ending, {}).setdefault(_END, []).append(trigger)

    def matches(self, text: str, name: str = "") -> dict[str, list[Span]]:
        """Return where each trigger occurs. `name` tells which earlier text this is a version of."""
        known, lines = self._lines.pop(name, {}), dict[str, _Hits]()
        found: dict[str, list[Span]] = {}
        offset = 0
        for line in without_lone_cr(text).split("\n") if self._trie else ():
            hits = lines.get(line, known.get(line))
            lines[line] = hits = self._scan(line) if hits is None else hits
            for trigger, start, end in hits:
                found.setdefault(trigger, []).append(Span(offset + start, offset + end))
            offset += len(line) + 1
        self._lines[name] = lines
        if len(self._lines) > _KEPT_TEXTS:
            del self._lines[next(iter(self._lines))]
        return found

    def _scan(self, line: str) -> _Hits:
        keys = tokens_of(line)
        hits: list[tuple[str, int, int]] = []
        spans: list[tuple[int, int]] = []
        for first, key in enumerate(keys):
            node, last = self._trie.get(key), first
            while node:
                for trigger in node.get(_END, ()):
                    spans = spans or [token.span() for token in TOKEN.finditer(line)]
                    if _stands_alone(line, spans[first][0], spans[last][1]):
                        hits.append((trigger, spans[first][0], spans[last][1]))
                last += 1
                node = node.get(keys[last]) if last < len(keys) else None
        return tuple(hits)


def _stands_alone(line: str, start: int, end: int) -> bool:
    """Say whether a match is no mere part of an operator or an option, as `==` is of `===`."""
    first, last = line[start], line[end - 1]
    if first in OPERATORS and start and line[start - 1] in OPERATORS:
        return False
    if last in OPERATORS and line[end : end + 1] in ("=", ">", last):
        return False
    return not (re.match(r"-\w", line[end : end + 2]) and re.search(r"(?:^|\s)-[\w-]+$", line[start:end]))


matcher = lru_cache(maxsize=4)(Matcher)  # Most edits to a store leave its triggers as they are.
