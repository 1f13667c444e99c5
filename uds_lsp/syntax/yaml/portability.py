"""Recognise the libyaml errors that may be no errors in YAML 1.2, and say what other loaders need."""

import re
from bisect import bisect_left

import yaml

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.tree import Problem, Yaml

_ODD_ANCHOR = compiled(r"(?<![^\s,\[{])[&*]([\w-]*+[^\s\w,\[\]{}-][^\s,\[\]{}]*)", re.ASCII)
_REACH = 200
_WARNING = "This is valid YAML 1.2, but some loaders, such as PyYAML's, reject {}."


def unportable(error: yaml.MarkedYAMLError, source: str, base: int) -> Problem | None:
    """Return the warning to give if the text at this error proves valid, or None if it cannot be.

    This is a quick guess that spares most broken files the slow reader, which has the last word.
    """
    at = min(error.problem_mark.index if error.problem_mark else 0, len(source))
    words, line = f"{error.context} {error.problem}", line_at(source, at)
    written, span = source[line.start : line.end], line
    names = _ODD_ANCHOR.finditer(source, max(line.start, at - _REACH), min(line.end, at + _REACH))
    name = next((name for name in names if name.start() <= at and f"&{name[1]}" in source), None)
    if name:
        span, what = Span(*name.span()), "this anchor's name. Use only a-z, 0-9, `-` and `_`"
    elif source.startswith("\t", at) and not re.match(r"\t\s*[^\s#\[{]", written):
        span, what = Span(at, at + 1), "a tab here. Use spaces, or `\\t` in a value in double quotes"
    elif "directive" in words or "incompatible" in words:
        what = "this directive. Remove it"
    elif "escape code" in words:
        what = "an escape of half a character. Write the character itself"
    elif "document start" in words:
        what = "a document that starts like this. Put `---` above it, and indent its text"
    elif written.startswith("..."):
        what = "a `...` that ends no document. Remove it"
    elif source.startswith((":", "?"), at) and "mapping values" not in words:
        span, what = Span(at, at + 1), f"a bare `{source[at]}` here. Put the text in quotes"
    else:
        return None
    return Problem(Span(base + span.start, base + span.end), _WARNING.format(what))


def with_quoted_controls_allowed(parsed: Yaml, controls: list[re.Match[str]], base: int) -> Yaml:
    """Turn the error for control characters into a warning if YAML 1.2 allows each, as it does in quotes."""
    pending, quoted = list(parsed.documents), []
    while pending:
        pending += (node := pending.pop()).items
        quoted += [node.span] if node.style in ("'", '"') else []
    quoted.sort()
    for control in controls:
        at = base + control.start()
        before = bisect_left(quoted, Span(at, at))
        if control[0] < " " or not before or quoted[before - 1].end <= at:
            return parsed
    span = Span(base + controls[0].start(), base + controls[0].end())
    warning = Problem(span, _WARNING.format(f"the character U+{ord(controls[0][0]):04X}. Remove it"))
    problems = [problem for problem in parsed.problems if problem.span != span]
    return Yaml(parsed.documents, problems, [warning, *parsed.unportable], parsed.aliases)
