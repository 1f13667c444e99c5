"""The lessons that one event brings up, less those that the conversation has had."""

from collections.abc import Sequence
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.assistants.hooks import wording
from uds_lsp.subjects.assistants.hooks.conversation import Conversation
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.review.cards import card
from uds_lsp.subjects.memory.search import surface
from uds_lsp.subjects.memory.search.recall import Recalled, recall, recall_best_in
from uds_lsp.subjects.memory.sharing.pushes import count_pushes
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

_MOST_WAITING = 5
_MOST_SOUGHT = _MOST_WAITING + 1  # For one file. That shows whether there are more than can be given.


class Lessons:
    def __init__(self, project: Project, conversation: Conversation) -> None:
        self._project, self._conversation = project, conversation
        self._level = project.workspace.settings.memory.push_level
        # By fingerprint and with the best first, each with the path whose store was asked.
        self._found: dict[str, tuple[str, surface.Match]] = {}
        self._problems: list[str] = []

    def add_for_prompt(self, path: str, text: str) -> None:
        self._add(path, recall(self._project, path, text, by="prompt"))

    def add_for_output(self, path: str, text: str) -> None:
        self._add(path, recall(self._project, path, text, by="output"))

    def add_for_file(self, doc: Document, edited: Sequence[Span]) -> None:
        """Add a file's lessons, with those for the `edited` lines first."""
        recalled = recall_best_in(self._project, doc, edited, self._is_news, _MOST_SOUGHT)
        self._conversation.waiting.may_be_more |= len(recalled.matches) >= _MOST_SOUGHT
        self._add(doc.path, recalled)

    def keep_waiting(self) -> None:
        """Keep the ids for the next event that can carry them."""
        waiting = self._conversation.waiting
        ids = list(
            dict.fromkeys([*((path, one.entry.id) for path, one in self._found.values()), *waiting.lessons])
        )
        waiting.lessons = ids[:_MOST_WAITING]
        waiting.further_lessons = max(waiting.further_lessons, len(ids) - _MOST_WAITING)

    def sections(self) -> list[str]:
        """Return the text for these lessons and the waiting ones, and note that they have been given."""
        conversation = self._conversation
        for path, id in conversation.waiting.lessons:
            self._add(path, recall(self._project, path, id, by="words"))
        total = len(self._found) + conversation.waiting.further_lessons
        at_least = conversation.waiting.may_be_more
        # Otherwise silence would pass for "no lesson fits".
        unread = [one for one in self._problems if conversation.is_news("problem", one)]
        notes = [wording.listing("Some lessons could not be read:", unread, "check_files")] if unread else []
        if not self._found:
            return notes
        if self._level == surface.SUMMARY:
            conversation.said.update(self._found)
            return [wording.summary(total, at_least=at_least), *notes]
        texts: list[str] = []
        shown: list[Entry] = []
        for key, (_, match) in list(self._found.items())[: surface.SHOWN[self._level]]:
            entry, detailed = match.entry, self._level == surface.DETAILED
            text = wording.lesson(card(self._project, entry), _place(match), detailed=detailed)
            if texts and sum(map(len, texts)) + len(text) > wording.ROOM_FOR_LESSONS:
                break
            texts.append(text)
            shown.append(entry)
            conversation.said.add(key)
        with suppress(UserError):  # The lessons are worth having without their cooldown.
            count_pushes(shown)
        further = wording.further(total - len(shown), at_least=at_least)
        return [*texts, *[further] * (total > len(shown)), *notes]

    def _add(self, path: str, recalled: Recalled) -> None:
        self._level = min(self._level, recalled.level)
        self._problems += recalled.problems
        for match in recalled.matches:
            if self._is_news(match.entry):
                self._found.setdefault(self._key(match.entry), (path, match))

    def _is_news(self, entry: Entry) -> bool:
        return self._key(entry) not in self._conversation.said

    def _key(self, entry: Entry) -> str:
        return self._conversation.fingerprint("lesson", entry.store, entry.id)


def _place(match: surface.Match) -> str:
    """Return where a file has a lesson's fault, and what shows it."""
    if match.doc is None:
        return ""
    return f"{match.doc.name}:{match.doc.lines.position(match.span.start)[0] + 1}, since {match.ground}"
