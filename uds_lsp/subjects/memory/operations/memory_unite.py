"""`uds-lsp memory unite`, the merge driver that `uds-lsp setup git` names."""

import codecs
import os
from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.subjects.memory.merging import commits
from uds_lsp.subjects.memory.merging.driver import Merge
from uds_lsp.subjects.memory.merging.git_setup import CONFLICT_STATUS
from uds_lsp.subjects.memory.merging.picks import with_shared_verdicts
from uds_lsp.subjects.memory.merging.versions import Version, lessons_of, separate
from uds_lsp.workspace.disk import has_bom, read_text, relative
from uds_lsp.workspace.roles import Role, place_of, store_folder


class Sides(Arguments, frozen=True):
    base: Annotated[str, argument("A file with the common ancestor's text.", positional=True)]
    ours: Annotated[str, argument("A file with our text. It gets the result.", positional=True)]
    theirs: Annotated[str, argument("A file with their text.", positional=True)]
    path: Annotated[str, argument("The store's file that they are versions of.", positional=True)]


class Unification(Struct, frozen=True):
    renumbered: dict[str, str]
    conflicts: list[str]


# Its result goes to git's temporary file, and git writes the project's.
@operation("Unite two versions of a store's file, as git's merge driver", command="memory unite")
def unite(call: Call, asked: Sides) -> Outcome[Unification]:
    path = os.path.normpath(os.path.join(call.path, asked.path))
    place = place_of(path, call.path)
    if place.role is not Role.MEMORY:
        raise UserError(f"{asked.path} is no YAML or JSON Lines file of a memory store.")
    folder = store_folder(path, place)
    name = relative(path, folder)
    try:
        versions, whole = _versions(call.path, asked, folder, name)
        lessons = lessons_of(*versions)
        # Between two replayed commits nothing renumbers another file's entry, so its references must wait.
        settled = [one for one in lessons if whole or one.ours or (one.theirs and one.theirs.name == name)]
        separate(settled, {id for one in versions for id in one.ids})
        merge = Merge(versions, lessons)
        united = merge.file(name)
        data = codecs.BOM_UTF8 * has_bom(asked.ours) + united.text.encode()
        with open(asked.ours, "wb") as result:
            result.write(data)
    except (UserError, OSError) as error:
        raise UserError(f"{asked.path} is left to git's merge of lines. {error}") from error
    here = [(one.theirs, one.id) for one in lessons if one.theirs and one.provenance]
    ids = {copy.id: id for copy, id in here if copy.name == name}
    lines = [f"{old} in {asked.path} is now {new}." for old, new in ids.items()]
    if ids and not whole and not commits.running_rebase(call.path):  # No hook follows a stash.
        lines.append(
            f"Unless git commits this now, put in the new id where other files name {', '.join(ids)}."
        )
    if conflicts := list(dict.fromkeys(united.conflicts)):
        lines.append(f"Both sides changed `{'`, `'.join(conflicts)}` in {asked.path}. Choose at the markers.")
    return Outcome(
        Unification(ids, conflicts),
        warnings=[f"uds-lsp: {line}" for line in lines],
        status=CONFLICT_STATUS if conflicts else 0,
    )


def _versions(top: str, asked: Sides, folder: str, name: str) -> tuple[list[Version], bool]:
    """Return the base, ours and theirs, and whether they are the whole stores of one merge."""
    texts = [read_text(one) for one in (asked.base, asked.ours, asked.theirs)]
    for meeting in commits.candidates(top, asked.path, asked.theirs):
        versions = [commits.version_at(top, commit, folder) for commit in meeting.commits]
        if [one.texts.get(name, "") for one in versions] == texts:
            return [with_shared_verdicts(top, meeting, versions[0]), *versions[1:]], not meeting.replayed
    base, ours, theirs = ({name: text} for text in texts)
    others = commits.version_on_disk(folder).texts
    return [Version(folder, base), Version(folder, others | ours), Version(folder, theirs)], False
