"""Change what an entry says. Its id, its counts and its log stay."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from uds_lsp.base.clock import today
from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import did_you_mean, shorten
from uds_lsp.index.operations import Outcome
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.entries.masking import MASK
from uds_lsp.subjects.memory.entries.schema import ENTRY, FIELDS, category_of_file
from uds_lsp.subjects.memory.reading.masked import as_written
from uds_lsp.subjects.memory.review import advice
from uds_lsp.subjects.memory.review.cards import Card, card
from uds_lsp.subjects.memory.store import lookup
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.subjects.memory.writing import placing
from uds_lsp.subjects.memory.writing.draft import Draft, draft_of
from uds_lsp.subjects.memory.writing.new_entry import NewEntry
from uds_lsp.subjects.memory.writing.record import checked_values, file_for, related_id
from uds_lsp.subjects.memory.writing.reindex import reindex
from uds_lsp.syntax.yaml.edit import YamlEditor
from uds_lsp.syntax.yaml.tree import Node, same_key
from uds_lsp.syntax.yaml.values import Value, plain_value, text_of
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document

_REQUIRED = ("insight", "category", "confidence")
_CLEARABLE = [name for name in (*NewEntry.__struct_fields__, "not_here") if name in FIELDS.keys() - _REQUIRED]
_MAP_OF = {inner: name for name, field in ENTRY.items() if field.kind == "map" for inner in field.fields}
# These leave the lesson as it is.
_NO_REVISION = {"confidence", "related", "tags", "category", "not_here", "every_use"}


class Edited(Struct, frozen=True):
    changed: list[str]
    entry: Card
    too_broad: list[str]  # The triggers that give no hints.


def edit(
    project: Project, store: Store, id: str, given: Mapping[str, Any], cleared: tuple[str, ...]
) -> Outcome[Edited]:
    """Plan to replace the `given` fields of an entry, and to take out the `cleared` ones."""
    draft = draft_of(project, lookup.holding(project, store, id))
    entry = lookup.find_entry(draft.store, id)
    old = as_written(draft.doc(entry.path), entry)
    values = _wanted(draft, old, given, cleared)
    changed = {name: value for name, value in values.items() if _differs(old, name, value)}
    names = [name for name in changed if name != "type"]
    if changed.keys() - _NO_REVISION:
        changed["revised_at"] = today().isoformat()
    for name, value in changed.items():
        current = lookup.find_entry(draft.store, id)
        draft.edit(current.path, partial(_with_field, draft.node(current), name, value))
    if "category" in changed:
        _refile(draft, lookup.find_entry(draft.store, id))
        reindex(draft)
    after = lookup.find_entry(draft.store, id)
    if stuck := [name for name, value in changed.items() if not value and _differs(after, name, value)]:
        raise UserError(f"{entry.id} takes `{stuck[0]}` from a YAML anchor, so change it in the file.")
    text = f"Changed {', '.join(names)} of {entry.id}." if names else f"{entry.id} says that already."
    broad = advice.silent_triggers(after)
    text += advice.on_hints(after)
    return Outcome(
        Edited(names, card(project, after), broad), lambda: text, draft.change(), then=draft.note_written
    )


def _wanted(draft: Draft, old: Entry, given: Mapping[str, Any], cleared: tuple[str, ...]) -> dict[str, Any]:
    """Return the fields to write, laid flat. An empty one is to go."""
    if not given and not cleared:
        raise UserError("Give a field to change, or name one in `clear`.")
    for name, value in given.items():
        if MASK in str(value) and MASK not in str(getattr(old, name)):
            raise UserError(f"`{name}` holds {MASK}, which stands for a hidden credential. Leave that out.")
    values = checked_values(given)
    for name in (same_key(one) for one in cleared):
        if name not in _CLEARABLE:
            raise UserError(f"`{shorten(name)}` cannot be cleared.{did_you_mean(name, _CLEARABLE)}")
        if values.setdefault(name, ""):
            raise UserError(f"`{name}` is both given and cleared.")
    if values.get("related"):
        values["related"] = [related_id(draft.project, draft.store, one) for one in values["related"]]
        if old.id in values["related"]:
            raise UserError(f"{old.id} cannot be related to itself.")
    for name, other, kind in (
        ("version_bound", "expires_at", "versioned"),
        ("expires_at", "version_bound", "temporal"),
    ):
        if values.get(name):
            values |= {"type": kind, other: ""}
        elif name in values and old.type == kind:
            values.setdefault("type", "evergreen")
    return values


def _differs(entry: Entry, name: str, value: Any) -> bool:
    old = getattr(entry, name)
    if name in entry.faulty or name == "confidence":
        return name in entry.faulty or bool(old != value)
    if not old or not value:
        return bool(old) != bool(value)
    return list(old) != value if isinstance(value, list) else text_of(old) != text_of(value)


def _with_field(node: Node, name: str, value: Value, doc: Document) -> YamlEditor:
    """Set one field of an entry, or take it out if the value is empty."""
    editor, outer = doc.editor(), _MAP_OF.get(name)
    keep = bool(value) or name == "confidence"
    if outer:
        holder = node.with_merged_keys().get(outer)
        if holder and holder.kind == "map" and holder in node.items and (keep or len(holder.items) > 2):
            node = holder
        else:  # The map is new, or goes with its last field, or is an anchor's and gets a copy.
            known = plain_value(holder) if holder and not holder.is_empty else {}
            pairs = known.items() if isinstance(known, Mapping) else ()
            rest = {key: one for key, one in pairs if same_key(key) != name}
            name, value = outer, rest | ({name: value} if keep else {})
            keep = bool(value)
    if keep:
        return editor.set({name: value}, node)
    return editor.remove_keys([pair[0]], node) if (pair := node.pair(name)) else editor


def _refile(draft: Draft, entry: Entry) -> None:
    """Move an entry out of a file that is named after another category."""
    if category_of_file(relative(entry.path, draft.store.folder))[0] in ("", entry.category):
        return
    path, alone = file_for(draft.store, entry.id, entry.category, entry.tags)
    if path == entry.path or alone:  # A file that holds one entry is named after that.
        return
    node = draft.node(entry)
    written, _ = placing.taken(draft.doc(entry.path), node)
    draft.edit(path, lambda doc: placing.appended(doc, written, entry.category), grows=1)
    draft.edit(entry.path, lambda doc: placing.taken(doc, node)[1], grows=-1)
    draft.archive = path
