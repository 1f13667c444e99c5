"""Relations written as sentences: `**Superseded** by ADR 0002`, `Amends [1. A](0001-a.md)`."""

import re
from collections.abc import Iterator
from functools import cache

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.relations import field_named
from uds_lsp.syntax.text import Span

_MARKS = r"[ \t*_`]*+"
_DATE = r"\d{4}-\d\d(?:-\d\d)?"
_HOW_FAR = r"(?:(?:part(?:ial)?ly|in part|fully|now) )?"
# Group `old` says that this document is the one replaced, and group `new` that it replaces.
_SUPERSEDING = (
    rf"{_HOW_FAR}{_MARKS}(?:(?P<old>super[sc]eded|replaced|obsoleted|deprecated(?={_MARKS}(?:by|in fav)))"
    rf"{_MARKS}(?:in part )?(?:\(?(?:on |in |as of )?{_DATE}\)?{_MARKS})?"
    rf"(?:[(,.:—–-]?{_MARKS}(?:by|see|in favou?r of)(?![a-z])|[(:→]|->)"
    rf"|(?P<new>super[sc]edes|replaces)(?![a-z]))"
)
# The value may start on the next line. It is only looked at, since it may hold the next relation.
_VALUE = r"[ \t*_:]*+(?:\r?\n[ \t>]*+)?(?=(?P<value>[^\r\n]{0,500}))"
# After punctuation or a symbol, so that `will be superseded by` is none.
_IN_STATUS = (
    rf"""(?i)(?:^|[^\w\s*"'\[]|\band\b)[\s*_"'\[]{{0,12}}+{_SUPERSEDING}{_VALUE}"""
    r"|(?<![未不將将])被 ?(?P<by>[^\n]{1,200}?) ?取代"
)
# Before a sentence may stand a bullet, emphasis, an emoji or its `:name:`, a date, and the subject.
_LEAD = (
    rf"(?im)^(?P<indent>[ \t]*+)(?::[a-z_]++:|{_DATE}|\d++\.|\[![a-z]++\]|[^\w\r\n\[`|<~]|_){{0,20}}+"
    r"(?:(?:note|warning|update)[*_]*+:[ \t*_]*+)?"
    r"(?P<words>(?:this (?:adr|decision|record|spec|document) (?:is |was |has been )?)?"
)
_SENTENCE = (
    rf"{_LEAD}(?:{_SUPERSEDING}"
    rf"|(?P<verb>[a-z]++(?:{_MARKS}(?:by|to|on|with|also)(?![a-z]))?)(?=[ \t*_]++(?:\[|(?-i:[A-Z]{{2}})))))"
    rf"{_VALUE}"
)
_MAYBE_SUPERSEDING = compiled(r"ede[ds]|eplace[ds]|bsoleted|eprecated|EDE[DS]|EPLACE[DS]|取代")

_compiled = cache(re.compile)  # Most runs need neither of the long patterns.


def may_supersede(text: str, start: int, end: int) -> bool:
    return _MAYBE_SUPERSEDING.search(text, start, end) is not None


def in_status(text: str, status: Span) -> Iterator[tuple[str, Span]]:
    """Yield the field and value of each relation in a status such as `Accepted. Supersedes ADR-0004`."""
    written = text[status.start : status.end]
    if "~~" in written:  # What is struck through no longer holds.
        written = re.sub(r"~~.*?~~", lambda struck: "~" * len(struck[0]), written)
    for found in _compiled(_IN_STATUS).finditer(written) if may_supersede(written, 0, len(written)) else ():
        start, end = found.span("by" if found["by"] else "value")
        yield (
            "supersedes" if found["new"] else "superseded_by",
            Span(status.start + start, status.start + end),
        )


def in_lines(text: str, span: Span, *, status: bool, any_verb: bool) -> Iterator[tuple[str, Span, Span]]:
    """Yield the field, the value and the whole of each sentence that starts a line.

    With `any_verb`, one that we do not know makes the two related: `adr link` lets people choose their own.
    """
    for found in _compiled(_SENTENCE).finditer(text, span.start, span.end):
        if found[0].rstrip(" \t*_\r\n").endswith(":") and field_named(found["words"].strip("*_: ")):
            continue  # A labelled line.
        # Outside a status, such a line may go on with a sentence, or with an item, about something else.
        capital = found["words"].lstrip("*_ ")[:1].isupper()
        is_nested = len(found["indent"]) > 1 and not _starts_admonition(text, found.start())
        if not status and (is_nested or not (capital or found[0].startswith(("- ", "* ")))):
            continue
        if not status and not re.match(r"[\[`<]|[A-Z]{2}", found["value"]):
            continue  # `Replaces the iframe in [[FEAT-7]]` replaces no document.
        if verb := found["verb"]:
            field = field_named(" ".join(re.findall("[A-Za-z]+", verb)))
            field = field or ("related" if any_verb and capital and not verb.isupper() else "")
        else:
            field = "supersedes" if found["new"] else "superseded_by"
        if field:
            yield field, Span(*found.span("value")), Span(found.start(), found.end("value"))


def _starts_admonition(text: str, line: int) -> bool:
    above = text[max(0, line - 300) : line].rstrip().rpartition("\n")[2]
    return above.startswith(("!!!", "???"))
