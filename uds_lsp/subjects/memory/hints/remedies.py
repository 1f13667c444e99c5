"""Whether the code at a trigger already does what the lesson's good example does."""

import re
from collections.abc import Iterator
from itertools import takewhile

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.subjects.memory.store.triggers import tokens_of
from uds_lsp.syntax.text import Span

# What sets two examples apart whatever their variables are called: a keyword, a call, a member, a named
# argument or an option.
_KEYWORDS = (
    "try|catch|except|finally|with|using|await|async|defer|return|raise|from|throw|const|let|volatile"
    "|instanceof|typeof"
)
_MARK = compiled(
    rf"\b({_KEYWORDS})\b|\b(\w++)(?=\s*\()|(?<=\.)([A-Za-z_]\w*)|(?<=[(,{{])\s*+(\w++)(?=\s*[=:](?!=))"
    r"|(?<!\S)(--?[A-Za-z][\w-]*)|\b([A-Z][A-Z_]{2,})\b|(===|!==|\?\?|\?\.)"
)
_NAMED_ARGUMENT = compiled(r"\b([A-Za-z_]\w+)=(?!=)")
_ADVICE = compiled(r"(?i)(?<!never )(?<!not )(?<!n.t )\b(?:pass|set|use|add|without|needs) .*")
_ASKED_FOR = compiled(
    r"\b(?:without|no|missing|pass|set|specify|give|add|use|needs?)\b(?: \S+){0,3} `?(timeout|encoding)s?\b"
    r"|never times? out|(?:hangs?|waits?) forever|[设設加传傳有带帶].{0,3}(?:timeout|[超逾][时時])"
)
_TOO_COMMON = frozenset(["if", "for", "while", "print", "log", "return", "const", "let", "async", "function"])
_AROUND = frozenset(["try", "catch", "except", "finally"])
_DEFINITION = compiled(r"\s*(?:(?:export|default|async|pub) )*(?:def|class|func|function|fn) ")
_BINARY_MODE = compiled(r"""["'][rwax]\+?b\+?["']""")
# Each project has its own name for the logger, and its own choice of level.
_LOGS, _LOGGER = "logging", re.compile(r"(?i)\b_?log(?:ger|ging)?\.\w+\(")
_CATCHING = compiled(r"(?i)\b(?:catch|rescue|try ?[/-] ?(?:catch|except))\b|捕[获獲捉]")
_CALL = compiled(r"\b(\w{5,})\s*\(")
_RAISING = compiled(
    r"(?i)^(?!.*\b(?:try|catch|caught|except)\b).*"
    r"(?:\b(?:raises|throws|(?:may|can) (?:raise|throw))\b|[抛拋]出)"
)
_LEAKING = compiled(r"(?i)\b(?:leak|clean ?up|tear ?down|behind|keeps running)|[泄洩]漏|清理")
_CLEANUP = compiled(
    r"close|clear|remove|rm|dispose|destroy|release|unsubscribe|cancel|stop|disconnect|unlink"
)
_INJECTION = compiled(r"(?i)inject|xss|escap|注入")
_ESCAPING = compiled(r"(?i)(?:escape|sanitize|quote|encodeURI)\w*\(")
_CHECKING = compiled(r"\?\.|!==? *(?:null|nil)\b|is not None")
_NULL_CHECK = compiled(r"[\w\]] (?:&&|and) ")
_NEAR_LINES, _REACH = 12, 6000


class Remedy:
    """The marks that a lesson's good example has and its bad one lacks, for one of its triggers."""

    def __init__(
        self,
        trigger: str,
        entry: Entry,
        bad: CodeText,
        shown: Span | None,
        good: CodeText,
        in_good: Span | None,
    ) -> None:
        insight, resolution = entry.insight, entry.resolution
        prose = f"{insight}\n{resolution}"
        self._whole = _joined(good.text) if _joined(good.text) not in _joined(bad.text) else ""
        wrong = {*tokens_of(bad.bare), *tokens_of(trigger), *(mark for mark, _ in _marks(bad.bare))}
        new = [(mark, at) for mark, at in _marks(good.bare) if mark not in wrong | _TOO_COMMON]
        # An example also has marks that are beside the point. The lesson's words tell which ones matter.
        said = set(tokens_of(prose))
        said.update([_LOGS] * bool(said & {"log", "logs", "logged", "logger"}))
        new = [(mark, at) for mark, at in new if mark.lstrip("-") in said or mark in _AROUND] or new
        own = good.statement(in_good) if in_good else Span(0, len(good.text))
        catches = _CATCHING.search(resolution) or _RAISING.search(insight)
        catches = catches if wrong.isdisjoint(_AROUND | {"rescue"}) else None
        self.is_guard = bool(catches) or any(mark in ("try", "catch") for mark, _ in new)
        self._is_null_check = bool(_CHECKING.search(good.bare)) and not _CHECKING.search(bad.bare)
        self._is_injection = bool(_INJECTION.search(insight))
        self._advised = set(tokens_of(resolution)) - wrong
        new = [(mark, at) for mark, at in new if mark not in _AROUND]
        self._within = {mark for mark, at in new if own.start <= at < own.end}
        self._near = {mark for mark, _ in new} - self._within
        if in_good:  # A call that wraps the trigger may as well be made a line before or after it.
            self._near |= self._within & set(re.findall(r"(\w+)\s*\(", good.bare.lower()))
        named_calls = self._advised | self._near if _LEAKING.search(prose) else ()
        self._cleanups = set(filter(_CLEANUP.match, named_calls))
        self._opens = ["", *re.findall(r"\w+", trigger.lower())][-1]
        asked = {one or "timeout" for one in _ASKED_FOR.findall(prose.lower())}
        if not good.text:  # "Pass timeout=10" is an example too.
            advice = resolution + "".join(_ADVICE.findall(insight))
            blamed = _NAMED_ARGUMENT.findall(_ADVICE.sub("", insight).lower())
            self._within = asked | set(_NAMED_ARGUMENT.findall(advice.lower())).difference(wrong, blamed)
        before = bad.arguments(shown) if shown else None
        after = good.arguments(in_good) if in_good else None
        longer = before is not None and after and len(after) > len(before)
        named = after and _NAMED_ARGUMENT.match(after[-1].replace(" ", "")) and before
        self._arguments = len(after) if after and longer and not named and after[-1][0] != "{" else 0
        self.is_visible = bool(self._within or self._near or self._arguments)
        self.adds_a_constant = bool(self._arguments and after and after[-1][0] in '"0123456789')
        # It releases what the call takes, or gives an empty call its first argument.
        self.completes_the_call = any(map(_CLEANUP.match, self._cleanups | self._near))
        self.completes_the_call |= before == [] and bool(self._arguments)
        # Nobody records these as a choice: a call without them is wrong.
        self.is_essential = not self._within.isdisjoint(["timeout", "encoding", *said & {"check"}])

    def is_applied(self, code: CodeText, span: Span) -> bool:
        """Say whether the code at a match has the remedy."""
        statement = code.statement(span)
        if self._within and _has_any(code.bare[statement.start : statement.end], self._within):
            return True
        if self._is_null_check and _NULL_CHECK.search(code.bare, statement.start, span.start):
            return True
        arguments = code.arguments(span) or []
        if self._advised.intersection(_CALL.findall(" ".join(arguments).lower())):
            return True  # The lesson says to escape the text, and the argument is `escape(text)`.
        if self._is_injection and _ESCAPING.search(code.bare, span.start, statement.end):
            return True
        if self._is_applied_elsewhere(code, span, arguments):
            return True
        if "SafeLoader" in "".join(arguments):
            return True  # With it, `yaml.load` is `safe_load`.
        if "encoding" in self._within and _BINARY_MODE.search(code.text, span.end, statement.end):
            return True  # A file of bytes cannot be given one.
        if self._arguments and len(arguments) >= self._arguments:
            return True
        if self._opens == "sleep" and any(
            re.match(r"\W*while\b", line) for line in code.enclosing_lines(statement)
        ):
            return True  # It waits for a condition, or before another try.
        if self.is_guard and _is_guarded(code, statement):
            return True
        near = _lines_around(code.text, statement)
        if self._near and _has_any(code.bare[near.start : near.end], self._near):
            return True
        # Elsewhere, an example that has the trigger would only show that another use of it is right.
        scope = statement if _joined(code.text[span.start : span.end]) in self._whole else near
        return bool(self._whole) and self._whole in _joined(code.text[scope.start : scope.end])

    def _is_applied_elsewhere(self, code: CodeText, span: Span, arguments: list[str]) -> bool:
        """Say whether the remedy is where an argument is made, or in the file's cleanup."""
        start = max(0, span.start - _REACH)
        for name in re.findall(r"(?m)^[*.&]*(\w+)$", "\n".join(arguments)) if self._within else ():
            for made in re.compile(rf"\b{name}(?:\.\w+)? *:?=(?!=)").finditer(code.bare, start, span.start):
                own = code.statement(Span(*made.span()))
                if _has_any(code.bare[own.start : own.end], self._within):
                    return True
        if not self._cleanups:
            return False
        # What one method opens another closes, so all that can be told is that the file has as many of each.
        return sum(code.calls[name] for name in self._cleanups) >= max(1, code.calls[self._opens])


def _is_guarded(code: CodeText, statement: Span) -> bool:
    is_chained = ".catch(" in code.bare[statement.start : statement.end]
    return is_chained or any(re.match(r"\W*try\b", line) for line in code.enclosing_lines(statement))


def _joined(text: str) -> str:
    tokens = tokens_of(text.strip().rstrip(";"))
    return f" {' '.join(tokens)} " if tokens else ""


def _marks(code: str) -> Iterator[tuple[str, int]]:
    yield from ((_LOGS, found.end() - 1) for found in _LOGGER.finditer(code))
    for found in _MARK.finditer(code):
        yield found[found.lastindex or 0].lower(), found.end() - 1


def _has_any(code: str, marks: set[str]) -> bool:
    if _LOGS in marks and _LOGGER.search(code):
        return True
    return not marks.isdisjoint(re.findall(r"(?<!\S)--?[\w-]+|\w+|===|!==|\?[?.]", code.lower()))


def _lines_around(text: str, statement: Span) -> Span:
    """Return the lines near a statement, up to the next definition, which has its own remedies."""

    def length(lines: list[str]) -> int:
        return sum(map(len, takewhile(lambda line: not _DEFINITION.match(line), lines[:_NEAR_LINES])))

    above = text[max(0, statement.start - _REACH) : statement.start].splitlines(keepends=True)
    below = text[statement.end : statement.end + _REACH].splitlines(keepends=True)
    return Span(statement.start - length(above[::-1]), statement.end + length(below))
