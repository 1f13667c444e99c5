"""Whether a match is the thing that a lesson means, and no namesake or mention of it."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.subjects.memory.hints.site import Site
from uds_lsp.subjects.memory.store.triggers import Matcher, tokens_of
from uds_lsp.syntax.text import Span

_DEFINING = compiled(r"\b(?:def|function|fn|func|class|fun|sub)\s+(?:\([^()]*\)\s*)?$")
_CALL = compiled(r"\bawait\b|\b\w+(?=\()")
# Projects wrap these clients with the very timeouts and checks that lessons ask for, and keep the name.
_LIBRARY = compiled(r"(?:requests|httpx|axios|ky)\b")
_METHOD_HEAD = compiled(r"(?m)^[ \t]*(?:(?:async|static|public|private|protected) +)+\Z")


class Meaning:
    """What kind of thing a trigger is, by its own text and by the lesson's bad example."""

    def __init__(self, trigger: str, bad: CodeText) -> None:
        shown = Matcher(frozenset([trigger])).matches(bad.text).get(trigger, [])
        # A lesson about SQL is about strings, and one about `import *` is about imports. Any other
        # example's import is only there to make it whole.
        parts = {bad.part_at(span.start) for span in shown}
        self._parts = {"code"} if "code" in parts else {"code", *parts}
        if {"import", "from", "require", "include", "use", "using"}.intersection(tokens_of(trigger)):
            self._parts.add("import")
        elif any(bad.part_at(one.start()) == "code" for one in _CALL.finditer(bad.bare)):
            self._parts.discard("import")  # The fault is in how the example goes on to use it.
        self._last = tokens_of(trigger)[-1]
        self._is_phrase = bool(re.fullmatch(r"\w+(?: \w+)+", trigger))
        self._is_keyword = bool(re.fullmatch(r"\w+ ", trigger))
        in_code = [span for span in shown if bad.part_at(span.start) == "code"]
        is_builtin = self._is_keyword or trigger.rstrip("(") in ("eval", "open", "print", "fetch", "input")
        self._is_free = not any(_is_member(bad, span) for span in in_code) if in_code else is_builtin
        # A lesson may be about defining a name, such as `__del__`.
        uses = [not _is_definition(bad, span) for span in in_code]
        self._is_use = all(uses) if uses else not trigger.startswith("__")
        self._is_call = bool(in_code) and all(bad.arguments(span) is not None for span in in_code)

    def fits(self, code: CodeText, span: Span) -> bool:
        if code.part_at(span.start) not in self._parts:
            return False
        if not self._is_phrase and tokens_of(code.text[span.start : span.end])[-1] != self._last:
            return False  # In code, a plural is another name.
        if code.text.endswith(".$", 0, span.start) or is_a_stand_in(code, span):
            return False  # `this.$axios` is not `axios`.
        if self._is_keyword and not code.text[span.end : span.end + 1].isspace():
            return False  # The trigger `var ` does not mean the `var()` of CSS.
        if self._is_use and _is_definition(code, span):
            return False
        if self._is_free and _is_member(code, span):
            return False  # `model.eval()` is not `eval()`.
        return not self._is_call or code.arguments(span) is not None


def is_a_stand_in(code: CodeText, span: Span) -> bool:
    """Say whether a match begins with a library's name that the file gives to something of the project's."""
    found = _LIBRARY.match(code.text, span.start)
    if not found:
        return False
    name = found[0]
    own = (
        rf'(?m)^(?:import [\w\s{{}},]*\b{name}\b[\w\s{{}},]* from "[.@~][./]'
        rf'|(?:const|let|var) {name} = require\("\.|{name} = (?!require\("\w)'
        rf"|from (?![\w.]*vendor)[\w.]+ import (?:\([^)]*|.*)\b{name}\b)"
    )
    return bool(re.search(own, code.plain) or re.search(rf"[(,]\s*{name}\s*[,):=]", Site(code, span).owner))


def _is_definition(code: CodeText, span: Span) -> bool:
    before = code.bare[max(0, span.start - 100) : span.start].rpartition("\n")[2]
    return bool(_DEFINING.search(before) or _METHOD_HEAD.match(before))


def _is_member(code: CodeText, span: Span) -> bool:
    """Say whether a match is one name, and that of a member. `os.path.join` may be reached through more."""
    before = code.bare[max(0, span.start - 12) : span.start]
    is_name = re.fullmatch(r"\w+\s*\(?", code.text[span.start : span.end])
    return bool(is_name and re.search(r"(?<!\.\.)(?<!\bwindow)(?<!globalThis)(?:\.|->)$", before))
