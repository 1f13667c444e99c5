"""The one way in which a change reaches users' files."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Protocol, TypeVar

from uds_lsp.base import turns
from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Outcome
from uds_lsp.index.project import Project
from uds_lsp.index.subject import imported
from uds_lsp.workspace.changes import Change, FileChange, combined, undone
from uds_lsp.workspace.disk import UnreadableError, read_text
from uds_lsp.workspace.locks import project_lock, store_lock
from uds_lsp.workspace.roles import Role, store_folder
from uds_lsp.workspace.writes import ChangedError, staged

R = TypeVar("R")
_ATTEMPTS = 4


class Editor(Protocol):
    """The program that holds the open files."""

    def edit(self, change: Change) -> bool | None:
        """Have the editor change its buffers, and say whether it did. None means that it never answered."""


class SaveFirstError(UserError):
    """The change stopped at an open file that takes in text from others. It can go on once that is saved."""

    def __init__(self, message: str, file: FileChange) -> None:
        super().__init__(message)
        self.path = file.path
        self.is_saved = _is_saved(file.path, file.after)  # By an editor that saved before it answered.


def with_follow_ups(project: Project, change: Change) -> Change:
    """Add what other subjects need to stay true, such as the hashes of translations."""
    hooks = [subject.follow_up for subject in project.subjects.all if subject.follow_up]
    cosmetic = any(file.keeps_meaning for file in change)
    return combined(change, *(imported(hook)(project, change) for hook in hooks)) if cosmetic else change


def apply(
    plan: Callable[[], Outcome[R]],
    projects: Collection[Project],
    editor: Editor | None = None,
    *,
    resuming: bool = False,
) -> Outcome[R]:
    """Make a plan from these projects, and carry out its change if it has one.

    It locks, plans again if a file is not as it was read, asks the editor and waits for its answer, and
    only then writes the closed files. `resuming` goes on after a `SaveFirstError`, and adds no text anew.
    """
    with _Locks() as locks:
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                outcome = plan()
            except UserError:
                # The refusal may rest on a file that another writer changed while we read.
                stale = [(one, paths) for one in projects if (paths := one.outdated(one.paths_read()))]
                if attempts_left and any([locks.take(*pair) for pair in stale]):  # noqa: C419
                    continue
                raise
            project = outcome.project
            if project is None or not outcome.change:
                return _finished(outcome)
            change = with_follow_ups(project, outcome.change)
            paths = {path for file in change for path in (file.path, file.move_to) if path}
            try:
                if locks.take(project, paths) and attempts_left:
                    continue
                _carry_out(project, change, editor, resuming=resuming)
            except UserError as error:
                project.refresh(paths)
                if isinstance(error, ChangedError) and attempts_left:
                    continue
                if outcome.if_refused is None:
                    raise
                return outcome.if_refused(str(error))
            project.refresh(paths)
            return _finished(outcome)
    raise AssertionError("The last attempt returns or raises.")


def _finished(outcome: Outcome[R]) -> Outcome[R]:
    if outcome.then:
        outcome.then()
    return outcome


class _Locks(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._held: set[str] = set()

    def take(self, project: Project, paths: Collection[str]) -> bool:
        """Lock what holds these files, catch up with them, and say whether another writer came before us."""
        places = {path: project.workspace.place_of(path) for path in paths if project.workspace.owns(path)}
        stores = {store_folder(path, place) for path, place in places.items() if place.role is Role.MEMORY}
        for folder in sorted({project.root, *stores} - self._held):
            self.enter_context(store_lock(project.root, folder) if folder in stores else project_lock(folder))
            self._held.add(folder)
        # A store's ids are counted over all its files, so a change to any of them matters.
        changed = [project.catch_up_in(store) for store in stores]
        outdated = project.outdated(project.paths_read() & set(paths))
        project.refresh(outdated)
        return bool(outdated) or any(changed)


def _carry_out(project: Project, change: Change, editor: Editor | None, *, resuming: bool) -> None:
    workspace = project.workspace
    buffers = workspace.buffers if editor else {}
    # A buffer can be undone or discarded, so text is safe only in a saved file.
    unsaved = [
        file
        for file in change
        if file.safekeeps and file.path in buffers and not _is_saved(file.path, file.after)
    ]
    if resuming and any(file.safekeeps and file.edits for file in change):
        raise UserError("Nothing else was changed, since the saved file lacks the text that was added to it.")
    change = unsaved or change
    opened = [file for file in change if file.path in buffers and file.edits]
    closed = [file for file in change if file.path not in buffers]
    with staged(project.root, closed) as write:
        turns.commit()
        applied = editor.edit(opened) if opened and editor else True
        try:
            if applied:
                write()
        except UserError as error:
            if not (opened and editor):
                raise
            taken_back = editor.edit(undone(opened))
            names = " and ".join(workspace.relative(file.path) for file in opened)
            raise UserError(str(error) if taken_back else f"Undo the edit in {names}. {error}") from error
    if applied is None:  # It may have saved the edit, so the text that leaves its files must be kept.
        with staged(project.root, [file for file in closed if file.safekeeps]) as write:
            write()
        raise UserError("The change is not complete, since the editor did not answer. Check the files.")
    if not applied:
        raise UserError("Nothing was changed, since the editor declined the edit.")
    if unsaved:
        names = " and ".join(workspace.relative(file.path) for file in unsaved)
        message = f"Save to finish: {names}. The other files stay as they are until then."
        raise SaveFirstError(message, unsaved[0])


def _is_saved(path: str, text: str) -> bool:
    try:
        return read_text(path) == text
    except UnreadableError:
        return False
