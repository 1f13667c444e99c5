"""A variant's canonical file, and what the variant's own keys show of its drift."""

from msgspec import Struct

from uds_lsp.base.versions import release_of
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n.facts import Stamp, Tracing, Value
from uds_lsp.subjects.i18n.variants import Variants, source_paths

STALE_STATUSES = ("stale", "outdated")
CURRENT, NEEDS_REVIEW = "current", "needs-review"
_MINOR_VERSIONS_ALLOWED = 2
_SHORTEST_HASH = 7


class Drift(Struct, frozen=True):
    at: Value
    reason: str


def tracing(project: Project, file: File) -> Tracing:
    """Return a variant's traceability keys, which are all absent if it cannot be read."""
    return project.facts(Tracing, file) or Tracing()


def filled(value: Value | None) -> Value | None:
    """Return the value, or None if it is absent or empty."""
    return value if value and value.text else None


def named_source(project: Project, file: File) -> File | None:
    """Return the file that a variant's `source` names, or None if there is no such file."""
    source = tracing(project, file).source
    paths = source_paths(file.path, file.place, source.text if source else "")
    found = next(filter(None, map(project.file, paths)), None)
    return None if found is None or found.path == file.path else found


def canonical_of(project: Project, file: File) -> File | None:
    """Return the mirrored file where it exists, else the one that `source` names."""
    return (project.file(file.place.mirror) or named_source(project, file)) if file.place.mirror else None


def variants_of(project: Project, path: str) -> list[File]:
    """Return the variants whose canonical file this is. It lists the project."""
    named = (project.files[variant] for variant in Variants.of(project).naming(path))
    return [file for file in named if (canonical := canonical_of(project, file)) and canonical.path == path]


def convention(written: str, hashes: tuple[str, ...]) -> int | None:
    """Return which of a file's hashes a `source_hash` is, if any.

    It may be longer or shorter than ours.
    """
    digits = written.lower().removeprefix("sha256:")[:12]
    matches = (index for index, known in enumerate(hashes) if known.startswith(digits))
    return next(matches, None) if len(digits) >= _SHORTEST_HASH else None


def version_drift(keys: Tracing, current: Stamp | None) -> Drift | None:
    """Return the version that is too far behind or the status that says so, or None if there is neither."""
    source, translation = filled(keys.source_version), filled(keys.translation_version)
    canonical = current.version if current else ""
    comparisons = [
        (source, "`source_version`", canonical, "the canonical file's"),
        (translation, "`translation_version`", canonical, "the canonical file's"),
        (translation, "`translation_version`", source.text if source else "", "`source_version`"),
        (
            None if source or translation else keys.stated_version,
            "Version",
            canonical,
            "the canonical file's",
        ),
    ]
    for value, name, newer, other in comparisons:
        if value and (gap := _gap(value.text, newer)):
            return Drift(value, f"{name} {value.text} is {gap} behind {other} {newer}")
    if keys.status and keys.status.text.lower() in STALE_STATUSES:
        return Drift(keys.status, f"This translation is marked {keys.status.text.lower()}")
    return None


def content_drift(keys: Tracing, current: Stamp | None) -> Drift | None:
    """Return the `source_hash` if it is not the canonical file's, or else None."""
    recorded = filled(keys.source_hash)
    if recorded and current and convention(recorded.text, current.hashes) is None:
        return Drift(recorded, "The canonical file has changed since this was translated")
    return None


def _gap(older: str, newer: str) -> str:
    old, new = release_of(older), release_of(newer)
    if not old or not new or old[0] > new[0]:
        return ""
    if old[0] < new[0]:
        return "a major version" if new[0] - old[0] == 1 else f"{new[0] - old[0]} major versions"
    return f"{new[1] - old[1]} minor versions" if new[1] - old[1] > _MINOR_VERSIONS_ALLOWED else ""
