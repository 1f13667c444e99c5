"""Completion and hover for the frontmatter of skills and variants."""

import re

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.index.features import Completion, Completions, Hover
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import TRANSLATION_STATUS, LanguageFacts, Stamp
from uds_lsp.subjects.i18n.stamping import hash_for, source_for
from uds_lsp.syntax.text import Span, line_at
from uds_lsp.syntax.yaml.tree import same_key
from uds_lsp.syntax.yaml.write import scalar
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Genre, Role

_MAX_PATHS = 50
_NOT_TEXT = ("last_synced", "disable-model-invocation", "user-invocable")  # Quotes would change their type.


class _Key(Struct, frozen=True):
    meaning: str
    language: str = "Not translated."
    values: tuple[str, ...] = ()


_TRANSLATED = "In English in a canonical file, and in the locale's language in a variant."
_AS_CANONICAL = "Not translated: a variant has the canonical's value."
_SKILL = {
    "name": _Key("The skill's command: lower-case letters, digits and hyphens.", _AS_CANONICAL),
    "description": _Key("What the skill does and when to use it, in up to 1,024 characters.", _TRANSLATED),
    "argument-hint": _Key(
        "The arguments to show after the command. Quote it if it has brackets.", _TRANSLATED
    ),
    "allowed-tools": _Key("The tools that the skill may use without asking.", "In English, in every file."),
    "disable-model-invocation": _Key("Whether only the user may start it.", _AS_CANONICAL, ("true", "false")),
    "user-invocable": _Key("Whether it is in the user's menu of commands.", _AS_CANONICAL, ("true", "false")),
    "license": _Key("The name of the skill's licence, or of the file that holds it.", _AS_CANONICAL),
    "compatibility": _Key("What the skill needs from its environment, such as programs or a network."),
    "metadata": _Key("A mapping for any further keys and values."),
    "scope": _Key("Which projects it suits.", _AS_CANONICAL, ("universal", "partial", "uds-specific")),
    "version": _Key("This file's version. Variants compare their `source_version` with it."),
}
_STATES = (drift.CURRENT, drift.NEEDS_REVIEW, *sorted(drift.STALE_STATUSES))
_TRACING = {
    "source": _Key("The path from this file to its canonical file."),
    "source_version": _Key("The canonical's version when this was translated."),
    "translation_version": _Key("This translation's version. Keep it level with `source_version`."),
    "source_hash": _Key(
        "The canonical's hash when this was translated. It shows edits that have no new version."
    ),
    "last_synced": _Key("The day on which this was last brought up to date."),
    "status": _Key(
        f"Whether this translation is up to date, unless the file has `{TRANSLATION_STATUS}`.", values=_STATES
    ),
    TRANSLATION_STATUS: _Key(
        "Whether this translation is up to date, where `status` is the document's own.", values=_STATES
    ),
}


def complete(project: Project, doc: Document, offset: int) -> Completions | None:
    """Offer the keys that the frontmatter lacks, or the values of the key on the cursor's line."""
    keys = _keys(doc)
    if not keys or not doc.in_yaml(offset):
        return None
    line = line_at(doc.text, offset)
    before = doc.text[line.start : offset]
    if re.fullmatch(r"[\w-]*", before) and re.fullmatch(r"[\w-]*\s*", doc.text[offset : line.end]):
        items = [
            Completion(name, "key", markdown=_explained(key), insert=f"{name}: ")
            for name, key in keys.items()
            if not doc.header.get(name)
        ]
        return Completions(line, items)
    entry = re.fullmatch(r"([\w-]+): +([^#]*)", before)
    if entry is None or entry[1] not in keys:
        return None
    typed = entry[2].strip("\"'")
    values = keys[entry[1]].values or _values(project, doc, entry[1], typed)
    rest = re.match(r"[^\s#]*", doc.text[offset : line.end])
    replace = Span(line.start + entry.start(2), offset + (rest.end() if rest else 0))
    is_path = entry[1] == "source"
    items = [
        Completion(
            value,
            "path" if is_path else "value",
            markdown=_explained(keys[entry[1]]),
            insert=value if entry[1] in _NOT_TEXT else scalar(value),
            filter=f"{entry[2]} {value}" if is_path else "",
        )
        for value in values
    ]
    return Completions(replace, items, incomplete=is_path) if items else None


def hover(project: Project, doc: Document, offset: int) -> Hover | None:
    """Explain the key under the cursor, or the key whose short value is under it."""
    keys = {same_key(name): key for name, key in _keys(doc).items()}
    for name, value in doc.header.pairs() if keys else ():
        key = keys.get(same_key(name.value))
        short = value.end - value.start < 80 and name.value != "description"
        for node in (name, value) if short else (name,):
            if key and node.span.holds(offset):
                return Hover(node.span, f"**{name.value}**\n\n{_explained(key)}")
    return None


def _keys(doc: Document) -> dict[str, _Key]:
    place = doc.place
    skill = _SKILL if place.genre is Genre.SKILL else {}
    return {**skill, **_TRACING} if place.role is Role.VARIANT else skill


def _explained(key: _Key) -> str:
    return f"{key.meaning}\n\n{key.language}"


def _values(project: Project, doc: Document, key: str, typed: str) -> list[str]:
    """Return the values of a key that follow from the canonical file, or from today's date."""
    canonical = drift.canonical_of(project, project.files[doc.path])
    current = project.facts(Stamp, canonical)
    if key == "source":
        tail = typed.lstrip("./").lower()
        others = (
            path
            for path, file in project.files.items()
            if file.place.role is Role.CANONICAL
            and file.place.form is doc.place.form
            and tail in path.lower()
        )
        paths = dict.fromkeys([*([canonical.path] if canonical else []), *sorted(others)])
        return [source_for(doc.path, path) for path in list(paths)[:_MAX_PATHS]]
    if key == "last_synced":
        return [today().isoformat()]
    original = project.facts(LanguageFacts, canonical)
    if key == "name" and original and (name := drift.filled(original.name)):
        return [name.text]
    if key == "source_hash" and current:
        return [hash_for(project, current)]
    return [current.version] if key.endswith("_version") and current and current.version else []
