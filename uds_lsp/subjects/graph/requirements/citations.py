"""Find the local ids that a text cites, each with the spec that is written before it, if any."""

import re
from collections.abc import Iterator

from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.requirements import local_ids
from uds_lsp.subjects.graph.requirements.facts import Citation as Citation
from uds_lsp.subjects.graph.requirements.local_ids import NUMBERED, PREFIXED, REQUIREMENT_WORD, STORY_WORD
from uds_lsp.syntax.text import Span

_USUAL = "|".join(local_ids.USUAL)
_NUMBER_END = r"(?![0-9A-Za-z%]|\.[0-9x])"
_CITED = re.compile(
    rf"(?<![A-Za-z0-9])(?<![A-Z]-)(?P<id>{PREFIXED})"
    # In a test's name: `test_ac_1_login`, `test_fr001`, `testAC1Login`, `TestFR_001`.
    rf"|(?P<name>(?:(?<=_)(?i:{_USUAL})|(?<=[a-z])(?:{_USUAL}|{_USUAL.title()})"
    rf"|(?<![A-Za-z0-9])(?:(?:{_USUAL})(?=_)|(?:{_USUAL.lower()})(?=_?[0-9]+_)))"
    r"_?[0-9]{1,4}+(?:_[0-9]{1,3}+(?![A-Za-z]))?(?:[a-z](?![A-Za-z]))?)(?![a-z0-9])"
    rf"|{STORY_WORD} *(?P<story>[0-9]{{1,3}}[a-z]?)\b"
    rf"|(?<![A-Za-z])(?:{REQUIREMENT_WORD}|Reqs?\.?)[*_]*[ :：#_]*[*_]* *(?P<number>{NUMBERED}){_NUMBER_END}"
    rf"|(?<![A-Za-z])Requirement[*_]*[:：][*_ \t]++(?!{PREFIXED})(?P<title>[^\r\n]*+)"
    # After a spec's name: `cli-list:task-counting`, `login:1.2`.
    rf"|(?<=\w:)(?:(?P<after_number>{NUMBERED}){_NUMBER_END}|(?P<slug>[^\W_A-Z]++(?:-[^\W_A-Z]++)*+)(?![\w:/(]))"
)
_RANGE = r" ?(?:[-–~～]|\.\.+|to|through) ?"
_LIST = r" ?(?:[,，、/&+]|,? ?and) ?@?"
_NEXT_NUMBER = re.compile(rf"(?: ?\([^()\n]{{0,80}}\))?(?:({_RANGE})|{_LIST})({NUMBERED}){_NUMBER_END}")
_RANGE_GAP, _LIST_GAP = re.compile(_RANGE), re.compile(rf"{_RANGE}|{_LIST}| @")
_NAME = r"[\w./-]*\w"
_JOINED = re.compile(rf"(?<![\w./-])({_NAME})(?:\]\])?[:#]\Z")
# Only an id, a file or a numbered folder is taken for a spec when a space follows it.
_APART = re.compile(
    rf"(?<![\w./-])(?:((?:{ids.SHAPE}|X?SPEC{ids.WORDS})(?:-[a-z][\w-]*)?|{_NAME}\.md|[0-9]{{3}}-[a-z][\w-]*)"
    r"(?:\]\]|[`*]+|'s)?(?:[:：]? +[(（§@`]?|/| ?[的之] ?))\Z"
)
_IN_NAME = re.compile(r"(?i)(?<![a-z])(x?spec)_?([0-9]+)_\Z")
_LAST_NUMBER = re.compile(r"(.*?)([0-9]+)")
_REACH, _LONGEST_RANGE = 200, 50


def citations(text: str, start: int = 0, end: int | None = None) -> list[Citation]:
    """Return the local ids in a stretch of any text, in order."""
    end = len(text) if end is None else end
    found: list[Citation] = []
    at = start
    while match := _CITED.search(text, at, end):
        part, at = match.lastgroup or "", match.end()
        local, span = match[part], Span(*match.span(part))
        if part == "id" and ids.standard_kind(ids.prefix(local)):
            continue
        last = found[-1] if found else None
        if last and part == "id" and _goes_on(text, last, local, span.start):
            cited = Citation(local, span, last.spec)
            found += _between(last, cited) if _RANGE_GAP.fullmatch(text, last.span.end, span.start) else ()
            found.append(cited)
            continue
        spec = spec_before(text[max(start, match.start() - _REACH) : match.start()])
        if part == "title":
            in_quotes = (
                text[match.start() - 1 : match.start()] in ("`", '"', "'")
                or "`#" in text[max(0, match.start() - 5) : match.start()]
            )
            title = (re.split(r"[`\"']", local)[0] if in_quotes else local).rstrip()
            local, span = local_ids.slug(title), Span(span.start, span.start + len(title))
            at = span.start
        if local and (spec or part not in ("slug", "after_number")):
            found.append(Citation(f"US{local}" if part == "story" else local, span, spec))
        while part == "number" and (more := _NEXT_NUMBER.match(text, at, end)):
            cited, at = Citation(more[2], Span(*more.span(2)), spec), more.end()
            found += [*(_between(found[-1], cited) if more[1] else ()), cited]
    return found


def _goes_on(text: str, last: Citation, local: str, offset: int) -> bool:
    """Say whether an id continues a list, and so belongs to the same spec: `SPEC-001:AC-1, AC-2`."""
    prefixes = {local_ids.prefix(last.local), local_ids.prefix(local)}
    alike = len(prefixes) == 1 or prefixes.issubset(local_ids.USUAL)
    return alike and _LIST_GAP.fullmatch(text, last.span.end, offset) is not None


def spec_before(before: str) -> str:
    """Return the name of the spec at the end of the text before a local id, or ""."""
    before = before.rpartition("\n")[2]
    if found := _JOINED.search(before) if before.endswith((":", "#")) else _APART.search(before):
        is_local = local_ids.prefix(found[1]) in local_ids.USUAL and re.fullmatch(PREFIXED, found[1])
        return "" if is_local else found[1]
    found = _IN_NAME.search(before) if before.endswith("_") else None
    return f"{found[1].upper()}-{found[2]}" if found else ""


def _between(first: Citation, last: Citation) -> Iterator[Citation]:
    """Yield the ids between the ends of a range."""
    low, high = _LAST_NUMBER.fullmatch(first.local), _LAST_NUMBER.fullmatch(last.local)
    if low and high and low[1] == high[1] and int(high[2]) - int(low[2]) <= _LONGEST_RANGE:
        gap = Span(first.span.end, last.span.start)
        for number in range(int(low[2]) + 1, int(high[2])):
            yield Citation(f"{low[1]}{number:0{len(low[2])}}", gap, first.spec, implied=True)
