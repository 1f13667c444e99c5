"""Bring `_index.yaml` in line with the entries, in the form that it has."""

from functools import partial

from uds_lsp.subjects.memory.entries.schema import CATEGORIES, plain_word
from uds_lsp.subjects.memory.store.index_file import Mismatch, mismatches
from uds_lsp.subjects.memory.writing.draft import Draft
from uds_lsp.subjects.memory.writing.edits import Value, removed, updated
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.document import Document

NEW_INDEX = 'last_id: ""\ntotal_entries: 0\nby_category: {}\n'


def reindex(draft: Draft) -> None:
    path = draft.store.index_path
    if path and (index := draft.store.files[path].index) and (found := list(mismatches(draft.store, index))):
        draft.edit(path, partial(_without_extra, found))
        draft.edit(path, partial(_with_true_values, found))


def _without_extra(found: list[Mismatch], doc: Document) -> list[Edit]:
    extra = {one.key: one.extra for one in found if one.extra}
    categories = doc.header.get("by_category")
    return [
        edit
        for key, ids in (categories.pairs() if categories else ())
        if (gone := extra.get(plain_word(key.value)))
        for edit in removed(doc, ids, [item for item in ids.items if item.text in gone], key)
    ]


def _with_true_values(found: list[Mismatch], doc: Document) -> list[Edit]:
    written = doc.header.get("by_category")
    spelled = {plain_word(key.value): key.value for key, _ in written.pairs()} if written else {}
    values: dict[str, Value] = {one.key: one.value for one in found if one.key not in CATEGORIES}
    if categories := {spelled.get(one.key, one.key): one.value for one in found if one.key in CATEGORIES}:
        values["by_category"] = categories
    return updated(doc, doc.header, values)
