"""Record a new entry."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from textwrap import dedent
from typing import Any

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import shorten
from uds_lsp.index.operations import Outcome
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.memory.entries.schema import (
    CATEGORIES,
    ENTRY,
    ID,
    INDEX_FILES,
    category_of_file,
    choice,
    plain_word,
)
from uds_lsp.subjects.memory.entries.secrets import storable
from uds_lsp.subjects.memory.reading.values import read_date
from uds_lsp.subjects.memory.review import advice
from uds_lsp.subjects.memory.review.cards import Card, card
from uds_lsp.subjects.memory.store.doubles import double_of, doubles_in_meaning
from uds_lsp.subjects.memory.store.index_file import next_id
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing import placing
from uds_lsp.subjects.memory.writing.draft import Draft, draft_of
from uds_lsp.subjects.memory.writing.new_entry import NewEntry
from uds_lsp.subjects.memory.writing.reindex import NEW_INDEX, reindex
from uds_lsp.syntax.text import Span, with_line_ending
from uds_lsp.syntax.yaml.values import Value
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Location


class Similar(Struct, frozen=True):
    id: str
    insight: str
    similarity: float


class Recorded(Struct, frozen=True):
    id: str
    path: str
    level: int  # 1 quick, 2 contextual, 3 refined.
    near_duplicate: Similar | None
    entry: Card
    too_broad: list[str]  # The triggers that give no hints.
    contradicts: Similar | None


def record(project: Project, store: Store, new: NewEntry) -> Outcome[Recorded]:
    values = _values(new)
    category, now = str(values["category"]), today()
    draft = draft_of(project, store)
    before = draft.store
    id = next_id(project, before, now)
    values = {"id": id, **values, "created_at": now.isoformat()}
    if new.related:
        values["related"] = [related_id(project, before, name) for name in new.related]
    ordered = {name: values[name] for name in ENTRY if name in values}
    path, alone = file_for(before, id, category, new.tags, new.topic)
    draft.edit(path, lambda doc: placing.appended(doc, ordered, category, alone=alone), grows=1)
    if not before.files:
        _start_index(draft)
    reindex(draft)
    entry = draft.store.named(id)[0]
    double, warnings = double_of(project, before, entry), list[str]()
    if double is None:
        doubles, warnings = doubles_in_meaning(project, before, entry)
        double = doubles.get(entry)
    similar = Similar(double.entry.id, double.entry.insight, double.similarity) if double else None
    name, broad = project.workspace.relative(path), advice.silent_triggers(entry)
    duplicate, opposite = (None, similar) if double and double.is_opposed else (similar, None)
    recorded = Recorded(id, name, _level(values), duplicate, card(project, entry), broad, opposite)
    start = Location(path, Span(entry.span.start, entry.span.start))
    return Outcome(
        recorded,
        lambda: _summary(recorded) + advice.on_hints(entry),
        draft.change(),
        reveal=start,
        then=draft.note_written,
        warnings=[f"uds-lsp: {one}" for one in warnings],
    )


def _summary(recorded: Recorded) -> str:
    line = f"Recorded {recorded.id} in {recorded.path}, at level {recorded.level} of 3."
    if opposite := recorded.contradicts:
        return (
            f"{line} It seems to contradict {opposite.id}: {shorten(opposite.insight, 100)}\n"
            f"If that no longer holds: uds-lsp memory retire {opposite.id}"
        )
    if (similar := recorded.near_duplicate) is None:
        return line
    return (
        f"{line} It is {similar.similarity:.0%} like {similar.id}: {shorten(similar.insight, 100)}\n"
        f"If they say the same, join them: uds-lsp memory merge {similar.id} {recorded.id}"
    )


def checked_values(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return some of a new entry's fields as they will be saved, or raise an error if one must not be."""
    flat = dict(given)
    for name, value in flat.items():
        if isinstance(value, str):
            text = storable(name, value)
            lines = _aligned(value) if "\n" in text else text
            # Only in code does it matter that the first line may be indented deeper than the others.
            flat[name] = lines if name in ENTRY["example"].fields else lines.strip()
        elif isinstance(value, tuple):
            flat[name] = list(dict.fromkeys(filter(None, (storable(name, item) for item in value))))
    if flat.get("insight") == "":
        raise UserError("The insight is empty. Say the lesson in one sentence.")
    if flat.get("topic") and not re.fullmatch(r"\w[\w -]{0,60}", flat["topic"]):
        raise UserError("A topic becomes part of a file's name, so use letters, digits and hyphens.")
    if flat.get("version_bound") and flat.get("expires_at"):
        raise UserError("An entry ages by version or by date. Give one of the two.")
    if flat.get("expires_at"):
        flat["expires_at"] = read_date(flat["expires_at"])
        if flat["expires_at"] is None:
            raise UserError("The expiry must be a day of the calendar, written YYYY-MM-DD.")
    if "category" in flat:
        flat["category"] = choice("category", flat["category"], CATEGORIES)
    if "confidence" in flat:
        flat["confidence"] = round(float(flat["confidence"]), 2)
    return flat


def _values(new: NewEntry) -> dict[str, Value]:
    """Return what to write, nested as the standard has it."""
    flat = checked_values({name: getattr(new, name) for name in NewEntry.__struct_fields__})
    flat["type"] = "versioned" if flat["version_bound"] else "temporal" if flat["expires_at"] else ""
    for name, field in ENTRY.items():
        if field.kind == "map":
            flat[name] = {inner: flat[inner] for inner in field.fields if flat.get(inner)}
    return {name: flat[name] for name in ENTRY if flat.get(name) or name == "confidence"}


def _aligned(text: str) -> str:
    """Return several lines without the indentation that they share."""
    return dedent(with_line_ending(text)).lstrip("\n").rstrip()


def _level(values: dict[str, Value]) -> int:
    if not values.keys() >= {"context", "anti_pattern", "resolution"}:
        return 1
    return 3 if values.keys() >= {"example", "triggers", "applicability"} else 2


def related_id(project: Project, store: Store, name: str) -> str:
    """Return the id of the entry or document that `related` is to name."""
    if found := store.named(name.strip()) or Graph.of(project).named(name.strip()):
        return found[0].id
    raise UserError(f"`related` names `{shorten(name)}`, which is no entry or document here.")


def file_for(store: Store, id: str, category: str, tags: Sequence[str], topic: str = "") -> tuple[str, bool]:
    """Return the file to add to, following the store's habits, and whether it is to hold just this entry."""
    names = {path: relative(path, store.folder) for path, facts in store.files.items() if not facts.index}
    names = {path: name for path, name in names.items() if not name.lower().startswith("archive/")}
    own = Counter(entry.path for entry in store.entries if entry.category == category)
    topics = {
        topic: path
        for path, name in names.items()
        for named, topic in [category_of_file(name)]
        if named == category
    }
    ending = (
        "jsonl"
        if names and all(path.lower().endswith(".jsonl") for path in topics.values() or names)
        else "yaml"
    )
    if topic := plain_word(topic):
        folder = any(os.path.dirname(path) != store.folder for path in topics.values())
        name = os.path.join(category, f"{topic}.{ending}") if folder else f"{category}-{topic}.{ending}"
        return topics.get(topic, os.path.join(store.folder, name)), False
    if names and all(ID.match(os.path.basename(path)) for path in names):
        folders = [os.path.dirname(path) for path in own] or [store.folder]
        return os.path.join(folders[0], f"{id}.{ending}"), True
    for topic in (*map(plain_word, tags), ""):
        if topic in topics:
            return topics[topic], False
    # A store of one file, or with names of its own, such as `lessons.yaml`.
    unnamed = [path for path, name in names.items() if not category_of_file(name)[0]]
    if fitting := [path for path, _ in own.most_common() if path in unnamed] or (
        unnamed if len(names) == 1 else []
    ):
        return fitting[0], False
    return os.path.join(store.folder, f"{category}.{ending}"), False


def _start_index(draft: Draft) -> None:
    draft.edit(os.path.join(draft.store.folder, INDEX_FILES[0]), lambda doc: doc.editor().set(NEW_INDEX))
