"""The standard's signs that something has been learned and may be worth recording."""

import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.assistants.hooks.conversation import Conversation, Failure, Place
from uds_lsp.subjects.assistants.hooks.events import Replacement

REVERT, REWORK, SOLVED, INSIGHT = "revert", "rework", "solved", "insight"
_EDITS_OF_A_PLACE = 3
_MOST_NUDGES = 3  # In one conversation.
_KEPT_PLACES, _KEPT_LINES = 50, 200
_INSIGHT = compiled(
    r"(?i)\bthe (?:trick|catch) (?:is|was)\b|\b(?:aha|oh|i see)!|\b(?:ah|oh),? i see\b"
    r"|\bnow i (?:see|get it)\b|\bso that(?:'s|’s| is| was) (?:why|it)\b"
    r"|\bfinally,? (?:it )?(?:works|worked|fixed|figured|got it)\b"
    r"|\bturn(?:s|ed) out\b|原[來来](?:是|如此|要)|[終终][於于]"
)
_NOT_NOW = compiled(
    r"(?i)\s*(?:(?:no|please),? )?(?:not now|[現现]在不[要用]|先不[要用])(?: please)?\s*(?:[,.!，。！]|$)"
    r"(?:\s*(?:please|thanks?(?: you)?|[謝谢]{2}))?"
)


def says_not_now(conversation: Conversation, prompt: str) -> bool:
    """Say whether a prompt turns us down. One that goes on does so only if we have just offered something."""
    found = _NOT_NOW.match(prompt)
    return found is not None and (conversation.has_offered or not re.search(r"\w", prompt[found.end() :]))


def after_prompt(conversation: Conversation, prompt: str) -> None:
    if _INSIGHT.search(prompt[:500]):  # Further on it is more likely part of something pasted.
        _raise(conversation, INSIGHT)


def after_command(conversation: Conversation, gist: str, *, failed: bool, reverts: bool) -> None:
    """Count a command that does some work. An error has ended if it passes after other steps were taken."""
    key = conversation.fingerprint(gist)
    conversation.steps += 1
    if failed:
        conversation.failures.setdefault(key, Failure(conversation.steps))
        return
    failure = conversation.failures.pop(key, None)
    if reverts:
        _raise(conversation, REVERT)
    elif failure and conversation.steps > failure.step + 1:
        _raise(conversation, SOLVED, key)


def after_edit(conversation: Conversation, path: str, replacements: list[Replacement], text: str) -> None:
    """Count an edit, which left this text, for each place that it touches."""
    conversation.steps += 1
    places, touched = conversation.places.setdefault(path, []), list[Place]()
    for replacement in replacements:
        old, new = replacement.old, replacement.new
        if old is not None and old != new:
            if conversation.fingerprint(path, old, new) in conversation.undoings:
                _raise(conversation, REVERT)
            conversation.undoings.add(conversation.fingerprint(path, new, old))
        replaced, written = _marks(conversation, replacement, text)
        place = next((one for one in places if one.marks & replaced), None)
        if place is None:
            places.append(place := Place())
        place.marks |= written
        if not any(one is place for one in touched):
            touched.append(place)
            place.edits += 1
        if place.edits >= _EDITS_OF_A_PLACE:
            _raise(conversation, REWORK, path)
    del places[:-_KEPT_PLACES]


def _marks(conversation: Conversation, replacement: Replacement, text: str) -> tuple[set[str], set[str]]:
    """Return the fingerprints that tie an edit to an earlier one, and those that tie a later one to it."""
    old, new = replacement.old, replacement.new
    whole = {conversation.fingerprint("whole", old or "")}
    if old is None:
        return whole, whole
    if new and text.count(new) == 1:  # One edit may quote a part of a line, and the next one all of it.
        before, _, after = text.partition(new)
        head, tail = before.rpartition("\n")[2], "" if new.endswith("\n") else after.partition("\n")[0]
        old, new = head + old + tail, head + new + tail
    olds, news = ({conversation.fingerprint(line) for line in _lines(one)} for one in (old, new))
    # Adding lines next to earlier ones is progress, and no second try.
    return (olds | whole if olds - news else set()), (news - olds) | (whole if olds - news else set())


def _lines(text: str) -> Iterator[str]:
    return (line.strip() for line in text.splitlines()[:_KEPT_LINES] if re.search(r"\w", line))


def _raise(conversation: Conversation, signal: str, about: str = "") -> None:
    if conversation.nudges < _MOST_NUDGES and conversation.is_news("signal", signal, about):
        conversation.nudges += 1
        conversation.waiting.signals.append(signal)
