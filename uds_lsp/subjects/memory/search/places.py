"""Where in a file a lesson is worth a hint: at a use of its trigger that still has the fault."""

import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from uds_lsp.base.lazy import cached_property
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import languages_of
from uds_lsp.subjects.memory.search.arguments import Arguments
from uds_lsp.subjects.memory.search.code_text import CodeText, has_syntax
from uds_lsp.subjects.memory.search.company import Company
from uds_lsp.subjects.memory.search.harms import Audience
from uds_lsp.subjects.memory.search.remedies import Remedy
from uds_lsp.subjects.memory.search.roles import Roles
from uds_lsp.subjects.memory.search.symptoms import Symptoms, first_in
from uds_lsp.subjects.memory.store.triggers import Matcher, tokens_of
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document

_DEFINING = re.compile(r"\b(?:def|function|fn|func|class|fun|sub)\s+(?:\([^()]*\)\s*)?$")
_PARAMETERS = re.compile(r"\b(?:def|function|fn|func|fun)\b[^()\n]*$")
_ASSIGNMENT = re.compile(r"\s*=(?![=>~])")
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
    def _audience(self) -> Audience:
        return Audience(self._doc)

    def worth_a_hint(self, entry: Entry, matches: Mapping[str, Sequence[Span]]) -> Iterator[Span]:
        """Yield those matches of an entry's triggers that deserve a hint, from the top."""
        if has_syntax(self._language) and self._audience.is_spared(entry):
            return
        found = sorted((span, trigger) for trigger, spans in matches.items() for span in spans[:_MAX_TRIED])
        for span, trigger in found:
            if entry.not_here and place_name(entry, self._doc, span.start) in entry.not_here:
                continue
            if not has_syntax(self._language) or self._has_fault(entry, trigger, span):
                yield span

    def _has_fault(self, entry: Entry, trigger: str, span: Span) -> bool:
        usage = _usage(trigger, entry, self._language)
        return usage.fits(self._code, span) and not usage.remedy.is_applied(self._code, span)


class _Usage:
    """How a lesson's trigger is used where it does harm, as far as the bad example shows that."""

    def __init__(self, trigger: str, entry: Entry, language: str) -> None:
        bad, prose = entry.bad, f"{entry.insight}\n{entry.resolution}"
        example = CodeText(bad, language)
        shown = Matcher(frozenset([trigger])).matches(bad).get(trigger, [])
        better = CodeText(entry.good, language)
        self.remedy = Remedy(trigger, example, better, entry.insight, entry.resolution)
        # A lesson has one example for all its triggers, so another one's place stands for this one's.
        like = first_in(example, (trigger,)) or first_in(example, entry.triggers)
        self._company = Company(trigger, like, example, better, entry.insight)
        in_good = first_in(better, entry.triggers)
        mended = better.arguments(in_good) if in_good else None
        self._arguments = Arguments(trigger, example, like, mended, entry.insight)
        self._roles = Roles(example, like, entry.insight)
        self._symptoms = Symptoms(trigger, entry.triggers, example, better, prose)
        # A lesson about SQL is about strings, and one about `import *` is about imports. Any other
        # example's import is only there to make it whole.
        parts = {example.part_at(span.start) for span in shown}
        self._parts = {"code"} if "code" in parts else {"code", *parts}
        if {"import", "require", "include", "use", "using"}.intersection(tokens_of(trigger)):
            self._parts.add("import")
        self._last = tokens_of(trigger)[-1]
        self._is_phrase = bool(re.fullmatch(r"\w+(?: \w+)+", trigger))
        in_code = [span for span in shown if example.part_at(span.start) == "code"]
        self._is_free = bool(in_code) and not any(_is_member(example, span) for span in in_code)
        # A lesson may be about defining a name, such as `__del__`.
        uses = [not _is_definition(example, span) for span in in_code]
        self._is_use = all(uses) if uses else trigger.endswith("(") and not trigger.startswith("__")
        calls = [example.arguments(span) for span in in_code]
        self._is_call = bool(calls) and None not in calls
        self._is_default = bool(_ASSIGNMENT.match(trigger)) and _is_about_defaults(example, prose)

    def fits(self, code: CodeText, span: Span) -> bool:
        """Say whether a match is such a use."""
        if code.part_at(span.start) not in self._parts:
            return False
        if not self._is_phrase and tokens_of(code.text[span.start : span.end])[-1] != self._last:
            return False  # In code, a plural is another name.
        if self._is_use and _is_definition(code, span):
            return False
        if self._is_free and _is_member(code, span):
            return False  # `model.eval()` is not `eval()`.
        if self._is_call and code.arguments(span) is None:
            return False
        if not (
            self._company.is_kept(code, span)
            and self._roles.fit(code, span)
            and self._arguments.fit(code, span)
            and self._symptoms.show(code, span)
        ):
            return False
        return not self._is_default or _in_parameters(code, span.start)


_usage = lru_cache(maxsize=256)(_Usage)


def _is_definition(code: CodeText, span: Span) -> bool:
    return bool(_DEFINING.search(code.bare[max(0, span.start - 100) : span.start].rpartition("\n")[2]))


def _is_member(code: CodeText, span: Span) -> bool:
    """Say whether a match is one name, and that of a member. `os.path.join` may be reached through more."""
    before = code.bare[max(0, span.start - 12) : span.start]
    is_name = re.fullmatch(r"\w+\s*\(?", code.text[span.start : span.end])
    return bool(is_name and re.search(r"(?<!\.\.)(?<!window)(?<!globalThis)(?:\.|->)$", before))


def _in_parameters(code: CodeText, offset: int) -> bool:
    opener = code.opener(offset)
    return opener >= 0 and bool(_PARAMETERS.search(code.bare[max(0, opener - 200) : opener]))


def _is_about_defaults(example: CodeText, prose: str) -> bool:
    """Say whether a lesson is about the defaults of parameters, and so about no other assignment."""
    if not example.text:
        return bool(
            re.search(r"(?i)default (?:arg|param)|mutable default|[預预][設设][參参引]|默认参", prose)
        )
    first = re.search(r"(?<![=!<>])=(?![=>])", example.bare)
    return first is not None and _in_parameters(example, first.start())


def place_name(entry: Entry, doc: Document, offset: int) -> str:
    """Return the name of a line for `not_here`: its file and a checksum, which stay when the line moves."""
    line = line_at(doc.text, offset)
    checksum = zlib.crc32("".join(doc.text[line.start : line.end].split()).encode(errors="replace"))
    return f"{relative(doc.path, os.path.dirname(entry.store))}#{checksum:08x}"
