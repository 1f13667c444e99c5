"""Ids, and `_index.yaml`, which only repeats what the entries say."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from uds_lsp.base.patterns import compiled
from uds_lsp.base.wording import count
from uds_lsp.index.project import Project
from uds_lsp.subjects.memory.entries.facts import IndexFacts
from uds_lsp.subjects.memory.entries.schema import CATEGORIES, number_of
from uds_lsp.subjects.memory.store.stores import Store
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.disk import UnreadableError, read_text

_DECLARED = compiled(r"""id["']? *: *["']?(MEM-[0-9-]+)""")


class Mismatch(Struct, frozen=True):
    span: Span
    message: str
    key: str  # `last_id`, `total_entries` or a category.
    value: str | int | list[str]  # What is true; for a list, the ids that it lacks.
    extra: tuple[str, ...] = ()  # The ids that a list should not have.


def next_id(project: Project, store: Store, today: date) -> str:
    """Return the id after this year's highest, so that a retired or deleted entry's is never reused."""
    taken = [entry.id for entry in store.everything]
    for path, facts in store.files.items():
        if facts.index and facts.index.last_id:
            taken.append(str(facts.index.last_id.value))
        if path in project.workspace.buffers:
            taken += _only_on_disk(path, project.workspace.buffers[path].text)
    numbers = [number for year, number in map(number_of, taken) if year == today.year]
    return f"MEM-{today.year}-{max(numbers, default=0) + 1:04}"


def mismatches(store: Store, index: IndexFacts) -> Iterator[Mismatch]:
    highest = max((entry.id.upper() for entry in store.everything), key=number_of, default="")
    if (last := index.last_id) and number_of(str(last.value)) < number_of(highest):
        yield Mismatch(last.span, f"`last_id` is behind: the highest id is {highest}.", "last_id", highest)
    total = len(store.entries)
    if (claim := index.total_entries) and claim.value != str(total):
        message = f"The store has {count(total, 'entry', 'entries')}."
        yield Mismatch(claim.span, message, "total_entries", total)
    if index.by_category is None or any(not entry.category for entry in store.entries):
        return  # With a category misspelt, the index may be the one that is right.
    lists = any(isinstance(claim.value, tuple) for claim in index.categories.values())
    for category in CATEGORIES:
        ids = [entry.id for entry in store.entries if entry.category == category]
        claim = index.categories.get(category)
        span, stated = (claim.span, claim.value) if claim else (index.by_category, "")
        if isinstance(stated, tuple) or (lists and not stated):
            listed, true = set(stated), set(ids)
            lacking = [id for id in dict.fromkeys(ids) if id and id not in listed]
            extra = tuple(id for id in stated if id not in true)
            if lacking or extra:
                fault = (
                    f"lacks {lacking[0]}"
                    if lacking
                    else f"lists {extra[0][:40]}, which is no {category} here"
                )
                yield Mismatch(span, f"`{category}` {fault}.", category, lacking, extra)
        elif (stated or "0") != str(len(ids)):
            message = f"The store has {count(len(ids), f'{category} entry', f'{category} entries')}."
            yield Mismatch(span, message, category, len(ids))


def _only_on_disk(path: str, buffer: str) -> set[str]:
    """Return the ids that another process wrote to a file which the editor has not loaded again."""
    try:
        saved = read_text(path)
    except UnreadableError:
        return set()
    return set(_DECLARED.findall(saved)) - set(_DECLARED.findall(buffer))
