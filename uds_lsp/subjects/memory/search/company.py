"""What stands beside a trigger in the bad example as a part of the fault, and so must at a match too."""

import re

from uds_lsp.index.search.words import forms
from uds_lsp.subjects.memory.search.code_text import CodeText
from uds_lsp.syntax.text import Span

# A trigger of these words and of signs alone, as `==` or `len(`, is too common to be a fault by itself.
_COMMON_WORDS = """
const dict else err error false for get if in len let list map message new none not null of return self set
str this true var while
"""
_COMMON_METHODS = "add all clear close count create delete filter first get save send set update"
_COMMON, _ANYONES = frozenset(_COMMON_WORDS.split()), frozenset(_COMMON_METHODS.split())
_CALLS = re.compile(r"\b([A-Za-z_]\w{2,})\s*\(")
_CALLEE = re.compile(r"([A-Za-z_]\w*)\(\s*(?:\{[^(){}]*)?$")
_FOR_IN = re.compile(r"(?i)\bfor\W{1,3}in\b")
# Signs that no variable's name changes. Where the two examples differ in one, that is the lesson.
_SIGNS = [
    re.compile(one)
    for one in (r"\b_\s*(?::?=|,)", r"\braise\b[\s\S]*\bfrom\b", r"\[\.\.\.", r"(?i)\bnull\s*=\s*true")
]
_NOTHING = re.compile(r"[ \t]*(?:(?:nil|null|None|undefined)\b|[;\r\n]|\Z)")
_SHORTEST_WORD, _REACH = 4, 250


class Company:
    def __init__(self, trigger: str, shown: Span | None, bad: CodeText, good: CodeText, insight: str) -> None:
        """`shown` is the place in the bad example of this trigger, or else of another of the lesson's."""
        self._needs_in = bool(_FOR_IN.search(insight)) and trigger.startswith("for")
        self._calls, self._words, self._callee = set[str](), set[str](), ""
        self._signs: list[tuple[re.Pattern[str], bool]] = []
        self._needs_operand, self._members = False, set[str]()
        if not shown:
            return
        statement = _statement(bad, shown)
        own = set(re.findall(r"[a-z_]\w*", f"{trigger} {bad.text[shown.start : shown.end]}".lower()))
        # "Checking before unlink" blames the call that the example has beside its trigger.
        blamed = set(re.findall(r"\w+", insight.lower())) - own - _COMMON
        self._calls = blamed if blamed & _calls(bad.bare) else set()
        above = bad.bare[: bad.statement(shown).start]
        self._reach_above = _REACH if blamed & _calls(above) else 0
        signs = ((one, bool(one.search(statement))) for one in _SIGNS) if good.text else ()
        self._signs = [(one, has) for one, has in signs if has != bool(one.search(good.bare))]
        is_open = bool(re.search(r"(?:[=!]=|\braise|\bthrow)\s*$", trigger))
        self._needs_operand = is_open and not _NOTHING.match(bad.bare, shown.end)
        # Many classes have an `update`. The example's chain, as `objects.filter()`, says whose is meant.
        if trigger.startswith(".") and own <= _ANYONES:
            self._members = set(re.findall(r"\.(\w+)", statement.partition(trigger)[0]))
        if own <= _COMMON and not self._calls and not re.match(r"\s*=\s*[\[{]", trigger):
            self._callee = _callee(bad, shown)
            # If the remedy is only another operator, as `===` is, every use has the fault.
            if not self._callee and not own - {"len"} and _calls(good.bare) - _calls(bad.bare) - _COMMON:
                self._words = _words(statement)

    def is_kept(self, code: CodeText, span: Span) -> bool:
        """Say whether a match has that company."""
        if self._needs_in and not re.match(r"[^;\n]*\sin\s", code.bare[span.start : span.start + 100]):
            return False
        if self._needs_operand and _NOTHING.match(code.bare, span.end):
            return False
        if self._callee and _callee(code, span) != self._callee:
            return False
        statement = _statement(code, span) if self._words or self._signs or self._members else ""
        if self._members and self._members.isdisjoint(re.findall(r"\.(\w+)", statement)):
            return False
        if any(bool(one.search(statement)) != has for one, has in self._signs):
            return False
        if self._words and self._words.isdisjoint(_words(statement)):
            return False
        if not self._calls:
            return True
        start = max(0, code.bare.rfind("\n", 0, span.start) + 1 - self._reach_above)
        return not self._calls.isdisjoint(_calls(code.bare[start : span.end + _REACH]))


def _calls(code: str) -> set[str]:
    return set(map(str.lower, _CALLS.findall(code)))


def _callee(code: CodeText, span: Span) -> str:
    """Return the first word of the function's name that a match is handed to: `set` for `setOpen(`."""
    found = _CALLEE.search(
        code.bare[max(0, span.start - _REACH) : span.start + code.bare.startswith("(", span.start)]
    )
    return forms(found[1])[:2][-1] if found and forms(found[1]) else ""


def _words(code: str) -> set[str]:
    """Return the words that some code's names are made of."""
    found = (part for name in re.findall(r"[A-Za-z_]\w*", code) for part in forms(name))
    return {word.removesuffix("s") for word in found if len(word) >= _SHORTEST_WORD} - _COMMON


def _statement(code: CodeText, span: Span) -> str:
    whole = code.statement(span)
    return code.bare[whole.start : whole.end]
