"""The standard's installation model, and its migration of edited files."""

import os
from contextlib import suppress

from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter import customization, manifests, recovery
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.hashes import digest, digest_bytes
from uds_lsp.subjects.adopter.layout import STANDARDS, Slot, below
from uds_lsp.subjects.adopter.originals import Originals
from uds_lsp.subjects.adopter.ownership import in_own_skill
from uds_lsp.subjects.adopter.package import FORMATS, Item, Package
from uds_lsp.subjects.adopter.read import read_installed
from uds_lsp.subjects.adopter.record import FORMAT, RECORD, Record, decode
from uds_lsp.subjects.adopter.replacing import json_text, replaced
from uds_lsp.subjects.adopter.target import Target, real_folder, skills_folders
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Binary, Change, FileChange, created
from uds_lsp.workspace.disk import read_bytes, signature
from uds_lsp.workspace.document import Document


class Install:
    """Planned in full when it is made. It writes nothing: `change` is for the engine to apply."""

    def __init__(self, project: Project, target: Target, package: Package, format: str | None) -> None:
        self._project, self._workspace, self._root = project, project.workspace, target.root
        self._package = package
        self.items: dict[Slot, Item] = {}  # Every file that will be as the tree has it.
        self.written: list[Slot] = []
        self.saved: list[tuple[Slot, recovery.Base, str]] = []
        self.own: list[str] = []
        self.skipped: dict[str, str] = {}  # The reason, by path.
        self._files: Change = []

        path = below(self._root, RECORD)
        self._record_doc = self._workspace.read(path) if os.path.lexists(path) else None
        self._record = decode(self._record_doc) if self._record_doc else Record(FORMAT)
        theirs = manifests.upstream(self._workspace, self._root, STANDARDS)
        formats = (format, self._record.standards, theirs.standards_format if theirs else "")
        self._format = next((one for one in formats if one in FORMATS), "both")
        folders = skills_folders(self._workspace, target) if package.skills else []
        first = Slot(self._root, folders[0] if folders else STANDARDS, "")
        self.earlier_locale = Evidence(self._workspace, first).locale

        for folder in folders:
            for skill in package.skills:
                self._add_skill(Slot(self._root, folder, f"{skill}/SKILL.md"))
        if not target.only and self._format != "none":
            self._add_standards()
        self.change = self._whole_change()

    @property
    def left_behind(self) -> list[str]:
        """Files that we installed earlier and that the tree no longer gives."""
        folders = tuple({f"{slot.folder}/" for slot in self.items})
        current = {*self.skipped, *(slot.key for slot in self.items)}
        return [key for key in self._still_recorded() if key.startswith(folders) and key not in current]

    def keep_originals(self) -> None:
        recovery.keep(item.content for item in self.items.values() if isinstance(item.content, str))

    def _add_skill(self, main: Slot) -> None:
        if self._is_taken(main):
            self.own.append(f"{main.folder}/{main.skill}")
        elif self._package.item(f"skills/{main.name}"):
            for name in self._package.files(main.skill):
                self._add(Slot(self._root, main.folder, name))

    def _is_taken(self, main: Slot) -> bool:
        """Whether something of the user's has this skill's name."""
        folder = os.path.dirname(main.path)
        if not os.path.lexists(folder):
            return False
        if os.path.islink(folder) or not os.path.isdir(folder):
            return True
        with suppress(OSError):
            if not os.listdir(folder):
                return False
        doc = self._workspace.document(main.path)
        return in_own_skill(self._project, main) and not (doc and self._is_untouched(main, doc))

    def _add_standards(self) -> None:
        # Options exclude one another, so only those that the project has chosen are renewed.
        chosen = Originals(self._workspace, self._root).entries(f"{STANDARDS}/options")
        if names := [*self._package.standards(self._format), *(f"options/{name}" for name in chosen)]:
            folder = real_folder(self._root, STANDARDS)
            for name in names:
                self._add(Slot(self._root, folder, name))

    def _add(self, slot: Slot) -> None:
        source = self._package.originals.source_of(slot)
        if source is None or (item := self._package.item(source)) is None:
            return
        try:
            if os.path.realpath(slot.path) != slot.path:
                raise UserError("It lies behind a symbolic link.")
            if not os.path.lexists(slot.path):
                self._files.append(_created(slot, item))
                self.written.append(slot)
            elif signature(slot.path) is None:
                raise UserError("It is not a file.")
            elif self._replace(slot, item):
                self.written.append(slot)
        except UserError as error:
            self.skipped[slot.key] = str(error).removeprefix(f"{slot.key}: ")
        else:
            self.items[slot] = item

    def _replace(self, slot: Slot, item: Item) -> bool:
        """Plan the file's replacement. Return False if it is right already."""
        known = Evidence(self._workspace, slot)
        if isinstance(item.content, bytes):
            data = read_bytes(slot.path)
            present = digest_bytes(data)
            if present not in (item.digest, *known.digests):
                raise UserError("It was changed, and is not text whose difference could be saved.")
            if present != item.digest:
                binary = Binary(data, item.content)
                self._files.append(
                    FileChange(slot.path, None, binary=binary, executable=item.executable or None)
                )
            return present != item.digest
        doc = self._workspace.read(slot.path)
        if digest(doc.text) == item.digest:
            return False
        if not self._is_untouched(slot, doc):
            unhashed = known.upstream and not known.upstream.project.get("fileHashes")
            added = slot.skill and slot.main.key in known.record.files and not known.digests
            if added or not (slot.skill or known.standard() or unhashed):
                raise UserError("No installer put it there, so it counts as your own.")
            base = recovery.base_of(known, doc, [self._package.originals])
            self.saved.append((slot, base or recovery.Base(item.content, "the new file"), doc.text))
        self._files += (
            replace(one, executable=item.executable or None) for one in replaced(doc, item.content)
        )
        return True

    def _is_untouched(self, slot: Slot, doc: Document) -> bool:
        return Evidence(self._workspace, slot).is_untouched(read_installed(doc), [self._package.originals])

    def _still_recorded(self) -> dict[str, str]:
        files = self._record.files
        return {key: value for key, value in files.items() if self._workspace.exists(below(self._root, key))}

    def _whole_change(self) -> Change:
        """The log goes first, so that even a crash between two files loses no edit."""
        locale = self._package.locale
        files = self._still_recorded() | {slot.key: item.digest for slot, item in self.items.items()}
        record = json_text(Record(FORMAT, locale, self._format, dict(sorted(files.items())))) + "\n"
        texts = {slot: item.content for slot, item in self.items.items() if isinstance(item.content, str)}
        doc = self._record_doc
        return [
            *customization.saving(self._workspace, self._root, self.saved),
            *self._files,
            *manifests.updated(self._workspace, texts, locale),
            *(replaced(doc, record) if doc else created(below(self._root, RECORD), record)),
        ]


def _created(slot: Slot, item: Item) -> FileChange:
    if isinstance(item.content, bytes):
        return FileChange(
            slot.path, None, binary=Binary(None, item.content), executable=item.executable or None
        )
    return FileChange(slot.path, None, (Edit(0, 0, item.content),), executable=item.executable or None)
