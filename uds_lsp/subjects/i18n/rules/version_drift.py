from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Stamp, Tracing
from uds_lsp.subjects.i18n.stamping import mark_as_synced
from uds_lsp.workspace.roles import Role


@rule("translation-drift-warn", Severity.WARN, Role.VARIANT)
def version_drift(project: Project, file: File, tracing: Tracing) -> Iterator[Finding]:
    """A translation is more than two minor versions, or a major version, behind.

    `source_version` and `translation_version` are compared with the canonical's version and with each
    other. A variant without them is judged by the version that it states, such as `meta.version`. One
    with `status: stale` or `outdated` is reported too.

    A file's version is `version`, `meta.version` or `metadata.version`, or a `**Version**: 1.2.0` or
    `> Version: 1.2.0` line in its first 30 lines, or else its own `source_version`. The label may be
    translated, as in `**版本**` or `**Wersja**`; about 25 languages' are known.

    **Fix.** Update the translation, then mark it as synced (manual).
    """
    canonical = drift.canonical_of(project, file)
    if behind := drift.version_drift(tracing, project.facts(Stamp, canonical)):
        message = f"{behind.reason}. Update the translation, then mark it as synced."
        yield Finding(behind.at.span, message, mark_as_synced(project, file, canonical))
