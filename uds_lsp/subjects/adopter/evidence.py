"""Whether an installed file was edited. Any one match clears it: an untouched file must never be blamed."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.catalogue import catalogue
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.hashes import fingerprint, is_prose, possible_digests, spaced_alike
from uds_lsp.subjects.adopter.kept import kept_text
from uds_lsp.subjects.adopter.layout import Slot
from uds_lsp.subjects.adopter.manifests import upstream
from uds_lsp.subjects.adopter.originals import ENGLISH, Original, Originals, at_hand
from uds_lsp.subjects.adopter.overlays import Overlay, overlay_of
from uds_lsp.subjects.adopter.record import record_of, unfinished_in
from uds_lsp.workspace import disk
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import is_locale

_SOURCE_REPOSITORY = ".uds-source-repo"


def is_exempt(tree: str) -> bool:
    """Say whether this is upstream's own repository, which generates its copies and lets them lag."""
    return disk.lexists(f"{tree}{os.sep}{_SOURCE_REPOSITORY}")


class Evidence:
    """All that is known of what belongs in one slot."""

    def __init__(self, project: Project, slot: Slot) -> None:
        self.project, self.workspace, self.slot = project, project.workspace, slot
        self.record = record_of(self.workspace, slot.tree)
        self.unfinished = unfinished_in(self.workspace, slot.tree)
        self.upstream = upstream(self.workspace, slot.tree, slot.folder)
        recorded = self.record.files.get(slot.key), self.upstream.digest(slot) if self.upstream else None
        self.recorded_digests = [digest for digest in recorded if digest and digest.startswith("sha256:")]
        self.unfinished_digests = self.unfinished.files.get(slot.key, [])
        self.digests = [*self.recorded_digests, *self.unfinished_digests]

    @property
    def locale(self) -> str:
        """The locale of the install, or "" if no record or manifest names one."""
        stated = self.upstream.locale if self.upstream else ""
        return stated or (self.record.locale if self.slot.folder in self.record.folders else "")

    @property
    def by_upstream(self) -> bool:
        """Whether `uds` installed the file, and not we."""
        return self.upstream is not None and self.slot.key not in self.record.files

    @property
    def reinstall_command(self) -> str:
        locale = self.locale if is_locale(self.locale) else ENGLISH
        if not self.by_upstream:
            return f"uds-lsp install --from TREE --locale {locale}"
        if self.slot.is_command:
            return "uds update --commands"
        return f"uds update --skills --locale {locale.lower()}" if self.slot.skill else "uds update"

    @property
    def overlay(self) -> Overlay | None:
        """The file's overlay, or None if it has no usable one."""
        with suppress(UserError):
            return overlay_of(self.workspace, self.slot)
        return None

    def originals(self, further: Sequence[Originals] = ()) -> Iterator[Original]:
        for tree in (*further, *at_hand(self.project, self.slot)):
            yield from tree.of(self.slot)

    def installed_texts(
        self, doc: Document, originals: Iterable[Original], digests: list[str] | None = None
    ) -> list[str]:
        """Return the texts with a recorded digest, from among these originals and the copies that we kept."""
        wanted = self.digests if digests is None else digests
        texts = [*(text for one in originals for text in one.texts), *filter(None, map(kept_text, wanted))]
        return [text for text in texts if wanted and self.is_recorded(doc.with_text(text), wanted)]

    def is_recorded(self, doc: Document, digests: list[str] | None = None) -> bool:
        return not possible_digests(doc).isdisjoint(self.digests if digests is None else digests)

    def is_released(self, fingerprint: str) -> bool:
        return bool(self.slot.skill) and catalogue().matches(self.slot.name, fingerprint)

    def is_untouched(self, installed: InstalledFacts, further: Sequence[Originals] = ()) -> bool:
        """Say whether an installer can have written the file as it is. The cheapest tests come first."""
        if installed.digest in self.digests:
            return True
        released, prose = self.is_released(installed.fingerprint), is_prose(self.slot.name)
        if released and prose and not further and self.slot.key not in self.record.files:
            return True
        saved = self.workspace.derived(self.slot.path, possible_digests) if self.digests else None
        if saved and not saved.isdisjoint(self.digests):
            return True
        if (doc := self.workspace.document(self.slot.path)) is None:
            return released
        if (overlay := self.overlay) and overlay.accounts_for(doc):
            return True
        # A fingerprint ignores all spacing, but in code that is part of the meaning.
        compared = False
        for text in self._texts_like(installed, doc, further):
            if spaced_alike(doc, text):
                return True
            compared = True
        # Before a script is overwritten, a doubt is settled by saving it.
        return released and not compared and (prose or not (further and self.digests))

    def standard(self) -> str:
        """Return what the file should equal, in words. If nothing tells it is "", and no edit is claimed."""
        if not (self.slot.skill or self.digests) and self.slot.folder in self.record.folders:
            return ""  # Our install passed over it as the user's own.
        if self.slot.is_command:
            return "what was installed" if self.digests else ""
        if any(self.originals()):
            return "its canonical file and every variant"
        if self.digests:
            return "what was installed"
        version = self.upstream.version if self.upstream and self.slot.skill else ""
        if version and version in catalogue().releases and catalogue().had(self.slot.name, version):
            return f"the file that UDS {version} ships, in every locale"
        return ""

    def _texts_like(
        self, installed: InstalledFacts, doc: Document, further: Sequence[Originals]
    ) -> Iterator[str]:
        """Yield the known texts of the slot that have the file's fingerprint."""
        for original in self.originals(further):
            if installed.fingerprint in original.fingerprints:
                yield from original.texts
        for text in self.installed_texts(doc, ()):
            if fingerprint(doc.with_text(text)) == installed.fingerprint:
                yield text
