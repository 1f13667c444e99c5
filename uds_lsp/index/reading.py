"""From a file's text to the facts that were asked for."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence

from uds_lsp.base.errors import failure_message
from uds_lsp.index.facts import Facts, File, Suppression, TextFacts
from uds_lsp.index.subject import Reader, imported
from uds_lsp.index.versions import digest, text_digest
from uds_lsp.syntax.lines import Lines
from uds_lsp.syntax.text import Span, line_at, next_line
from uds_lsp.workspace.disk import NotTextError, Signature, UnreadableError, check_text, decoded, read_bytes
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.report_mark import is_report
from uds_lsp.workspace.roles import Form, Place

_TEXT = TextFacts.__name__
_TEXT_BLOCK = r"( *)[\w-]+: +[|>][-+0-9]* *(?:#.*)?\r?(?:\n(?:\1 .*|[ \r]*(?=\n)))+"
_SUPPRESSION = r"(?i)(#|<!--|/[/*])[ \t]*uds-lsp:[ \t]*ignore(-file)?((?:[ \t,]+[a-z][a-z0-9:-]*[a-z0-9])+)"


def read_file(
    path: str, base: str, readers: Sequence[Reader], place: Place, before: Signature | None
) -> File:
    """Return the file as it is on disk now, with its text's facts and those of these readers.

    Its signature was taken `before`, so facts of a later text are not found under it by the next run.
    """
    try:
        doc = Document(path, decoded(data := read_bytes(path)), base, place)
    except UnreadableError as error:
        file = File(path, place, before)
        _give_up(file, base, readers, error)
    else:
        file = File(path, doc.place, before, digest=digest(data.removeprefix(BOM_UTF8)))
        read_into(file, doc, readers)
    return file


def read_into(file: File, doc: Document, readers: Sequence[Reader]) -> None:
    """Add these readers' facts to a file, and its text's if it lacks them."""
    try:
        check_text(doc.text)
    except UnreadableError as error:
        _give_up(file, doc.base, readers, error)
        return
    if file.signature and not file.digest:
        file.digest = text_digest(doc.text)
    if is_report(doc.text):  # Its ids are no mentions to list or to rename.
        doc = doc.with_text("")
    # The highest subjects parse the most, and what they have parsed spares the others their partial parses.
    found = [_read(file, doc, reader.kind, reader.function) for reader in reversed(readers)]
    if _TEXT not in file.facts:
        offsets = (offset for facts in found if facts for offset in facts.offsets())
        file.facts[_TEXT] = TextFacts(Lines.of(doc.text, offsets), "", tuple(_suppressions(doc)))


def _read(file: File, doc: Document, kind: type[Facts], function: str) -> Facts | None:
    facts: Facts | None = None
    try:
        facts = imported(function)(doc)
    except Exception as error:
        file.failure, file.cacheable = failure_message(function.partition(":")[2], doc.path, error), False
    file.facts[kind.__name__] = facts
    return facts


def _give_up(file: File, base: str, readers: Sequence[Reader], error: UnreadableError) -> None:
    file.cacheable = False  # The cause, such as a permission, may end with no change to the file.
    file.facts[_TEXT] = TextFacts(Lines.of(""), str(error))
    for reader in readers:
        file.facts[reader.kind.__name__] = None
        if reader.salvage and isinstance(error, NotTextError):
            _read(file, Document(file.path, error.salvaged, base, file.place), reader.kind, reader.salvage)


def _suppressions(doc: Document) -> Iterator[Suppression]:
    text = doc.text
    if "uds-lsp:" not in text:
        return
    line = Span(0, -1)
    for found in re.finditer(_SUPPRESSION, text):
        if doc.place.form is Form.MARKDOWN and doc.markdown.in_code(found.start()):
            continue  # An example of the syntax.
        if found.start() > line.end:
            line = line_at(text, found.start())
            reach = Span(line.start, _reach(doc, line))
        yield Suppression(
            Span(0, len(text)) if found[2] else reach, tuple(found[3].replace(",", " ").split())
        )


def _reach(doc: Document, line: Span) -> int:
    """Return where an `ignore` ends: after the next line, or after the fence or block of text there."""
    text = doc.text
    following = line_at(text, next_line(text, line.end))
    if doc.place.form is Form.MARKDOWN and (fence := doc.markdown.fence_at(following.end - 1)):
        return fence.span.end
    for start in (line.start, following.start):
        if block := re.compile(_TEXT_BLOCK).match(text, start):
            return block.end()
    return following.end
