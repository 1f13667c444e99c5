"""Bring `_index.yaml` in line with the entries, in the form that it has."""

from functools import partial

from uds_lsp.subjects.memory.entries.schema import CATEGORIES, plain_word
from uds_lsp.subjects.memory.store.index_file import Mismatch, mismatches
from uds_lsp.subjects.memory.writing.draft import Draft
from uds_lsp.syntax.yaml.edit import YamlEditor
from uds_lsp.syntax.yaml.tree import Slot
from uds_lsp.syntax.yaml.values import Value
from uds_lsp.workspace.document import Document

NEW_INDEX: dict[str, Value] = {"last_id": "", "total_entries": 0, "by_category": {}}


def reindex(draft: Draft) -> None:
    path = draft.store.index_path
    if path and (index := draft.store.files[path].index) and (found := list(mismatches(draft.store, index))):
        draft.edit(path, partial(_without_extra, found))
        draft.edit(path, partial(_with_true_values, found))


def _without_extra(found: list[Mismatch], doc: Document) -> YamlEditor:
    extra = {one.key: one.extra for one in found if one.extra}
    categories = doc.header.get("by_category")
    editor = doc.editor()
    for key, ids in categories.pairs() if categories else ():
        if gone := extra.get(plain_word(key.value)):
            editor.remove_items(Slot(ids, key), [item for item in ids.items if item.text in gone])
    return editor


def _with_true_values(found: list[Mismatch], doc: Document) -> YamlEditor:
    written = doc.header.get("by_category")
    spelled = {plain_word(key.value): key.value for key, _ in written.pairs()} if written else {}
    values: dict[str, Value] = {one.key: one.value for one in found if one.key not in CATEGORIES}
    if categories := {spelled.get(one.key, one.key): one.value for one in found if one.key in CATEGORIES}:
        values["by_category"] = categories
    return doc.editor().merge(values)
