"""Where in a file a lesson is worth a hint: at a match with evidence of the fault."""

import os
import zlib
from collections.abc import Iterator, Mapping, Sequence

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.words import folded
from uds_lsp.subjects.code.ties.testing import is_test_code
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import languages_of
from uds_lsp.subjects.memory.hints.breadth import BROAD, breadth_of
from uds_lsp.subjects.memory.hints.claims import NOT_OF_SCRIPTS, ONLY_OF_TESTS
from uds_lsp.subjects.memory.hints.code_text import CodeText, has_syntax
from uds_lsp.subjects.memory.hints.evidence import evidence_for
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document

_TESTING = compiled(r"\b(?:(?<!to )(?:py|vi|unit)?test|mock|stub|fixture|flak[yi]|jest|e2e|ci\b)|测试")
_SCRIPT = compiled(
    r"(?:^|/)(?:scripts?|bin|cmd|cli|tools|commands|migrations|examples?)/|\b(?:main|seed|cli)\."
)
_TEST_FOLDER = compiled(r"(?:^|/)(?:tests?[_-]\w+|\w+[_-]tests?|e2e|cypress)/")
_MAX_TRIED = 200  # Of one trigger's matches in one file.


class Places:
    """The places of one file."""

    def __init__(self, doc: Document) -> None:
        self._doc = doc
        self._language = languages_of(doc.path)[0]

    @cached_property
    def _code(self) -> CodeText:
        return CodeText(self._doc.text, self._language)

    @cached_property
    def _is_test(self) -> bool:
        return is_test_code(self._doc.name) or bool(_TEST_FOLDER.search(self._doc.name))

    def worth_a_hint(self, entry: Entry, matches: Mapping[str, Sequence[Span]]) -> Iterator[tuple[Span, str]]:
        """Yield the matches of an entry's triggers that deserve a hint, from the top, with their grounds."""
        is_code = has_syntax(self._language)
        if is_code and not self._is_meant_by(entry):
            return
        grounds = {
            one: evidence_for(one, entry, self._language).ground if is_code else _ground_in_prose(one)
            for one in matches
        }
        telling = filter(grounds.__getitem__, matches)
        for span, trigger in sorted((span, one) for one in telling for span in matches[one][:_MAX_TRIED]):
            if entry.not_here and place_name(entry, self._doc, span.start) in entry.not_here:
                continue
            if not is_code or evidence_for(trigger, entry, self._language).is_at(self._code, span):
                yield span, grounds[trigger]

    def _is_meant_by(self, entry: Entry) -> bool:
        """Say whether a lesson is for this kind of file. Tests do on purpose what a product must not."""
        if not self._is_test:
            insight = entry.insight.lower()
            is_exempt = NOT_OF_SCRIPTS.search(insight) and _SCRIPT.search(self._doc.name)
            return not (is_exempt or ONLY_OF_TESTS.search(insight))
        words = "\n".join([entry.insight, entry.context, entry.anti_pattern, *entry.tags])
        return bool(_TESTING.search(folded(words)))


def _ground_in_prose(trigger: str) -> str:
    """Return the ground of a hint in a text that is no code, where there is no fault to be seen."""
    return "the text names the trigger" if breadth_of(trigger) not in BROAD else ""


def place_name(entry: Entry, doc: Document, offset: int) -> str:
    """Return the name of a line for `not_here`: its file and a checksum, which stay when the line moves."""
    line = line_at(doc.text, offset)
    checksum = zlib.crc32("".join(doc.text[line.start : line.end].split()).encode(errors="replace"))
    return f"{relative(doc.path, os.path.dirname(entry.store))}#{checksum:08x}"
