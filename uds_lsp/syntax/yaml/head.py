"""How much of a YAML file must be parsed to know some of its top-level keys."""

from collections.abc import Collection

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.yaml.tree import same_key

# A line that may begin a top-level entry, with the key if it is a plain word.
_ENTRY = compiled(r"\n(?![\s#]|- |\Z)(?:([\w-]++):(?=\s))?")


def head_length(text: str, keys: Collection[str]) -> int:
    """Return where the entries end that may have one of these keys. The first entry always counts.

    The cut may lie inside a quoted or bracketed value, which a parse up to there shows by an error.
    """
    wanted, end, has_key = set(map(same_key, keys)), None, False
    for entry in _ENTRY.finditer("\n" + text):
        if not entry[1] or not has_key or same_key(entry[1]) in wanted:
            end = None
        elif end is None:
            end = entry.start()
        has_key = bool(entry[1])
    # A lone CR ends a line too, and may hide an entry from the pattern.
    return len(text) if end is None or text.count("\r", end) != text.count("\r\n", end) else end
