from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.adopter.evidence import Evidence
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.layout import slot_of
from uds_lsp.subjects.adopter.overlays import overlay_name, overlay_of
from uds_lsp.workspace.roles import Role


@rule("adopter:overlay-not-applied", Severity.WARN, Role.INSTALLED)
def overlay_applied(project: Project, file: File, installed: InstalledFacts) -> Iterator[Finding]:
    """An installed file lacks the edit that its overlay keeps.

    The overlay conflicts with the installed text, another installer has replaced the file, or the overlay
    was changed or is broken.

    **Fix.** Run `uds-lsp install`. After a conflict, make the edit again and keep it, or delete the overlay.
    """
    slot = slot_of(file.path, file.place)
    try:
        overlay = overlay_of(project.workspace, slot)
    except UserError as error:
        yield Finding(installed.top, f"{error} An install leaves this file as it is until that is mended.")
        return
    doc = project.workspace.document(file.path) if overlay and not overlay.is_empty else None
    # A file with a further edit is the other rule's to report.
    if overlay and doc and not overlay.is_applied_in(doc) and Evidence(project, slot).is_untouched(installed):
        yield Finding(
            installed.top,
            f"This file lacks the edit in {overlay_name(slot, private=overlay.private)}. "
            "Run `uds-lsp install`. After a conflict, make the edit again and keep it, or delete that file.",
        )
