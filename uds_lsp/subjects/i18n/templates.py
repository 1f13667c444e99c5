"""Output templates: the one layer of an instruction file that sets the language of an AI's answers."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n import scripts
from uds_lsp.subjects.i18n.facts import EnglishTemplates, ForeignTemplates, Template
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.locale_names import language_of
from uds_lsp.workspace.resemblance import is_only_english
from uds_lsp.workspace.roles import Form, Genre, Role, place_of

PROSE = frozenset(
    [
        "markdown",
        "md",
        "gfm",
        "text",
        "txt",
        "plain",
        "plaintext",
        "output",
        "response",
        "template",
        "example",
        "prompt",
        "message",
        "reply",
    ]
)
# In a manual, a fence with one of these tags shows what a program prints, which stays as it is.
_PROGRAM_OUTPUT = frozenset(["text", "txt", "plain", "plaintext", "output", "response", "message", "example"])
_SHOWS_SYNTAX = compiled(r":::|\{[{%]|</?[!A-Za-z][^<>]*[-/\"]>|</\w|\$[^$\n]+\$|\]\(|\[[!^]")
_FOR_AI = frozenset(["agents", "commands", "rules", "prompts", "instructions", "contexts", "workflows"])
_ABOUT_ENGLISH = compiled(r"(?i)(?:^|[-_.])(?:english|bilingual)[-_.]")
# What stays English inside a template: its own frontmatter and fences, and a tool's messages.
_QUOTED = compiled(
    r"(?m)\A\s*---[ \t]*\r?\n(?:[\w-]+:.*\n(?:[ \t].*\n)*)+---|^[ \t]*\\?```\w(?s:.*?)(?:```|\Z)"
    r"|^[ \t]*(?:\$ |(?i:error|warning|panic|fatal)(?:\[\w+\])?: (?:[A-Z]+\d|[a-z])"
    r"|(?:\w: )?\S{1,200}\.\w+:\d+:).*"
)
_TEMPLATE_KEY = compiled(r"template|example|^(?:output|response)s?$", re.IGNORECASE)
_MAYBE_TEMPLATE_KEYS = [
    *(compiled(rf"{word}[^\n:]{{0,200}}+:") for word in ("template", "example")),
    *(compiled(rf"""{word}s?["']?[ \t]*:""") for word in ("output", "response")),
    compiled(r"\?(?<!\S\?)\s"),  # A key of the long form, which may have its colon on another line.
]
_BLOCK_HEADER = compiled(r"[|>][-+0-9]*[ \t]*[#\r\n]")
_LATIN_WORD = compiled(r"[A-Za-z]+")
_NOT_WORDS = compiled(r"`[^`\n]*`|https?://\S+")
_FUNCTION_WORD = compiled(r"\b(?:the|an?|is|are|was|to|of|you|your|we|that|this|with|for|be|will|and|in)\b")
_SENTENCE = compiled(r"(?<![\w/.-])(?:[A-Za-z][a-z']*,? ){4,12}[A-Za-z][a-z']*")
_MOSTLY_FOREIGN_LINES = 3


def read_foreign_templates(doc: Document) -> ForeignTemplates | None:
    found = tuple(in_canonical(doc) if doc.place.role is Role.CANONICAL else in_sections(doc))
    return ForeignTemplates(found) if found else None


def read_english_templates(doc: Document) -> EnglishTemplates | None:
    found = tuple(in_variant(doc))
    return EnglishTemplates(found) if found else None


def in_canonical(doc: Document) -> Iterator[Template]:
    """Yield a canonical file's templates that are not in English."""
    if doc.text.isascii() or not _may_have_templates(doc):
        return
    for span in _templates(doc):
        if (at := _foreign(doc.text, span)) and not _is_about_a_language(doc):
            yield Template(at, "English")


def _is_about_a_language(doc: Document) -> bool:
    parts = doc.name.split("/")[-2:]
    return any(scripts.subject_language(part) or "bilingual" in part.lower() for part in parts)


def in_variant(doc: Document) -> Iterator[Template]:
    """Yield a variant's templates that are still in English."""
    if not _may_have_templates(doc) or _ABOUT_ENGLISH.search(os.path.basename(doc.path)):
        return
    is_manual = not _instructs(doc)
    for span in _templates(doc, PROSE - _PROGRAM_OUTPUT if is_manual else PROSE):
        if is_manual and _SHOWS_SYNTAX.search(doc.text, span.start, span.end):
            continue
        if at := _untranslated(doc.text, span, doc.place.locale):
            yield Template(at, doc.place.locale)


def _instructs(doc: Document) -> bool:
    """Say whether a variant is written for an AI, and is not a page of a manual."""
    place = doc.place
    if place.carries_source or place.under_skills or place.genre is not Genre.OTHER:
        return True
    folders = os.path.dirname(place.mirror).removeprefix(doc.base).lower().split(os.sep)
    return place_of(place.mirror, doc.base).role is Role.ROOT_INSTRUCTIONS or not _FOR_AI.isdisjoint(folders)


def in_sections(doc: Document) -> Iterator[Template]:
    """Yield a root instruction file's templates that are not in the language their heading names."""
    if not _may_have_templates(doc):
        return
    starts, sections = [0], [("", "")]
    level = 0
    for heading in doc.markdown.headings():
        if language := scripts.language_called(heading.text[:80]):
            level = heading.level
        elif heading.level > level:
            continue
        starts.append(heading.span.start)
        sections.append((language, heading.text))
    for span in _templates(doc):
        language, title = sections[bisect_right(starts, span.start) - 1]
        if language and (
            at := _foreign(doc.text, span) if language == "en" else _untranslated(doc.text, span, language)
        ):
            yield Template(at, title)


def _may_have_templates(doc: Document) -> bool:
    """Say whether a file may have a template. The many with no tagged prose fence are spared a parse."""
    if doc.place.form is Form.YAML:
        if not _BLOCK_HEADER.search(doc.text):
            return False
        lower = doc.text.lower()
        keys = [found.start() for pattern in _MAYBE_TEMPLATE_KEYS if (found := pattern.search(lower))]
        return bool(keys) and _BLOCK_HEADER.search(lower, min(keys)) is not None
    tags = (
        re.findall(rf"{mark}[ \t]*([A-Za-z]+)", doc.text) for mark in ("```", "~~~") if mark[0] in doc.text
    )
    return any(not PROSE.isdisjoint(map(str.lower, found)) for found in tags)


def _templates(doc: Document, languages: frozenset[str] = PROSE) -> Iterator[Span]:
    if doc.place.form is Form.YAML:
        yield from _blocks(doc, doc.header, wanted=False)
    else:
        yield from (fence.content for fence in doc.markdown.fences if fence.language in languages)


def _blocks(doc: Document, node: Node, *, wanted: bool) -> Iterator[Span]:
    if node.kind == "map":
        for key, value in node.pairs():
            if (value.items or value.style in ("|", ">")) and not _names_language(key.value):
                yield from _blocks(doc, value, wanted=wanted or bool(_TEMPLATE_KEY.search(key.value)))
    elif node.kind == "list":
        for item in node.items:
            yield from _blocks(doc, item, wanted=wanted)
    elif wanted and node.style in ("|", ">") and not _is_code(node.value):
        yield Span(line_at(doc.text, node.start).end, node.end)


@lru_cache(maxsize=4096)
def _names_language(key: str) -> bool:
    """Say whether a name tells that its text is not English, as `example_zh` and `bilingual` do."""
    return (
        re.search(r"(?i)bilingual|chinese|japanese|korean|(?:^|[-_])(?:zh|ja|ko|ru)(?:$|[-_])", key)
        is not None
    )


def _is_code(block: str) -> bool:
    lines = [line.strip() for line in block.split("\n") if line.strip()]
    return sum(line.endswith(("{", "}", ";", "});")) or line.startswith("//") for line in lines) * 4 > len(
        lines
    )


def _foreign(text: str, span: Span) -> Span | None:
    """Return where the non-English text starts, if a template is in another language."""
    block = text[span.start : span.end]
    if block.isascii() or not scripts.first_foreign(block):
        return None
    lines = _without_bilingual(block, span.start)
    foreign = [
        (start, line, *scripts.foreign_size(line)) for start, line in lines if scripts.first_foreign(line)
    ]
    mostly = [one for one in foreign if one[3] > len(_LATIN_WORD.findall(_NOT_WORDS.sub("", one[1])))]
    english = sum(scripts.ascii_letters(line) for _, line in lines)
    if len(mostly) < _MOSTLY_FOREIGN_LINES and sum(letters for _, _, letters, _ in foreign) <= english:
        return None
    start, line, _, _ = (mostly or foreign)[0]
    runs = scripts.foreign_runs(line)
    return Span(start + runs[0].start(), start + runs[-1].end())


def _without_bilingual(block: str, base: int) -> list[tuple[int, str]]:
    """Return the lines with their offsets, less those that give the same thing in English too."""
    kept = []
    declared = False  # After an `English | 中文` line, a translation may also stand below its English.
    untranslated = 0
    for found in re.finditer(r"[^\r\n]+", block):
        line = found[0]
        if not scripts.first_foreign(line):
            untranslated = untranslated + 1 if len(_LATIN_WORD.findall(line)) > 2 else 0
        elif _bilingual(line):
            declared, untranslated = True, 0
            continue
        elif declared and untranslated:
            untranslated -= 1
            continue
        kept.append((base + found.start(), line))
    return kept


def _bilingual(line: str) -> bool:
    """Say whether a line is `English | 中文` or `English / 中文`. In a table row, each cell must be."""
    if line.lstrip(" >").startswith("|"):
        return all(_bilingual(cell) for cell in line.split("|") if scripts.first_foreign(cell))
    halves = re.split(r"\|| / ", line, maxsplit=1)
    english = [half for half in halves if not scripts.first_foreign(half)]
    return len(halves) == 2 and bool(english) and scripts.ascii_letters(english[0]) > 2


def _untranslated(text: str, span: Span, locale: str) -> Span | None:
    """Return the first sentence of a template that has English sentences and no word of the locale's."""
    script = scripts.own_script(locale)
    if language_of(locale) == "en" or (script and script.search(text, span.start, span.end)):
        return None
    block = text[span.start : span.end]
    for pattern in (_QUOTED, _NOT_WORDS):
        block = pattern.sub(lambda found: "\0" * len(found[0]), block)
    if script is None and not is_only_english(block):
        return None
    for found in _SENTENCE.finditer(block):
        if _FUNCTION_WORD.search(found[0]):
            line = line_at(text, span.start + found.start())
            return Span(span.start + found.start(), line.end)
    return None
