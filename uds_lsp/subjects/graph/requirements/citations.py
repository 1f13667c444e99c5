"""Find the local ids that a text cites, each with the spec that is written before it, if any."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.requirements import local_ids
from uds_lsp.subjects.graph.requirements.facts import Citation as Citation
from uds_lsp.subjects.graph.requirements.local_ids import NUMBERED, PREFIXED, REQUIREMENT_WORD, STORY_WORD
from uds_lsp.subjects.graph.requirements.qualifiers import spec_after, spec_before
from uds_lsp.syntax.text import Span

_USUAL = "|".join(local_ids.USUAL)
_NUMBER_END = r"(?![0-9A-Za-z%]|\.[0-9x])"
_CITED = compiled(
    r"(?=\w)(?!(?<=[a-z])[a-z])(?:"  # This spares trying each kind inside a word and between words.
    rf"(?<![A-Za-z0-9])(?<![A-Z]-)(?P<id>{PREFIXED})"
    # In a test's name: `test_ac_1_login`, `test_fr001`, `testAC1Login`, `TestFR_001`.
    rf"|(?P<name>(?:(?<=_)(?i:{_USUAL})|(?<=[a-z])(?:{_USUAL}|{_USUAL.title()})"
    rf"|(?<![A-Za-z0-9])(?:(?:{_USUAL})(?=_)|(?:{_USUAL.lower()})(?=_?[0-9]+_)))"
    r"_?[0-9]{1,4}+(?:_[0-9]{1,3}+(?![A-Za-z]))?(?:[a-z](?![A-Za-z]))?)(?![a-z0-9])"
    rf"|{STORY_WORD} *(?P<story>[0-9]{{1,3}}[a-z]?)\b"
    rf"|(?<![A-Za-z])(?:{REQUIREMENT_WORD}|Reqs?\.?)[*_]*[ :：#_]*[*_]* *(?P<number>{NUMBERED}){_NUMBER_END}"
    rf"|(?<![A-Za-z])Requirement[*_]*[:：][*_ \t]++(?!{PREFIXED})(?P<title>[^\r\n]{{0,300}}+)"
    # After a spec's name: `cli-list:task-counting`, `login:1.2`.
    rf"|(?<=\w:)(?:(?P<after_number>{NUMBERED}){_NUMBER_END}|(?P<slug>[^\W_A-Z]++(?:-[^\W_A-Z]++)*+)(?![\w:/(]))"
    r")"
)
_RANGE = r" ?(?:[-–~～]|\.\.+|to|through) ?"
_LIST = r" ?(?:[,，、/&+]|,? ?and) ?@?"
_NEXT_NUMBER = compiled(rf"(?: ?\([^()\n]{{0,80}}\))?(?:({_RANGE})|{_LIST})({NUMBERED}){_NUMBER_END}")
_NEXT_ID = compiled(rf"(?:({_RANGE})|{_LIST}| @)({PREFIXED})")
_QUOTED = compiled(r"[`\"'](?:#+ )?\Z")
_LAST_NUMBER = compiled(r"(.*?)([0-9]+)")
_REACH, _LONGEST_RANGE = 200, 50


def citations(text: str, start: int = 0, end: int | None = None) -> list[Citation]:
    """Return the local ids in a stretch of any text, in order."""
    end = len(text) if end is None else end
    found: list[Citation] = []
    at = start
    while match := _CITED.search(text, at, end):
        part = match.lastgroup or ""
        local, span = match[part], Span(*match.span(part))
        at = span.end
        if part == "id" and ids.standard_kind(ids.prefix(local)):
            continue
        spec = spec_before(text[max(start, match.start() - _REACH) : match.start()])
        if part == "title":
            if _QUOTED.search(text, max(start, match.start() - 6), match.start()):
                local = re.split(r"[`\"']", local)[0]
            local, span, at = (
                local_ids.slug(local),
                Span(span.start, span.start + len(local.rstrip())),
                span.start,
            )
        if not local or (not spec and part in ("slug", "after_number")):
            continue
        listed = [Citation(f"US{local}" if part == "story" else local, span, spec)]
        if part in ("id", "number"):
            listed += _rest_of_list(text, listed[0], end)
            at = listed[-1].span.end
        if not spec and (spec := spec_after(text, at, end)):
            listed = [replace(cited, spec=spec) for cited in listed]
        found += listed
    return found


def _rest_of_list(text: str, last: Citation, end: int) -> Iterator[Citation]:
    """Yield the ids that go on from one, and so belong to the same spec: `SPEC-001:AC-1, AC-2`."""
    prefix = local_ids.prefix(last.local)
    alike = local_ids.USUAL if prefix in local_ids.USUAL else (prefix,)
    pattern = _NEXT_ID if prefix else _NEXT_NUMBER
    while (more := pattern.match(text, last.span.end, end)) and local_ids.prefix(more[2]) in alike:
        cited = Citation(more[2], Span(*more.span(2)), last.spec)
        if more[1]:
            yield from _between(last, cited)
        yield (last := cited)


def _between(first: Citation, last: Citation) -> Iterator[Citation]:
    """Yield the ids between the ends of a range."""
    low, high = _LAST_NUMBER.fullmatch(first.local), _LAST_NUMBER.fullmatch(last.local)
    if low and high and low[1] == high[1] and int(high[2]) - int(low[2]) <= _LONGEST_RANGE:
        gap = Span(first.span.end, last.span.start)
        for number in range(int(low[2]) + 1, int(high[2])):
            yield Citation(f"{low[1]}{number:0{len(low[2])}}", gap, first.spec, implied=True)
