"""Paths in code spans that lead into a skill's own folders: `references/forms.md`."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.links.facts import Reference
from uds_lsp.syntax.text import Span, covers
from uds_lsp.workspace.document import Document

FOLDERS = ("references", "scripts", "assets")
# How authors write the skill's folder before a path, as `${CLAUDE_SKILL_DIR}/`, `{baseDir}/` or `<skill>/`.
SKILL_FOLDER = r"(?i:(?:\$\{?|\{+|<)[\w -]*(?:skill|base_?dir)[\w -]*(?:\}+|>)?/)"
_PATH = rf"(?:{'|'.join(FOLDERS)})/[^\s`'\"|;,:#()]*"
_IN_CODE = compiled(rf"(?<![^\s`'\"=(@])(?:({SKILL_FOLDER})|\./)?({_PATH})")
_MAYBE = {f"{folder}/": compiled(rf"{folder}/[^\s`'\"|;,:#()]*") for folder in FOLDERS}
_FILE = compiled(r".*/[^/]*\w\.[A-Za-z][\w-]{0,11}")
# Words by which a sentence gives a path as an example, or as a file that is yet to be made.
_NOT_THERE_YET = compiled(
    r"(?i)\b(?:e\.g\b|for (?:example|instance)|examples?\W{0,4}:|such as\b|like `"
    r"|would\b|if (?:it )?(?:exists|present)"
    r"|(?:creat|generat|sav|writ|stor|mov|plac)(?:e|es|ed|ing|ten)\b|(?:add|put|output|emit)s?\b|into `)"
    r"|例如|比如|例えば|例[:：]|예[:：]|예를|创建|建立|生成|保存|作成|생성"
)
_OF_THE_SKILL = compiled(
    r"(?i)\bbundled|\bthis skill|\bincluded\b|\b(?:see|refer to|reference:|template:)[\s*:]*`$"
)
_LISTS_FILES = compiled(
    r"(?i)\W*(?:(?:bundled|additional|available|included|skill|supporting|helper) )?"
    r"(?:resources|assets|scripts|references?|(?:reference )?files)\W*"
)
_ITEM = compiled(r"[ \t]*(?:[-*+]|\d+\.) ")
_NAME = compiled(r"`[\w-]+`|\b\w++(?:-\w++)+|\b\w++(?=['’]s\b|\** skill)")
_NEAR = 200


def possible_paths(text: str) -> set[str]:
    """Return, with no parse, a set that holds every path which `bundled_paths` finds."""
    found = (one for start, pattern in _MAYBE.items() if start in text for one in pattern.finditer(text))
    return {one[0] for one in found if _FILE.fullmatch(one[0])}


def paths_in_code(doc: Document) -> Iterator[re.Match[str]]:
    """Yield each file's path in a code span. Its first group is the skill's folder, if that is written."""
    text = doc.text
    for code in doc.markdown.code_spans if possible_paths(text) else ():
        if text[code.start] == "`":  # The others are indented blocks.
            yield from (
                one for one in _IN_CODE.finditer(text, code.start, code.end) if _FILE.fullmatch(one[2])
            )


def bundled_paths(doc: Document) -> Iterator[Reference]:
    """Yield the paths that the text takes to exist. One that is a link's text is left to that link."""
    markdown = doc.markdown
    links = [link.span for link in markdown.links if link.text]
    starts = [heading.span.start for heading in markdown.all_headings]
    for found in paths_in_code(doc):
        at = found.start()
        if covers(links, at) or markdown.hidden_at(at):
            continue
        reach = max(0, at - _NEAR)
        line = max(reach, doc.text.rfind("\n", reach, at) + 1)
        before = re.split(r"[.!?] +(?=[A-Z])|。", doc.text[line:at])[-1]
        if not found[1] and _NOT_THERE_YET.search(f"{_lead_in(doc.text, line)} {before}"):
            continue
        section = bisect_right(starts, at)
        is_listed = section > 0 and _LISTS_FILES.fullmatch(markdown.all_headings[section - 1].text)
        is_claimed = bool(
            found[1] or _OF_THE_SKILL.search(before) or (is_listed and not re.search(r"\w", before))
        )
        near = _NAME.findall(doc.text, max(0, at - _NEAR), found.end() + _NEAR)
        names = tuple(dict.fromkeys(name.strip("`") for name in near))
        yield Reference(found[2], Span(*found.span(2)), in_code=True, is_claimed=is_claimed, names_near=names)


def _lead_in(text: str, line: int) -> str:
    """Return the sentence that introduces the list which a line is an item of, or "" if there is none."""
    if not _ITEM.match(text, line):
        return ""
    above = reversed(text[max(0, line - 1000) : line].splitlines())
    lead = next((one.rstrip(" *") for one in above if one.strip() and not _ITEM.match(one)), "")
    return lead.rpartition(". ")[2] if lead.endswith((":", "：")) else ""
