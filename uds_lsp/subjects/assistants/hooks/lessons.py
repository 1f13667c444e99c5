"""The lessons that one event brings up, less those that the conversation has had."""

from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.assistants.hooks import wording
from uds_lsp.subjects.assistants.hooks.conversation import Conversation
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.review.cards import card
from uds_lsp.subjects.memory.search import surface
from uds_lsp.subjects.memory.search.recall import Recalled, recall, recall_in
from uds_lsp.subjects.memory.sharing.pushes import count_pushes
from uds_lsp.workspace.document import Document

_MOST_WAITING = 5


class Lessons:
    def __init__(self, project: Project, conversation: Conversation) -> None:
        self._project, self._conversation = project, conversation
        self._level = project.workspace.settings.memory.push_level
        # By fingerprint and with the best first, each with the path whose store was asked.
        self._found: dict[str, tuple[str, Entry]] = {}
        self._problems: list[str] = []

    def add_for_text(self, path: str, text: str) -> None:
        self._add(path, recall(self._project, path, text))

    def add_for_file(self, doc: Document) -> None:
        self._add(doc.path, recall_in(self._project, doc))

    def keep_waiting(self) -> None:
        """Keep the ids for the next event that can carry them."""
        waiting = self._conversation.waiting
        ids = list(
            dict.fromkeys([*((path, entry.id) for path, entry in self._found.values()), *waiting.lessons])
        )
        waiting.lessons = ids[:_MOST_WAITING]
        waiting.further_lessons = max(waiting.further_lessons, len(ids) - _MOST_WAITING)

    def sections(self) -> list[str]:
        """Return the text for these lessons and the waiting ones, and note that they have been given."""
        conversation = self._conversation
        for path, id in conversation.waiting.lessons:
            self._add(path, recall(self._project, path, id, meaning=False))
        total = len(self._found) + conversation.waiting.further_lessons
        # Otherwise silence would pass for "no lesson fits".
        unread = [one for one in self._problems if conversation.is_news("problem", one)]
        notes = [wording.listing("Some lessons could not be read:", unread, "check_files")] if unread else []
        if not self._found:
            return notes
        if self._level == surface.SUMMARY:
            conversation.said.update(self._found)
            return [wording.summary(total), *notes]
        texts: list[str] = []
        shown: list[Entry] = []
        for key, (_, entry) in list(self._found.items())[: surface.SHOWN[self._level]]:
            text = wording.lesson(card(self._project, entry), detailed=self._level == surface.DETAILED)
            if texts and sum(map(len, texts)) + len(text) > wording.ROOM_FOR_LESSONS:
                break
            texts.append(text)
            shown.append(entry)
            conversation.said.add(key)
        with suppress(UserError):  # The lessons are worth having without their cooldown.
            count_pushes(shown)
        return [*texts, *[wording.further(total - len(shown))] * (total > len(shown)), *notes]

    def _add(self, path: str, recalled: Recalled) -> None:
        self._level = min(self._level, recalled.level)
        self._problems += recalled.problems
        for match in recalled.matches:
            key = self._conversation.fingerprint("lesson", match.entry.store, match.entry.id)
            if key not in self._conversation.said:
                self._found.setdefault(key, (path, match.entry))
