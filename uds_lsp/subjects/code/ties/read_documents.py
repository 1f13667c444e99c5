"""Read the paths and the names of functions that a document holds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.ties.facts import NamedPath, PathFacts, Setting, SymbolFacts
from uds_lsp.syntax.markdown import Markdown
from uds_lsp.syntax.text import line_at
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, form_of

_LONGEST = 300
_SECTION = 3000  # How far above a path its heading is sought.
_DATA_ENDINGS = ("json", "jsonc", "txt", "xml", "ini", "cfg", "csv", "prisma", "properties", "tmpl")
# A search that starts at a literal is many times as fast, so we find where a path ends and go back.
_FILE_END = compiled(r"\.([A-Za-z][A-Za-z0-9]{0,9}+)(?![A-Za-z0-9_/(-]|\.[A-Za-z0-9])")
_FOLDER_END = compiled(
    r"/(?<=\w/)(?:(?:\*\*/)?\*++(?:\.\w++)?(?![\w/.*-])|(?=[\s`,;)\]\"'，、）]|\.\s|\Z))"
    r"|/(?P<last>[\w-]++)(?=`)"
)
# These match the text reversed. Segments such as `[id]` and `(auth)` are real folders in web frameworks.
_BACKWARDS = compiled(
    r"(?:[\w.@+~$*/\\-]|\]{1,2}[\w.]+\[{1,2}(?=/)|(?<=/)\)[\w-]+\((?=/)|[>}][\w|, -]*[<{])*+"
)
_NO_PATH = compiled(r"[<>{}*]|^[~$]|//|(?:^|/)\.\.\./")
_SYMBOL = compiled(r"(?:::?|#)((?!L\d)[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*)", re.ASCII)
_BEFORE_DESTINATION = compiled(r"""(?:\]\(<?|\]: *<?|\[\[|(?:href|src)=["']?)\Z""")
EXAMPLE_WORDS = compiled(
    r"(?i)\b(?:e\.g\.|eg\.|examples?\b|such as|for instance|suppose|imagine|(?-i:GIVEN|Given)\b)"
    r"|例如|範例|范例|示例|比如"
)
_SCRIPTS = (".sh", ".bash", ".ps1", ".bat")
_RUN_WORDS = compiled(
    r"(?i)\b(?:run|runs|pass(?:es|ed)?|verify|bash|sh) |\brun\.|pass\b|通過|通过|執行|执行|运行|\./"
)
_LEFT_ALONE = compiled(r"(?i)no changes? (?:to|in)|non-?goal|out of scope|not in scope|不在範圍|不在范围")
# What a test runner, a compiler, a linter or a traceback prints about a file.
_LOGGED = compiled(
    r"^\s*+(?:(?:ERROR|FAIL(?:ED)?|PASS(?:ED)?|SKIPPED|XFAIL) +[\[\w.]\S*[\]/.]|File \"|at .*:\d+:\d+\)?\s*$"
    r"|\S+(?:(?::\d+){1,2}|\(\d+,\d+\)):? +(?:- )?(?:error|warning|note|[A-Z]+\d+)\b"
    r"|\S+ +(?:PASSED|FAILED|SKIPPED|ERROR)\b|\S+ [.sFEx]+ +\[ *\d+%\])"
)
_BRANCH = compiled(r"(?m)^(?P<lead>[ │|\t]*(?:[├└]─+|[|`+\\]--+) *)?(?P<name>[\w.@/\[\]()-]+)")
_IN_BACKTICKS = compiled(r"`(?:[\w$]+\.)*?([A-Za-z_$][\w$]{2,80})(?:\([^`\n]{0,200})?`", re.ASCII)
_CALLED = compiled(r"\b(?:class +([A-Z]\w{2,80})|([A-Za-z_]\w{2,80}+)\()", re.ASCII)


def read_paths(doc: Document) -> PathFacts | None:
    if doc.place.form not in (Form.MARKDOWN, Form.YAML):
        return None
    markdown = doc.markdown if doc.place.form is Form.MARKDOWN else None
    found = {named.start: named for named in _written_paths(doc.text, markdown)}
    if markdown and ("─ " in doc.text or "-- " in doc.text):
        found |= {named.start: named for named in _drawn_paths(markdown)}
    return PathFacts(tuple(found[start] for start in sorted(found))) if found else None


def read_symbols(doc: Document) -> SymbolFacts | None:
    if doc.place.form is not Form.MARKDOWN:
        return None
    facts, markdown = SymbolFacts({}, {}), doc.markdown
    for pattern in (_IN_BACKTICKS, _CALLED):
        for found in pattern.finditer(doc.text):
            group = found.lastindex or 1
            name, start = found[group], found.start(group)
            if name not in facts.in_prose and not markdown.hidden_at(start):
                (facts.in_fences if markdown.in_fence(start) else facts.in_prose).setdefault(name, start)
    return facts if facts.in_prose or facts.in_fences else None


def path_before(text: str, end: int) -> int | None:
    """Return where the path that ends here starts, or None if it is a placeholder or not this project's."""
    found = _BACKWARDS.match(text[max(0, end - _LONGEST) : end][::-1])
    start = end - found.end() if found else end
    written = text[start:end]
    if not written.isascii() and text[start - 1 : start] != "`":  # Chinese prose has no spaces.
        start += len(re.sub(r"[ -~]*\Z", "", written.partition("/")[0]))
    start = end - len(text[start:end].lstrip("*"))  # Emphasis.
    if start == end or (text[start] == "." and text[start - 1 : start] == "*"):
        return None
    elsewhere = text[start - 1 : start] in (":", "#") and text[max(0, start - 2) : start - 1].isalnum()
    return None if elsewhere or _NO_PATH.search(text[start:end]) else start


def _written_paths(text: str, markdown: Markdown | None) -> Iterator[NamedPath]:
    for found in _FILE_END.finditer(text):
        form = _form_of_ending(found[1])
        if form and (start := path_before(text, found.end())) is not None and start < found.start():
            path = text[start : found.end()].replace("\\_", "_").replace("\\", "/")
            if form is Form.CODE or "/" in path:
                setting = _setting(text, start, markdown)
                symbol = _SYMBOL.match(text, found.end())
                name = re.sub("::|#", ".", symbol[1]) if symbol and form is Form.CODE else ""
                if setting in (Setting.PROSE, Setting.FENCE) and _is_run(text, path, start):
                    setting = Setting.ASIDE
                if setting is not None:
                    yield NamedPath(path, start, found.end(), setting, name)
    for found in _FOLDER_END.finditer(text):
        end = found.end() if found["last"] else found.start() + 1
        if (start := path_before(text, end)) is not None:
            setting = _setting(text, start, markdown)
            # In a fence, a folder is mostly the top of a drawing that shows a few of its files.
            if setting is not None and setting is not Setting.FENCE:
                yield NamedPath(text[start:end], start, end, setting)


def _is_run(text: str, path: str, start: int) -> bool:
    if not path.endswith(_SCRIPTS):
        return False
    before, after = text[max(0, start - 80) : start], text[start : start + 200]
    line = before.rpartition("\n")[2] + after.splitlines()[0]
    return _RUN_WORDS.search(line + " ") is not None


@lru_cache(maxsize=1024)
def _form_of_ending(ending: str) -> Form | None:
    form = form_of(f"name.{ending}")
    return form if form is not Form.OTHER or ending in _DATA_ENDINGS else None


def _setting(text: str, start: int, markdown: Markdown | None) -> Setting | None:
    """Return where a path stands, or None if a reader does not see it."""
    if markdown and markdown.in_fence(start):
        line = line_at(text, start)
        return Setting.ASIDE if _LOGGED.search(text[line.start : line.end][:_LONGEST]) else Setting.FENCE
    if markdown and markdown.hidden_at(start):
        return None
    before = text[max(0, start - 80) : start].rpartition("\n")[2]
    if before.endswith(("(", "<", " ", "[", '"', "'", "=", ":")) and _BEFORE_DESTINATION.search(before[-8:]):
        return Setting.LINK
    if EXAMPLE_WORDS.search(before):
        return Setting.EXAMPLE
    heading = text.rfind("\n#", max(0, start - _SECTION), start) + 1
    above = text[heading : heading + 80].partition("\n")[0] if heading else ""
    return Setting.ASIDE if _LEFT_ALONE.search(f"{above} {before}") else Setting.PROSE


def _drawn_paths(markdown: Markdown) -> Iterator[NamedPath]:
    """Yield the files in drawings of folders, each with the folders that the drawing puts above it."""
    for fence in markdown.fences:
        above: list[tuple[int, str]] = []  # Each folder with its indentation.
        drawing = markdown.text[fence.span.start : fence.span.end]
        for found in _BRANCH.finditer(drawing) if "─ " in drawing or "-- " in drawing else ():
            depth, name = len(found["lead"] or ""), found["name"]
            above = [folder for folder in above if folder[0] < depth]
            if name.endswith("/") or "." not in name[1:]:
                above.append((depth, name.rstrip("/")))
            elif depth and above:
                path = "/".join([*(folder for _, folder in above), name])
                start = fence.span.start + found.start("name")
                yield NamedPath(path, start, start + len(name), Setting.TREE)
