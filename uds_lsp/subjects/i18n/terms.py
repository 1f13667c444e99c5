"""The terms that a translation should use, and where it uses others."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from uds_lsp.base.patterns import compiled
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import chinese
from uds_lsp.subjects.i18n.facts import RegionalTerms, WrongTerm
from uds_lsp.subjects.i18n.glossary import PAGE_NAMES, Term, glossary_of
from uds_lsp.subjects.i18n.regional_words import foreign_words
from uds_lsp.subjects.i18n.rewording import in_heading, scalar_at
from uds_lsp.subjects.i18n.skill_keys import is_for_people
from uds_lsp.syntax.text import Span, covers, line_at
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KATAKANA = r"[\p{Katakana}ー]"
_LETTER = rf"[\w--[{_UNSPACED}\p{{Hangul}}]]"
_QUOTES = ("「」", "『』", "“”", "«»", '""')
# The start of an HTML tag, of a heading's `{#id}` or of a link's anchor, which has not ended yet.
_IN_MARKUP = compiled(r"(?:<[A-Za-z][^<>]*|\{:? ?#[^{}]*|\]\(<?#[^()]*|\]: *#\S*)$")
_SAMPLE = 2000


def terms_for(project: Project, variant: str, locale: str, source: str, translation: str = "") -> list[Term]:
    """Return the terms that bear on translating a text into the file at `variant`, which need not exist.

    They are the glossary's terms that the `source` has, and those that the present `translation` gets wrong.
    """
    glossary = glossary_of(project, locale, project.workspace.place_of(variant))
    lower, regional = source.lower(), foreign_words(locale)
    terms = [
        term
        for term in glossary
        if any(_mentions(lower, name) for name in re.split(r"\s*[()]\s*|(?<=\w{3})/", term.source.lower()))
        or any(word in translation for word in term.avoid)
    ]
    if regional:
        words = dict.fromkeys(regional.pattern.findall(translation))
        terms += [
            Term("", regional.replacements[one], (one,)) for one in words if not _settles(glossary, one)
        ]
    return terms


def wrong_terms(project: Project, doc: Document) -> list[WrongTerm]:
    """Return the words in a variant's text, saved or not, that its glossary or its region does not use."""
    glossary = glossary_of(project, doc.place.locale, doc.place)
    return under_glossary(glossary, regional_terms(doc), doc)


def under_glossary(glossary: list[Term], regional: list[WrongTerm], doc: Document | None) -> list[WrongTerm]:
    """Return the words to avoid in a document, and the `regional` ones that the glossary leaves open."""
    avoided = list(_avoided(glossary, doc)) if doc else []
    taken = [term.span for term in avoided]
    left = [
        term
        for term in regional
        if not (
            _settles(glossary, term.found)
            or covers(taken, term.span.start)
            or covers(taken, term.span.end - 1)
        )
    ]
    return sorted(avoided + left, key=lambda term: term.span)


def read_regional_terms(doc: Document) -> RegionalTerms:
    return RegionalTerms(tuple(regional_terms(doc)))


def regional_terms(doc: Document) -> list[WrongTerm]:
    """Return the words of the other Chinese region in a variant's prose."""
    locale, text = doc.place.locale, doc.text
    if locale.lower() == "zh":  # It names no region, so the script has to.
        sample = "".join(chinese.HAN.findall(text, 0, _SAMPLE * 4))[:_SAMPLE]
        locale = "zh-CN" if chinese.wrong_characters(sample, "zh-TW") else ""
    words = foreign_words(locale)
    if words is None or chinese.is_about_other_script(doc) or not words.pattern.search(text):
        return []
    return [
        WrongTerm(
            Span(*found.span()),
            found[0],
            words.replacements[found[0]],
            in_heading(doc, found.start()),
            words.region,
        )
        for run in chinese.chinese_runs(doc)
        for found in words.pattern.finditer(text, *run.span())
        # A run in the other script is `locale:script-must-match`'s, whose fix changes its words too.
        if not chinese.wrong_characters(run[0], locale)
        and not chinese.is_on_purpose(doc, run)
        and not _is_mentioned(text, Span(*found.span()), words.replacements[found[0]])
        and _is_for_readers(doc, Span(*found.span()))
    ]


def _avoided(glossary: list[Term], doc: Document) -> Iterator[WrongTerm]:
    wanted = {word.casefold(): term.use for term in glossary for word in term.avoid}
    if not wanted or os.path.basename(doc.path) in PAGE_NAMES:
        return
    # The right words take part, so that 程式 to avoid is not found in 程式碼 to use.
    right = {term.use for term in glossary if any(word in term.use.casefold() for word in wanted)}
    pattern = _any_of(frozenset({word for term in glossary for word in term.avoid} | right))
    for span in chinese.prose(doc) if pattern.search(doc.text) else ():
        for found in pattern.finditer(doc.text, span.start, span.end):
            use, at = wanted.get(found[0].casefold(), found[0]), Span(*found.span())
            if found[0][0].isupper() and use.islower():
                use = use.upper() if found[0].isupper() and len(found[0]) > 3 else use[0].upper() + use[1:]
            if use != found[0] and not _is_mentioned(doc.text, at, use) and _is_for_readers(doc, at):
                yield WrongTerm(at, found[0], use, in_heading(doc, at.start))


@lru_cache(maxsize=64)
def _any_of(words: frozenset[str]) -> "regex.Pattern[str]":
    """Return a pattern for any of these as a whole word, as far as its script shows where words end."""

    def whole(word: str) -> str:
        start, end = _joins(word[0]), _joins(word[-1])
        before = {_LETTER: rf"(?<!{_LETTER}|{_LETTER}[./-]|[/@$])", "": ""}.get(start, f"(?<!{start})")
        # Korean joins its particles to a word's end.
        after = {_LETTER: rf"(?!{_LETTER}|[./-]{_LETTER})", _KATAKANA: f"(?!{_KATAKANA})"}.get(end, "")
        return before + regex.escape(word) + after

    return regex.compile("(?V1i)" + "|".join(map(whole, sorted(words, key=lambda word: (-len(word), word)))))


def _joins(char: str) -> str:
    """Return the class of the characters that make one word with this one, or "" if that cannot be told."""
    classes = (_KATAKANA, r"\p{Hangul}", _LETTER)
    return next((one for one in classes if regex.match(f"(?V1){one}", char)), "")


def _mentions(text: str, name: str) -> bool:
    if not name or name not in text:
        return False
    return (
        not name.isascii() or re.search(rf"(?<!\w){re.escape(name)}(?:e?s|e?d|ing)?(?!\w)", text) is not None
    )


def _settles(glossary: list[Term], word: str) -> bool:
    """Say whether the glossary wants a word, or has a replacement of its own for it."""
    return any(word in term.use or word in term.avoid for term in glossary)


def _is_for_readers(doc: Document, span: Span) -> bool:
    """Say whether a word is text that people read, and not a key, an id or a value that a tool acts on."""
    if not doc.in_yaml(span.start):
        line = doc.text[max(0, span.start - 300) : span.start].rpartition("\n")[2]
        return not _IN_MARKUP.search(line) and not doc.markdown.hidden_at(span.start)
    if doc.place.form is Form.MARKDOWN:
        return any(
            is_for_people(key.value) and value.span.holds(span.start) for key, value in doc.header.pairs()
        )
    node = next(filter(None, (scalar_at(top, span.start) for top in doc.yaml.documents)), None)
    return node is not None and not (node.text.isascii() and " " not in node.text)


def _is_mentioned(text: str, span: Span, use: str) -> bool:
    """Say whether a line speaks of a word: it is alone in quotes or a table's cell, near the right one."""
    line = line_at(text, span.start)
    before, after = text[max(line.start, span.start - 200) : span.start], text[span.end : line.end][:200]
    around = before.rstrip()[-1:] + after.lstrip()[:1]
    if around == "||":
        return use in map(str.strip, (before + after).split("|"))
    return around in _QUOTES and use in before + after
