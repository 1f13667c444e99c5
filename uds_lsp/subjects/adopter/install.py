"""The standard's installation model, and its migration of edited files.

An install can be stopped at any write and run again. Its journal goes first and names all that it will write,
so the next run knows each file as old, new or edited. Then come the edits' logs, the overlays, the files and
the record. The record has the tree's texts, so a file whose overlay is deleted counts as edited.
"""

import os

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter import customization, manifests, recovery
from uds_lsp.subjects.adopter.carrying import Carrier
from uds_lsp.subjects.adopter.choices import chosen_standards
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.hashes import digest, digest_bytes, digest_of_file
from uds_lsp.subjects.adopter.kept import keep
from uds_lsp.subjects.adopter.layout import STANDARDS, Slot, below
from uds_lsp.subjects.adopter.originals import Originals
from uds_lsp.subjects.adopter.overlays import FOLDER as OVERLAYS
from uds_lsp.subjects.adopter.ownership import in_own_skill
from uds_lsp.subjects.adopter.package import Item, Package
from uds_lsp.subjects.adopter.read import read_installed
from uds_lsp.subjects.adopter.record import FORMAT, JOURNAL, RECORD, Record, Unfinished, opened
from uds_lsp.subjects.adopter.replacing import json_text, replaced
from uds_lsp.subjects.adopter.target import Target, real_folder, skills_folders
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace import disk
from uds_lsp.workspace.changes import Binary, Change, FileChange, created
from uds_lsp.workspace.disk import read_bytes, relative, signature
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.guarded_changes import Copy, Journal
from uds_lsp.workspace.temporaries import is_temporary

_HAS_MODES = os.name != "nt"  # Windows takes a file for a program by its ending.


class Install:
    """An install, planned in full when it is made. It writes nothing: the engine applies its `change`."""

    def __init__(
        self,
        project: Project,
        target: Target,
        package: Package,
        format: str,
        skills: list[str],
        *,
        keep: bool,
    ) -> None:
        """Plan the install of these `skills`, or of all if none is named. `keep` makes edits overlays."""
        self._project, self._workspace, self._root = project, project.workspace, target.root
        self._package, self.format, self.skills = package, format, skills
        self.items: dict[Slot, Item] = {}  # Every file that will be as the tree has it, but for its overlay.
        self.written: list[Slot] = []
        self.own: list[str] = []
        self.skipped: dict[str, str] = {}  # The reason, by path.
        self._files: Change = []
        self._record_doc, self._record = opened(self._workspace, RECORD, Record)
        self._journal_doc, self._unfinished = opened(self._workspace, JOURNAL, Unfinished)
        self._keeps_edits = keep or self._unfinished.keeps_edits
        self.carrier = Carrier(self._workspace, keeps_edits=self._keeps_edits)

        for folder in skills_folders(self._workspace, target) if package.skills else []:
            for skill in (name for name in package.skills if name in skills or not skills):
                self._add_skill(Slot(self._root, folder, f"{skill}/SKILL.md"))
        if not target.only and format != "none":
            self._add_standards()
        logs = customization.logs_for(self._root, self.carrier.to_log)
        # The log that has the edit, by the path of each edited file.
        self.saved = self._saved_earlier() | {slot.key: log for slot, log in logs.items()}
        self.change = self._whole_change(customization.saving(self._workspace, self.carrier.to_log, logs))

    @property
    def left_behind(self) -> list[str]:
        """Files that we installed earlier and that this install does not give."""
        folders = tuple({f"{slot.folder}/" for slot in self.items})
        current = {*self.skipped, *(slot.key for slot in self.items)}
        return [key for key in self._installed_earlier() if key.startswith(folders) and key not in current]

    def keep_originals(self) -> None:
        keep(item.content for item in self.items.values() if isinstance(item.content, str))

    def _add_skill(self, main: Slot) -> None:
        if self._is_taken(main):
            self.own.append(f"{main.folder}/{main.skill}")
        elif self._package.item(f"skills/{main.name}"):
            for name in self._package.files(main.skill):
                self._add(Slot(self._root, main.folder, name))

    def _is_taken(self, main: Slot) -> bool:
        """Say whether something of the user's has this skill's name."""
        folder = os.path.dirname(main.path)
        if not disk.lexists(folder):
            return False
        if disk.islink(folder) or not disk.isdir(folder):
            return True
        if not in_own_skill(self._project, main):
            return False
        if disk.lexists(main.path):
            return not self._is_copy(main)
        # An installer that kept no journal may have been stopped in this folder.
        paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
        names = (
            relative(path, os.path.dirname(folder))
            for path in paths
            if not is_temporary(os.path.basename(path))
        )
        return not all(self._is_copy(Slot(self._root, main.folder, name)) for name in names)

    def _is_copy(self, slot: Slot) -> bool:
        """Say whether a file is just as some installer would write it."""
        if doc := self._workspace.document(slot.path):
            return self._is_untouched(Evidence(self._project, slot), doc)
        item = self._package.item(f"skills/{slot.name}")
        return item is not None and item.digest == digest_of_file(slot.path)

    def _add_standards(self) -> None:
        theirs = manifests.upstream(self._workspace, self._root, STANDARDS)
        standards = chosen_standards(theirs, self._package.originals, self._package.standards(self.format))
        # Options exclude one another, so only those that the project has chosen are renewed.
        options = Originals(self._project, self._root).entries(f"{STANDARDS}/options")
        if names := [*standards, *(f"options/{name}" for name in options)]:
            folder = real_folder(self._root, STANDARDS)
            for name in names:
                self._add(Slot(self._root, folder, name))

    def _add(self, slot: Slot) -> None:
        source = self._package.originals.source_of(slot)
        if source is None or (item := self._package.item(source)) is None:
            return
        try:
            file = self._planned(slot, item)
        except UserError as error:
            self.skipped[slot.key] = str(error).removeprefix(f"{slot.key}: ")
            return
        self.items[slot] = item
        # A mode that the user gave stays, so the right to run goes only if the tree has withdrawn it.
        executable = True if item.executable else False if slot.key in self._record.executable else None
        executable = executable if _HAS_MODES else None
        rewritten = file.creates or file.edits or (file.binary and file.binary.before != file.binary.after)
        if rewritten or executable not in (None, _is_executable(slot.path)):
            self.written.append(slot)
            parts = file.path, file.before, file.edits
            permitted = item.permitted & (0o7700 if file.creates and slot in self.carrier.private else 0o7777)
            self._files.append(Copy(*parts, binary=file.binary, executable=executable, permitted=permitted))

    def _planned(self, slot: Slot, item: Item) -> FileChange:
        """Return the change that gives a slot its content. Raise a UserError if it must stay as it is."""
        if os.path.realpath(slot.path) != slot.path:
            raise UserError("It lies behind a symbolic link.")
        if not disk.lexists(slot.path):
            if isinstance(item.content, bytes):
                return FileChange(slot.path, None, binary=Binary(None, item.content))
            text = self.carrier.text_for(slot, None, None, item.content, item.permitted)
            return FileChange(slot.path, None, (Edit(0, 0, text),))
        if signature(slot.path) is None:
            raise UserError("It is not a file.")
        known = Evidence(self._project, slot)
        if isinstance(item.content, bytes):
            data = read_bytes(slot.path)
            if digest_bytes(data) not in (item.digest, *known.digests):
                raise UserError("It was changed, and is not text whose difference could be saved.")
            return FileChange(slot.path, None, binary=Binary(data, item.content))
        doc = self._workspace.read(slot.path)
        untouched = digest(doc.text) == item.digest or self._is_untouched(known, doc)
        edit = None if untouched else self._edit_in(known, doc, item.content)
        text = self.carrier.text_for(slot, doc, edit, item.content, item.permitted)
        return next(iter(replaced(doc, text)), FileChange(slot.path, doc.text))

    def _edit_in(self, known: Evidence, doc: Document, new: str) -> customization.UserEdit:
        slot = known.slot
        unhashed = known.upstream and not known.upstream.hashed_files
        added = slot.skill and slot.main.key in known.record.files and not known.digests
        if added or not (slot.skill or known.standard() or unhashed):
            raise UserError("No installer put it there, so it counts as your own.")
        base = recovery.base_of(known, doc, [self._package.originals]) or recovery.Base(new, "the new file")
        return customization.UserEdit(slot, base, doc.text)

    def _is_untouched(self, known: Evidence, doc: Document) -> bool:
        return known.is_untouched(read_installed(doc), [self._package.originals])

    def _saved_earlier(self) -> dict[str, str]:
        """Return the edits that a stopped install has logged, of which the user has not been told."""
        saved = self._unfinished.saved.items()
        return {key: log for key, log in saved if customization.has_entry(self._workspace, log, key)}

    def _installed_earlier(self) -> dict[str, str]:
        """Return the digest of each file that an earlier install, whole or stopped, has left here."""
        files = dict(self._record.files)
        for key, digests in self._unfinished.files.items():
            path = self._workspace.resolve(below(self._root, key))
            if path and (present := digest_of_file(path)) in digests:
                files[key] = present
        return {key: value for key, value in files.items() if self._workspace.exists(below(self._root, key))}

    def _whole_change(self, logs: Change) -> Change:
        texts = {slot: item.content for slot, item in self.items.items() if isinstance(item.content, str)}
        record, doc = json_text(self._new_record()) + "\n", self._record_doc
        change = [
            *logs,
            *self.carrier.change,
            *self._files,
            *manifests.updated(self._workspace, texts, self._package.locale),
            *(replaced(doc, record) if doc else created(below(self._root, RECORD), record)),
        ]
        return [self._journal(), *change] if change or self._journal_doc else []

    def _new_record(self) -> Record:
        items = {slot.key: item for slot, item in self.items.items()}
        files = self._installed_earlier() | {key: item.digest for key, item in items.items()}
        executable = {key for key in self._record.executable if key in files and key not in items}
        executable |= {key for key, item in items.items() if item.executable}
        if not _HAS_MODES:  # What a teammate's system has recorded stays.
            executable = files.keys() & self._record.executable
        origin = self._package.version, self._package.commit
        return Record(*self._choices(), dict(sorted(files.items())), sorted(executable), *origin)

    def _journal(self) -> Journal:
        files = dict(self._unfinished.files)
        for slot in self.written:
            files[slot.key] = list(dict.fromkeys([*files.get(slot.key, []), self.items[slot].digest]))
        text = json_text(Unfinished(*self._choices(), files, self.saved, self._keeps_edits)) + "\n"
        path, before = below(self._root, JOURNAL), self._journal_doc.text if self._journal_doc else None
        if disk.islink(path):
            raise UserError(f"{JOURNAL} is a symbolic link, so nothing was installed. Delete it.")
        overlays = (f"{OVERLAYS}/{key.removeprefix('.')}" for key in self._unfinished.files)
        touched = (*self._unfinished.files, *self._unfinished.saved.values(), *overlays)
        folders = {os.path.dirname(key) for key in touched} | self._unfinished.folders | {STANDARDS}
        unswept = tuple(below(self._root, folder) for folder in folders)
        return Journal(path, before, (Edit(0, len(before or ""), text),), unswept=unswept)

    def _choices(self) -> tuple[int, str, str, str, list[str]]:
        drifted = "" if self._package.takes_drifted else "canonical"
        return FORMAT, self._package.locale, self.format, drifted, self.skills


def _is_executable(path: str) -> bool:
    return bool(os.stat(path).st_mode & 0o100)
