"""Write a variant's traceability keys."""

import os
from collections import Counter
from functools import partial

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.base.versions import release_of
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fix, Safety
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import TRANSLATION_STATUS, Stamp, Tracing
from uds_lsp.subjects.i18n.outline import SYNCED_MARK
from uds_lsp.subjects.i18n.variants import Variants
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.syntax.yaml.values import Bare
from uds_lsp.workspace.changes import Change, combined, edited
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document

FIRST_VERSION = "1.0.0"
_SHA_256 = 1  # Its place in `Stamp.hashes`.
_ORDER = ("id", "name", "source", "source_version", "translation_version", "source_hash", "last_synced")


def source_for(variant: str, canonical: str) -> str:
    return relative(canonical, os.path.dirname(variant))


def with_keys(doc: Document, keys: dict[str, str]) -> Change:
    """Set keys that differ. New ones go beside the traceability keys that the file has."""
    from uds_lsp.syntax.yaml.edit import FIRST

    if "status" in keys and _has_own_status(doc):
        keys = {TRANSLATION_STATUS if key == "status" else key: text for key, text in keys.items()}
    changed = {key: text for key, text in keys.items() if doc.header.text_at(key) != text}
    missing = next((key for key in changed if not doc.header.get(key)), "")
    earlier = _ORDER[: _ORDER.index(missing)] if missing in _ORDER else _ORDER
    after = next(
        (key for key in reversed(earlier) if doc.header.get(key)), FIRST if missing == "name" else ""
    )
    values = {key: Bare(text) if key == "last_synced" else text for key, text in changed.items()}
    return edited(doc, doc.editor().set(values, after=after).finish().edits)


def _has_own_status(doc: Document) -> bool:
    """Say whether `status` tells of the document, as `Active` does, and not of its translation."""
    status = doc.header.text_at("status").lower()
    is_traced = any(doc.header.get(key) for key in _ORDER[2:])
    of_translation = is_traced and status in (drift.CURRENT, drift.NEEDS_REVIEW, *drift.STALE_STATUSES)
    return doc.header.get(TRANSLATION_STATUS) is not None or (bool(status) and not of_translation)


def hash_for(project: Project, current: Stamp) -> str:
    return current.hashes[hash_form(project)]


def hash_form(project: Project) -> int:
    """Return which of a file's hashes most of the project's current translations use, or else SHA-256."""
    votes: Counter[int] = Counter({_SHA_256: 0})
    for path in Variants.of(project).all():
        file = project.files[path]
        if recorded := drift.filled(drift.tracing(project, file).source_hash):
            stamp = project.facts(Stamp, drift.canonical_of(project, file))
            if stamp and (used := drift.convention(recorded.text, stamp.hashes)) is not None:
                votes[used % 2] += 1
    return votes.most_common(1)[0][0]


def synced_keys(
    project: Project, path: str, canonical: File, own_version: str = "", form: int | None = None
) -> dict[str, str]:
    """Return the keys of a current variant. Giving the hash's `form` spares a pass over the project."""
    current = project.facts(Stamp, canonical)
    if current is None:
        raise UserError(
            f"{project.workspace.relative(canonical.path)}: {project.text_facts(canonical).unreadable}"
        )
    version = current.version or own_version or FIRST_VERSION
    return {
        "source": source_for(path, canonical.path),
        "source_version": version,
        "translation_version": version,
        "source_hash": hash_for(project, current) if form is None else current.hashes[form],
        "last_synced": today().isoformat(),
    }


def mark_as_synced(project: Project, file: File, canonical: File | None) -> tuple[Fix, ...]:
    """Return the one fix that says a translation is current. Only a person may claim that."""
    if canonical is None:
        return ()
    return (
        Fix(
            "Mark as synced with the canonical file", Safety.MANUAL, partial(synced, project, file, canonical)
        ),
    )


def synced(project: Project, file: File, canonical: File) -> Change:
    """Return the change that records a variant as following its canonical file as it is now."""
    had, doc = drift.tracing(project, file), project.workspace.read(file.path)
    own = drift.filled(had.source_version) or drift.filled(had.translation_version) or had.stated_version
    keys = synced_keys(project, file.path, canonical, own.text if own else "")
    if not (file.place.carries_source or had.source_version or had.translation_version or had.source_hash):
        return _with_comment(doc, keys["source_hash"], had)
    if drift.filled(had.source) or not file.place.carries_source:
        del keys["source"]
    translated = release_of(had.translation_version.text if had.translation_version else "")
    if translated > release_of(keys["source_version"]):
        del keys["translation_version"]  # A translation's own revisions may run ahead.
    if _awaits(had):
        copied = project.workspace.read(canonical.path).header.text_at("status") == doc.header.text_at(
            "status"
        )
        keys[TRANSLATION_STATUS if copied else "status"] = drift.CURRENT
    return with_keys(doc, keys)


def _awaits(keys: Tracing) -> bool:
    return keys.status is not None and keys.status.text.lower() in (*drift.STALE_STATUSES, drift.NEEDS_REVIEW)


def _with_comment(doc: Document, digits: str, had: Tracing) -> Change:
    """Record the hash in a last line, for a page whose site or reader would show any frontmatter."""
    from uds_lsp.subjects.i18n.desk.copying import comment, comment_lines

    line, text = comment(doc, f"{SYNCED_MARK} {digits}") + doc.newline, doc.text
    if old := comment_lines(doc, SYNCED_MARK, Span(0, len(text))):
        edit = Edit(old[-1].start, old[-1].end, line)
    else:
        edit = Edit(len(text), len(text), doc.newline * (1 if text.endswith(("\r", "\n")) else 2) + line)
    change = edited(doc, [edit] * (text[edit.start : edit.end] != line))
    return combined(change, with_keys(doc, {TRANSLATION_STATUS: drift.CURRENT}) if _awaits(had) else [])


def restamped(project: Project, change: Change) -> Change:
    """Return new hashes for the variants that matched a file before this change to it, and for no others."""
    result: Change = []
    for changed in change:
        variants = drift.variants_of(project, changed.path) if changed.keeps_meaning else []
        if not variants or changed.before is None:
            continue
        from uds_lsp.subjects.i18n.read_versions import hashes_of

        before, after = hashes_of(changed.before), hashes_of(changed.after)
        for file in variants:
            recorded = drift.filled(drift.tracing(project, file).source_hash)
            used = drift.convention(recorded.text, before) if recorded else None
            if used is not None and project.workspace.owns(file.path):
                result += with_keys(project.workspace.read(file.path), {"source_hash": after[used]})
    return result
