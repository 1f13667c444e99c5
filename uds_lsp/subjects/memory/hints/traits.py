"""What can be seen of one use of a trigger. The same readers are run on a lesson's examples and on code."""

import re
from collections.abc import Callable
from typing import NamedTuple

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.syntax.text import Span

# Each role by what stands before the whole expression, and by what follows it.
_ROLES = {
    "compared": (r"(?:[=!]=|\s[<>]=?)$", r"(?:[=!]=|[<>])"),
    "added": (r"(?<!\+)\+=?$", r"\+(?![+=])"),
    "joined": (r'"\s*\+$', r'\+\s*"'),
    "subtracted": (r"\s-$", r"-\s"),
    "tested": (r"(?:\b(?:if|elif|while|not|unless)\s*\(?|!|&&|\bBoolean\()$", r"(?:\?(?![.?:])|&&)"),
    "iterated": (r"\bfor\b[^\n;]*\s(?:in|of|range)$", r"(?!)"),
    "ended": (r"(?!)", r"\[(?:0|-1)\]"),
    "indexed": (r"(?!)", r"\[(?!0\]|-1\])"),
    "unpacked": (r"(?m)^\s*\w+, *[\w, ]+=$", r"(?!)"),
    "discarded": (r"\b_ *:?=$", r"(?!)"),
}
_NARROWS = {"discarded": "unpacked", "joined": "added"}
# Each block by how it begins.
BLOCKS = {
    "loop": r"(?i)(?:\b(?:for|foreach|while|loop|do|until)|\.(?:each\w*|\w*map|times))\b(?!\(async)",
    "handler": r"\b(?:except|catch|rescue)\b",
    "async": r"\b(?:async|suspend)\b",
    "function": r"\b(?:def|func|function|fn|fun)\b|=>",
    "method": r"\b(?:class|impl)\b",
    "request": r"(?i)\breq(?:uest)?\b|\b(?:res|route|router)\b",
    "component": r"use\w*Effect|[mM]ount|\bcreated\b|ngOnInit|connectedCallback",
    "transaction": r"(?i)transaction|atomic|\bbegin|\btr?x\b",
}
_CONTENTS = {
    "composed": r'"\$?\{|"\s*[+%]|\+\s*"|"\.format\b|\bf"|\b(?:Sprintf|format!?)\(|^\+=',
    "callback": r"^(?:\([^()]*\)\s*=>\s*|\w+\s*=>\s*)?(?:async|await)\b",
    # A function that is handed the value first may well check it.
    "request": r"^(?![:=\s]*\w+\()[\s\S]*?"
    r"\breq(?:uest)?\.(?:GET|POST|args|form|query\w*|params|body|data|json|values|headers)\b",
    "comparison": r"^(?![\s\S]*=>)[\s\S]*(?:[=!]=|\s[<>]=?\s)",
}
_FIXED = compiled(
    r'(?:[rbuRL@]{0,2}"++[\s+]*+)+|-?[\d.]+|(?i:true|false|none|null|nil|undefined)|\{\s*\}'
    r"|\[(?!\s*(?:\.\.\.|\*)|[\s\S]*\bfor\b)[\s\S]*\]"
)
_CONSTANT_BEFORE = compiled(r'(?:(?<![})\]])"\.?|(?:::|\b[A-Z]\w*\.)[A-Z]\w* )$')
_FUNCTION = compiled(r"(?:async\s*)?(?:(?:function|func|lambda)\b|(?:\([^()]*\)|\w+)\s*=>|[\w.]+\($)")
_AN_ERROR = compiled(r"[\w.]*(?:\berr(?:or)?|Err(?:or)?|\bexc|\bex?)\d?(?:\(\))?")
_NAMED = compiled(r"\w+\s*=(?![=>])")
_ASSIGNED = compiled(r"\s*\+?=(?![=>])\s*([^;\r\n]*)")
_OPEN = compiled(r"(?:[=!]=|\braise|\bthrow)\s*$")
_OPTION = compiled(r"""(\w++)["']?\s*[:=]\s*(true|false|none|null|nil|0)\b""")
_SQL = compiled(r"(?i)\b(?:select\b.*\bfrom|insert into|update \w+ set|delete from|where|order by)\b")
HANDLER = compiled(r"\W*(?:except|catch|rescue)\b")
_IDLE = compiled(r"(?:pass|continue|return(?: None| null)?|\.\.\.|[\s;{}])*")
_PARAMETERS = compiled(r"\b(?:def|function|fn|func|fun)\b[^()\n]*$")
SUBJECTS = {
    "secret": r"(?i)token|passw|secret|api_?key|signature|nonce|salt|session_?(?:id|key)|otp|hmac",
    "money": r"(?i)price|amount|cost|money|cents|balance|payment|subtotal|\b(?:fee|tax)",
}
_SHAPES = {"bare": compiled(r"except\s*:"), "call": compiled(r"[\w. ]*[({]")}
_MUTABLE = compiled(r"=\s*(?:\[\]|\{\}|(?:list|dict|set)\(\))")
_WORD = compiled(r"[A-Z]{4,}(?![a-z])|[A-Za-z][a-z]{3,}")
_NEAR, _REACH = 250, 1500


class Sign(NamedTuple):
    read: Callable[[CodeText, Span], set[str]]
    wanted: set[str]  # A match must have one of these.
    is_telling: bool = True  # It is the fault, and does not merely go with it.


def roles(code: CodeText, span: Span) -> set[str]:
    """Return what is done with the value. A keyword or an operator has none."""
    if re.fullmatch(r"[^\w\])}]+|and|or|await|delete|raise|throw", code.text[span.start : span.end]):
        return set()
    before, after = code.around(span)
    found = {
        one for one, (left, right) in _ROLES.items() if re.match(right, after) or re.search(left, before)
    }
    if "compared" in found:  # A comparison with 0 asks whether there is any, as a bare test does.
        return {"tested"} if re.match(r"[=!<>]+\s*0\b|(?:>=|<)\s*1\b", after) else {"compared"}
    return found - {_NARROWS.get(one, "") for one in found}


def subject(code: CodeText, span: Span) -> set[str]:
    """Return whether the owner, the operand or the first argument before a match is `fixed` or `variable`."""
    before, opener = code.bare[max(0, span.start - 80) : span.start], code.opener(span.start)
    if before.rstrip().endswith(",") and opener >= 0:
        first = code.bare[opener + 1 : span.start].partition(",")[0].strip()
        return {"fixed" if _FIXED.fullmatch(first) else "variable"}
    return {"fixed" if _CONSTANT_BEFORE.search(before) else "variable"}


def unchecked(code: CodeText, span: Span) -> set[str]:
    """Return "used" if a member is taken of the value, or of its variable, before any test of it."""
    before, after = code.around(span)
    if (kept := re.search(r"(\w+) *=$", before)) and not after.startswith("."):
        first = re.compile(rf"(?<![.\w]){kept[1]}\b(.?)").search(code.bare, span.end, span.end + _REACH)
        after = first[1] if first else ""
    return {"used"} if after.startswith(".") else set()


def handed(code: CodeText, span: Span) -> list[str]:
    """Return the positional arguments of a call, the operand that a match lacks, or what it is assigned."""
    if _OPEN.search(code.text, span.start, span.end):
        return re.findall(r'^[ \t]*([\w."]+\(?)', code.bare[span.end : span.end + 80])
    if (arguments := code.arguments(span)) is not None:
        return [one for one in arguments if not _NAMED.match(one)]
    value = _ASSIGNED.match(code.bare, span.start + len(code.text[span.start : span.end].rstrip("+= ")))
    return [value[1].strip()] if value and code.text[span.start] not in "+=" else []


def contents(code: CodeText, span: Span) -> set[str]:
    """Return what the arguments are made of, there or where their variables are set."""
    found = set[str]()
    for place, argument in enumerate(handed(code, span)):
        is_variable = re.fullmatch(r"\w+", argument)
        texts = (
            code.values_of(argument, span) if is_variable else [argument] * (not _FIXED.fullmatch(argument))
        )
        # Later arguments are often the safe way to pass a text, as a query's parameters are.
        kinds = ("callback", "request") if place else _CONTENTS
        found.update(kind for kind in kinds for text in texts if re.search(_CONTENTS[kind], text))
    return found


def form(code: CodeText, span: Span) -> set[str]:
    """Return whether the first argument is a `function`, a `fixed` value or a `variable` one."""
    for first in handed(code, span):
        return {"function" if _FUNCTION.match(first) else "fixed" if _FIXED.fullmatch(first) else "variable"}
    return set()


def options(code: CodeText, span: Span) -> set[str]:
    """Return the switches that the statement sets, as `shell=true`."""
    length = len(code.bare[span.start : code.statement(span).end].partition(";")[0])
    text = code.text[span.start : span.start + length].lower()
    return {f"{name}={value}" for name, value in _OPTION.findall(text)}


def quoted(code: CodeText, span: Span) -> set[str]:
    """Return the placeholders and anchors in the statement's strings, and "SQL" if they hold a query."""
    end = code.statement(span).end
    pieces = re.compile(r"[%\\][A-Za-z]|\$(?![\w{(])").finditer(code.text, span.start, end)
    found = {one[0] for one in pieces if code.part_at(one.start()) == "string"}
    return found | {"SQL"} if _SQL.search(code.text, span.start, end) else found


def error(code: CodeText, span: Span) -> set[str]:
    """Return "error" if a call is handed one."""
    return {"error" for one in handed(code, span) if _AN_ERROR.fullmatch(one)}


def blocks(code: CodeText, span: Span) -> set[str]:
    """Return the kinds of block that a match stands in."""
    statement = code.statement(span)
    lines = list(code.enclosing_lines(statement))
    # The head of a loop or a handler is not inside it.
    own = code.bare[statement.start : span.start]
    around = "\n".join([own if re.search(r"[{:]|=>", own) else "", *lines[1:]])
    return {kind for kind, opening in BLOCKS.items() if re.search(opening, around)}


def idleness(code: CodeText, span: Span) -> set[str]:
    """Return "idle" for a handler that does nothing, and has no comment that says why."""
    if not HANDLER.match(code.text, span.start):
        return set()
    start = code.text.rfind("\n", 0, span.start) + 1
    first, *rest = code.text[start : span.start + _REACH].split("\n")
    body, depth = (
        [re.split(r"[:{]", first[span.start - start :] + ":", maxsplit=1)[1].rstrip(":")],
        _indent(first),
    )
    for line in rest:
        if line.strip() and _indent(line) <= depth:
            break
        body.append(line)
    return {"idle"} if _IDLE.fullmatch("\n".join(body)) else set()


def signature(code: CodeText, span: Span) -> set[str]:
    """Return "parameter" for a match among a function's parameters."""
    opener = code.opener(span.start)
    return (
        {"parameter"}
        if opener >= 0 and _PARAMETERS.search(code.bare[max(0, opener - 200) : opener])
        else set()
    )


def members(code: CodeText, span: Span) -> set[str]:
    """Return the other methods that the statement calls."""
    whole = code.statement(span)
    calls = re.compile(r"(?<=\.)(\w+)\(").finditer(code.bare, whole.start, whole.end)
    return {one[1].lower() for one in calls if not span.start <= one.start() < span.end}


def neighbours(code: CodeText, span: Span) -> set[str]:
    """Return the functions that are called shortly before or after a match."""
    text = f"{code.bare[max(0, span.start - _NEAR) : span.start]};{code.bare[span.end : span.end + _NEAR]}"
    return set(re.findall(r"\b([a-z_]\w{2,}+)\s*\(", text.lower()))


def calls_near(code: CodeText, span: Span) -> set[str]:
    """Return the calls and the `await` at a match, and shortly before and after it."""
    near = code.bare[max(0, span.start - _NEAR) : span.end + _NEAR]
    return set(re.findall(r"\bawait\b|\b\w++(?=\s*[(<])", near.lower()))


def subjects(code: CodeText, span: Span) -> set[str]:
    """Return what the statement and the heads of its blocks are about, such as a secret or money."""
    statement = code.statement(span)
    text = "\n".join([code.text[statement.start : statement.end], *code.enclosing_lines(statement)])
    return {subject for subject, names in SUBJECTS.items() if re.search(names, text)}


def words(code: CodeText, span: Span) -> set[str]:
    """Return the stems of the statement's names."""
    statement = code.statement(span)
    return stems(code.bare[statement.start : min(statement.end, span.end + _NEAR)])


def stems(text: str) -> set[str]:
    """Return how a text's words and the parts of its names begin, so that "stored" meets `localStorage`."""
    return {word[:4].lower() for word in _WORD.findall(text)}


def shapes(code: CodeText, span: Span) -> set[str]:
    """Return what begins at a match: a `call`, a `bare` handler, or parameters with a `mutable` default."""
    end = code.statement(span).end
    found = {shape for shape, pattern in _SHAPES.items() if pattern.match(code.bare, span.start)}
    defaults = _MUTABLE.finditer(code.bare, span.start, end)
    return found | {"mutable" for one in defaults if signature(code, Span(*one.span()))}


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
