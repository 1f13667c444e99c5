"""Find the citations whose spec is certain. Every file passes here, so it works from the mentions."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.graph.layouts.shape import Member
from uds_lsp.subjects.graph.requirements import local_ids
from uds_lsp.subjects.graph.requirements.facts import Citation
from uds_lsp.syntax.text import Span, line_at

_USUAL_STARTS = tuple(f"{prefix}-" for prefix in local_ids.USUAL)
_KIRO_LABEL = r"_Requirements:|Validates: Requirements"
_REACH = 200


def checkable(text: str, facts: GraphFacts, member: Member | None) -> tuple[Citation, ...]:
    """Return the qualified ids such as `SPEC-001:AC-2`, and the numbers that Kiro's files cite."""
    starts = [
        one.start for key in facts.mentions if key.startswith(_USUAL_STARTS) for one in facts.mentions[key]
    ]
    found = list(_qualified(text, sorted(starts))) if starts else []
    return (*found, *(_numbers(text) if member and member.cites_numbers else ()))


def _qualified(text: str, starts: list[int]) -> Iterator[Citation]:
    last: Citation | None = None
    for start in starts:
        if last and text[last.span.end : min(start, last.span.end + 3)] in (",", ", "):
            spec = last.spec
        elif text[start - 1 : start] == ":":
            words = text[max(0, start - _REACH) : start - 1].rsplit(" ", 1)[-1]
            spec = re.split(r"[^\w./-]", words)[-1]
        else:
            continue
        if spec and (found := re.compile(local_ids.PREFIXED).match(text, start)):
            yield (last := Citation(found[0], Span(*found.span()), spec))


def _numbers(text: str) -> Iterator[Citation]:
    from uds_lsp.subjects.graph.requirements.citations import citations

    line = Span(0, 0)
    for label in re.finditer(_KIRO_LABEL, text):
        if label.start() >= line.end:
            line = line_at(text, label.start())
            for cited in citations(text, line.start, line.end):
                if not cited.spec and not cited.implied and cited.local.replace(".", "").isdecimal():
                    yield cited
