"""Path patterns, such as `docs/<tag>/<path>`, which lead from a canonical file to its variant and back."""

import re
from collections.abc import Mapping
from functools import lru_cache

from uds_lsp.base.patterns import compiled

TAG, PATH, NAME = "<tag>", "<path>", "<name>"
_PLACEHOLDER = compiled(f"({TAG}|{PATH}|{NAME})")
_MEANINGS = {TAG: r"[A-Za-z]{2,4}(?:[-_][A-Za-z0-9]{2,8}){0,2}", PATH: ".+?", NAME: "[^/]+?"}


def parts_in(pattern: str, path: str) -> dict[str, str] | None:
    """Return what each placeholder stands for in a path with forward slashes, or None if it does not fit."""
    found = _compiled(pattern).fullmatch(path)
    return {f"<{name}>": text for name, text in found.groupdict().items()} if found else None


def filled(pattern: str, parts: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: parts.get(found[0], found[0]), pattern)


def fault_of(canonical: str, variant: str, *, has_locale: bool) -> str:
    """Return why two patterns cannot pair files, or "" if they can."""
    for pattern in (canonical, variant):
        if odd := re.search(r"<[^<>]*>|\{[^{}]*\}|[*?\\]+", _PLACEHOLDER.sub("", pattern)):
            return f"`{odd[0]}` means nothing here. A pattern has `/`, `{TAG}`, `{PATH}` and `{NAME}`"
        if {"", ".", ".."} & set(pattern.split("/")):
            return "A pattern is the path of a file from the project's root, with no `..`"
    if TAG in canonical:
        return f"`canonical` cannot have `{TAG}`"
    if (TAG in variant) == has_locale:
        return f"Give either `{TAG}` in `variant`, or a `locale`"
    if lone := [one for one in (PATH, NAME) if (one in canonical) != (one in variant)]:
        return f"`{lone[0]}` must be in both `canonical` and `variant`"
    return "`canonical` and `variant` are the same" if canonical == variant else ""


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> re.Pattern[str]:
    pieces = _PLACEHOLDER.split(pattern)
    written = []
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            written.append(re.escape(piece))
        elif piece in pieces[1:index:2]:
            written.append(f"(?P={piece[1:-1]})")
        else:
            written.append(f"(?P{piece}{_MEANINGS[piece]})")
    return re.compile("".join(written))
