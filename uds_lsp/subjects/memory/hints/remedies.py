"""Whether the code at a trigger already does what the lesson's good example does."""

import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.subjects.memory.hints.site import Site
from uds_lsp.subjects.memory.store.triggers import tokens_of
from uds_lsp.syntax.text import Span

# What sets two examples apart whatever their variables are called: a keyword, a call, a member, a named
# argument or an option.
_KEYWORDS = "try|catch|except|finally|with|using|await|defer|raise|from|throw|volatile|instanceof|typeof"
_MARK = compiled(
    rf"\b({_KEYWORDS})\b|\b(\w++)(?=\s*\()|(?<=\.)([A-Za-z_]\w*)|(?<=[(,{{])\s*+(\w++)(?=\s*[=:](?!=))"
    r"|(?<!\S)(--?[A-Za-z][\w-]*)|\b([A-Z][A-Z_]{2,})\b|(===|!==|\?\?|\?\.)"
)
_NAMED_ARGUMENT = compiled(r"(?<=[(,{])\s*+([a-z_]\w++)(?=\s*[=:](?!=))")
_ASKED_FOR = compiled(
    r"(?<!never )(?<!not )(?<!n.t )\b(?:pass|set|give|add|without|needs) (?:an? |the )?"
    r"`?([a-z_]\w+(?==)|\w+_\w+|timeout)"
)
_NAMED_IN_PROSE = compiled(r"\w+(?=[=`]|: )")
_CALLBACK = compiled(r"\bon[A-Z]\w+")
_TOO_COMMON = frozenset(["if", "for", "while", "print", "log", "return", "async", "function"])
_AROUND = frozenset(["try", "catch", "except", "finally"])
_CATCHING = compiled(r"(?i)\b(?:catch|rescue|try ?[/-] ?(?:catch|except))\b|捕[获獲捉]")
_OF_CODE = compiled(r"\b(?:_?[a-z]+(?:_[a-z\d]+)+|_[a-z]+|[a-z]+(?:[A-Z][a-z\d]+)+)\b")
_CALL = compiled(r"\b(\w{5,})\s*\(")
_SPREAD = compiled(r"\*\*\w|\.\.\.\w")


class Remedy:
    """The marks that a lesson's good example has and its bad one lacks, for one of its triggers."""

    def __init__(
        self,
        trigger: str,
        entry: Entry,
        bad: CodeText,
        in_bad: Span | None,
        good: CodeText,
        in_good: Span | None,
    ) -> None:
        prose = f"{entry.insight}\n{entry.resolution}".lower()
        self._whole = joined(good.text) if joined(good.text) not in joined(bad.text) else ""
        wrong = {*tokens_of(bad.bare), *tokens_of(trigger), *(mark for mark, _ in _marks(bad.bare))}
        new = [(mark, at) for mark, at in _marks(good.bare) if mark not in wrong | _TOO_COMMON]
        self._is_guard = any(mark in ("try", "catch") for mark, _ in new)
        self._is_guard |= bool(_CATCHING.search(entry.resolution)) and wrong.isdisjoint(_AROUND)
        # An example also has marks that are beside the point. The lesson's words tell which ones matter.
        said = set(tokens_of(prose))
        new = [(mark, at) for mark, at in new if mark not in _AROUND]
        new = [(mark, at) for mark, at in new if mark.lstrip("-") in said] or new
        own = good.statement(in_good) if in_good else Span(0, len(good.text))
        self._within = {mark for mark, at in new if own.start <= at < own.end}
        self._near = {mark for mark, _ in new} - self._within
        self._apart = set(self._near)  # What the good example does outside the trigger's statement.
        self._advised = set(tokens_of(entry.resolution)) - wrong
        if in_good:  # A call that wraps the trigger may as well be made a line before or after it.
            self._near |= self._within & set(_CALL.findall(good.bare.lower()))
        named = _NAMED_ARGUMENT.findall(good.bare[in_good.start : own.end].lower()) if in_good else ()
        # The named arguments that the lesson asks for. "Pass timeout=10" is an example too.
        asked = set(_ASKED_FOR.findall(prose)) - wrong
        shown = self._within.intersection(named) | asked.intersection(tokens_of(good.bare))
        stated = {*tokens_of(entry.insight), *asked, *_NAMED_IN_PROSE.findall(prose)}
        # What a callback such as `onSuccess` would do may as well be done after the call.
        callbacks = set(map(str.lower, _CALLBACK.findall(good.bare)))
        self.arguments = (shown & stated) - callbacks if good.text else asked
        self._within |= self.arguments
        if not (good.text or self.arguments):  # "Call sync_to_videos()" stands for an example.
            self._near |= set(map(str.lower, _OF_CODE.findall(entry.resolution))) - wrong
        before = bad.arguments(in_bad) if in_bad else None
        after = good.arguments(in_good) if in_good else None
        is_longer = before is not None and after and len(after) > len(before) and not self.arguments
        self._count = len(after) if after and is_longer else 0

    def is_not_in_statement(self, code: CodeText, span: Span) -> bool:
        """Say whether the statement at a match lacks the remedy."""
        statement = code.statement(span)
        return not _has_any(code.bare[statement.start : statement.end], self._within)

    def is_missing(self, code: CodeText, span: Span, *, in_a_copy: bool = False) -> bool:
        """Say whether the code at a match lacks the remedy, in its statement and around it.

        A copy of the bad example needs the remedy where the good example has it.
        """
        if not self.is_not_in_statement(code, span) or self._is_in_arguments(code, span):
            return False
        site = Site(code, span)
        if self._is_guard and (".catch(" in site.statement or re.search(r"\btry\b", site.around)):
            return False
        near = self._apart if in_a_copy else self._near
        if near and _has_any(site.function, near):
            return False
        if self.arguments and not self.arguments.isdisjoint(_CALL.findall(site.function.lower())):
            return False  # In "retry without is_stopped", what is asked for is a call.
        # Elsewhere, an example that has the trigger would only show that another use of it is right.
        has_trigger = joined(code.text[span.start : span.end]) in self._whole
        return not self._whole or self._whole not in joined(site.statement if has_trigger else site.function)

    def _is_in_arguments(self, code: CodeText, span: Span) -> bool:
        """Say whether a call's arguments have the remedy, there or where they are made, or may hide it."""
        arguments = code.arguments(span) or []
        written = " ".join(arguments)
        if self._advised.intersection(_CALL.findall(written.lower())):
            return True
        if 0 < self._count <= len(arguments) or (self.arguments and _SPREAD.search(written)):
            return True
        variables = filter(str.isidentifier, arguments if self._within else ())
        return any(_has_any(value, self._within) for one in variables for value in code.values_of(one, span))


def joined(text: str) -> str:
    """Return a text's tokens in a form in which one text can be sought in another."""
    tokens = tokens_of(text.replace("'", '"').replace(";", ""))
    return f" {' '.join(tokens)} " if tokens else ""


def _marks(code: str) -> Iterator[tuple[str, int]]:
    return ((found[found.lastindex or 0].lower(), found.end() - 1) for found in _MARK.finditer(code))


def _has_any(code: str, marks: set[str]) -> bool:
    return not marks.isdisjoint(re.findall(r"(?<!\S)--?[\w-]+|\w+|===|!==|\?[?.]", code.lower()))
