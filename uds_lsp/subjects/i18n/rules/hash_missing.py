from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Stamp, Tracing
from uds_lsp.subjects.i18n.stamping import hash_for, with_keys
from uds_lsp.workspace.roles import Genre, Role


@rule("translation-hash-missing", Severity.INFO, Role.VARIANT)
def hash_missing(project: Project, file: File, tracing: Tracing) -> Iterator[Finding]:
    """Drift cannot be seen, for the canonical has no version and the variant no `source_hash`.

    It applies to skills, guides and `core/*.md`.

    **Fix.** Once the translation is current, stamp it with the canonical's hash (manual).
    """
    source = drift.filled(tracing.source)
    if (
        not source
        or drift.filled(tracing.source_hash)
        or file.place.genre not in (Genre.SKILL, Genre.GUIDE, Genre.CORE)
    ):
        return
    current = project.facts(Stamp, drift.canonical_of(project, file))
    if current and not current.version:
        fix = Fix(
            "Stamp with the canonical file's hash",
            Safety.MANUAL,
            lambda: with_keys(project.workspace.read(file.path), {"source_hash": hash_for(project, current)}),
        )
        message = "The canonical file has no version, so drift cannot be seen here. Add a `source_hash`."
        yield Finding(source.span, message, (fix,))
