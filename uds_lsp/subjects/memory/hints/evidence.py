"""What must be seen at a match before a lesson is brought up unasked.

A hint claims that this place has the lesson's fault. Most lessons tell how a thing behaves, and most uses of
that thing are right, so a trigger that many programs have gives no hint without one of these grounds.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.languages import language_named
from uds_lsp.subjects.memory.hints import arguments, faults
from uds_lsp.subjects.memory.hints.awaiting import is_unawaited
from uds_lsp.subjects.memory.hints.breadth import is_everyday, is_rare, names_in
from uds_lsp.subjects.memory.hints.claims import Claim
from uds_lsp.subjects.memory.hints.code_text import CodeText, has_syntax
from uds_lsp.subjects.memory.hints.namesakes import Meaning, is_a_stand_in
from uds_lsp.subjects.memory.hints.remedies import Remedy, joined
from uds_lsp.subjects.memory.hints.site import Site
from uds_lsp.subjects.memory.store.triggers import Matcher
from uds_lsp.syntax.text import Span

_ERROR = compiled(r"[\w.]*[a-z](?:Error|Exception|Warning|NotExist|NotFound)|E[A-Z_]{4,}")
_LOOP = compiled(r"(?m)^\W*(?:for|foreach|while|loop)\b")
_TRY = compiled(r"\btry\b")
_CALLED = compiled(r"[\w.$]+\(?\)?")
_WORDS_FOR_CONTENTS = {
    "composed": "the argument is composed text",
    "request": "the argument comes from a request",
    "callback": "the callback is async",
}
_EXPLAINING = ("mental-model", "debugging-strategy")  # These warn of nothing.

Check = Callable[[CodeText, Span], bool]


class Ground(NamedTuple):
    words: str  # What the hint says that it rests on.
    files: faults.Files
    checks: tuple[Check, ...]  # A match must pass them all.
    # What it asks of a place: a well-known fault, a sign of another, a copy of the bad example, any use, or
    # a use in recent code.
    kind: Literal["known", "sign", "copy", "use", "recent"]


@lru_cache(maxsize=1024)
def grounds_for(trigger: str, entry: Entry, language: str) -> list[Ground]:
    """Return the grounds on which a match of a lesson's trigger may get a hint, the strongest first."""
    if entry.every_use:
        return [Ground("the lesson asks to be shown at every use", "all", (_is_use,), "use")]
    lesson = _Lesson(trigger, entry, language)
    known = [
        Ground(one.ground, one.files, (one.is_at, lesson.is_about, lesson.lacks_remedy_in_statement), "known")
        for one in faults.faults_of(entry, trigger, language)
    ]
    # The catalogue also knows what is harmless, so nothing is inferred beside it.
    return [*(known or lesson.inferred()), *lesson.outright()]


def signs_sought(entry: Entry) -> list[str]:
    """Return what a place must show to get a lesson's hint, if that is more than a use of its trigger."""
    found = list[str]()
    for trigger in entry.triggers:
        grounds = [one for one in _grounds_anywhere(trigger, entry) if one.kind != "copy"]
        if uses := [one for one in grounds if one.kind == "use"]:
            found += ["a test has its trigger"] * all(one.files == "tests" for one in uses)
        else:  # What is inferred for one language adds little to what is known in another.
            found += [one.words for one in grounds if one.kind == "known"] or [one.words for one in grounds]
    return list(dict.fromkeys(found))


def _grounds_anywhere(trigger: str, entry: Entry) -> Iterator[Ground]:
    languages = [*filter(has_syntax, map(language_named, entry.languages))] or faults.LANGUAGES
    return (one for name in languages if trigger.strip() for one in grounds_for(trigger, entry, name))


def too_broad(entry: Entry) -> list[str]:
    """Return those triggers of a lesson that give no hint in code, but for a copy of its bad example."""
    triggers = [one for one in entry.triggers if one.strip()]
    silent = [
        one
        for one in triggers
        if not _speaks_for_itself(one, entry)
        and all(ground.kind == "copy" for ground in _grounds_anywhere(one, entry))
    ]
    # Beside a trigger that gives hints, an error's name is there to be found in a command's output.
    return silent if silent == triggers else [one for one in silent if not _ERROR.fullmatch(one)]


class _Lesson:
    """A lesson, as it bears on one of its triggers."""

    def __init__(self, trigger: str, entry: Entry, language: str) -> None:
        self._trigger, self._entry = trigger, entry
        self._bad, self._good = CodeText(entry.bad, language), CodeText(entry.good, language)
        self._in_bad, self._in_good = _first_in(self._bad, trigger), _first_in(self._good, trigger)
        is_replaced = bool(self._in_bad and entry.good and not self._in_good) and not is_everyday(trigger)
        self._claim = Claim(trigger, entry, is_replaced=is_replaced)

    # Most lessons that a file triggers have no ground in it, so these two are seldom needed.
    @cached_property
    def _meaning(self) -> Meaning:
        return Meaning(self._trigger, self._bad)

    @cached_property
    def _remedy(self) -> Remedy:
        return Remedy(self._trigger, self._entry, self._bad, self._in_bad, self._good, self._in_good)

    def is_about(self, code: CodeText, span: Span) -> bool:
        """Say whether a file has the very format or library that the lesson speaks of."""
        return all(one in code.lowered for one in self._claim.subjects) and not is_a_stand_in(code, span)

    def lacks_remedy_in_statement(self, code: CodeText, span: Span) -> bool:
        return self._remedy.is_not_in_statement(code, span)

    def _is_an_unmended_use(self, code: CodeText, span: Span, *, in_a_copy: bool = False) -> bool:
        return self._meaning.fits(code, span) and self._remedy.is_missing(code, span, in_a_copy=in_a_copy)

    def inferred(self) -> Iterator[Ground]:
        """Yield the grounds that the lesson's own words and examples give."""
        claim, trigger = self._claim, self._trigger
        if _ERROR.fullmatch(trigger) and not self._in_bad:
            return
        if signs := list(self._signs()):
            yield from signs
        elif claim.blames_a_lack and not is_everyday(trigger) and self._remedy.arguments:
            yield self._ground(f"the call lacks `{min(self._remedy.arguments)}`", _is_call)
        elif claim.prescribes_another and not self._in_good and (self._in_bad or not is_everyday(trigger)):
            yield self._ruling("the team's rule asks for another way")
        elif _speaks_for_itself(trigger, self._entry) and not claim.bans:
            # Such a lesson is written once its fault is mended, so the uses that stand are mostly right.
            yield self._ground("recent code has the trigger")._replace(kind="recent")

    def outright(self) -> Iterator[Ground]:
        """Yield the grounds that hold even where a use is harmless."""
        if self._claim.bans and not self._in_good:
            yield self._ruling("the lesson rules out any use")
        if self._in_bad and (names := set(names_in(self._bad.plain)) - set(names_in(self._trigger))):
            checks = (
                partial(self._repeats, max(names, key=len)),
                partial(self._is_an_unmended_use, in_a_copy=True),
            )
            yield Ground("the code repeats the bad example", self._claim.files, checks, "copy")

    def _signs(self) -> Iterator[Ground]:
        """Yield a ground for each sign of the fault that the insight names, or that the bad example has."""

        # A lesson has one example for all its triggers, so another one's place stands for this one's.
        wrong = self._in_bad or _first_in(self._bad, *self._entry.triggers)
        right = self._in_good or _first_in(self._good, *self._entry.triggers)

        def shown(read: Callable[[CodeText, Span], set[str]]) -> set[str]:
            return read(self._bad, wrong) - (read(self._good, right) if right else set()) if wrong else set()

        def having(read: Callable[[CodeText, Span], set[str]], wanted: str) -> Check:
            return lambda code, span: wanted in read(code, span)

        if self._claim.is_in_loop and not is_everyday(self._trigger):
            yield self._ground("it is in a loop", _is_in_loop)
            return
        if self._claim.wants_a_try and not is_everyday(self._trigger):
            yield self._ground("it is outside any `try`", _is_unguarded)
            return
        if self._claim.wants_await and not is_everyday(self._trigger) and _CALLED.fullmatch(self._trigger):
            yield self._ground("the call is not awaited", _is_call, is_unawaited)
            return
        kinds = shown(arguments.contents) or self._claim.contents
        for kind in sorted(kinds & {"callback"} if is_everyday(self._trigger) else kinds):
            yield self._ground(_WORDS_FOR_CONTENTS[kind], having(arguments.contents, kind))
        said = names_in(f"{self._entry.insight} {self._trigger}")
        for switch in sorted(shown(arguments.switches)):
            if switch.partition("=")[0] in said and "true" not in said and "false" not in said:
                yield self._ground(f"the code sets `{switch}`", having(arguments.switches, switch))

    def _ground(self, words: str, *signs: Check) -> Ground:
        return Ground(
            words, self._claim.files, (*signs, self._is_an_unmended_use), "sign" if signs else "use"
        )

    def _ruling(self, words: str) -> Ground:
        """Return the ground of a ban or a rule, which may be for one part of a project."""
        if not (paths := self._claim.paths):
            return self._ground(words)
        place = f"the file's path has `{paths[0]}`{' or the like' * (len(paths) > 1)}"
        return self._ground(
            f"{place} and {words} there", lambda code, _: any(one in code.name.lower() for one in paths)
        )

    def _repeats(self, name: str, code: CodeText, span: Span) -> bool:
        """Say whether the whole bad example stands around a match, which is at the example's own trigger."""
        bad, at = self._bad, self._in_bad or Span(0, 0)
        reach = 3 * len(bad.text)
        if name not in code.plain[max(0, span.start - reach) : span.start + reach].lower():
            return False  # One of the example's names is quickly sought, and seldom there.
        before = joined(code.plain[max(0, span.start - reach) : span.start])
        behind = joined(code.plain[span.start : span.start + reach])
        head, tail = joined(bad.plain[: at.start]), joined(bad.plain[at.start :])
        return before.endswith(head) and behind.startswith(tail)


def _speaks_for_itself(trigger: str, entry: Entry) -> bool:
    """Say whether a trigger is so rare that whoever names it wants to hear of each use."""
    return entry.category not in _EXPLAINING and not _ERROR.fullmatch(trigger) and is_rare(trigger)


def _is_use(code: CodeText, span: Span) -> bool:
    return code.part_at(span.start) in ("code", "string")


def _is_call(code: CodeText, span: Span) -> bool:
    return code.arguments(span) is not None


def _is_unguarded(code: CodeText, span: Span) -> bool:
    return not _TRY.search(Site(code, span).around)


def _is_in_loop(code: CodeText, span: Span) -> bool:
    return bool(_LOOP.search(Site(code, span).blocks))


def _first_in(example: CodeText, *triggers: str) -> Span | None:
    """Return the first place in an example's code that has one of these triggers."""
    found = Matcher(frozenset(triggers)).matches(example.text) if example.text else {}
    spans = (span for own in found.values() for span in own)
    return min((span for span in spans if example.part_at(span.start) != "comment"), default=None)
