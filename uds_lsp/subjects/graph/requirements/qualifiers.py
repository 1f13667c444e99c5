"""Find the name of the spec that is written beside a local id."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.requirements import local_ids

_NAME = r"[\w./-]*\w"
_ID = rf"(?:{ids.SHAPE}|X?SPEC{ids.WORDS})"
# A numbered folder is often called by its number alone: `spec 012`, `Feature #012`, `specs/012`.
BY_NUMBER = r"(?i:specs?|feature)(?:/| #?)[0-9]{3}(?![\w%-]|[.,][0-9])"
_JOINED = compiled(rf"(?<![\w./-])({_NAME})(?:\]\])?[:#]\Z")
# Without a colon, only an id, a file or a numbered folder is taken for a spec.
_EVIDENT = rf"({BY_NUMBER}|{_ID}(?:-[a-z][\w-]*)?|{_NAME}\.md|[0-9]{{3}}-[a-z][\w-]*)"
_APART = compiled(
    rf"(?<![\w./-]){_EVIDENT}(?:\]\]|[`*)]+|'s)?(?:[:：]? +[(（§@`]?|/|(?<=[0-9])-| ?[的之] ?)\Z"
)
_IN_TEST_NAME = compiled(r"(?i)(?<![a-z])(x?spec)_?([0-9]+)_\Z")
_AFTER = compiled(
    rf"(?:[*`]* (?:of|from|in) [`*\[]*| ?[(（](?={_ID}[)）])|\]\((?=[\w./-]+\.md)){_EVIDENT}(?![\w:-])"
)
# The ids of tasks and of test cases, which often stand before the requirement that they are for.
_NO_SPECS = (*local_ids.USUAL, "T", "TASK", "TC", "AT", "UT", "IT", "TEST")


def spec_before(before: str) -> str:
    """Return the name of the spec at the end of the text before a local id, or ""."""
    before = before.rpartition("\n")[2]
    if before.endswith((":", "#")):
        return _spec_in(_JOINED.search(before))
    if before.endswith("_"):
        found = _IN_TEST_NAME.search(before)
        return f"{found[1].upper()}-{found[2]}" if found else ""
    # A name has no space in it, so the last three words are enough.
    return _spec_in(_APART.search(" ".join(before.rsplit(" ", 3)[-3:])))


def spec_after(text: str, offset: int, end: int) -> str:
    """Return the spec that follows a local id, as in `AC-1 of SPEC-002` or `[AC-1](spec.md)`, or ""."""
    return _spec_in(_AFTER.match(text, offset, end))


def _spec_in(found: re.Match[str] | None) -> str:
    if found is None:
        return ""
    is_no_spec = local_ids.prefix(found[1]) in _NO_SPECS and re.fullmatch(local_ids.PREFIXED, found[1])
    return "" if is_no_spec else found[1]
