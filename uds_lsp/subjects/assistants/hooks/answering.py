"""From one event to the context for the assistant."""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from uds_lsp.base.limits import MAX_FILE_BYTES
from uds_lsp.index.project import Project
from uds_lsp.subjects.assistants.hooks import signals, wording
from uds_lsp.subjects.assistants.hooks.conversation import Conversation, Waiting, conversation_of
from uds_lsp.subjects.assistants.hooks.events import Event, Kind, Replacement
from uds_lsp.subjects.assistants.hooks.files import Check, findings_section, specs_section
from uds_lsp.syntax.text import Span, line_at, line_ending, with_line_ending
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under
from uds_lsp.workspace.roots import Root, holds_home, root_of
from uds_lsp.workspace.spelling import real_path

if TYPE_CHECKING:
    from uds_lsp.subjects.assistants.hooks.lessons import Lessons

_LONGEST_PROMPT = 8_000


def context_for(event: Event, open_project: Callable[[Root], Project], check: Check) -> str:
    """Return what to tell the assistant now. What this event cannot carry waits for one that can."""
    folders = [_real(one) for one in event.folders] or [real_path(os.getcwd())]
    folders = [one for one in folders if disk.isdir(one) and not holds_home(one)]
    if not folders:
        return ""
    path = _real(os.path.join(folders[0], event.path)) if event.path else ""
    roots = [root_of(one, one) for one in folders]
    # A file outside the folders that the assistant works in is not read.
    root = next((root_of(path, one.path) for one in roots if path and is_under(path, one.path)), None)
    project = open_project(root or roots[0])
    if project.workspace.settings.memory.push_level == 0:
        return ""
    with conversation_of(event.conversation or f"{project.root} {os.getppid()}") as conversation:
        turn = _Turn(project, conversation)
        declines = event.kind is Kind.PROMPT and signals.says_not_now(conversation, event.text)
        if declines or event.kind is Kind.QUIET:
            conversation.quiet, conversation.waiting = event.quiet, Waiting()
        if conversation.quiet:
            return ""
        if event.kind is Kind.PROMPT:
            turn.take_prompt(folders[0], event.text)
        elif event.kind is Kind.COMMAND:
            turn.take_command(folders[0], event)
        elif root and not disk.isdir(path) and not project.is_excluded(path):
            turn.take_edit(path, event.replacements, written=event.kind is Kind.AFTER_EDIT)
        context = turn.hand_over(check) if event.carries_context else turn.keep_waiting()
    project.save_cache()
    return context


class _Turn:
    """The work for one event."""

    def __init__(self, project: Project, conversation: Conversation) -> None:
        self._project, self._conversation = project, conversation
        self._lessons: Lessons | None = None

    def lessons(self) -> "Lessons":
        """Return the lessons so far. Most events need none, and so do not load the search."""
        from uds_lsp.subjects.assistants.hooks.lessons import Lessons

        self._lessons = self._lessons or Lessons(self._project, self._conversation)
        return self._lessons

    def take_prompt(self, folder: str, prompt: str) -> None:
        self._conversation.has_offered = False
        signals.after_prompt(self._conversation, prompt)
        if len(prompt) > _LONGEST_PROMPT:  # The request stands before or after what was pasted.
            prompt = f"{prompt[: _LONGEST_PROMPT // 2]}\n{prompt[-_LONGEST_PROMPT // 2 :]}"
        if prompt.strip():
            self.lessons().add_for_prompt(folder, prompt)

    def take_command(self, folder: str, event: Event) -> None:
        from uds_lsp.subjects.assistants.hooks.commands import Command, plain_output

        command, output = Command(event.command), plain_output(event.text)
        failed = command.has_failed(event.failed, output)
        if command.gist:
            signals.after_command(self._conversation, command.gist, failed=failed, reverts=command.reverts)
        if failed and output:
            self.lessons().add_for_output(folder, output)

    def take_edit(self, path: str, replacements: list[Replacement], *, written: bool) -> None:
        workspace, waiting = self._project.workspace, self._conversation.waiting
        doc = workspace.document(path)
        text = doc.text if doc else ""
        waiting.files[path] = written or waiting.files.get(path, False)
        if written and replacements:
            signals.after_edit(self._conversation, path, replacements, text)
        if not written and text != (coming := _edited(text, replacements)) and len(coming) < MAX_FILE_BYTES:
            doc = workspace.with_text(path, coming)
        if doc:
            self.lessons().add_for_file(doc, _new_lines(doc.text, replacements, "" if written else text))

    def keep_waiting(self) -> str:
        if self._lessons:
            self._lessons.keep_waiting()
        return ""

    def hand_over(self, check: Check) -> str:
        project, conversation, waiting = self._project, self._conversation, self._conversation.waiting
        sections = self.lessons().sections() if self._lessons or waiting.lessons else []
        conversation.has_offered |= bool(sections or waiting.signals)
        conversation.waiting, about_files = Waiting(), list[str]()
        for path, written in waiting.files.items():
            if not is_under(path, project.root) or sum(map(len, about_files)) > wording.ROOM_FOR_FILES // 2:
                conversation.waiting.files[path] = written
                continue
            about_files.append(specs_section(project, conversation, path))
            about_files.append(findings_section(project, conversation, path, check) if written else "")
        return wording.context([*sections, *filter(None, about_files)], waiting.signals)


def _edited(text: str, replacements: list[Replacement]) -> str:
    """Return a file's text as an edit will leave it. Assistants write LF whatever the file has."""
    for one in replacements:
        plain = text.replace("\r\n", "\n")
        if one.old is None:
            text = one.new
        else:
            times = -1 if one.everywhere else 1
            text = plain.replace(one.old, one.new, times) if one.old in plain else f"{plain}\n{one.new}"
    return text


def _new_lines(text: str, replacements: list[Replacement], before: str) -> list[Span]:
    """Return the lines of an edited text from the first that the edit wrote to the last.

    The text `before` the edit, if that is known, tells the new text from an equal one above it.
    """
    places = (before.replace("\r\n", "\n").find(one.old) for one in replacements if one.old)
    earliest = max(0, min(places, default=0))
    ends = list[int]()
    for one in replacements:
        new = with_line_ending(one.new, line_ending(text))
        if new.strip() and (start := text.find(new, earliest)) >= 0:
            ends += (start, (text.rfind(new) if one.everywhere else start) + len(new) - 1)
    return [Span(line_at(text, min(ends)).start, line_at(text, max(ends)).end)] if ends else []


def _real(path: str) -> str:
    """Return a path without links. On Windows, Cursor writes a root as `/c:/project`."""
    return real_path(re.sub(r"^/(?=[A-Za-z]:)", "", path) if os.name == "nt" else path.replace("\0", ""))
