"""What must be seen at a match before a lesson is brought up unasked.

A hint claims that this place has the lesson's fault, so a name that many programs use never gives one alone.
It needs a ground, and the place must show every condition that the lesson's bad example or its words have.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import language_named
from uds_lsp.subjects.memory.hints import traits
from uds_lsp.subjects.memory.hints.breadth import BROAD, COMMON, Breadth, breadth_of, is_notorious
from uds_lsp.subjects.memory.hints.claims import Claim
from uds_lsp.subjects.memory.hints.code_text import CodeText, has_syntax
from uds_lsp.subjects.memory.hints.remedies import Remedy
from uds_lsp.subjects.memory.hints.traits import Sign
from uds_lsp.subjects.memory.store.triggers import Matcher, tokens_of
from uds_lsp.syntax.text import Span

_DEFINING = compiled(r"\b(?:def|function|fn|func|class|fun|sub)\s+(?:\([^()]*\)\s*)?$")
_CALL = compiled(r"\bawait\b|(?:(?<=\.)(\w+)|\b\w+)(?=\()")
_METHOD_HEAD = compiled(r"(?m)^[ \t]*(?:(?:async|static|public|private|protected) +)+\Z")
_ERROR = compiled(r"[\w.]*[a-z](?:Error|Exception|Warning|NotExist|NotFound)|E[A-Z_]{4,}")
_COLUMN = compiled(r"\b[A-Z]\w*[a-z]\.[a-z_]+\s*$")
_MAY_BE_MISSING = compiled(r"(?i)\b(?:none|null|nil|undefined)\b")

# What a hint rests on, in the words that it is shown with.
KNOWN = "this is a well-known fault"
SIGN = "the code has the sign of the fault"
LACK = "the code lacks what the lesson asks for"
SPELT = "the trigger spells the fault"
BANNED = "the lesson rules out any use"
PLACED = "it is used where the lesson warns of it"
RARE = "the trigger is a name that few programs use"

_OF_ANY_FAULT = (traits.form, traits.signature, traits.subject)
_Edit = Literal["none", "adds", "replaces"]  # What the good example does to the bad one's trigger.


class Evidence:
    """What one trigger of a lesson asks of a match. `ground` is empty if no match can have enough."""

    def __init__(self, trigger: str, entry: Entry, language: str) -> None:
        bad, good = CodeText(entry.bad, language), CodeText(entry.good, language)
        claim, breadth = Claim(trigger, entry), breadth_of(trigger)
        # A lesson has one example for all its triggers, so another one's place stands for this one's.
        in_bad = _first_in(bad, (trigger,))
        shown = in_bad or _first_in(bad, entry.triggers)
        mended, in_good = _first_in(good, entry.triggers), _first_in(good, (trigger,))
        self._remedy = Remedy(trigger, entry, bad, shown, good, in_good)
        self._trigger, self._bad = trigger, bad
        signs = _shown(entry, bad, shown, good, mended, is_broad=breadth in BROAD) if shown else ()
        self._signs = [one for one in signs if one.wanted]
        # Whatever else a lesson on a well-known fault says or shows is how its author came upon it.
        if is_notorious(trigger):
            self._signs, self.ground = [one for one in self._signs if one.read in _OF_ANY_FAULT], KNOWN
        elif _ERROR.fullmatch(trigger) and not in_bad:
            self.ground = ""
        elif known := claim.known():
            self._signs, self.ground = known, KNOWN
        elif self._remedy.is_essential and breadth != "generic":
            self._signs, self.ground = [Sign(traits.shapes, {"call"})], LACK
        else:
            if not any(one.is_telling for one in self._signs):
                self._signs += claim.signs()
            settings = [*claim.settings(traits.blocks(bad, shown) if shown else set())]
            self._signs += [*settings, *(_partners(entry, bad, shown, bool(in_bad)) if shown else ())]
            is_signed = any(one.is_telling for one in self._signs)
            self._signs += _company(bad, shown) if shown and not is_signed else ()
            if is_signed:
                self.ground = SIGN
            elif breadth == "rare":  # Whoever names it wants to hear of each use that lacks the remedy.
                self.ground = BANNED if claim.bans else RARE
            elif bad.text and not (
                claim.bans or mended or Matcher(frozenset(entry.triggers)).matches(bad.text)
            ):
                self.ground = ""  # The examples show the fault, and no trigger is in them.
            else:
                edit: _Edit = "none" if not (shown and good.text) else "adds" if mended else "replaces"
                self.ground = self._by_words(claim, breadth, edit, bool(settings), bool(in_good))

    def _by_words(self, claim: Claim, breadth: Breadth, edit: _Edit, has_setting: bool, in_good: bool) -> str:
        """Return the ground that a lesson's words give, and take their condition among the signs."""
        is_placed = has_setting or claim.names_files
        if claim.condition is not None and not is_placed:
            self._signs.append(Sign(traits.words, claim.condition))
        if claim.is_about_size or not all(one.wanted for one in self._signs):
            return ""  # No place can show the condition.
        if _is_lacking(claim, breadth, edit, self._remedy):
            return LACK
        is_right = claim.advises_it or not claim.warns or in_good
        return "" if is_right else _ground_of_a_use(claim, breadth, edit, self._remedy, is_placed)

    @cached_property
    def _kind(self) -> "_Kind":
        return _Kind(self._trigger, self._bad)

    def is_at(self, code: CodeText, span: Span) -> bool:
        """Say whether a match has every sign of the fault, and not the remedy."""
        return (
            self._kind.fits(code, span)
            and all(not one.wanted.isdisjoint(one.read(code, span)) for one in self._signs)
            and not self._remedy.is_applied(code, span)
        )


evidence_for = lru_cache(maxsize=256)(Evidence)


def too_broad(entry: Entry) -> list[str]:
    """Return those triggers of a lesson that give no hint in code."""
    language = next(filter(has_syntax, map(language_named, entry.languages)), "javascript")
    triggers = [one for one in entry.triggers if one.strip()]
    doubtful = (one for one in triggers if breadth_of(one) != "rare" or _ERROR.fullmatch(one))
    silent = [one for one in doubtful if not Evidence(one, entry, language).ground]
    # Beside a trigger that gives hints, an error's name is there to be found in a command's output.
    return silent if silent == triggers else [one for one in silent if not _ERROR.fullmatch(one)]


def _is_lacking(claim: Claim, breadth: Breadth, edit: _Edit, remedy: Remedy) -> bool:
    """Say whether every use needs the remedy. Most remedies are for some uses only, as `take: 50` is."""
    if breadth == "generic" or (breadth == "everyday" and edit == "none"):
        return False
    if edit == "replaces":
        return claim.blames_a_lack and claim.has_successor
    return (
        remedy.completes_the_call
        or (remedy.adds_a_constant and breadth == "name")
        or (remedy.is_visible and breadth == "spelt")
        or (claim.blames_a_lack and (remedy.is_visible or claim.has_successor))
    )


def _ground_of_a_use(claim: Claim, breadth: Breadth, edit: _Edit, remedy: Remedy, is_placed: bool) -> str:
    """Return the reason why the mere use of a trigger is wrong, or ""."""
    if breadth == "spelt" and not remedy.is_guard:  # A `try` may be in any caller.
        return SPELT
    if claim.bans or (claim.frowns and breadth not in BROAD):
        return BANNED
    if breadth == "generic" or (breadth == "everyday" and edit != "replaces"):
        return ""
    has_another = edit == "replaces" or claim.advises_another
    return PLACED if claim.condition is not None or (is_placed and has_another) else ""


def _shown(
    entry: Entry, bad: CodeText, shown: Span, good: CodeText, mended: Span | None, *, is_broad: bool
) -> Iterator[Sign]:
    """Yield the signs that the bad example shows at `shown`. `mended` is the trigger in the good one."""

    def dropped(read: Callable[[CodeText, Span], set[str]]) -> set[str]:
        return read(bad, shown) - (read(good, mended) if mended else set())

    named = set(tokens_of(f"{entry.insight} {bad.text[shown.start : shown.end]}"))
    contents = traits.contents(bad, shown)
    yield Sign(traits.subject, traits.subject(bad, shown) - {"fixed"}, is_telling=False)
    yield Sign(traits.signature, traits.signature(bad, shown))
    yield Sign(traits.shapes, dropped(traits.shapes) - {"call"})
    yield Sign(traits.idleness, traits.idleness(bad, shown))
    yield Sign(traits.blocks, traits.blocks(bad, shown) & {"handler"})
    yield Sign(traits.options, {one for one in dropped(traits.options) if one.partition("=")[0] in named})
    if marks := {one for one in dropped(traits.quoted) if one in entry.insight and not contents}:
        yield Sign(traits.quoted, marks)
        yield Sign(traits.error, traits.error(bad, shown), is_telling=False)  # What the placeholder is for.
    if contents:  # What goes in is the fault, wherever the result goes.
        yield Sign(traits.contents, contents)
        return
    if form := traits.form(bad, shown):
        # Where the good example hands over the same, the fault is not in what that is.
        is_kept = mended and traits.handed(bad, shown)[:1] == traits.handed(good, mended)[:1]
        wanted = form if "function" in form else {"variable", "fixed"} if is_kept else {"variable", *form}
        yield Sign(traits.form, wanted, is_telling=False)
    yield Sign(traits.roles, traits.roles(bad, shown))
    if _MAY_BE_MISSING.search(entry.insight) and traits.unchecked(bad, shown):
        yield Sign(traits.unchecked, {"used"})
    else:
        members = traits.members(bad, shown) if is_broad else dropped(traits.members)
        yield Sign(traits.members, members, bool(good.text and members - set(tokens_of(good.bare))))
    # "A check before unlink is a race" blames a call that the example has beside its trigger.
    blamed = set(tokens_of(entry.insight)) - set(tokens_of(" ".join(entry.triggers))) - COMMON
    yield Sign(traits.neighbours, blamed if blamed & traits.neighbours(bad, shown) else set())


def _partners(entry: Entry, bad: CodeText, shown: Span, is_shown: bool) -> Iterator[Sign]:
    """Yield a sign for each other call of the bad example that a trigger names. The fault takes both."""
    named = set(tokens_of(" ".join(entry.triggers)))
    names = (call[0].lower() for call in _other_calls(bad, shown))
    return (Sign(traits.calls_near, {name}, is_shown) for name in names if name in named)


def _company(bad: CodeText, shown: Span) -> Iterator[Sign]:
    """Yield a sign for each other method of the bad example that is not made up for it, and so may matter."""
    names = (call[1].lower() for call in _other_calls(bad, shown) if call[1])
    return (Sign(traits.calls_near, {name}, is_telling=False) for name in names if breadth_of(name) != "rare")


def _other_calls(bad: CodeText, shown: Span) -> Iterator[re.Match[str]]:
    return (call for call in _CALL.finditer(bad.bare) if not shown.start <= call.start() < shown.end)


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
        if any(bad.part_at(one.start()) == "code" for one in _CALL.finditer(bad.bare)):
            self._parts.discard("import")  # The fault is in how the example goes on to use it.
        self._last = tokens_of(trigger)[-1]
        self._is_phrase = bool(re.fullmatch(r"\w+(?: \w+)+", trigger))
        in_code = [span for span in shown if bad.part_at(span.start) == "code"]
        is_builtin = trigger.rstrip("(") in ("eval", "open", "print", "fetch", "input")
        self._is_free = not any(_is_member(bad, span) for span in in_code) if in_code else is_builtin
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
        if code.text.startswith(("==", "!="), span.start) and _COLUMN.search(
            code.bare, max(0, span.start - 80), span.start
        ):
            return False  # `User.name == None` builds a query, and compares nothing.
        if self._is_free and _is_member(code, span):
            return False  # `model.eval()` is not `eval()`.
        return not self._is_call or code.arguments(span) is not None


def _first_in(example: CodeText, triggers: tuple[str, ...]) -> Span | None:
    """Return the first place in an example's code that has one of these triggers."""
    if not example.text:
        return None
    spans = (span for own in Matcher(frozenset(triggers)).matches(example.text).values() for span in own)
    return min((span for span in spans if example.part_at(span.start) == "code"), default=None)


def _is_definition(code: CodeText, span: Span) -> bool:
    before = code.bare[max(0, span.start - 100) : span.start].rpartition("\n")[2]
    return bool(_DEFINING.search(before) or _METHOD_HEAD.match(before))


def _is_member(code: CodeText, span: Span) -> bool:
    """Say whether a match is one name, and that of a member. `os.path.join` may be reached through more."""
    before = code.bare[max(0, span.start - 12) : span.start]
    is_name = re.fullmatch(r"\w+\s*\(?", code.text[span.start : span.end])
    return bool(is_name and re.search(r"(?<!\.\.)(?<!\bwindow)(?<!globalThis)(?:\.|->)$", before))
