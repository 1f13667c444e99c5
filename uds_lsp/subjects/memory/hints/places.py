"""Where in a file a lesson is worth a hint: at a match with evidence of the fault."""

import os
import zlib
from collections.abc import Mapping, Sequence
from itertools import islice

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.code.calls.skipping import reason_in_path, reason_in_text
from uds_lsp.subjects.code.ties.testing import is_test_code
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import languages_of
from uds_lsp.subjects.memory.hints.breadth import is_everyday
from uds_lsp.subjects.memory.hints.code_text import CodeText, has_syntax
from uds_lsp.subjects.memory.hints.evidence import Check, Ground, grounds_for
from uds_lsp.subjects.memory.hints.faults import Files
from uds_lsp.subjects.memory.hints.recent import Ages
from uds_lsp.syntax.text import Span, covers, line_at
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document

_SCRIPT = compiled(
    r"(?:^|/)(?:scripts?|bin|cmd|cli|console|tools|commands|migrations|examples?|extras?|docs?|benches|build|demos?)/"
    r"|\b(?:main|__main__|seed\w*|cli|setup|build)\.\w+$"
)
_TEST_FOLDER = compiled(r"(?:^|/)(?:tests?[_-]\w+|\w+[_-]tests?|e2e|cypress|playwright|testutils?)/")
# Rust keeps a module's tests at the end of its file.
_INLINE_TESTS = compiled(r"#\[cfg\(test\)\]\s*mod \w+ \{")
_NAMED = Ground("the text names the trigger", "all", (), "use")
_MANUALS = ("markdown", "rst", "adoc")
_MAX_TRIED = 200  # Of one trigger's matches in one file.


class Places:
    """The places of one file."""

    def __init__(self, doc: Document, edited: Sequence[Span] = ()) -> None:
        self._doc, self._edited = doc, edited
        self._language = languages_of(doc.path)[0]
        self._verdicts: dict[tuple[Check, Span], bool] = {}  # Many lessons may be about one fault.

    def best(self, entry: Entry, matches: Mapping[str, Sequence[Span]]) -> tuple[Span, str] | None:
        """Return the match of an entry's triggers that most deserves a hint, with its ground.

        One in the edited lines comes first, then one that shows more than a use, then the topmost.
        """
        tried = [
            (not self._is_edited(span), ground.kind in ("use", "recent"), span, ground)
            for trigger, spans in matches.items()
            for ground in self._grounds(entry, trigger)
            for span in (*islice(filter(self._is_edited, spans), _MAX_TRIED), *spans[:_MAX_TRIED])
        ]
        for _, _, span, ground in sorted(tried, key=lambda one: one[:3]):
            if (
                self._is_among(ground.files, span)
                and all(self._passes(check, span) for check in ground.checks)
                and (ground.kind != "recent" or self._ages.is_recent(span.start))
                and not (entry.not_here and place_name(entry, self._doc, span.start) in entry.not_here)
            ):
                return span, ground.words
        return None

    def _is_edited(self, span: Span) -> bool:
        return covers(self._edited, span.start)

    def _grounds(self, entry: Entry, trigger: str) -> list[Ground]:
        if has_syntax(self._language):
            return grounds_for(trigger, entry, self._language)
        # There is no fault to be seen in a text that is no code, and a manual shows calls to explain them.
        says_little = is_everyday(trigger) or (self._language in _MANUALS and "(" in trigger)
        return [] if says_little and not entry.every_use else [_NAMED]

    def _passes(self, check: Check, span: Span) -> bool:
        if (check, span) not in self._verdicts:
            self._verdicts[check, span] = check(self._code, span)
        return self._verdicts[check, span]

    def _is_among(self, files: Files, span: Span) -> bool:
        """Say whether a place is in this kind of code. Tests do on purpose what a product must not."""
        if self._is_not_ours or files == "all":
            return not self._is_not_ours
        if span.start >= self._tests_start:
            return files == "tests"
        return files == "product" or (files == "library" and not _SCRIPT.search(self._doc.name))

    @cached_property
    def _code(self) -> CodeText:
        return CodeText(self._doc.text, self._language, self._doc.name)

    @cached_property
    def _ages(self) -> Ages:
        return Ages(self._doc)

    @cached_property
    def _is_not_ours(self) -> bool:
        """Whether the file is generated, minified or a copy of another project's, so that nobody mends it."""
        name, text = self._doc.name, self._doc.text
        if not has_syntax(self._language):
            return False
        return (reason_in_path(name, 0) or reason_in_text(name, text)) not in ("", "huge")

    @cached_property
    def _tests_start(self) -> int:
        if is_test_code(self._doc.name) or _TEST_FOLDER.search(self._doc.name):
            return 0
        inline = _INLINE_TESTS.search(self._doc.text) if self._language == "rust" else None
        return inline.start() if inline else len(self._doc.text)


def place_name(entry: Entry, doc: Document, offset: int) -> str:
    """Return the name of a line for `not_here`: its file and a checksum, which stay when the line moves."""
    line = line_at(doc.text, offset)
    checksum = zlib.crc32("".join(doc.text[line.start : line.end].split()).encode(errors="replace"))
    return f"{relative(doc.path, os.path.dirname(entry.store))}#{checksum:08x}"
