from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Stamp, Tracing
from uds_lsp.subjects.i18n.stamping import mark_as_synced
from uds_lsp.workspace.roles import Role


@rule("translation-content-drift-warn", Severity.WARN, Role.VARIANT)
def content_drift(project: Project, file: File, tracing: Tracing) -> Iterator[Finding]:
    """The canonical file has changed since the translation recorded its hash.

    This catches the edit that nobody gave a new version. `source_hash` may be the first 12 digits of
    the git blob hash, or of the SHA-256 of the text without its trailing white space. Both are taken
    over LF line ends.

    **Fix.** Update the translation, then mark it as synced (manual). The new hash follows the
    convention that the project uses most, or else is the SHA-256 form, which `uds check` expects.
    """
    canonical = drift.canonical_of(project, file)
    if changed := drift.content_drift(tracing, project.facts(Stamp, canonical)):
        message = f"{changed.reason}. Update the translation, then mark it as synced."
        yield Finding(changed.at.span, message, mark_as_synced(project, file, canonical))
