"""What the arguments of a call are made of. The same is read of a lesson's bad example and of code."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.syntax.text import Span

_KINDS = {
    "composed": r'"\$?\{|"\s*[+%]|\+\s*"|"\.format\b|\bf"|\b(?:Sprintf|format!?)\(|^\+=',
    "callback": r"^async\b",
    # A function that is handed the value first may well check it.
    "request": r"^(?![:=\s]*\w+\()[\s\S]*?"
    r"\breq(?:uest)?\.(?:GET|POST|args|form|query\w*|params|body|data|json|values|headers)\b",
}
_FIXED = compiled(r'(?:[rbuRL@]{0,2}"++[\s+]*+)+')
_ESCAPING = compiled(r"(?i)(?:escape|sanitize|\bquote|encodeURI)\w*\(")
_NAMED = compiled(r"\w+\s*=(?![=>])")
_SWITCH = compiled(r'(\w++)"?\s*[:=]\s*(true|false)\b')


def contents(code: CodeText, span: Span) -> set[str]:
    """Return whether an argument is `composed` text, an async `callback` or from a `request`."""
    found = set[str]()
    positional = (one for one in code.arguments(span) or () if not _NAMED.match(one))
    for place, argument in enumerate(positional):
        is_variable = re.fullmatch(r"\w+", argument)
        texts = code.values_of(argument, span) if is_variable else [argument]
        # Later arguments are often the safe way to pass a text, as a query's parameters are.
        kinds = ("callback", "request") if place else tuple(_KINDS)
        varying = [text for text in texts if not _FIXED.fullmatch(text.lstrip(":= "))]
        if any(map(_ESCAPING.search, varying)):
            kinds = ("callback",)
        found.update(kind for kind in kinds for text in varying if re.search(_KINDS[kind], text))
    return found


def switches(code: CodeText, span: Span) -> set[str]:
    """Return the switches that a statement sets from a match on, as `shell=true`."""
    text = code.plain[span.start : code.statement(span).end].partition(";")[0].lower()
    return {f"{name}={value}" for name, value in _SWITCH.findall(text)}
