"""From the paths that a user names to the projects and files to check."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.engine.checking import findings_by_file
from uds_lsp.index.operations import Call
from uds_lsp.index.project import Project
from uds_lsp.workspace.disk import UnreadableError, is_under
from uds_lsp.workspace.git import deleted_texts
from uds_lsp.workspace.roles import is_indexed
from uds_lsp.workspace.roots import Root, has_sign, root_around, root_of
from uds_lsp.workspace.spelling import real_path
from uds_lsp.workspace.tracked import TrackedWorkspace, blob_texts, staged_files
from uds_lsp.workspace.walk import Listing, filter_for, walk


def named_on_the_command_line(
    call: Call,
    names: Sequence[str],
    only: Collection[str] | None,
    *,
    writing: bool,
    committing: bool,
    one_repository: bool,
) -> Iterator[tuple[Project, list[str]]]:
    """Yield each project that the paths touch, with the files to check in it.

    `committing` leaves out what git does not track, and adds the files that the staged changes break.
    `one_repository` passes over the repositories nested in a folder, which have commits of their own.
    """
    wanted: dict[Root, list[str]] = {}
    for name in names:
        if not name:  # As from a shell variable that is not set. It must not stand for the whole project.
            raise UserError("A path is empty.")
        written = os.path.join(call.path, name)
        if writing:
            _refuse_link_out(name, os.path.normpath(written), call.path)
        path = real_path(written)
        wanted.setdefault(root_around(path, call.path), []).append(path)
    staged: dict[Root, dict[str, str]] = {}
    for path, blob in staged_files(call.path).items() if committing else ():
        staged.setdefault(root := root_around(path, call.path), {})[path] = blob
        wanted.setdefault(root, [])
    if not (names or committing):
        root = root_around(call.path, call.path)
        wanted[root] = [root.path]
    while wanted:
        root = min(wanted, key=lambda root: root.path)
        project, paths = call.project_at(root), set[str]()
        if committing and not isinstance(project.workspace, TrackedWorkspace):
            project.workspace = TrackedWorkspace(root, wanted[root])
        earlier = blob_texts(call.path, staged[root]) if root in staged else {}
        for top in wanted.pop(root):
            if os.path.isdir(top):
                for path in () if committing else _ignored_below(project, top):
                    project.include(path)
                    paths.add(path)
                paths.update(project.paths_under(top))
                nested = (inner for inner in project.listing.nested_projects if is_under(inner, top))
                if one_repository:
                    nested = (inner for inner in nested if not os.path.lexists(os.path.join(inner, ".git")))
                wanted |= {Root(inner): [inner] for inner in nested}
            elif not os.path.exists(top):
                if (texts := deleted_texts(project.root, top)) is None:
                    raise UserError(f"{os.path.relpath(top, call.path)} does not exist.")
                earlier |= texts
            elif committing:  # A hook names files that a check of the whole project would pass over.
                paths.update([top] if top in project.files else ())
            elif is_indexed(top):
                project.include(top)  # A file named outright is checked even if git ignores it.
                paths.add(top)
        yield project, sorted(paths.union(_broken_since(project, earlier, only, paths)))


def named_in_a_service(
    project: Project, names: Sequence[str], set_text: Callable[[str, str], None]
) -> list[str]:
    """Return the files to check. `set_text` puts one that git ignores into the index for this call."""
    paths: set[str] = set()
    for name in names or (".",):
        path = project.own_path(name)
        if os.path.isdir(path):
            for ignored in _ignored_below(project, path):
                with suppress(UnreadableError):
                    set_text(ignored, project.workspace.read(ignored).text)
            paths.update(project.paths_under(path))
        elif path in project.files or is_indexed(path):
            if path not in project.files:
                set_text(path, project.workspace.read(path).text)
            paths.add(path)
    return sorted(paths)


def _ignored_below(project: Project, folder: str) -> Collection[str]:
    """Return the files of a folder that git ignores. Like a file, it is checked when it is named outright."""
    listing, workspace = Listing(), project.workspace
    if folder not in project.listing.folders:
        walk(
            workspace.extent,
            workspace.settings.exclude,
            listing,
            wanted=filter_for((), [folder]),
            git_ignores=False,
        )
    return listing.files.keys()


def _refuse_link_out(name: str, path: str, here: str) -> None:
    """Refuse a path behind a link that leads out of its project, even if it leads into another one."""
    while path != (folder := os.path.dirname(path)):
        if os.path.islink(path):
            root = root_of(real_path(folder), here)
            is_project = has_sign(root.path) or is_under(here, root.path)
            if root.depth is None and is_project and not is_under(real_path(path), root.path):
                raise UserError(f"{name} lies outside the project, behind a link, so it is not written.")
        path = folder


def _broken_since(
    project: Project, texts: dict[str, str], only: Collection[str] | None, checked: Collection[str]
) -> list[str]:
    """Return the other files with a finding that they did not have while these files had these texts."""
    if not texts:
        return []

    def reported(paths: Collection[str]) -> set[tuple[str, str, int, str]]:
        found = findings_by_file(project, paths, only)
        return {(path, one.rule, one.span.start, one.message) for path in found for one in found[path]}

    now = reported(
        [path for path in project.paths_under(project.root) if path not in checked and path not in texts]
    )
    if not now:
        return []
    with project.draft() as set_text:
        for path, text in texts.items():
            set_text(path, text)
        return [path for path, *_ in now - reported({path for path, *_ in now})]
