"""Whether an installed file was edited. Any one match clears it: an untouched file must never be blamed."""

import os
from collections.abc import Iterator, Sequence

from uds_lsp.subjects.adopter.catalogue import catalogue
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.hashes import possible_digests
from uds_lsp.subjects.adopter.layout import Slot
from uds_lsp.subjects.adopter.manifests import upstream
from uds_lsp.subjects.adopter.originals import ENGLISH, Original, Originals, at_hand
from uds_lsp.subjects.adopter.record import record_of
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import is_locale

_SOURCE_REPOSITORY = ".uds-source-repo"


def is_exempt(tree: str) -> bool:
    """Upstream's own repository generates its copies, and lets them lag."""
    return os.path.lexists(f"{tree}{os.sep}{_SOURCE_REPOSITORY}")


class Evidence:
    """All that is known of what belongs in one slot."""

    def __init__(self, workspace: Workspace, slot: Slot) -> None:
        self.workspace, self.slot = workspace, slot
        self.record = record_of(workspace, slot.tree)
        self.upstream = upstream(workspace, slot.tree, slot.folder)
        recorded = self.record.files.get(slot.key), self.upstream.digest(slot) if self.upstream else None
        self.digests = [digest for digest in recorded if digest and digest.startswith("sha256:")]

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
        return f"uds update --skills --locale {locale.lower()}" if self.slot.skill else "uds update"

    def originals(self, further: Sequence[Originals] = ()) -> Iterator[Original]:
        for tree in (*further, *at_hand(self.workspace, self.slot)):
            yield from tree.of(self.slot)

    def is_released(self, fingerprint: str) -> bool:
        return bool(self.slot.skill) and catalogue().matches(self.slot.name, fingerprint)

    def is_untouched(self, installed: InstalledFacts, further: Sequence[Originals] = ()) -> bool:
        """The cheapest tests come first."""
        if installed.digest in self.digests or self.is_released(installed.fingerprint):
            return True
        saved = self.workspace.derived(self.slot.path, possible_digests) if self.digests else None
        if saved and not saved.isdisjoint(self.digests):
            return True
        return any(installed.fingerprint in original.fingerprints for original in self.originals(further))

    def standard(self) -> str:
        """What the file should equal, in words. Empty if nothing tells: then it is not called edited."""
        if not (self.slot.skill or self.digests) and self.slot.folder in self.record.folders:
            return ""  # Our install passed over it as the user's own.
        if any(self.originals()):
            return "its canonical file and every variant"
        if self.digests:
            return "what was installed"
        version = self.upstream.version if self.upstream and self.slot.skill else ""
        if version and version in catalogue().releases and catalogue().had(self.slot.name, version):
            return f"the file that UDS {version} ships, in every locale"
        return ""
