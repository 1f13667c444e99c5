"""What changed in a canonical file since a variant was translated, from git's history."""

import re

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.versions import release_of
from uds_lsp.index.facts import File
from uds_lsp.index.history import History
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.behind import earlier_canonical
from uds_lsp.subjects.i18n.facts import Tracing
from uds_lsp.subjects.i18n.read_versions import VERSION_KEYS, hashes_of, stamp_of, version_line
from uds_lsp.subjects.i18n.verdict import verdict_of
from uds_lsp.syntax.diff import unified_diff
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.syntax.yaml.values import node_of
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.git import MAX_REVISIONS, Revision, object_texts, revisions_of
from uds_lsp.workspace.roles import Form


class CanonicalChange(Struct, frozen=True):
    canonical: str
    commit: str
    date: str
    found_by: str  # The variant's key that identified the commit, or "history".
    before: str
    after: str
    diff: str  # Empty if nothing changed.


def canonical_change(project: Project, variant: str) -> CanonicalChange:
    """Return the change since a variant was translated. Raise a UserError where the history does not tell."""
    file = project.file(variant)
    canonical = drift.canonical_of(project, file) if file else None
    if file is None or canonical is None:
        raise UserError(f"{project.workspace.relative(variant)} is not a variant of any canonical file.")
    name = project.workspace.relative(canonical.path)
    revisions = _revisions(project, canonical.path)
    if not revisions:
        raise UserError(f"No earlier text to compare with: {name} has no git history.")
    found = _translated(project.workspace.read(canonical.path), revisions, drift.tracing(project, file))
    # A version or a date may have been raised with no new translation. The history then shows more.
    is_unstamped = found is None or (found[1] != "source_hash" and _is_behind(project, file))
    if is_unstamped and (earlier := earlier_canonical(project, file)):
        found = Revision(earlier.commit, earlier.date, earlier.doc.text), "history"
    if found is None:
        raise UserError(
            "No earlier text to compare with: check this variant's `source_hash`, `source_version` or "
            f"`last_synced`. No commit of {name} matches them."
        )
    revision, key = found
    before, after = map(with_line_ending, (revision.text, project.workspace.read(canonical.path).text))
    diff = unified_diff(before, after, f"{name} ({revision.commit}, {revision.date})", f"{name} (now)")
    return CanonicalChange(canonical.path, revision.commit, revision.date, key, before, after, diff)


def _revisions(project: Project, path: str) -> list[Revision]:
    """Return a file's committed texts, newest first."""
    log = History.of(project).log()
    steps = [step for step in log.lineage(project.workspace.relative(path)) if step[1].blob][:MAX_REVISIONS]
    if not steps:  # It may be in a repository of its own, such as a submodule.
        return list(revisions_of(path))
    texts = object_texts(project.root, [touch.blob for _, touch in steps])
    return [
        Revision(log.commits[index].id[:10], log.commits[index].date, text)
        for (index, _), text in zip(steps, texts, strict=False)
        if text is not None
    ]


def _is_behind(project: Project, variant: File) -> bool:
    verdict = verdict_of(project, variant)
    return bool(verdict.changed or verdict.removed)


def _translated(doc: Document, revisions: list[Revision], keys: Tracing) -> tuple[Revision, str] | None:
    """Return the revision that was translated and the key that tells so. `revisions` has the newest first."""
    for revision in revisions:
        if keys.source_hash and drift.convention(keys.source_hash.text, hashes_of(revision.text)) is not None:
            return revision, "source_hash"
    parts = re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", keys.last_synced.text if keys.last_synced else "")
    day = f"{parts[1]}-{parts[2]:0>2}-{parts[3]:0>2}" if parts else ""
    stated = drift.filled(keys.source_version) or keys.stated_version
    wanted = release_of(stated.text) if stated else None
    versions = ((one, release_of(_version(doc.with_text(one.text)))) for one in revisions)
    if wanted and (same := [revision for revision, version in versions if version == wanted]):
        # With no date, the oldest: better to show a change twice than to hide one.
        return next((revision for revision in same if revision.date <= day), same[-1]), "source_version"
    return next(((revision, "last_synced") for revision in revisions if revision.date <= day), None)


def _version(doc: Document) -> str:
    """Return the version that an earlier text of a canonical file states."""
    from uds_lsp.syntax.yaml.frontmatter import read_frontmatter

    keys = read_frontmatter(doc.text) if doc.place.form is Form.MARKDOWN else None
    if keys is None:  # A YAML file, or a frontmatter that only our forgiving reader can read.
        return stamp_of(doc).version
    header, line = node_of(keys), version_line(doc)
    stated = [header.text_at(*path) for path in VERSION_KEYS]
    return next(filter(None, [*stated, line.text if line else ""]), header.text_at("source_version"))
