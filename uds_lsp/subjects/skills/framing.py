"""Find a frontmatter that its author meant and that a tool will not see."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.skills.facts import Framing, Misframed
from uds_lsp.syntax.markdown.regions import Frontmatter
from uds_lsp.syntax.text import Edit, Span, first_line, line_at
from uds_lsp.workspace.document import Document

_REACH = 4000  # Further down, such a block is an example.
# A line that was meant for `---`: too few or too many dashes, typographic ones, an escape, an indent.
_LIKE_DASHES = r"[ \t]*(?:\\?-{2,}|(?:\\-){3}|-?[—–]+-?|- - -|\+\+\+|\.\.\.|___|\*\*\*|===)"
_DISPLACED = (
    rf"(?m)^({_LIKE_DASHES})[ \t]*\r?\n\s*(?=(?:[\w-]+:.*\n(?:[ \t-].*\n)*+){{0,20}}?(?:name|description):)"
)
# What a paste leaves behind: a second byte order mark, or a space that has no width or does not break.
_INVISIBLE = r"[\ufeff\u200b-\u200f\u2060\u00a0\u3000]"
_WRONG_CLOSER = rf"(?m)^((?![ \t]){_LIKE_DASHES}|---[^\r\n]+?)[ \t]*\r?$"
_INDENTED_DASHES = r"(?m)^[ \t]+---(?=[ \t]*\r?$)"


def misframed(doc: Document) -> Iterator[Misframed]:
    text, frontmatter = doc.markdown.text, doc.markdown.frontmatter
    if frontmatter is None:
        yield from _displaced(doc)
        return
    if frontmatter.opener:
        dashes = line_at(text, frontmatter.opener)
        yield Misframed(Framing.BLANK_ABOVE, dashes, (Edit(0, frontmatter.opener, ""),))
    yield from _closers(doc, frontmatter)


def _closers(doc: Document, frontmatter: Frontmatter) -> Iterator[Misframed]:
    text, (start, end) = doc.markdown.text, (frontmatter.yaml.start, frontmatter.yaml.end)
    is_sound = frontmatter.closed and not doc.yaml.problems
    # Without its closer, a frontmatter runs on to the next rule in the body.
    if not is_sound and (wrong := re.compile(_WRONG_CLOSER).search(text, start, end)):
        span = Span(*wrong.span(1))
        glued = re.fullmatch(r"--- *([^-].*)", wrong[1])
        new = f"---{doc.newline}{glued[1]}" if glued and wrong[1].strip("- ") else "---"
        yield Misframed(Framing.CLOSER, span, (Edit(span.start, span.end, new),))
    elif "---" in text[start:end] and (indented := re.compile(_INDENTED_DASHES).search(text, start, end)):
        span = Span(*indented.span())
        after = text[span.end : end].split("\n")[1:]
        # Where only keys and indented lines follow, it is part of a value.
        if frontmatter.closed and all(re.match(r"[ \t]|\r?$|[\w-]+:", line) for line in after):
            yield Misframed(Framing.EARLY_CLOSER, span)
        else:
            yield Misframed(Framing.CLOSER, span, (Edit(span.start, span.end, "---"),))
    elif frontmatter.closed and text.startswith("...", end):
        yield Misframed(Framing.CLOSER, Span(end, end + 3), (Edit(end, end + 3, "---"),))


def _displaced(doc: Document) -> Iterator[Misframed]:
    text = doc.markdown.text
    if opener := re.match(rf"(?=.{{0,9}}{_INVISIBLE}){_INVISIBLE}*---(?:{_INVISIBLE}|[ \t])*(?=\r?\n)", text):
        yield Misframed(Framing.INVISIBLE, Span(*opener.span()), (Edit(0, opener.end(), "---"),))
        return
    found = re.compile(_DISPLACED).search(text, 0, _REACH)
    if found is None:
        return
    above, top = text[: found.start()], first_line(text)
    closer = re.compile(rf"(?m)^({_LIKE_DASHES})[ \t]*(?:\r?\n|\Z)").search(text, found.end())
    if not above.strip():
        edits = [Edit(0, found.end(1), "---")]
        edits += [Edit(*closer.span(1), "---")] if closer and closer[1] != "---" else []
        yield Misframed(Framing.OPENER, Span(*found.span(1)), tuple(edits))
    elif fence := doc.markdown.fence_at(found.start()):
        if fence.span.start <= top.end:  # The whole skill was pasted with its fence.
            yield Misframed(Framing.TEXT_ABOVE, top)
    elif closer and found[1] == closer[1] == "---" and not doc.markdown.hidden_at(found.start()):
        moved = doc.text[top.start : found.start()].rstrip() + doc.newline
        lead = "" if closer[0].endswith("\n") else doc.newline
        edits = [Edit(0, found.start(), ""), Edit(closer.end(), closer.end(), lead + moved)]
        yield Misframed(Framing.TEXT_ABOVE, top, tuple(edits))
