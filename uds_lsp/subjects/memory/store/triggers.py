"""Find thousands of literal triggers in a text in one pass, and after an edit in the changed lines only."""

import re
from functools import lru_cache
from typing import Any

from uds_lsp.subjects.memory.store.words import UNSPACED
from uds_lsp.syntax.text import Span, without_lone_cr

# Matching whole tokens keeps `Promise.all` from firing on `Promise.allSettled`.
_TOKEN = rf"[^\W_{UNSPACED}]+|[ \t]+|\S"  # Compiled on use.
_END = ""  # The key, in a node of the trie, of the triggers that end there.
_MAX_TOKENS = 64
_KEPT_TEXTS = 8

_Hits = tuple[tuple[str, int, int], ...]


class Matcher:
    def __init__(self, triggers: frozenset[str]) -> None:
        self._trie: dict[str, Any] = {}
        self._lines: dict[str, dict[str, _Hits]] = {}  # By the name of a text, then by line.
        for trigger in triggers:
            if tokens := _keys(re.findall(_TOKEN, " ".join(trigger.split())))[:_MAX_TOKENS]:
                node = self._trie
                for token in tokens[:-1]:
                    node = node.setdefault(token, {})
                last = tokens[-1]
                for ending in (last, f"{last}s") if len(last) > 3 else (last,):
                    node.setdefault(ending, {}).setdefault(_END, []).append(trigger)

    def first_matches(self, text: str, name: str = "") -> dict[str, Span]:
        """Return where each trigger first occurs. `name` tells which earlier text this is a version of."""
        known, lines = self._lines.pop(name, {}), {}
        found: dict[str, Span] = {}
        offset = 0
        for line in without_lone_cr(text).split("\n") if self._trie else ():
            hits = known.get(line)
            lines[line] = hits = self._scan(line) if hits is None else hits
            for trigger, start, end in hits:
                if trigger not in found:
                    found[trigger] = Span(offset + start, offset + end)
            offset += len(line) + 1
        self._lines[name] = lines
        if len(self._lines) > _KEPT_TEXTS:
            del self._lines[next(iter(self._lines))]
        return found

    def _scan(self, line: str) -> _Hits:
        tokens = re.findall(_TOKEN, line)
        keys = _keys(tokens)
        hits: dict[str, tuple[str, int, int]] = {}
        spans: list[tuple[int, int]] = []
        for first, key in enumerate(keys):
            node, last = self._trie.get(key), first
            while node:
                for trigger in node.get(_END, ()):
                    spans = spans or [token.span() for token in re.finditer(_TOKEN, line)]
                    hits.setdefault(trigger, (trigger, spans[first][0], spans[last][1]))
                last += 1
                node = node.get(keys[last]) if last < len(keys) else None
        return tuple(hits.values())


def _keys(tokens: list[str]) -> list[str]:
    return [" " if token.isspace() else token.casefold() for token in tokens]


matcher = lru_cache(maxsize=4)(Matcher)  # Most edits to a store leave its triggers as they are.
