from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.adopter.evidence import Evidence, is_exempt
from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.layout import slot_of
from uds_lsp.subjects.adopter.originals import closest
from uds_lsp.subjects.adopter.ownership import in_own_skill
from uds_lsp.syntax.text import Span, line_at, split_lines
from uds_lsp.workspace.roles import Role


@rule("adopter:must-match-installed-locale", Severity.WARN, Role.INSTALLED)
def installed_locale(project: Project, file: File, installed: InstalledFacts | None) -> Iterator[Finding]:
    """An installed skill or standard was edited, so the next update will overwrite the change.

    A file is untouched if it matches its canonical file or a variant in the project or a further root,
    a hash that its installer recorded, or the same file in any release of UDS. Line ends and a BOM make
    no difference. Your own skills, files that none of those can judge, and the UDS source repository
    are left alone.

    **Fix.** In the editor, show the difference, or restore the original (manual). `uds-lsp install`
    replaces every edited file. Both first save the edit to `UDS-CUSTOMIZATION.md`.
    """
    if is_exempt(file.place.tree):
        return
    slot = slot_of(file.path, file.place)
    known = Evidence(project.workspace, slot)
    if installed and known.is_untouched(installed):
        return
    if (slot.skill and in_own_skill(project, slot)) or not (standard := known.standard()):
        return
    if installed is None:
        if unreadable := project.text_facts(file).unreadable:
            yield Finding(Span(0, 0), f"{unreadable} It cannot be compared with what was installed.")
        return
    message = (
        f"This installed file differs from {standard}, and an update will overwrite the edit. Keep the "
        f"edit in UDS-CUSTOMIZATION.md, then restore the file or run `{known.reinstall_command}`."
    )
    yield Finding(_first_change(known) or installed.top, message)


def _first_change(known: Evidence) -> Span | None:
    """The first line that the original lacks, where the original is at hand."""
    originals = list(known.originals())
    if not originals or (doc := known.workspace.document(known.slot.path)) is None:
        return None
    original, offset = closest(originals, doc.text), 0
    for line in split_lines(doc.text):
        if line.strip() and line.rstrip() not in original.lines:
            return line_at(doc.text, offset)
        offset += len(line)
    return None
