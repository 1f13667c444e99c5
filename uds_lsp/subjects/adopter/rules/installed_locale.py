from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import OF_THE_FILE, Finding, Severity, rule
from uds_lsp.subjects.adopter.evidence import Evidence, is_exempt
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.layout import possible_slot
from uds_lsp.subjects.adopter.ownership import in_own_skill
from uds_lsp.subjects.adopter.read import read_installed
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.roles import Role


@rule("adopter:must-match-installed-locale", Severity.WARN, Role.INSTALLED, Role.OTHER)
def installed_locale(project: Project, file: File, installed: InstalledFacts | None) -> Iterator[Finding]:
    """An installed skill, standard or command was edited, so the next update will overwrite the change.

    A file is untouched if it matches its canonical file or a variant in the project or a further root,
    a hash that its installer recorded, the same file in any release of UDS, or its overlay. Line ends and a
    BOM make no difference, but spacing in a script or a code block does. Your own skills and commands, files
    that none of those can judge, and the UDS source repository are left alone.

    **Fix.** Keep the edit as an overlay, in the editor or with `uds-lsp install --keep-edits`. Or restore the
    original (manual), as a plain `uds-lsp install` does for every edited skill and standard. Both first save
    the edit to `UDS-CUSTOMIZATION.md`, or to one in `.uds/private/` if git or other users cannot see the
    file.
    """
    slot = possible_slot(file.path, file.place)
    if slot is None or is_exempt(slot.tree):
        return
    known = Evidence(project, slot)
    if slot.is_command and known.digests:  # The index keeps no such facts for a file with no role.
        installed = project.workspace.derived(file.path, read_installed)
    if installed and known.is_untouched(installed):
        return
    if (slot.skill and in_own_skill(project, slot)) or not (standard := known.standard()):
        return
    if installed is None:
        if unreadable := project.text_facts(file).unreadable:
            yield Finding(Span(0, 0), f"{unreadable} It cannot be compared with what was installed.")
        return
    from uds_lsp.subjects.adopter.locating import first_edit

    doc = project.workspace.document(file.path)
    span = first_edit(known, doc) if doc else None
    where = "" if span else ", at a place that a hash cannot show"
    keeping = "" if slot.is_command else "as an overlay (`uds-lsp install --keep-edits`). Or note it "
    message = (
        f"This installed file differs from {standard}{where}, and an update will overwrite the edit. Keep "
        f"it {keeping}in UDS-CUSTOMIZATION.md, then restore the file or run `{known.reinstall_command}`."
    )
    yield Finding(span or installed.top, message, fault=OF_THE_FILE)
