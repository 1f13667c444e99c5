"""Make a description ASCII: plain typography, and English without the foreign text added to it."""

import re
import unicodedata

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.facts import NonAscii, Remedy, Value
from uds_lsp.subjects.i18n.read_prevailing import has_foreign_words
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
_NON_ASCII = compiled(r"[^\x00-\x7f]")
_FOREIGN_TEXT = compiled(r"[^\x00-\x7f](?:[^A-Za-z\r\n]*[^\x00-\x7f])?")
_WORD = compiled(r"[A-Za-z]+")
_FOREIGN_LETTERS = compiled(r"[^\W\x00-\u024f]+")
_GLOSS = compiled(r" ?[(（][^()（）A-Za-z]*[)）]")
_SECOND_HALF = compiled(
    r" ?[|｜][^|｜A-Za-z]*?(?:(?P<stop>[.!?](?= |$)|[。！？])(?= *(?:[A-Za-z]|$))|(?= *$| [|｜]))"
)
_KEYWORDS = compiled(r"(?i)(?P<label>\b(?:keywords?|triggers?|tags) *[:：] *)(?P<items>.*?)(?=\. |。|\.? *$)")


def inspect(doc: Document, node: Node) -> NonAscii | None:
    """Return the first text in a description that is not ASCII, and how it can be mended."""
    if node.value.isascii():
        return None
    written = doc.text[node.start : node.end]
    foreign = not typography(node.value).isascii()
    is_words = foreign and has_foreign_words(node.value)
    # An emoji before the foreign words is the lesser fault.
    marks = (found for found in _NON_ASCII.finditer(written) if not is_words or found[0].isalpha())
    odd = next((found for found in marks if not foreign or _is_foreign(found[0])), None)
    run = odd and (_FOREIGN_TEXT.match(written, odd.start()) if foreign else odd)
    # With no such character in the source, it was written as an escape.
    span = Span(node.start + run.start(), node.start + run.end()) if run else node.span
    remedy = Remedy.TYPOGRAPHY
    if foreign:
        english = english_only(node.value)
        remedy = Remedy.REMOVAL if english.isascii() and ascii_letters(english) >= 8 else Remedy.NONE
    return NonAscii(Value(doc.text[span.start : span.end][:200], span), foreign, remedy, is_words)


def typography(text: str) -> str:
    """Return text with ASCII in the place of typographic marks. Words that a mark parts stay apart."""
    text = re.sub(r"(?<=\S)[—―]+(?=\S)", " - ", text)
    text = re.sub(r"(?<=[A-Za-z×])\u200b+(?=[A-Za-z×])|(?<=[。、，；！？])(?=[A-Za-z])", " ", text)
    text = re.sub(r"(?<=[A-Za-z])[×•·]|[×•·](?=[A-Za-z])", _spaced, text)
    return _NON_ASCII.sub(lambda found: _plain(found[0]), re.sub(r"[—―]+", "-", text))


def english_only(text: str) -> str:
    """Return text without foreign keywords, glosses in brackets, or the second half of `English | 中文`.

    If that would lose an English word or join two, the text is returned as it is.
    """
    english = typography(re.sub(r"[^\r\n]+", lambda line: _english_line(line[0]), text))
    return english if _WORD.findall(english) == _WORD.findall(typography(text)) else text


def _spaced(mark: re.Match[str]) -> str:
    before, after = mark.string[: mark.start()][-1:], mark.string[mark.end() :][:1]
    return f"{' ' * before.isalnum()}{mark[0]}{' ' * after.isalnum()}"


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
    line = _SECOND_HALF.sub(_without_second_half, _GLOSS.sub(_without_gloss, line))
    return _KEYWORDS.sub(_without_foreign_keywords, line)


def _without_gloss(gloss: re.Match[str]) -> str:
    if not first_foreign(gloss[0]):
        return gloss[0]
    return " " if gloss.start() and gloss.string[gloss.end() :][:1].isalnum() else ""


def _without_second_half(half: re.Match[str]) -> str:
    """Return what stays of ` | 中文。`: the end of its sentence, unless the English has its own."""
    if not first_foreign(half[0]):
        return half[0]
    stop = "" if half.string.endswith((".", "!", "?"), 0, half.start()) else half["stop"] or ""
    return stop + " " * half.string[half.end() :][:1].isalnum()


def _without_foreign_keywords(listed: re.Match[str]) -> str:
    if not first_foreign(listed["items"]):
        return listed[0]
    # An item such as `API 設計` keeps its English.
    items = (
        " ".join(_FOREIGN_LETTERS.sub(" ", item).split()) if first_foreign(item) else item
        for item in re.split(r" *[,，、] *", listed["items"])
    )
    kept = [item for item in items if re.search(r"[A-Za-z\d]", item)]
    return listed["label"] + ", ".join(kept) if kept else listed[0]
