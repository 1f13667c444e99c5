"""What must be seen at a match before a lesson is brought up unasked.

A hint needs a trigger that is specific, or a sign of the fault beside a broad one. The signs are the traits
of the bad example: it is short, so what it shows around its trigger is there for a reason.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import language_named
from uds_lsp.subjects.memory.hints import traits
from uds_lsp.subjects.memory.hints.breadth import COMMON, breadth_of
from uds_lsp.subjects.memory.hints.code_text import CodeText, has_syntax
from uds_lsp.subjects.memory.hints.remedies import Remedy
from uds_lsp.subjects.memory.store.triggers import Matcher, tokens_of
from uds_lsp.syntax.text import Span

_DEFINING = compiled(r"\b(?:def|function|fn|func|class|fun|sub)\s+(?:\([^()]*\)\s*)?$")
_INSIDE = r"(?i)(?<!not )\b(?:in|inside|within|on) (?:an? |the )?(?:\w+ )?"
# How an insight says that the harm is inside a block.
_BLOCKS = {
    "loop": rf"{_INSIDE}loops?\b(?<!event loop)|N\+1|[循迴回][环環圈][中里裡内內]",
    "async": rf"{_INSIDE}(?:async|coroutine)",
    "function": rf"{_INSIDE}functions?\b",
    "method": rf"{_INSIDE}methods?\b",
    "transaction": rf"{_INSIDE}transactions?\b|(?:交易|事[务務])[中里裡内內]",
}
_WARNING = compiled(r"(?i)^(?:never|avoid|do not|don.t|\w+ing)\b|\b(?:blocks|slow|causes)\b|不要|避免|慢")
_MAY_BE_MISSING = compiled(r"(?i)\b(?:none|null|nil|undefined)\b")
_FOR_SECRETS = compiled(r"(?i)\bfor (?:\w+,? ){0,2}(?:token|password|secret|key|signature|security|crypto)")
_OF_DEFAULTS = compiled(r"(?i)default (?:arg|param)|mutable default|[預预][設设][參参引]|默认参")


class _Sign(NamedTuple):
    read: Callable[[CodeText, Span], set[str]]
    wanted: set[str]  # A match must have one of these, if there are any.
    is_telling: bool = True  # It is the fault, and does not merely go with it.


class Evidence:
    """What one trigger of a lesson asks of a match."""

    def __init__(self, trigger: str, entry: Entry, language: str) -> None:
        bad, good = CodeText(entry.bad, language), CodeText(entry.good, language)
        self._remedy = Remedy(trigger, bad, good, entry.insight, entry.resolution)
        # A lesson has one example for all its triggers, so another one's place stands for this one's.
        shown = _first_in(bad, (trigger,)) or _first_in(bad, entry.triggers)
        mended = _first_in(good, entry.triggers)
        breadth = breadth_of(trigger)
        signs = [*_said(trigger, entry, bad, shown)]
        signs += _shown(entry, bad, shown, good, mended, is_broad=breadth != "specific") if shown else ()
        self._signs = [one for one in signs if one.wanted]
        # The good example changes the call itself, so a call that lacks the change has the fault.
        is_contrast = bool(shown and good.text) and (not mended or self._remedy.is_at_the_call)
        self.exists = (
            breadth == "specific"
            or any(one.is_telling for one in self._signs)
            or (breadth == "everyday" and is_contrast)
        )
        self._kind = _Kind(trigger, bad)

    def is_at(self, code: CodeText, span: Span) -> bool:
        """Say whether a match has every sign of the fault, and not the remedy."""
        return (
            self._kind.fits(code, span)
            and all(not one.wanted.isdisjoint(one.read(code, span)) for one in self._signs)
            and not self._remedy.is_applied(code, span)
        )


evidence_for = lru_cache(maxsize=256)(Evidence)


def too_broad(entry: Entry) -> list[str]:
    """Return those triggers of a lesson that give no hint in any file."""
    language = next(filter(has_syntax, map(language_named, entry.languages)), "javascript")
    broad = (one for one in entry.triggers if one.strip() and breadth_of(one) != "specific")
    return [one for one in broad if not Evidence(one, entry, language).exists]


def _said(trigger: str, entry: Entry, bad: CodeText, shown: Span | None) -> Iterator[_Sign]:
    """Yield the signs that a lesson's words name."""
    prose = f"{entry.insight}\n{entry.resolution}"
    around = traits.blocks(bad, shown) if shown else set()
    for block, saying in _BLOCKS.items():
        # In "retry in a loop" the block is the remedy.
        if re.search(saying, entry.insight) and (block in around or _WARNING.search(entry.insight)):
            yield _Sign(traits.blocks, {block}, block not in ("function", "method"))
    if _FOR_SECRETS.search(prose):
        yield _Sign(traits.secrecy, {"secret"}, is_telling=False)
    first = bad.bare.find("=")
    has_default = first >= 0 and traits.signature(bad, Span(first, first + 1))
    if trigger.startswith("=") and (has_default or _OF_DEFAULTS.search(prose)):
        yield _Sign(traits.signature, {"parameter"})


def _shown(
    entry: Entry, bad: CodeText, shown: Span, good: CodeText, mended: Span | None, *, is_broad: bool
) -> Iterator[_Sign]:
    """Yield the signs that the bad example shows at `shown`. `mended` is the trigger in the good one."""

    def dropped(read: Callable[[CodeText, Span], set[str]]) -> set[str]:
        return read(bad, shown) - (read(good, mended) if mended else set())

    named = set(tokens_of(f"{entry.insight} {bad.text[shown.start : shown.end]}"))
    contents = traits.contents(bad, shown)
    yield _Sign(traits.signature, traits.signature(bad, shown))
    yield _Sign(traits.idleness, traits.idleness(bad, shown))
    yield _Sign(traits.blocks, traits.blocks(bad, shown) & {"handler"})
    yield _Sign(traits.options, {one for one in dropped(traits.options) if one.partition("=")[0] in named})
    yield _Sign(
        traits.quoted, {one for one in dropped(traits.quoted) if one in entry.insight and not contents}
    )
    if contents:  # What goes in is the fault, wherever the result goes.
        yield _Sign(traits.contents, contents)
        return
    if form := traits.form(bad, shown):
        # Where the good example hands over the same, the fault is not in what that is.
        is_kept = mended and traits.handed(bad, shown)[:1] == traits.handed(good, mended)[:1]
        yield _Sign(traits.form, {"variable", "fixed"} if is_kept else {"variable", *form}, is_telling=False)
    yield _Sign(traits.roles, traits.roles(bad, shown))
    if _MAY_BE_MISSING.search(entry.insight) and traits.unchecked(bad, shown):
        yield _Sign(traits.unchecked, {"used"})
    else:
        yield _Sign(traits.members, traits.members(bad, shown) if is_broad else dropped(traits.members))
    # "A check before unlink is a race" blames a call that the example has beside its trigger.
    blamed = set(tokens_of(entry.insight)) - set(tokens_of(" ".join(entry.triggers))) - COMMON
    yield _Sign(traits.neighbours, blamed if blamed & traits.neighbours(bad, shown) else set())


class _Kind:
    """Whether a match is the thing that the lesson means, and no namesake or mention of it."""

    def __init__(self, trigger: str, bad: CodeText) -> None:
        shown = Matcher(frozenset([trigger])).matches(bad.text).get(trigger, [])
        # A lesson about SQL is about strings, and one about `import *` is about imports. Any other
        # example's import is only there to make it whole.
        parts = {bad.part_at(span.start) for span in shown}
        self._parts = {"code"} if "code" in parts else {"code", *parts}
        if {"import", "require", "include", "use", "using"}.intersection(tokens_of(trigger)):
            self._parts.add("import")
        self._last = tokens_of(trigger)[-1]
        self._is_phrase = bool(re.fullmatch(r"\w+(?: \w+)+", trigger))
        in_code = [span for span in shown if bad.part_at(span.start) == "code"]
        self._is_free = bool(in_code) and not any(_is_member(bad, span) for span in in_code)
        # A lesson may be about defining a name, such as `__del__`.
        uses = [not _is_definition(bad, span) for span in in_code]
        self._is_use = all(uses) if uses else trigger.endswith("(") and not trigger.startswith("__")
        self._is_call = bool(in_code) and all(bad.arguments(span) is not None for span in in_code)

    def fits(self, code: CodeText, span: Span) -> bool:
        if code.part_at(span.start) not in self._parts:
            return False
        if not self._is_phrase and tokens_of(code.text[span.start : span.end])[-1] != self._last:
            return False  # In code, a plural is another name.
        if self._is_use and _is_definition(code, span):
            return False
        if self._is_free and _is_member(code, span):
            return False  # `model.eval()` is not `eval()`.
        return not self._is_call or code.arguments(span) is not None


def _first_in(example: CodeText, triggers: tuple[str, ...]) -> Span | None:
    """Return the first place in an example's code that has one of these triggers."""
    spans = (span for own in Matcher(frozenset(triggers)).matches(example.text).values() for span in own)
    return min((span for span in spans if example.part_at(span.start) == "code"), default=None)


def _is_definition(code: CodeText, span: Span) -> bool:
    return bool(_DEFINING.search(code.bare[max(0, span.start - 100) : span.start].rpartition("\n")[2]))


def _is_member(code: CodeText, span: Span) -> bool:
    """Say whether a match is one name, and that of a member. `os.path.join` may be reached through more."""
    before = code.bare[max(0, span.start - 12) : span.start]
    is_name = re.fullmatch(r"\w+\s*\(?", code.text[span.start : span.end])
    return bool(is_name and re.search(r"(?<!\.\.)(?<!window)(?<!globalThis)(?:\.|->)$", before))
