"""Read what a source file's comments and the names of its tests say about documents."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.calls.skipping import reason_in_path
from uds_lsp.subjects.code.ties.facts import Remark, RemarkFacts
from uds_lsp.subjects.code.ties.read_documents import EXAMPLE_WORDS, path_before
from uds_lsp.subjects.code.ties.testing import is_test_code
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.requirements.citations import citations
from uds_lsp.subjects.graph.requirements.qualifiers import BY_NUMBER
from uds_lsp.subjects.graph.scan import plain_mentions
from uds_lsp.syntax.source import source_of
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form

_SCRIPT_ENDINGS = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts")
# These find whatever could be a comment. The parser then judges the few that name something.
# A match that ends in a group is a string to pass over.
_SLASHES = r"/(?:/[^\n]*|\*(?s:.*?)(?:\*/|\Z))"
_COMMENTS = {
    **dict.fromkeys((*_SCRIPT_ENDINGS, "go", "rs", "java"), _SLASHES),
    **dict.fromkeys(("py", "pyi"), r"#[^\n]*|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''"),
    **dict.fromkeys(("sh", "bash", "zsh", "ps1", "rb", "mk", "r", "pl", "ex", "exs"), r"(?<!\S)#[^\n]*"),
    "toml": r"\"\"\"(?s:.*?)\"\"\"()|'''(?s:.*?)'''()|(?<!\S)#[^\n]*",
    "feature": r"[#@][^\n]*",
}
_ANY_COMMENT = r"(?m)(?:#|//|/\*|--|\(\*|^[ \t]*[*;%])[^\n]*"
# A test's title is the first argument of one of these, and its name follows one of the keywords.
_TITLE = compiled(
    r"""(?:describe|it|test|context|suite|specify|Run|DisplayName|Tag|mark)(?:\.\w+)*+"""
    r"""(?:\(\s*| )(?:\["[^\n]*\]\)\()?(["'`])((?:\\.|(?!\1)[^\\\n])*+)"""
)
_INSIDE_NAME = compiled(r"(?<=[\w$])|(?<=\.)test")
_TEST_FUNCTION = compiled(r"\b(?:def|func|fn|fun|void|class) +(\w*[0-9]\w*)")
_SCENARIO = compiled(r"(?m)^[ \t]*(?:Feature|Rule|Scenario(?: Outline)?|功能|場景|场景) ?[:：]([^\n]*)")
_WORD = compiled(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Words that name something match one of these. Each starts with a rare character, which is found quickly.
_NUMBER_OF_ID = compiled(
    r"[0-9](?:(?<=[A-Z_].)|(?<=[A-Z_][-_ #].)|(?<=[A-Z_][-_ #]{2}.)"
    r"|(?<=[^ -~].)|(?<=[^ -~] .)|[0-9]{2}-[a-z])"
)
_TELLING_WORD = compiled(
    r"\.md|pec(?<=[Ss]pec)|SPEC|ADR|DEC|q(?<=[Rr]eq)|y(?:(?<=[Ss]tory)|(?<=apability))|mplements"
    r"|/(?<=changes/)|:(?:(?<=\w:)\w|(?<=[Ff]eature:))|需求|REQ"
)
_MAY_CITE = compiled(r"0|1|2|3|4|5|6|7|8|9|Requirement|:[^\W_A-Z]")
_MAY_NAME_FOLDER = compiled(r"spec|feature|capability|implement|-(?<=[0-9]{3}-)")
_PATH_END = compiled(r"\.mdx?\b|\b(?:specs|changes)/[\w-]++(?![.\w])/?+(?![\w<{*$])")
# A folder's name is any word, so it takes a label or a number to show that a spec is meant.
_SLUG = r"[a-z0-9]++(?:[-_][a-z0-9]++)*+"
_FOLDER_NAME = compiled(
    rf"(?i:\b(?:feature|spec|capability)\**:\**|@spec|\bimplements:?) +`?({_SLUG})(?![\w/]|\.\w| [a-z])"
    rf"|(?<![\w/-])([0-9]{{3}}-[a-z]{_SLUG})|(?<![\w/-])([a-z0-9]++-{_SLUG})`? spec\b"
    rf"|(?<![\w/-])((?=[Ss]pec){BY_NUMBER})"
)
_LONGEST_PREFIX = 3  # In words.
_NEXT_LINE, _EMPTY_LINE = compiled(r"\r?\n[ \t]*"), compiled(r"\n[ \t\r#/*]*(?=\n)")
_PARAGRAPH, _NEAR = 2000, 200  # In characters, to either side.


def read_remarks(doc: Document) -> RemarkFacts | None:
    if doc.place.form is not Form.CODE or reason_in_path(doc.name, len(doc.text)):  # Vendored or built.
        return None
    text, ending = doc.text, doc.path.rpartition(".")[2].lower()
    matches = re.finditer(_COMMENTS.get(ending, _ANY_COMMENT), text)
    comments = [Span(*found.span()) for found in matches if not found.lastindex]
    named = [(*one, False) for span in comments for one in _named_in(text, span)]
    if is_test_code(doc.name) or (ending == "rs" and "#[cfg(test)]" in text):
        named += ((*one, True) for one in _named_by_tests(text, ending))
    if not named:  # Then the file is not worth parsing.
        return None
    source, remarks = source_of(doc.path, text), dict[tuple[int, str, str], Remark]()
    has_local_ids = any(local for _, local, _, _ in named)
    for name, local, start, in_test_name in named:
        if in_test_name or source.in_comment(start):
            owner = source.owner(start)
            scope = owner.span if owner else Span(0, len(text))
            is_line = in_test_name or not has_local_ids  # Only those are judged by their paragraph.
            passage = line_at(text, start) if is_line else _paragraph(text, comments, start)
            near = text[max(passage.start, start - _NEAR) : min(passage.end, start + _NEAR)] if local else ""
            remark = Remark(
                name, local, start, in_test_name, owner.name if owner else "", scope, passage.start, near
            )
            remarks.setdefault((start, name, local), remark)
    kept = _without_samples(text, sorted(remarks.values(), key=lambda remark: remark.start))
    return RemarkFacts(tuple(kept)) if kept else None


def _paragraph(text: str, comments: list[Span], offset: int) -> Span:
    """Return the lines of a comment, or of a run of comments, that no empty one parts from an offset."""
    first = last = bisect_right(comments, offset, key=attrgetter("start")) - 1

    def goes_on(index: int) -> bool:
        one, other = comments[index : index + 2]
        return abs(offset - one.end) < _PARAGRAPH and bool(_NEXT_LINE.fullmatch(text, one.end, other.start))

    while first > 0 and goes_on(first - 1):
        first -= 1
    while last + 1 < len(comments) and goes_on(last):
        last += 1
    start, end = comments[first].start, comments[last].end
    for gap in _EMPTY_LINE.finditer(text, start, end):
        if gap.start() > offset:
            return Span(start, gap.start())
        start = gap.end()
    return Span(start, end)


def _named_in(text: str, span: Span) -> Iterator[tuple[str, str, int]]:
    """Yield each document's name, local id and offset in a comment or a title, unless it is an example."""
    words = text[span.start : span.end]
    if not (_NUMBER_OF_ID.search(words) or _TELLING_WORD.search(words)):
        return
    found = [(mention.name, "", mention.start) for mention in plain_mentions(words)]
    if _MAY_CITE.search(words):
        found += ((cited.spec, cited.local, cited.span.start) for cited in citations(words))
    for match in _FOLDER_NAME.finditer(words) if _MAY_NAME_FOLDER.search(words.lower()) else ():
        found.append((match[match.lastindex or 1], "", match.start(match.lastindex or 1)))
    for match in _PATH_END.finditer(words) if ".md" in words or "s/" in words else ():
        if (start := path_before(words, match.end())) is not None:
            found.append((words[start : match.end()], "", start))
    for name, local, start in found:
        if not EXAMPLE_WORDS.search(words[max(0, start - 40) : start].rpartition("\n")[2]):
            yield name, local, span.start + start


def _named_by_tests(text: str, ending: str) -> Iterator[tuple[str, str, int]]:
    for found in (_SCENARIO if ending == "feature" else _TITLE).finditer(text):
        # Judging the start here keeps the search quick. It rules out `submit("")` and `pattern.test("")`.
        if not _INSIDE_NAME.match(text, found.start()):
            yield from _named_in(text, Span(*found.span(found.lastindex or 1)))
    for found in () if ending in _SCRIPT_ENDINGS else _TEST_FUNCTION.finditer(text):
        start = found.start(1)
        yield from ((name, "", start) for name in ids_in_identifier(found[1]))
        yield from ((cited.spec, cited.local, start) for cited in citations(text, start, found.end()))


def ids_in_identifier(name: str) -> Iterator[str]:
    """Yield each id that a name such as `test_spec_001_login` or `TestSpec001` could hold."""
    words = _WORD.findall(name)
    for end, word in enumerate(words):
        for start in range(max(0, end - _LONGEST_PREFIX), end) if word.isdigit() else ():
            # The `test` that such a name must start with is no prefix.
            if ids.is_id(id := "-".join(words[start : end + 1]).upper()) and not id.startswith("TEST-"):
                yield id


def _without_samples(text: str, remarks: list[Remark]) -> list[Remark]:
    """Leave out the ids that the code itself handles as data, as the tests of a tool for specs do.

    One that labels a title or stands at the top of the file is meant all the same.
    """
    starts = {remark.start for remark in remarks if remark.in_test_name}
    data = {
        ids.key(mention.name)
        for mention in (
            plain_mentions(text) if any(remark.owner and not remark.local for remark in remarks) else ()
        )
        if mention.start not in starts and text[mention.start - 1 : mention.start] in ("'", '"')
    }

    def is_label(remark: Remark) -> bool:
        after = text[remark.start + len(remark.name) :][:2]
        return not remark.owner or after.startswith((":", "]", " /"))

    return [one for one in remarks if one.local or ids.key(one.name) not in data or is_label(one)]
