"""Where a link or a skill's path leads, and whose links we answer for."""

import os
import unicodedata
from collections.abc import Iterator

from uds_lsp.base.lazy import cached_property
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.declarations import is_template
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.links.facts import AnchorFacts
from uds_lsp.subjects.skills.scope import is_authored, is_sample, is_skills_template
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under, names_in
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.generated import is_kept_out_of_git
from uds_lsp.workspace.links import PAGE_ENDINGS, file_of_page, page_at
from uds_lsp.workspace.roles import Form, Genre, Role


class Targets:
    """What the paths in one file lead to. It asks the disk, since we index no images and no data."""

    def __init__(self, project: Project, file: File) -> None:
        self.project, self.file = project, file
        self.folder = os.path.dirname(file.path)

    @cached_property
    def skill(self) -> str:
        """The folder of the skill that the file belongs to, or "" if it belongs to none."""
        if self.file.place.genre is Genre.SKILL:
            return self.folder
        for folder in self.upward():
            if self.exists(folder + os.sep + "SKILL.md"):
                # A skill that is a whole repository does not own all of its documents.
                inner = self.file.path[len(folder) + 1 :].partition(os.sep)[0]
                return folder if folder != self.project.root or inner == "references" else ""
        return ""

    @cached_property
    def skill_folders(self) -> list[str]:
        """The folders that an install takes the skill's files from: its own, and its canonical one."""
        mirror = self.file.place.mirror
        if not (self.skill and mirror):
            return [self.skill] if self.skill else []
        depth = self.file.path.removeprefix(self.skill).count(os.sep)
        return [self.skill, mirror.rsplit(os.sep, depth)[0]]

    @property
    def are_judged(self) -> bool:
        """Say whether the file is a skill's, a standard, a variant or a graph document, written here."""
        project, file = self.project, self.file
        if self._is_template():
            return False
        if file.place.role is not Role.OTHER:
            return is_authored(project, file)
        if file.place.under_skills or self.skill:
            return True
        from uds_lsp.subjects.graph.graph import Graph

        facts = project.facts(GraphFacts, file)
        node = Graph.of(project).node_of(file.path) if facts and facts.candidates else None
        return node is not None and Graph.of(project).is_artifact(node)

    def exists(self, path: str) -> bool:
        workspace = self.project.workspace
        return workspace.is_present(path) or path in workspace.buffers

    def written(self, path: str) -> str:
        """Return where a link's path leads as it is written, whether or not anything is there."""
        if path.startswith("/"):
            return os.path.normpath(self.project.root + path)
        return os.path.normpath(self.folder + os.sep + path)

    def of_link(self, path: str) -> str | None:
        """Return the file or folder that a link's path leads to, or None if there is none."""
        if not path:
            return self.file.path
        return next(filter(self.exists, self._readings(path)), None)

    def of_bundled(self, path: str) -> str | None:
        """Return the file that a path in a code span names, which may also be one of the project's own."""
        if not self.skill:
            return None
        folders = (*self.skill_folders, *self.upward())
        return next(filter(self.exists, (os.path.normpath(one + os.sep + path) for one in folders)), None)

    def anchors(self, path: str) -> AnchorFacts | None:
        """Return all the anchors of the page that a link's path leads to, or None if they cannot be known."""
        target = self.of_link(path)
        facts = self.project.facts(AnchorFacts, self.project.file(page_at(target))) if target else None
        return facts if facts and facts.is_whole else None

    def page(self, path: str) -> Document | None:
        """Return the Markdown file that a link's path leads to, or None if it leads to none."""
        target = self.of_link(path)
        doc = self.project.workspace.document(page_at(target)) if target else None
        return doc if doc and doc.place.form is Form.MARKDOWN else None

    def _readings(self, path: str) -> Iterator[str]:
        """Yield each place that some reader takes a path to mean, the plain one first."""
        yield (target := self.written(path))
        if "\0" in path:
            return
        yield file_of_page(target)
        if path.startswith("/"):  # A site's root may be any folder above the page.
            yield from (file_of_page(os.path.normpath(folder + path)) for folder in self.upward())
            return
        if self.skill and not path.startswith("../"):  # The specification counts from the skill's folder.
            yield os.path.normpath(self.skill + os.sep + path)
        if path.endswith("/") or "." not in os.path.basename(target):  # A page that is served as a folder.
            page = os.path.splitext(self.file.path)[0]
            yield file_of_page(os.path.normpath(page + os.sep + path))
        if not path.isascii():  # macOS and git may each have composed its accents in the other way.
            yield from (self.written(unicodedata.normalize(form, path)) for form in ("NFC", "NFD"))
        name, _, line = target.rpartition(":")
        if line.replace("-", "").isdigit():  # Editors and assistants go to `main.py:12`.
            yield name

    def can_judge(self, path: str) -> bool:
        """Say whether the absence of a link's file proves the link broken."""
        root, target = self.project.root, self.written(path)
        if not is_under(target, root) or not os.path.isabs(self.file.path):
            return False  # A neighbouring checkout, or GitHub's `../../issues`.
        if path.startswith("/"):  # Most are a site's routes, or paths on the reader's machine.
            return path.endswith(PAGE_ENDINGS) and disk.isdir(os.path.join(root, path.split("/")[1] or "-"))
        top = path.partition("/")[0]
        if "." not in path and top != path and not self.exists(self.written(top)):
            return False  # `wiki/runbook` has nothing of a file, and stands for an address.
        folder = os.path.dirname(target)
        while folder != root and not disk.isdir(folder):
            folder = os.path.dirname(folder)
        has_submodules = disk.lexists(os.path.join(root, ".gitmodules"))
        return not has_submodules or bool(names_in(folder))  # One that is not checked out is an empty folder.

    def is_generated(self, target: str) -> bool:
        """Say whether a missing file is one that a build or a user makes, since git is told to ignore it."""
        workspace = self.project.workspace
        forms = (False,) if "." in os.path.basename(target)[1:] else (False, True)
        ignored = any(is_kept_out_of_git(workspace, target, as_folder=form) for form in forms)
        # Where this file is ignored too, the rule is about a whole folder and says nothing of the target.
        return ignored and not is_kept_out_of_git(workspace, self.file.path)

    def _is_template(self) -> bool:
        name = self.project.workspace.relative(self.file.path)
        if self.file.place.genre is Genre.SKILL:
            return is_sample(self.project, self.file)
        if self.file.place.genre is not Genre.OTHER:
            return False
        inner = self.file.path[len(self.skill) + 1 :] if self.skill else ""
        return is_skills_template(inner) or is_template(name) or is_sample(self.project, self.file)

    def upward(self) -> Iterator[str]:
        folder = self.folder
        while is_under(folder, self.project.root):
            yield folder
            if folder == (folder := os.path.dirname(folder)):
                return


def anchor_key(anchor: str) -> str:
    """Return what is the same in all the spellings of an anchor that browsers and GitHub take alike."""
    if (
        not anchor.isascii()
    ):  # Nobody sees the mark that turns a symbol into an emoji, or the one that joins two.
        anchor = unicodedata.normalize("NFC", anchor).replace("\ufe0f", "").replace("\u200d", "")
    return anchor.lower().removeprefix("user-content-")
