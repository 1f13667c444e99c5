"""What is done with a trigger's value, and where it stands, in the bad example and at a match.

An example is short, so what it shows around its trigger is there for a reason: `if qs.count() > 0` is about
comparing a count, and not about every count.
"""

import re
from collections.abc import Iterable

from uds_lsp.subjects.memory.search.code_text import CodeText
from uds_lsp.syntax.text import Span

# Each role by what stands before the whole expression, and by what follows it.
_ROLES = {
    "compared": (r"(?:[=!]=|\s[<>]=?)$", r"(?:[=!]=|[<>])"),
    "added": (r"(?<!\+)\+=?$", r"\+(?![+=])"),
    "subtracted": (r"\s-$", r"-\s"),
    "tested": (r"(?:\b(?:if|elif|while|not|unless)\s*\(?|!|&&|\bBoolean\()$", r"(?:\?(?![.?:])|&&)"),
    "iterated": (r"\bfor\b[^\n;]*\s(?:in|of|range)$", r"(?!)"),
    "indexed": (r"(?!)", r"\["),
    "unpacked": (r"(?m)(?:^\s*\w+, *[\w, ]+|\[[\w, ]+\]) *=$", r"(?!)"),
}
_LITERALS = {"number": r"-?(?!0\b)\d", "zero": r"0\b", "text": r'[a-z]?"', "flag": r"(?i:true|false)\b"}
_MAY_BE_MISSING = re.compile(r"(?i)\b(?:none|null|nil|undefined)\b")
_HANDLER = re.compile(r"\W*(?:except|catch|rescue)\b")
_ACTING = re.compile(r"\w\(|\b(?:raise|throw)\b|\breturn [^N\s]")
_REACH = 1500


class Roles:
    def __init__(self, bad: CodeText, shown: Span | None, insight: str) -> None:
        """`shown` is the trigger's place in the bad example."""
        arguments = (bad.arguments(shown) if shown else None) or [""]
        # A text that is put together is the fault wherever its result goes.
        is_plain = shown and not re.search(r'"\$?\{|"\s*[+%]|\+\s*"', arguments[0])
        self._roles = _roles(bad, shown) if shown and is_plain else set()
        # A value that may be missing does harm only where it is used, and not where it is tested or returned.
        self._needs_use = bool(shown and _MAY_BE_MISSING.search(insight) and bad.around(shown)[1][:1] == ".")
        self._operand = _operand(bad, shown) if shown else ""
        self._assigns_variable = shown is not None and _assigned(bad, shown) == "variable"
        self._is_in_handler = shown is not None and _is_in_handler(bad, shown)
        self._is_idle_handler = shown is not None and _handler_acts(bad, shown) is False

    def fit(self, code: CodeText, span: Span) -> bool:
        """Say whether a match is used as the bad example's trigger is."""
        if self._roles and self._roles.isdisjoint(_roles(code, span, {"compared", *self._roles})):
            return False
        if self._needs_use and not _is_used_unchecked(code, span):
            return False
        if self._operand and _operand(code, span) != self._operand:
            return False
        if self._assigns_variable and _assigned(code, span) in ("fixed", ""):
            return False
        if self._is_in_handler and not _is_in_handler(code, span):
            return False
        return not (self._is_idle_handler and _handler_acts(code, span))


def _is_operator(code: CodeText, span: Span) -> bool:
    return bool(re.fullmatch(r"[^\w\])}]+|and|or", code.text[span.start : span.end]))


def _roles(code: CodeText, span: Span, among: Iterable[str] = _ROLES) -> set[str]:
    if _is_operator(code, span):
        return set()  # An operator has operands.
    before, after = code.around(span)
    found = {one for one in among if re.match(_ROLES[one][1], after) or re.search(_ROLES[one][0], before)}
    if "compared" in found:  # A comparison with 0 or 1 asks whether there is any, as a bare test does.
        return {"compared", "tested"} if re.match(r"[=!<>]+\s*[01]\b", after) else {"compared"}
    return found


def _is_used_unchecked(code: CodeText, span: Span) -> bool:
    """Say whether a member is taken of a match, or of the variable that gets it, before any test of it."""
    before, after = code.around(span)
    if not (kept := re.search(r"(\w+) *=$", before)) or after.startswith("."):
        return after.startswith(".")
    first = re.compile(rf"(?<![.\w]){kept[1]}\b(.?)").search(code.bare, span.end, span.end + _REACH)
    return bool(first and first[1] == ".")


def _operand(code: CodeText, span: Span) -> str:
    """Return the kind of literal that follows a trigger which is only an operator, or ""."""
    if not _is_operator(code, span):
        return ""
    after = code.bare[span.end : span.end + 40].lstrip()
    return next((kind for kind, pattern in _LITERALS.items() if re.match(pattern, after)), "")


def _assigned(code: CodeText, span: Span) -> str:
    """Return whether a match is given a `fixed` text or a `variable` one, or "" if it is given none."""
    start = span.start + len(code.text[span.start : span.end].rstrip("+= "))
    value = re.compile(r"\s*\+?=(?![=>])\s*").match(code.bare, start)
    if not value:
        return ""
    is_fixed = re.compile(r'"++[ \t]*(?:[;)}\r\n]|\Z)').match(code.bare, value.end())
    return "fixed" if is_fixed else "variable"


def _is_in_handler(code: CodeText, span: Span) -> bool:
    if _HANDLER.match(code.text, span.start):
        return False
    return any(
        re.search(r"\b(?:except|catch|rescue)\b", one) for one in code.enclosing_lines(code.statement(span))
    )


def _handler_acts(code: CodeText, span: Span) -> bool | None:
    """Say whether the handler that a match begins calls or raises anything. It is None for another match."""
    if not _HANDLER.match(code.text, span.start):
        return None
    start = code.bare.rfind("\n", 0, span.start) + 1
    first, *rest = code.bare[start : span.start + _REACH].split("\n")
    body, depth = [re.split(r"[:{]", first[span.start - start :] + ":", maxsplit=1)[1]], _indent(first)
    for line in rest:
        if line.strip() and _indent(line) <= depth:
            break
        body.append(line)
    return bool(_ACTING.search("\n".join(body)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
