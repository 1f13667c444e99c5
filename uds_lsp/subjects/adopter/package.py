"""What a tree offers for installing in one locale."""

import os
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.base.versions import parse_version
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.subject import Subjects
from uds_lsp.subjects.adopter.choices import FORMATS
from uds_lsp.subjects.adopter.hashes import content_of, digest_of, is_prose
from uds_lsp.subjects.adopter.originals import ENGLISH, OPTION_FOLDERS, STANDARD_FOLDERS, Originals, is_skill
from uds_lsp.subjects.adopter.skill_text import first_unread
from uds_lsp.subjects.adopter.visibility import ignored_in, permitted_for_copy
from uds_lsp.subjects.i18n.drift import canonical_of
from uds_lsp.subjects.i18n.facts import Stamp, Tracing
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.subjects.i18n.verdict import verdict_of
from uds_lsp.syntax.lines import Lines
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import is_under, read_bytes, relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import NoGitError, commit_at_head
from uds_lsp.workspace.roles import Genre, place_of
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.spelling import real_path
from uds_lsp.workspace.temporaries import is_temporary

_LITTER = frozenset({".git", ".DS_Store", "Thumbs.db", "__pycache__", "node_modules"})
_VERSIONED = ("uds-manifest.json", "cli/package.json", ".claude-plugin/plugin.json", "package.json")


class Item(Struct, frozen=True):
    """One file as it is to be installed."""

    content: str | bytes  # Bytes for what is not text, such as a skill's image.
    digest: str
    executable: bool
    permitted: int  # Permission bits. Whoever cannot read it in the tree gets none on the copy.
    fell_back: bool  # It is English, for want of a variant.
    drifted: bool  # Its variant has drifted, whether or not that was taken.


class _SourceTree(Originals):
    """A tree that is not indexed. Only a variant that mirrors no file is read to find what it translates."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, project.root)
        self._unmirrored: dict[str, dict[str, list[File]]] = {}  # By locale, then by canonical file.

    def _variants_naming(self, canonical: str, locale: str) -> list[File]:
        if locale not in self._unmirrored:
            paired = self._unmirrored[locale] = {}
            for name in _files_below(self.path("", locale)):
                file = None if disk.isfile(self.path(name)) else self.project.file(self.path(name, locale))
                if file and (named := canonical_of(self.project, file)):
                    paired.setdefault(named.path, []).append(file)
        return self._unmirrored[locale].get(canonical, [])


class Package:
    """The skills and standards of a tree, in one locale."""

    def __init__(self, path: str, subjects: Subjects, locale: str, *, takes_drifted: bool) -> None:
        if not disk.isdir(real := real_path(path)):
            raise UserError(f"{path} is not a folder.")
        project = Project(Root(real), subjects)
        project.workspace.further_roots = []  # Its own settings may not lead us out of it.
        self.originals = _SourceTree(project)
        self._items: dict[str, Item | None] = {}
        self.takes_drifted = takes_drifted
        self.folder = self.originals.locale_for(locale) or ""
        self.locale = locale
        self.problems: set[str] = set()
        self.skills = [name for name in self.originals.entries("skills") if self._is_skill(name)]
        if not self.skills and not self.standards("both"):
            raise UserError(
                f"{path} has nothing to install: no skills/*/SKILL.md, ai/standards/*.ai.yaml or core/*.md."
            )

    def read_ahead(self, skills: list[str], format: str) -> None:
        """Read the variants to install in one pass, or from the cache. Git is then asked once for all."""
        if not self.folder:
            return
        tree, project = self.originals, self.originals.project
        folders = [
            *(f"skills/{name}" for name in skills or self.skills),
            *STANDARD_FOLDERS * (format != "none"),
        ]
        tops = tuple(tree.path(folder, self.folder) + os.sep for folder in folders)
        variants = [file for path, file in project.files.items() if path.startswith(tops)]
        canonicals = filter(None, (project.files.get(file.place.mirror) for file in variants))
        project.read_ahead([Tracing, Stamp, Outline], [*variants, *canonicals])

    @cached_property
    def version(self) -> str:
        """The version that the tree states, or "" if it states none."""
        stated = (
            self.originals.workspace.derived(self.originals.path(name), _version) for name in _VERSIONED
        )
        return next(filter(None, stated), "")

    @cached_property
    def commit(self) -> str:
        """The commit that the tree is at, or "" if it is no clone."""
        with suppress(NoGitError):
            if disk.lexists(self.originals.path(".git")):
                return commit_at_head(self.originals.tree)
        return ""

    def standards(self, format: str) -> list[str]:
        """Return the file names of the standards that have this form."""
        names = (f"{top}/{name}" for top in STANDARD_FOLDERS for name in self.originals.entries(top))
        wanted = (name for name in names if place_of(name.replace("/", os.sep), "").genre in FORMATS[format])
        return sorted({name.rpartition("/")[2] for name in wanted})

    def files(self, skill: str) -> list[str]:
        """Return a skill's files below `skills/`: the canonical ones, and any that only its variant has."""
        tree = self.originals
        names = set(self._skill_files(tree.path(f"skills/{skill}")))
        if self.folder:
            folder = tree.skill_folder(skill, self.folder)
            for name in set(self._skill_files(folder)) - names:
                file = tree.project.file(os.path.normpath(os.path.join(folder, name)))
                if not (file and canonical_of(tree.project, file)):  # Else it goes by its canonical's name.
                    names.add(name)
        return sorted(f"{skill}/{name}" for name in names)

    def item(self, name: str) -> Item | None:
        """Return a file's variant, or else its canonical file, or None if neither can be used."""
        if name not in self._items:
            self._items[name] = self._read_item(name)
        return self._items[name]

    def _read_item(self, name: str) -> Item | None:
        tree, prose, drifted = self.originals, is_prose(name), False
        for locale in dict.fromkeys((self.folder, "")):
            if (path := tree.file_of(name, locale)) is None:
                continue
            try:
                content = self._content(name, path, locale)
            except UserError as error:
                where = tree.workspace.relative(path)
                self.problems.add(f"{where} was left out: {str(error).removeprefix(where + ': ')}")
                continue
            if locale and prose and tree.file_of(name, "") and (file := tree.project.file(path)):
                drifted = bool(file.place.mirror and verdict_of(tree.project, file).reasons)
                if drifted and not self.takes_drifted:
                    continue
            mode, permitted = os.stat(path).st_mode, permitted_for_copy(tree.tree, path)
            fell_back = prose and not locale and not drifted and subtags(self.locale)[0] != ENGLISH
            return Item(
                content, digest_of(content), not prose and bool(mode & 0o100), permitted, fell_back, drifted
            )
        return None

    @cached_property
    def _folders(self) -> list[str]:
        """The folders from which files are installed, unless a link or a `source` leads elsewhere."""
        tops = ["skills", *STANDARD_FOLDERS, *OPTION_FOLDERS]
        return [*tops, *(f"locales/{self.folder}/{top}" for top in tops if self.folder)]

    @cached_property
    def _ignored(self) -> list[str]:
        return ignored_in(self.originals.tree, self._folders)

    @cached_property
    def _ignored_elsewhere(self) -> list[str]:
        return ignored_in(self.originals.tree, ["."])

    def _is_ignored(self, path: str) -> bool:
        name = relative(path, self.originals.tree)
        is_usual = name.startswith(tuple(f"{folder}/" for folder in self._folders))
        ignored = self._ignored if is_usual else self._ignored_elsewhere
        return ".git" in name.lower().split("/") or any(is_under(path, one) for one in ignored)

    def _content(self, name: str, path: str, locale: str) -> str | bytes:
        if not name.isprintable():
            raise UserError("Its name holds a control character.")
        if not self.originals.is_file(path):
            raise UserError("It is not a file inside the tree.")
        if any(map(self._is_ignored, {path, os.path.realpath(path)})):
            raise UserError("Git ignores it in the tree, and a copy would be committed.")
        if locale and is_skill(name):
            self._check_frontmatters(path, self.originals.path(name))
        if is_prose(name):
            return self._checked(name, self.originals.text(name, path, locale))
        return content_of(read_bytes(path))

    def _check_frontmatters(self, *paths: str) -> None:
        """Note each broken frontmatter that goes into a translated skill. Refuse one that is read in part."""
        workspace, notes = self.originals.workspace, []
        for doc in map(workspace.read, paths):
            where, lines = workspace.relative(doc.path), Lines.of(doc.text)
            if (unread := first_unread(doc)) is not None:
                line = lines.position(unread)[0] + 1
                raise UserError(f"The frontmatter of {where} cannot be read at line {line}.")
            for problem in doc.yaml.problems[:1]:
                line = lines.position(problem.span.start)[0] + 1
                notes.append(f"{where}:{line} is invalid YAML, and is mended in the copy: {problem.message}")
        self.problems.update(notes)

    def _checked(self, name: str, text: str) -> str:
        """Return the text, and note if it is a broken skill: `check` passes over installed copies."""
        doc = self.originals.workspace.with_text(self.originals.path(name), text)
        if doc.place.genre is Genre.SKILL and doc.yaml.problems:
            self.problems.add(f"{name} is installed, but tools may refuse it: {doc.yaml.problems[0].message}")
        return text

    def _is_skill(self, name: str) -> bool:
        spellings = [one for one in self.originals.entries(f"skills/{name}") if one.lower() == "skill.md"]
        if spellings and "SKILL.md" not in spellings:
            self.problems.add(f"skills/{name} was left out: its {spellings[0]} must be named SKILL.md.")
        elif not spellings and disk.lexists(self.originals.path(f"skills/{name}/SKILL.md")):
            self.problems.add(f"skills/{name} was left out: it is not a folder inside the tree.")
        return "SKILL.md" in spellings

    def _skill_files(self, folder: str) -> Iterator[str]:
        real = self.originals.workspace.resolve(folder)
        return _files_below(real) if real else iter(())


class _Versioned(Struct):
    version: str = ""


def _version(doc: Document) -> str:
    with suppress(msgspec.DecodeError, RecursionError):
        stated = msgspec.json.decode(doc.text, type=_Versioned).version.strip()
        return stated if parse_version(stated, whole=True) else ""
    return ""


def _files_below(folder: str) -> Iterator[str]:
    """Yield the names of the files and links below a folder, without the litter of tools."""
    for top, folders, files in os.walk(folder):
        folders[:] = set(folders) - _LITTER
        links = [name for name in folders if disk.islink(os.path.join(top, name))]
        for name in {*files, *links} - _LITTER:
            if not is_temporary(name):
                yield relative(os.path.join(top, name), folder.rstrip(os.sep))
