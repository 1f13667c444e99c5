"""A description that goes on over lines with no indent, as an agent's `<example>`s often do."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace.document import Document

_START = compiled(r"""(?m)^description:[ \t]+([^\s"'|>&*!#\[{][^\r\n]*)""")
_LINE = compiled(r"(?<=\n)[^\r\n]*\S[^\r\n]*")
_KEY = compiled(r"([\w-]+):(?:\s|$)")
_SPEAKERS = ("context", "user", "assistant", "example", "examples")


def run_on_description(doc: Document) -> Span | None:
    """Return all the text that a description was meant to have, if that alone breaks the frontmatter."""
    within = doc.yaml_span
    start = _START.search(doc.text, within.start, within.end) if within else None
    if within is None or start is None:
        return None
    end, open_tags = start.end(), start[1].count("<example>") - start[1].count("</example>")
    for line in _LINE.finditer(doc.text, end, within.end):
        key = _KEY.match(line[0])
        if open_tags <= 0 and (line[0][0] == "#" or (key and key[1].lower() not in _SPEAKERS)):
            break
        end, open_tags = line.end(), open_tags + line[0].count("<example>") - line[0].count("</example>")
    span = Span(start.start(1), end)
    is_run_on = re.search(r"\n\S", doc.text[span.start : end]) is not None and open_tags <= 0
    return span if is_run_on and not doc.with_edits([as_block(doc, span)]).yaml.problems else None


def as_block(doc: Document, span: Span) -> Edit:
    """Return the edit that makes these lines one `|` block."""
    indented = re.sub(r"(?m)^(?=[^\r\n])", "  ", doc.text[span.start : span.end])
    return Edit(span.start, span.end, f"|{doc.newline}{indented}")
