"""`uds-lsp memory surface`, the same for an open file, and "not now"."""

import os
from itertools import islice
from typing import Annotated

from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import count, shorten
from uds_lsp.index.operations import Arguments, Call, Caller, Outcome, argument, operation
from uds_lsp.subjects.memory.entries.schema import HINT_RULE
from uds_lsp.subjects.memory.operations.common import Near, cards_for_an_editor, partial_answer, path_of
from uds_lsp.subjects.memory.review import cards
from uds_lsp.subjects.memory.search import push, surface
from uds_lsp.subjects.memory.sharing.pushes import count_pushes
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.disk import relative

_MAX_CARDS = 50


class Situation(Arguments, frozen=True):
    files: Annotated[
        tuple[str, ...],
        argument(
            "Files or folders to match triggers in.", positional=True, metavar="FILE", tool_name="paths"
        ),
    ] = ()
    staged: Annotated[
        bool, argument("The files as they are staged for the next commit.", only=[Caller.COMMAND])
    ] = False
    task: Annotated[str, argument("The task in a few words, an error message, or some code.")] = ""
    language: Annotated[str, argument("The task's programming language.", metavar="NAME")] = ""
    level: (
        Annotated[
            int,
            argument(
                "In place of the push level, if the user asks to see more: 2 the best three, 3 five in full.",
                at_least=0,
                at_most=3,
            ),
        ]
        | None
    ) = None
    count: Annotated[
        bool,
        argument("Count this as a push: start your cooldown.", only=[Caller.COMMAND]),
    ] = False
    near: Near = ""


@operation(
    "Show the lessons that apply to files or to a task",
    "adds",
    command="memory surface",
    tool="memory_surface",
)
def surface_lessons(call: Call, asked: Situation) -> Outcome[push.Surfaced]:
    """The lessons to bring up for a task or for files. Call it when a task starts, on a puzzling error
    and before a commit. Those returned count as surfaced and rest (`resting`) for a cooldown, so do
    tell the user of them. At level 1 there is only `total`: ask whether they want to see those. Sum up
    each group in `overflow` in one line."""
    project, typed = call.project, call.caller is Caller.COMMAND
    if not (asked.files or asked.staged or asked.task.strip()):
        raise UserError(
            "Name some files, or give --staged or --task." if typed else "Give `task`, `paths`, or both."
        )
    docs = [(doc, list[Span]()) for name in asked.files for doc in push.documents(project, name, call.folder)]
    if asked.staged:
        from uds_lsp.subjects.memory.search.staged import staged

        docs += staged(project)
    level = asked.level if typed else asked.level or None  # Assistants send 0 for an argument left out.
    result, shown = push.surfaced(
        project,
        path_of(call, asked.near),
        docs,
        asked.task,
        asked.language,
        level=level,
        per_file=typed,
        personal=not asked.staged,  # That is a pre-commit hook, whose output others may read.
    )

    def answer(*refusal: str) -> Outcome[push.Surfaced]:
        """Return the lessons, which are worth having even if their push cannot be counted."""
        problems = [*result.problems, *refusal]
        return partial_answer(
            replace(result, problems=problems), _as_text(call, result), problems, result.warnings
        )

    try:
        if asked.count or not typed:
            count_pushes(shown)
    except UserError as error:
        return answer(str(error))
    return answer()


@operation("Report the memories that are relevant to a file", editor_command="uds.memory.show")
def show_matches(call: Call, asked: Arguments) -> Outcome[None]:
    project = call.project
    matches = list(surface.in_file(project, project.workspace.read(call.path)))
    shown = [cards.card(project, match.entry) for match in islice(matches, _MAX_CARDS)]
    return cards_for_an_editor(None, shown, count(len(matches), "relevant memory", "relevant memories"))


class Quiet(Arguments, frozen=True):
    quiet: bool = True


@operation("Not now", tool="memory_quiet", editor_command="uds.memory.notNow")
def not_now(call: Call, asked: Quiet) -> Outcome[Quiet]:
    """When the user says "not now": surface nothing for the rest of this connection. False undoes it."""
    (call.project.muted.add if asked.quiet else call.project.muted.discard)(HINT_RULE)
    return Outcome(asked, lambda: "Memory hints are off for this project until the language server restarts.")


def _as_text(call: Call, result: push.Surfaced) -> str:
    lines = []
    if result.level == surface.SUMMARY and result.total:
        lines.append(
            f"{count(result.total, 'relevant memory', 'relevant memories')}. See them with --level 3."
        )
    for lesson in result.lessons:
        entry, file = lesson.entry, relative(os.path.join(call.project.root, lesson.file), call.path)
        place = f"{file}:{lesson.line}:{lesson.column}: " if lesson.file else ""
        brief = f"{entry.id}  {shorten(entry.insight, 300)}"
        lines.append(place + (cards.as_text(entry) if result.level == surface.DETAILED else brief))
    for group in result.overflow:
        about = f" about {', '.join(group.tags)}" if group.tags else ""
        lines.append(f"{group.count:,} more in {group.category}{about}: {', '.join(group.ids)}")
    if result.resting:
        held = count(len(result.resting), "memory", "memories")
        lines.append(f"The cooldown holds back {held}: {shorten(', '.join(result.resting), 200)}")
    return "\n".join(lines)
