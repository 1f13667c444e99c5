"""Turn a libyaml error into the characters at fault and a message in the writer's terms."""

import re
from collections.abc import Container

import yaml
from msgspec import Struct

from uds_lsp.base.limits import MAX_YAML_ITEMS
from uds_lsp.syntax.text import Span, line_at, next_line
from uds_lsp.syntax.yaml.tree import Node, Problem

_ENTRY = r"""( *(?:- +)*)(?:([^\s:#'"\[{-][^:#]{0,200}|"[^"]*"|'[^']*'):[ \t]+)?(?=\S)"""
# A further line that is more likely a key with a space too many than a sentence.
_STRAY_KEY = r"\n\s*(?:- |(?!(?:Keywords?|Notes?|Examples?|Triggers?):)[\w-]+:(?:\s|$))"
_PROSE_KEYS = ("description", "title", "summary", "insight", "context", "resolution", "anti_pattern")


class Fault(Struct, frozen=True):
    problem: Problem
    span: Span  # What to mask, counted from the start of the YAML.
    is_value: bool


def conflict_in(source: str, base: int) -> Problem | None:
    marker = re.search(r"^<{7}(?= |\r?$)", source, re.MULTILINE)
    if marker is None:
        return None
    span = Span(base + marker.start(), base + marker.end())
    return Problem(span, "This file holds git conflict markers. Finish the merge first.")


def explain(
    error: yaml.MarkedYAMLError, source: str, base: int, last: Node | None, masked: Container[int]
) -> Fault:
    """Return the fault behind an error. `last` is the node being read; `masked` has the masked values."""
    at = min(error.problem_mark.index if error.problem_mark else 0, len(source))
    context, reason = error.context or "", error.problem or "syntax error"
    line = line_at(source, at)
    if last and last.style == "flow":
        line = line_at(source, last.start - base)
    elif error.context_mark and any(word in context for word in ("flow", "quoted", "simple key")):
        line = line_at(source, min(error.context_mark.index, len(source)))
    elif last and not source[last.end - base : at].strip() and last.end - base > line.start:
        line = line_at(source, last.start - base)  # A value that ran on from an earlier line.
    elif not source[line.start : line.end].strip():
        line = line_at(source, len(source[:at].rstrip()))
    written = source[line.start : line.end]
    first = line.end - len(written.lstrip())

    def whole_line(message: str) -> Fault:
        end = max(first, line.start + len(written.rstrip()))
        return Fault(Problem(Span(base + first, base + end), message), line, is_value=False)

    if "\t" in source[line.start : first] or "tab character" in reason:
        line = line_at(source, at)
        span = Span(base + line.start, base + line.end)
        return Fault(Problem(span, "YAML does not allow tabs for indentation. Use spaces."), line, False)
    if lookalike := re.match(r"[ -]*[\w-]*(?::?([\u00a0\u3000])|：)", written):
        what = f"the space U+{ord(lookalike[1]):04X}" if lookalike[1] else "a full-width colon"
        return whole_line(f"This line has {what}, which YAML does not take for a separator. Retype it.")
    entry = re.match(_ENTRY, written)
    if entry is None or not (entry[2] or "-" in entry[1]):
        return whole_line("This line is not `key: value`. If it continues the value above, indent it.")
    start = line.start + entry.end()
    if start in masked or line.start <= at < start:
        return whole_line("This line does not fit the ones above it. Check its indentation.")

    indent = len(entry[1]) if entry[2] else len(entry[1].rstrip()) - 1
    end = _value_end(source, start, indent)
    value = source[start:end]
    one_text = "\n" not in value or (
        (entry[2] or "").lower() in _PROSE_KEYS and not re.search(_STRAY_KEY, value)
    )
    quotable = one_text and _is_text(value)
    span = Span(base + start, base + end)
    if quotable:
        cause = "holds `: `" if value[0].isalnum() else f"starts with {value[0]!r}"
        message = f"This value {cause}, which YAML reads as structure. Put the value in quotes."
    elif at > line.end and "mapping values" in reason:
        inner = line_at(source, at)
        message = "This line does not fit the ones above it. Check its indentation."
        return Fault(Problem(Span(base + inner.start, base + inner.end), message), inner, is_value=False)
    elif value[0] in "[{" and not _balanced(value):
        message = f"This `{value[0]}` is never closed, or is closed too often."
    elif value[0] in "\"'" and value.count(value[0]) % 2:
        message = "This quote is never closed."
    else:
        message = f"This value is not valid YAML: {reason}."
    return Fault(Problem(span, message, span if quotable else None), Span(start, end), is_value=True)


def _value_end(source: str, start: int, indent: int) -> int:
    """Return where a value ends: after the lines indented deeper than its key, and before a comment."""
    end = line_at(source, start).end
    while (following := next_line(source, end)) < len(source):
        line = line_at(source, following)
        written = source[line.start : line.end]
        if len(written) - len(written.lstrip(" ")) <= indent or not written.strip():
            break
        end = line.end
    comment = re.search(r"\s#(?:\s|$)", source[start:end])
    value = source[start : start + comment.start()] if comment else source[start:end]
    return start + max(1, len(value.rstrip()))


def _balanced(value: str) -> bool:
    return value.count("[") == value.count("]") and value.count("{") == value.count("}")


def _is_text(value: str) -> bool:
    """Say whether this is prose that lacks quotes, rather than a broken list, map, block or quotation."""
    opener = value[0]
    if opener in "\"'":
        return value.count(opener) % 2 == 0 and (value[-1] != opener or value.count(opener) > 2)
    if opener in "[{":
        depth = 0
        for index, char in enumerate(value):
            depth += (char in "[{") - (char in "]}")
            if depth == 0:
                return _balanced(value) and bool(value[index + 1 :].strip(" ,"))
        return False
    if opener in "|>":
        return "\n" not in value
    return opener in "@`*&!%,]}" or re.search(r"^[-?]\s|:(?:\s|$)", value) is not None


def too_dense(text: str, base: int) -> Problem | None:
    """Return the refusal of a text whose tree would take gigabytes. It counts marks, so it parses nothing."""
    marks = ("\n", "\r", ",", "[", "{", "- ", "? ")
    if len(text) <= MAX_YAML_ITEMS or sum(map(text.count, marks)) - text.count("\r\n") <= MAX_YAML_ITEMS:
        return None
    message = f"This has more than {MAX_YAML_ITEMS:,} lines, commas and list marks, which is past the limit."
    return Problem(Span(base, base), message, past_limit=True)
