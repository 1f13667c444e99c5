"""What a tree offers for installing in one locale."""

import codecs
import os
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import digest, digest_bytes
from uds_lsp.subjects.adopter.originals import ENGLISH, STANDARD_FOLDERS, Originals
from uds_lsp.subjects.i18n.locales import subtags
from uds_lsp.workspace.disk import read_bytes
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import Form, Genre, form_of, place_of
from uds_lsp.workspace.roots import Root

# Upstream's names for the forms of its standards: `*.ai.yaml`, and `core/*.md`.
FORMATS = {
    "both": (Genre.STANDARD, Genre.CORE),
    "ai": (Genre.STANDARD,),
    "human": (Genre.CORE,),
    "none": (),
}
_LITTER = frozenset({".git", ".DS_Store", "Thumbs.db", "__pycache__", "node_modules"})


class Item(Struct, frozen=True):
    content: str | bytes  # Bytes for what is not text, such as a skill's image.
    executable: bool
    fell_back: bool  # It is English, for want of a variant.

    @property
    def digest(self) -> str:
        return digest(self.content) if isinstance(self.content, str) else digest_bytes(self.content)


class Package:
    def __init__(self, path: str, locale: str) -> None:
        if not os.path.isdir(path):
            raise UserError(f"{path} is not a folder.")
        workspace = Workspace(Root(os.path.realpath(path)))
        workspace.further_roots = []  # Its own settings may not lead us out of it.
        self.originals = Originals(workspace, workspace.root)
        self.folder = self.originals.locale_for(locale) or ""
        self.locale = locale
        self.problems: set[str] = set()
        self.skills = [name for name in self.originals.entries("skills") if self._is_skill(name)]
        if not self.skills and not self.standards("both"):
            raise UserError(
                f"{path} has nothing to install: no skills/*/SKILL.md, ai/standards/*.ai.yaml or core/*.md."
            )

    def standards(self, format: str) -> list[str]:
        """File names."""
        names = (f"{top}/{name}" for top in STANDARD_FOLDERS for name in self.originals.entries(top))
        wanted = (name for name in names if place_of(name.replace("/", os.sep), "").genre in FORMATS[format])
        return sorted({name.rpartition("/")[2] for name in wanted})

    def files(self, skill: str) -> list[str]:
        """A skill's files, below `skills/`: the variant's, and the canonical ones that it lacks."""
        return sorted({name for locale in ("", self.folder) for name in self._walk(skill, locale)})

    def item(self, name: str) -> Item | None:
        """A variant that cannot be used gives way to the canonical file. None if that cannot be either."""
        prose = form_of(name) in (Form.MARKDOWN, Form.YAML)
        for locale in dict.fromkeys((self.folder, "")):
            path = self.originals.path(name, locale)
            if not os.path.lexists(path):
                continue
            try:
                content = self._content(name, locale, prose=prose)
            except UserError as error:
                where = self.originals.workspace.relative(path)
                self.problems.add(f"{where} was left out: {str(error).removeprefix(where + ': ')}")
                continue
            fell_back = prose and not locale and subtags(self.locale)[0] != ENGLISH
            return Item(content, not prose and bool(os.stat(path).st_mode & 0o100), fell_back)
        return None

    def _content(self, name: str, locale: str, *, prose: bool) -> str | bytes:
        if not name.isprintable():
            raise UserError("Its name holds a control character.")
        if not self.originals.has(name, locale):
            raise UserError("It is not a file inside the tree.")
        if prose:
            return self._checked(name, self.originals.original(name, locale).text)
        data = read_bytes(self.originals.path(name, locale))
        with suppress(UnicodeDecodeError):
            if not data.startswith(codecs.BOM_UTF8):  # A script may depend on it, and text would drop it.
                return data.decode()
        return data

    def _checked(self, name: str, text: str) -> str:
        """`check` passes over installed copies, so this is the one time to say that a skill is broken."""
        doc = self.originals.workspace.with_text(self.originals.path(name), text)
        if doc.place.genre is Genre.SKILL and doc.yaml.problems:
            self.problems.add(f"{name} is installed, but tools may refuse it: {doc.yaml.problems[0].message}")
        return text

    def _is_skill(self, name: str) -> bool:
        spellings = [one for one in self.originals.entries(f"skills/{name}") if one.lower() == "skill.md"]
        if spellings and "SKILL.md" not in spellings:
            self.problems.add(f"skills/{name} was left out: its {spellings[0]} must be named SKILL.md.")
        elif not spellings and os.path.lexists(self.originals.path(f"skills/{name}/SKILL.md")):
            self.problems.add(f"skills/{name} was left out: it is not a folder inside the tree.")
        return "SKILL.md" in spellings

    def _walk(self, folder: str, locale: str) -> Iterator[str]:
        for entry in set(self.originals.entries(f"skills/{folder}", locale)) - _LITTER:
            path = self.originals.path(f"skills/{folder}/{entry}", locale)
            if os.path.isdir(path) and not os.path.islink(path):
                yield from self._walk(f"{folder}/{entry}", locale)
            else:
                yield f"{folder}/{entry}"
