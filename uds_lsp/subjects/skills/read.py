"""Read a skill's frontmatter."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.skills.facts import Misread, SkillFacts
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.layout import comments_in
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre

_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s+)+")


def read_skill(doc: Document) -> SkillFacts | None:
    if doc.place.genre is not Genre.SKILL:
        return None
    frontmatter = doc.markdown.frontmatter
    top = line_at(doc.text, frontmatter.opener if frontmatter else 0)
    name, description = doc.header.get("name"), doc.header.pair("description")
    return SkillFacts(
        top,
        name.text if name else None,
        name.span if name else top,
        len(description[1].text) if description else 0,
        description[0].span if description else top,
        tuple(_misread(doc)),
    )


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
