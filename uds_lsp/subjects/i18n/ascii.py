"""Make a description ASCII: plain typography, and English without the foreign text added to it."""

import re
import unicodedata

from uds_lsp.subjects.i18n.facts import NonAscii, Remedy, Value
from uds_lsp.subjects.i18n.scripts import ascii_letters, first_foreign
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document

_PLAIN = {
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("‘’‚′", "'"),
    **dict.fromkeys("“”„″«»「」", '"'),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad", ""),
    **dict.fromkeys("•·", "-"),
    "…": "...",
    "→": "->",
    "←": "<-",
    "↔": "<->",
    "⇒": "=>",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "×": "x",
    "±": "+/-",
    "≈": "~",
    "©": "(c)",
    "®": "(R)",
    "™": "(TM)",
    "。": ".",
    "、": ",",
}
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_FOREIGN_TEXT = re.compile(r"[^\x00-\x7f](?:[^A-Za-z\r\n]*[^\x00-\x7f])?")
_KEYWORDS = re.compile(r"(?i)\b(?:keywords?|triggers?|tags) *[:：] *")


def inspect(doc: Document, node: Node) -> NonAscii | None:
    if node.value.isascii():
        return None
    written = doc.text[node.start : node.end]
    foreign = not typography(node.value).isascii()
    odd = next(
        (found for found in _NON_ASCII.finditer(written) if not foreign or _is_foreign(found[0])), None
    )
    run = odd and (_FOREIGN_TEXT.match(written, odd.start()) if foreign else odd)
    # With no such character in the source, it was written as an escape.
    span = Span(node.start + run.start(), node.start + run.end()) if run else node.span
    remedy = Remedy.TYPOGRAPHY
    if foreign:
        english = english_only(node.value)
        remedy = Remedy.REMOVAL if english.isascii() and ascii_letters(english) >= 8 else Remedy.NONE
    return NonAscii(Value(doc.text[span.start : span.end][:200], span), foreign, remedy)


def typography(text: str) -> str:
    text = re.sub(r"(?<=\S)[—―]+(?=\S)", " - ", text)
    return _NON_ASCII.sub(lambda found: _plain(found[0]), re.sub(r"[—―]+", "-", text))


def english_only(text: str) -> str:
    """Drop foreign keywords, glosses in brackets, and the second half of `English | 中文`."""
    return typography(re.sub(r"[^\r\n]+", lambda line: _english_line(line[0]), text))


def _plain(char: str) -> str:
    if char in _PLAIN:
        return _PLAIN[char]
    if char.isspace():
        return " "
    wide = unicodedata.normalize("NFKC", char)
    return wide if unicodedata.east_asian_width(char) == "F" and wide.isascii() else char


def _is_foreign(char: str) -> bool:
    return not typography(char).isascii()


def _english_line(line: str) -> str:
    if not first_foreign(line):
        return line
    keywords = _KEYWORDS.search(line)
    prose, listed = (line[: keywords.end()], line[keywords.end() :]) if keywords else (line, "")
    if first_foreign(listed):
        stop = re.search(r"[.。]? *$", listed)
        items = re.split(r" *[,，、] *", listed[: stop.start() if stop else None])
        kept = [item for item in items if not first_foreign(item)]
        listed = ", ".join(kept) + (stop[0] if stop else "") if kept else listed
    prose = re.sub(
        r" ?[(（][^()（）A-Za-z]*[)）]", lambda found: "" if first_foreign(found[0]) else found[0], prose
    )
    english, bar, other = prose.rpartition(" | ")
    if bar and not keywords and first_foreign(other) and not first_foreign(english):
        prose = english
    return prose + listed
