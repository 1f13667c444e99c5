"""Which parts of a source file are comments, strings and imports.

Patterns do this where a parser would, since hints are for every language and follow every keystroke.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Literal

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Span, without_lone_cr

Part = Literal["code", "comment", "string", "import"]

# What is never closed runs to the end of its line or of the file, so that no stretch is scanned twice.
_BLOCK, _SLASHES, _HASH = r"/\*[\s\S]*?(?:\*/|\Z)", r"//.*", r"#(?<![^\s;]#).*"
_MARKUP = r"<!--[\s\S]*?(?:-->|\Z)"
_DOUBLE, _SINGLE = r'"(?:[^"\\\n]|\\\r?[\s\S])*+"?', r"'(?:[^'\\\n]|\\\r?[\s\S])*+'?"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"  # A lone quote may be a lifetime or a prime.
_TRIPLE = r'"""(?:[^\\]|\\[\s\S])*?(?:"""|\Z)' + r"|'''(?:[^\\]|\\[\s\S])*?(?:'''|\Z)"
_TEMPLATE = r"`(?:[^`\\$]|\\[\s\S]|\$\{(?:[^{}]|\{[^{}]*+\})*+\}|\$)*+`?"
_PATTERN = (
    r"/(?:(?<=[(,=:!&|\[]/)|(?<=[(,=:!&|?n] /))(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,80}+\]){1,300}+/"
)
_RAW = r'r(?<![^\Wb]r)(?P<fence>#*)"[\s\S]*?(?:"(?P=fence)|\Z)'
_HERE_DOCUMENT = r"""<<[-~]? ?["']?(?P<end>[A-Z_]{2,})\b[\s\S]*?(?:\n[ \t]*(?P=end)\b|\Z)"""
_QUOTES = f"{_DOUBLE}|{_SINGLE}"
_NO_APOSTROPHE = r"'(?!(?<=\w')(?:t|s|re|ll|ve|m|d) )" + _SINGLE[1:]  # JSX may have "don't" in its text.
_C_COMMENTS = f"{_SLASHES}|{_BLOCK}"
# For the languages of each family: what a comment is, and what a string is.
_FAMILIES = {
    "python": ("#.*", f"{_TRIPLE}|{_QUOTES}"),
    "javascript typescript": (_C_COMMENTS, f"{_DOUBLE}|{_NO_APOSTROPHE}|{_TEMPLATE}|{_PATTERN}"),
    "vue svelte html": (rf"/(?<!:/)/.*|{_BLOCK}|{_MARKUP}", rf"(?<=[\s(,\[])(?:{_QUOTES})|{_TEMPLATE}"),
    "go": (_C_COMMENTS, f"{_DOUBLE}|{_CHARACTER}|`[^`]*`"),
    "rust": (_C_COMMENTS, rf'{_RAW}|"(?:[^"\\]|\\[\s\S])*+"?|{_CHARACTER}'),
    "java kotlin scala c c++ c# f# swift objective-c cu zig v": (
        _C_COMMENTS,
        f"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}",
    ),
    "dart groovy gradle jenkinsfile sol proto": (_C_COMMENTS, f"{_TRIPLE}|{_QUOTES}"),
    "php terraform nix": (rf"{_C_COMMENTS}|#(?!\[).*", _QUOTES),
    "css": (rf"/(?<![:(]/)/.*|{_BLOCK}", _QUOTES),
    "ruby perl r julia elixir nim powershell graphql": (_HASH, f"{_HERE_DOCUMENT}|{_TRIPLE}|{_QUOTES}"),
    "sql": (f"--.*|{_BLOCK}", _SINGLE),
    "lua": (r"--\[\[[\s\S]*?(?:\]\]|\Z)|--.*", _QUOTES),
    "haskell elm": (r"\{-[\s\S]*?(?:-\}|\Z)|--.*", _DOUBLE),
    "ocaml": (r"\(\*[\s\S]*?(?:\*\)|\Z)", _DOUBLE),
    "clojure assembly": (";.*", _DOUBLE),
    "erlang": ("%.*", _DOUBLE),
    "shell": (_HASH, rf"{_HERE_DOCUMENT}|(?<![\w\\])(?:{_QUOTES})"),
    # In these, what stands in quotes is as much a command or a setting as what does not.
    "yaml toml dockerfile makefile justfile cmake": (_HASH, "(?!)"),
}
_SYNTAX = {name: syntax for names, syntax in _FAMILIES.items() for name in names.split()}
_NAMES = r"(?:\([^()]*\)|\{[^{}]*\})"
_IMPORT = (
    r"(?m)\n[ \t]*+(?=[cefilpruv#])(?:"
    rf"(?:from [\w.]+ )?import\b(?![.(])(?:{_NAMES}|\\\r?\n|[^\n;])*"
    r"|export (?:type )?(?:\*|\{[^{}]*\})[^\n;]* from\b.*"
    r"|(?:pub(?:\(\w+\))? )?use [\w:\\]+(?:[:{][^;]{0,2000}| as \w+)?;"
    r"|using (?:static |namespace )?[\w.:]+;|extern crate .*|#\s*(?:include|import)\b.*"
    r"|(?:require|include)(?:_relative|_once)? +['\"].*"
    r"|(?:const|let|var|local) +(?:\{[^{}]*\}|[\w$]+) *= *(?:require|await import)\([^()]*\)[\w.]*(?=;|\s*$)"
    r")"
)
_CALLED = compiled(r"(?P<name>[^(\n]*?)(?:!|(?:::)?<[^()\n]*>)? *\(")
_CHAINED = compiled(r"[ \t]*\??\.\w")
_CLOSING = compiled(r"\s*(?:\)|\}(?::.*)?\))")
_REACH = 2000  # How far a bracket's partner is looked for.
_BLOCK_REACH = 6000


def has_syntax(language: str) -> bool:
    """Say whether we can tell code from comments in a language. In any other text, all of it counts."""
    return language in _SYNTAX


@cache
def _lexer(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the pattern of a comment or a string, and that of a comment."""
    comment, string = _SYNTAX[language]
    # With no group around them, the engine skips to the marks that can begin one, which is much quicker.
    return re.compile(f"{comment}|{string}"), re.compile(comment)


class CodeText:
    def __init__(self, text: str, language: str, name: str = "") -> None:
        self.text = text = without_lone_cr(text)
        self.name = name
        self._inert: list[tuple[int, int, Part]] = []
        either, comment = _lexer(language)
        for found in either.finditer(text):
            start, end = found.span()
            if text[start] not in "\"'`" and comment.match(text, start):
                self._inert.append((start, end, "comment"))
                continue
            has_code = "{" in found[0] or "$" in found[0]
            for inner in re.finditer(_interpolation(language, text, start), found[0]) if has_code else ():
                self._inert.append((start, found.start() + inner.start(), "string"))
                start = found.start() + inner.end()
            self._inert.append((start, end, "string"))
        self._starts = [start for start, _, _ in self._inert]

    @cached_property
    def bare(self) -> str:
        """The text with spaces for its comments and quotation marks for its strings. Offsets stay."""
        return self._masked(self.text, {"comment": " ", "string": '"'})

    @cached_property
    def quoted(self) -> str:
        """The text with one kind of quotation mark."""
        return self.text.replace("'", '"')

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    @cached_property
    def plain(self) -> str:
        """That text with spaces for its comments."""
        return self._masked(self.quoted, {"comment": " "})

    def _masked(self, text: str, marks: dict[Part, str]) -> str:
        pieces, done = list[str](), 0
        for start, end, part in self._inert:
            if part in marks:
                pieces += (text[done:start], marks[part] * (end - start))
                done = end
        return "".join(pieces) + text[done:]

    @cached_property
    def _imports(self) -> list[Span]:
        return [Span(one.start(), one.end() - 1) for one in re.finditer(_IMPORT, f"\n{self.bare}")]

    def part_at(self, offset: int) -> Part:
        """Return what a place is in. A comment's or a string's own first mark counts as code."""
        index = bisect_right(self._starts, offset - 1) - 1
        if index >= 0 and offset < self._inert[index][1]:
            return self._inert[index][2]
        return "import" if any(one.start <= offset < one.end for one in self._imports) else "code"

    def opener(self, offset: int) -> int:
        """Return where the innermost bracket around a place opens, or -1."""
        depth, start = 0, max(0, offset - _REACH)
        for found in reversed(list(re.finditer(r"[][(){}]", self.bare[start:offset]))):
            depth += 1 if found[0] in ")]}" else -1
            if depth < 0:
                return start + found.start()
        return -1

    def statement(self, span: Span) -> Span:
        """Return a match's line, with the lines that its brackets and its chain of calls take."""
        earliest = max(0, span.start - _REACH)  # Minified code is all one line.
        depth, start = 0, max(earliest, self.bare.rfind("\n", earliest, span.start) + 1)
        while start > earliest and _CHAINED.match(self.bare, start):
            start = max(earliest, self.bare.rfind("\n", earliest, start - 1) + 1)
        for found in re.finditer(r"[][(){}]|\n(?!\s*\??\.\w)", self.bare[span.start : span.start + _REACH]):
            if found[0] == "\n" and depth <= 0:
                return Span(start, span.start + found.start())
            depth = max(0, depth + (found[0] in "([{") - (found[0] in ")]}"))
        return Span(start, min(len(self.bare), span.start + _REACH))

    def closed(self, start: int) -> int:
        """Return where the bracket that is open at a place ends."""
        depth = 1
        for found in re.compile(r"[][(){}]").finditer(self.bare, start, start + _REACH):
            depth += 1 if found[0] in "([{" else -1
            if not depth:
                return found.end()
        return start

    def values_of(self, name: str, span: Span) -> list[str]:
        """Return the assignments to a variable shortly before a match, each from its operator on."""
        setting = re.compile(rf"\b{name}\b(?:, *\w+|: *[\w\[\]]+)? *(?=[:+]?=(?!=))")
        made = setting.finditer(self.bare, max(0, span.start - _REACH), span.start)
        return [self.bare[one.end() : self.statement(Span(*one.span())).end] for one in made]

    def heads(self, statement: Span) -> Iterator[Span]:
        """Yield each line above a statement that is indented less than the last, the nearest first."""
        end = statement.start
        depth = _indent(self.bare[end : statement.end])
        for line in reversed(self.bare[max(0, end - _BLOCK_REACH) : end].splitlines(keepends=True)):
            end -= len(line)
            if line.strip() and (indent := _indent(line)) < depth:
                # The end of a header of several lines leads on to its start.
                depth = indent + bool(_CLOSING.match(line))
                yield Span(end, end + len(line.rstrip()))

    def block_end(self, start: int) -> int:
        """Return where the line that starts here ends, with all that is indented under it."""
        first, *rest = self.bare[start : start + _BLOCK_REACH].split("\n")
        end = reached = start + len(first)
        for line in rest:
            reached += len(line) + 1
            if line.strip():
                if _indent(line) <= _indent(first) and not _CLOSING.match(line):
                    break
                end = reached
        return end

    def arguments(self, span: Span) -> list[str] | None:
        """Return the arguments of the call that a match is or begins, or None if it is no call."""
        opening = _CALLED.match(self.bare, span.start, span.end + 80)
        if not opening or opening.end("name") > span.end:
            return None
        start, depth, found = opening.end(), 0, list[str]()
        for mark in re.compile(r"[][(){},]").finditer(self.bare, start, start + _REACH):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if depth < 0 or (depth == 0 and mark[0] == ","):
                found.append(self.bare[start : mark.start()].strip())
                start = mark.end()
            if depth < 0:
                break
        return list(filter(None, found))


def _interpolation(language: str, text: str, start: int) -> str:
    """Return the pattern of the code inside the string that starts here."""
    if language == "shell" and text[start] == '"':
        return r"\$\([^()]*\)"
    if language == "python" and re.search(r"(?i)\b(?:fr?|rf)$", text[max(0, start - 3) : start]):
        return r"(?<!\{)\{[^{}\n'\"]+\}"
    return r"\$\{[^{}`'\"]*\}" if text[start] == "`" and language != "go" else "(?!)"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
