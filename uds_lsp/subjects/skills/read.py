"""Read a skill's frontmatter."""

import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.skills.facts import Field, Misread, SkillFacts
from uds_lsp.subjects.skills.framing import misframed
from uds_lsp.subjects.skills.keys import meant_by
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.layout import comments_in
from uds_lsp.syntax.yaml.tree import Node
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre

_ANCHOR_AND_TAG = compiled(r"(?:[&!]\S*\s+)+")
# What YAML 1.2 makes of a value without quotes, in the words of a message.
_NOT_TEXT = {
    "true or false": re.compile("true|True|TRUE|false|False|FALSE"),
    "a number": re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|0x[\dA-Fa-f]+|0o[0-7]+"),
    "a date": re.compile(r"\d{4}-\d\d-\d\d"),
}
_TAG = compiled(r"<[^<>]+>")  # Copilot deletes these, whatever they hold.
_POSITIONAL = compiled(r"\$(?<!\\\$)\d(?!\w)")
_MAX_FIELDS = 200


def read_skill(doc: Document) -> SkillFacts | None:
    if doc.place.genre is not Genre.SKILL:
        return None
    frontmatter = doc.markdown.frontmatter
    pairs = list(doc.header.with_merged_keys().pairs())[:_MAX_FIELDS]
    keys = {key.value for key, _ in pairs}
    return SkillFacts(
        line_at(doc.text, frontmatter.opener if frontmatter else 0),
        tuple(_field(doc, key, value, meant_by(key.value, keys)) for key, value in pairs),
        tuple(_misread(doc)),
        tuple(misframed(doc)),
        _tag(doc),
        None if keys & {"argument-hint", "arguments"} else _positional(doc),
        "description" not in keys and _has_unread_description(doc),
    )


def _has_unread_description(doc: Document) -> bool:
    span = doc.yaml_span if doc.yaml.problems else None
    return bool(span and re.search(r"(?im)^\W*description\b", doc.text[span.start : span.end]))


def _field(doc: Document, key: Node, written: Node, meant: str) -> Field:
    value, source = written.target or written, doc.text[written.start : written.end]
    reads_as = {"list": "a list", "map": "a map"}.get(value.kind, "")
    if value.kind == "scalar" and not value.style and not source.startswith("!"):
        reads_as = next((words for words, form in _NOT_TEXT.items() if form.fullmatch(value.value)), "")
    on_one_line = bool(source) and "\n" not in doc.text[key.end : written.end]
    quotable = on_one_line and source[0] not in "&*!" and not value.is_empty
    return Field(
        key.value, key.span, written.span if on_one_line else key.span, value.text, reads_as, quotable, meant
    )


def _tag(doc: Document) -> Span | None:
    description = doc.header.get("description")
    if description is None or not _TAG.search(description.text):
        return None
    written = _TAG.search(doc.text, description.start, description.end)
    return Span(*written.span()) if written else description.span


def _positional(doc: Document) -> Span | None:
    """Return the first `$1` in code, where it is the code's own. In prose it may be meant as an argument."""
    if "$ARGUMENTS" in doc.text:
        return None
    found = _POSITIONAL.finditer(doc.text, doc.markdown.body_start)
    return next((Span(*one.span()) for one in found if doc.markdown.in_code(one.start())), None)


def _misread(doc: Document) -> Iterator[Misread]:
    text, description, hint = doc.text, doc.header.get("description"), doc.header.get("argument-hint")
    if description and description.text and not description.style:
        rest = text[description.end : line_at(text, description.end).end].rstrip()
        # `# note` is a comment that was meant; `#12` and `#tag` are text.
        if cut := re.match(r"[ \t]+(?=#[^\s#])", rest):
            marks = _ANCHOR_AND_TAG.match(text, description.start, description.end)
            meant = Span(marks.end() if marks else description.start, description.end + len(rest))
            yield Misread("description", meant, description.end + cut.end())
    # With an anchor, a tag or a comment of its own, it was written as YAML, and quotes would make those text.
    if hint and hint.style == "flow" and text[hint.start] in "[{" and not comments_in(text, hint.span, hint):
        yield Misread("argument-hint", hint.span)
