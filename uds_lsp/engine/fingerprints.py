"""Recognising a finding again in another version of its file, where its line and its wording may differ."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence

from msgspec import Struct

from uds_lsp.index.project import Project
from uds_lsp.index.rules import TOO_MANY, Finding
from uds_lsp.syntax.text import Span, first_line, line_at
from uds_lsp.workspace.disk import NotTextError, UnreadableError, read_text
from uds_lsp.workspace.roles import Role

_FIRST_SENTENCE = r'(?:`[^`]*`|"[^"]*"|“[^”]*”|[^.]|\.(?! ))*'
_QUOTED = r'`([^`]+)`|"([^"]+)"|“([^”]+)”'
_NEAR = 200  # Characters on each side of a finding that count as its line.
_DIGITS, _DIGITS_IN_A_MEMORY = 8, 4  # The second is too few to confirm a guess at a credential.


class Fingerprint(Struct, frozen=True, order=True, omit_defaults=True):
    """A finding as hashes. It has no position, count or date, and none of the file's text."""

    file: str  # From the project's root.
    rule: str
    text: str  # Of the text that the finding is on.
    line: str = ""  # Of the line around it. It tells alike findings apart, and shows a renamed file.
    names: tuple[str, ...] = ()  # Of what the message quotes, such as the sections that are missing.
    top: bool = False  # It is about the file itself, as is any finding on the whole first line.

    @property
    def mark(self) -> tuple[str, str, str]:
        """What stays the same when its file is renamed."""
        return self.rule, self.text, self.line


class Comparison(Struct, frozen=True):
    """A file's findings, set against those that it had before."""

    new: list[Finding]
    known: list[Finding] = []
    mended: list[Fingerprint] = []


def fingerprints(project: Project, path: str, found: Sequence[Finding]) -> list[Fingerprint]:
    """Return the fingerprint of each of a file's findings."""
    if not found:
        return []
    from hashlib import sha256  # Loads OpenSSL, which a project with no baseline can do without.

    name, text, file = project.workspace.relative(path), _text_of(project, path), project.file(path)
    digits = _DIGITS_IN_A_MEMORY if file and file.place.role is Role.MEMORY else _DIGITS
    top = first_line(text)

    def hashed(words: str) -> str:
        return sha256(" ".join(words.split()).encode(errors="replace")).hexdigest()[:digits]

    def of(finding: Finding) -> Fingerprint:
        start, end = finding.span.start, finding.span.end
        near = text[max(0, start - _NEAR) : start + _NEAR]
        line = line_at(near, min(start, _NEAR))
        about, named = finding.fault.about, finding.fault.names
        own = hashed(text[start:end] if about is None else about)
        names = {hashed(one) for one in (_quoted_in(finding.message) if named is None else named)} - {own}
        at_top = finding.span in (top, Span(0, 0)) if about is None else not about
        # Every frontmatter starts with the same line, which would make any file pass for any other.
        around = _telling_line(text) if at_top else near[line.start : line.end]
        return Fingerprint(name, finding.rule, own, hashed(around), tuple(sorted(names)), at_top)

    return list(map(of, found))


def _telling_line(text: str) -> str:
    """Return the longest line that a rename leaves as it is."""
    lines = sorted(text.splitlines(), key=len, reverse=True)
    return next((line for line in lines if "/" not in line and not line.startswith("name:")), "")


def compare(project: Project, path: str, found: list[Finding], earlier: Sequence[Fingerprint]) -> Comparison:
    """Match a file's findings with earlier ones. Each of those accounts for one finding at most."""
    if not earlier:
        return Comparison(found)
    new, gone = dict(enumerate(fingerprints(project, path, found))), dict(enumerate(earlier))
    for key in _LIKENESSES:
        if not (new and gone):
            break
        waiting: dict[Hashable, list[int]] = {}
        for number, old in gone.items():
            waiting.setdefault((old.rule, key(old)), []).append(number)
        for index, now in list(new.items()):
            alike = waiting.get((now.rule, key(now)), [])
            # A finding that names fewer things than it did is partly mended. One that names another is new.
            match = next((number for number in alike if set(now.names) <= set(gone[number].names)), None)
            if match is not None and now.rule != TOO_MANY:
                alike.remove(match)
                del gone[match], new[index]
    known = [finding for index, finding in enumerate(found) if index not in new]
    return Comparison([found[index] for index in new], known, list(gone.values()))


# The closest first, so that of two findings on the same word, the one on a new line is the new one.
_LIKENESSES: tuple[Callable[[Fingerprint], Hashable], ...] = (
    lambda one: (one.text, one.line, one.names),
    lambda one: (one.text, one.line),
    lambda one: one.text,
    lambda one: one.top or one.text,
)


def _text_of(project: Project, path: str) -> str:
    """Return the text of a file that has findings. No document is made, since nothing is to be parsed."""
    if buffer := project.workspace.buffers.get(path):
        return buffer.text
    try:
        return read_text(path)
    except NotTextError as error:
        return error.salvaged
    except UnreadableError:
        return ""


def first_sentence(message: str) -> str:
    """Return the part of a message that says what is at fault. The rest is advice, which may vary."""
    found = re.match(_FIRST_SENTENCE, message)
    return found[0] if found else message


def _quoted_in(message: str) -> Iterator[str]:
    """Yield what the first sentence of a message quotes, other than numbers, versions and dates."""
    for quoted in re.finditer(_QUOTED, first_sentence(message)):
        if not re.fullmatch(r"v?[\d\W]+|[0-9a-f]{7,64}", words := quoted[quoted.lastindex or 0]):
            yield words
