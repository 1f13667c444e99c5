"""Traditional characters in a Simplified Chinese file, and the other way round."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from uds_lsp.base.converters import converter
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.facts import Value, WrongScript
from uds_lsp.subjects.i18n.locales import SIMPLIFIED, TRADITIONAL, chinese_script, subtags
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

HAN = regex.compile(r"[\u3400-\u9fff]+")  # `re` takes milliseconds to compile so wide a range.
# A language is called by its own name, in its own script, in a language switcher and anywhere else.
# So is the word for a language, where a switcher gives it in each one.
_IN_SWITCHER = r"(?:(?<=[/|·] ..)(?= ?[/|·*]|$)|(?= [/|·] ))"
_OWN_NAMES = compiled(
    f"繁體中文|正體中文|简体中文|繁體|简体|日本語|簡體中文|语言{_IN_SWITCHER}|語言{_IN_SWITCHER}", re.M
)
_SWITCHER_LINK = compiled(r"\[[^\[\]\n]{1,20}\]\([^()\s]{0,300}zh[-_](?:tw|cn|hk|han)[^()\s]{0,300}\)", re.I)
_ADDRESS = compiled(r"://[^\s<>()（）「」，。]{1,500}|\[\[[^\[\]|\n]{1,200}")
_FILE_ENDING = compiled(r"[\w/-]{0,100}\.(?:md|png|jpe?g|gif|svg|pdf|html?|ya?ml|json|txt|csv)\b", re.ASCII)
_SHOWN = 8
_REACH = 200


def wrong_script(doc: Document) -> WrongScript | None:
    """Return the characters of the other script in a variant's prose, or None if it has none."""
    if not chinese_script(doc.place.locale) or is_about_other_script(doc):
        return None
    wrong = wrong_characters(_OWN_NAMES.sub("", "".join(HAN.findall(doc.text))), doc.place.locale)
    if not wrong:
        return None
    found = [
        offset
        for han in chinese_runs(doc)
        if not wrong.isdisjoint(han[0]) and not is_on_purpose(doc, han)
        for offset, char in enumerate(han[0], han.start())
        if char in wrong
    ]
    first = tuple(Value(doc.text[offset], Span(offset, offset + 1)) for offset in found[:_SHOWN])
    return WrongScript(len(found), first) if found else None


def is_about_other_script(doc: Document) -> bool:
    """Say whether a file's name makes the other script its subject, as `traditional-chinese.md` may."""
    other = SIMPLIFIED if chinese_script(doc.place.locale) == TRADITIONAL else TRADITIONAL
    return other.lower() in os.path.basename(doc.path).lower()


def chinese_runs(doc: Document) -> "Iterator[regex.Match[str]]":
    """Yield each unbroken run of Chinese characters in a file's prose."""
    for span in prose(doc):
        yield from HAN.finditer(doc.text, span.start, span.end)


def is_on_purpose(doc: Document, han: "regex.Match[str]") -> bool:
    """Say whether this is a file's name, a quotation from the other locale, or a row with both scripts."""
    if _FILE_ENDING.match(doc.text, han.end()):
        return True
    before = doc.text[max(0, han.start() - _REACH) : han.start()].rpartition("\n")[2]
    if not ("|" in before or "「" in before or "“" in before):
        return False
    line = before + doc.text[han.start() : han.end() + _REACH].partition("\n")[0]
    if before.count("「") > before.count("」") or before.count("“") > before.count("”"):
        named = map(chinese_script, re.findall(r"zh-[A-Za-z]+", line))
        if any(script != chinese_script(doc.place.locale) for script in named):
            return True
    if len(before) == _REACH or not before.lstrip().startswith("|"):
        return False
    cells = line.split("|")
    own = cells.pop(before.count("|"))
    wanted = convert("".join(HAN.findall(own)), doc.place.locale)
    # The two may differ in a word here and there, as 回覆 and 回复 do.
    others = ("".join(HAN.findall(cell)) for cell in cells)
    return any(
        len(other) == len(wanted) and sum(map(str.__eq__, other, wanted)) * 3 >= len(wanted) * 2
        for other in others
    )


@lru_cache(maxsize=4096)
def convert(text: str, locale: str, *, words: bool = False) -> str:
    """Return text in a locale's script. `words` also swaps the mainland's words and Taiwan's."""
    if chinese_script(locale) == SIMPLIFIED:
        name = "tw2sp" if words else "t2s"
    elif not {"hk", "mo"}.isdisjoint(subtags(locale)):
        name = "s2hk"
    else:
        name = "s2twp" if words else "s2tw"
    return str(converter(name).convert(text))


def wrong_characters(han: str, locale: str) -> set[str]:
    """Return the characters outside the script's national character set that OpenCC would also change."""
    simplified = chinese_script(locale) == SIMPLIFIED
    charset = "gb2312" if simplified else "cp950"
    if b"?" not in han.encode(charset, "replace"):
        return set()
    outside = set(han).difference(han.encode(charset, "ignore").decode(charset))
    return {
        char
        for char in outside
        if (simplified or char.encode("gb2312", "ignore")) and convert(char, locale) != char
    }


def prose(doc: Document) -> Iterator[Span]:
    """Yield the text without code, paths, language switchers and the names of languages."""
    text = doc.text
    skipped = [
        Span(*found.span())
        for pattern in (_OWN_NAMES, _SWITCHER_LINK, _ADDRESS)
        for found in pattern.finditer(text)
    ]
    skipped += [node.span for key in ("source", "name") if (node := doc.header.get(key))]
    if doc.place.form is Form.MARKDOWN:
        markdown = doc.markdown
        skipped += [*markdown.code_spans, *(fence.span for fence in markdown.fences)]
        skipped += [span for span in markdown.link_targets() if text[span.start] != "#"]
    done = 0
    for span in sorted(skipped):
        if span.start > done:
            yield Span(done, span.start)
        done = max(done, span.end)
    yield Span(done, len(text))
