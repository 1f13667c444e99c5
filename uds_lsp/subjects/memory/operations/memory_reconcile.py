"""`uds-lsp memory reconcile`, which the hooks of `uds-lsp setup git` run."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.merging import commits
from uds_lsp.subjects.memory.merging.commits import Meeting
from uds_lsp.subjects.memory.merging.picks import with_shared_verdicts
from uds_lsp.subjects.memory.merging.reconciling import Reconciler, with_new_ids
from uds_lsp.subjects.memory.reading.read import read_memory
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing.draft import Draft
from uds_lsp.subjects.memory.writing.reindex import reindex
from uds_lsp.syntax.text import edits_between
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Change, FileChange
from uds_lsp.workspace.disk import UnreadableError, is_under, read_text
from uds_lsp.workspace.git import blobs_at, object_texts
from uds_lsp.workspace.roles import MEMORY_FOLDER
from uds_lsp.workspace.roots import Root


class Ending(Arguments, frozen=True):
    amend: Annotated[
        bool, argument("Act only on a merge, rebase or cherry-pick that git has just made, and amend it.")
    ] = False


class Reconciled(Struct, frozen=True):
    files: list[str]  # Those that changed, from the top of the repository.
    notes: list[str]


@operation(
    "Finish a git merge of the stores across their files: ids, references, moved entries and the index",
    "writes",
    command="memory reconcile",
)
def reconcile(call: Call, asked: Ending) -> Outcome[Reconciled]:
    top = commits.top_of(call.path)
    squash = commits.pending_squash(top)
    if asked.amend and not (squash or commits.just_committed(top)):
        return Outcome(Reconciled([], []))
    if (meeting := squash or commits.latest_meeting(top)) is None:
        if asked.amend:
            return Outcome(Reconciled([], []))
        raise UserError("No merge of two branches is under way, and the last commit is none.")
    project, change, notes = call.project_at(Root(top)), Change(), list[str]()
    sides = [commits.changed_files(top, meeting.base, commit) for commit in (meeting.ours, meeting.theirs)]
    # A picked commit may only name a lesson that an earlier pick has renumbered.
    for folder in sorted(_stores(top, sides[0]) & _stores(top, sides[0 if meeting.picked else 1])):
        try:
            change += _reconciled(project, folder, meeting, sides, notes)
        except UserError as error:
            name = project.workspace.relative(folder)
            raise UserError(f"{name}: {error} Mend that, then run `uds-lsp memory reconcile`.") from error
    paths = [file.path for file in change]
    names = [project.workspace.relative(path) for path in paths]
    then, outcome = None, "Commit the changes to"
    if change and asked.amend and squash and commits.can_stage(top, names):
        then, outcome = partial(commits.stage, top, paths), "Staged the changes to"
    elif change and asked.amend and not squash and commits.can_amend(top, meeting, names):
        then, outcome = partial(commits.amend, top, paths), "Amended the commit with"
    lines = [*notes, f"{outcome} {', '.join(names)}."] if change else notes
    text = (
        "\n".join(f"uds-lsp: {one}" for one in lines) if asked.amend else "\n".join(lines) or "Nothing to do."
    )
    return Outcome(Reconciled(names, notes), lambda: text, change, project, then=then)


def _stores(top: str, names: list[str]) -> set[str]:
    folders = (name.split("/")[:-1] for name in names)
    return {
        os.path.join(top, *one[: one.index(MEMORY_FOLDER) + 1]) for one in folders if MEMORY_FOLDER in one
    }


def _reconciled(
    project: Project, folder: str, meeting: Meeting, sides: list[list[str]], notes: list[str]
) -> Change:
    """Return the change to one store, and to the files that name its lessons."""
    result = commits.version_on_disk(folder)
    before = dict(result.texts)
    if broken := [name for name in before if result.doc(name).data.problems]:
        raise UserError(f"{broken[0]} has a syntax error or a conflict.")
    versions = [commits.version_at(project.root, commit, folder) for commit in meeting.commits]
    if before == versions[1].texts != versions[2].texts and not meeting.picked:
        return []  # The merge was told to take nothing of theirs.
    versions[0] = with_shared_verdicts(project.root, meeting, versions[0])
    reconciler = Reconciler(versions, result, replayed=meeting.replayed)
    reconciler.run()
    notes += reconciler.notes
    docs = {name: result.doc(name) for name in before}
    facts = {doc.path: found for doc in docs.values() if (found := read_memory(doc))}
    draft = Draft(project, Store(folder, facts))
    reindex(draft)
    # A file that grows may take in an entry which another gives up, so a kill must find it written.
    growing_first = sorted(docs, key=lambda name: len(before[name]) - len(docs[name].text))
    change = [
        file for name in growing_first for file in _changed(docs[name].path, before[name], docs[name].text)
    ]
    change += [file for file in draft.change() if all(file.path != one.path for one in change)]
    return change + list(_references(project.root, folder, meeting, sides, reconciler.merge.new_ids[1:]))


def _references(
    top: str, folder: str, meeting: Meeting, sides: list[list[str]], new_ids: list[dict[str, str]]
) -> Iterator[FileChange]:
    """Yield the changes to files outside the store in which a side wrote an id that has changed."""
    for name in sorted({name for names, ids in zip(sides, new_ids, strict=True) if ids for name in names}):
        path = os.path.join(top, *name.split("/"))
        if is_under(path, folder) or not _is_served_by(path, folder):
            continue
        try:
            before = text = read_text(path)
        except UnreadableError:
            continue
        if "MEM-" not in text.upper() or os.path.realpath(path) != path:
            continue
        blobs = blobs_at(top, [(commit, name) for commit in (meeting.ours, meeting.theirs)])
        ours, theirs = (next(object_texts(top, [blob]), "") or "" if blob else "" for blob in blobs)
        for own, other, ids in ((ours, theirs, new_ids[0]), (theirs, ours, new_ids[1])):
            text = with_new_ids(text, own, other, ids)
        yield from _changed(path, before, text)


def _is_served_by(path: str, folder: str) -> bool:
    """Say whether a store is the nearest one above a file."""
    tree = os.path.dirname(folder)
    while is_under(path := os.path.dirname(path), tree) and path != tree:
        if disk.isdir(os.path.join(path, MEMORY_FOLDER)):
            return False
    return path == tree


def _changed(path: str, before: str, after: str) -> Change:
    return [FileChange(path, before, tuple(edits_between(before, after)))] if before != after else []
