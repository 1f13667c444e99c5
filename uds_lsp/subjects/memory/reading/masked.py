"""Take the credentials out of a file's facts, from which every answer and the cache are made.

So an `Entry` from the index is for showing. Whatever copies its text into a file takes `as_written` first.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from uds_lsp.subjects.memory.entries.facts import Entry, Flaw, MemoryFacts, Named
from uds_lsp.subjects.memory.entries.masking import MASK, Mask
from uds_lsp.subjects.memory.entries.schema import FIELDS
from uds_lsp.subjects.memory.reading.entries import read_entries
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.document import Document

_FREE_TEXT = [
    name
    for name in Entry.__struct_fields__
    if name in FIELDS and FIELDS[name].kind in ("text", "list", "log")
]


def masked(doc: Document, facts: MemoryFacts) -> MemoryFacts:
    if not facts.secrets:
        return facts
    mask, broken = Mask(doc.text, facts.secrets), facts.broken
    return replace(
        facts,
        entries=tuple(_entry(mask, entry) if mask.reaching(entry.span) else entry for entry in facts.entries),
        flaws=tuple(_flaw(mask, flaw) for flaw in facts.flaws),
        related=tuple(Named(mask.over(one.name, one.span), one.span) for one in facts.related),
        broken=broken and replace(broken, message=mask.over(broken.message, broken.span)),
    )


def as_written(doc: Document, entry: Entry) -> Entry:
    """Return an entry of this file with the user's own text, credentials and all."""
    return next(one for one in read_entries(doc, archived=entry.archived).entries if one.span == entry.span)


def _entry(mask: Mask, entry: Entry) -> Entry:
    values = {name: _value(mask, getattr(entry, name), entry.span) for name in _FREE_TEXT}
    # A masked trigger would match any row of stars.
    values["triggers"] = tuple(one for one in values["triggers"] if MASK not in one or one in entry.triggers)
    # A masked id would be written to the store's index.
    return replace(entry, **values, id="" if mask.within(entry.id_span) else entry.id)


def _value(mask: Mask, value: Any, source: Span) -> Any:
    if isinstance(value, Struct):
        return replace(value, **{name: _value(mask, one, source) for name, one in asdict(value).items()})
    if isinstance(value, tuple):
        return tuple(_value(mask, one, source) for one in value)
    return mask.over(value, source)


def _flaw(mask: Mask, flaw: Flaw) -> Flaw:
    """Return a flaw without the credential that it quotes, and without a fix that would repeat it."""
    repeats = mask.within(flaw.span) or mask.over(flaw.better, flaw.span) != flaw.better
    return replace(flaw, message=mask.over(flaw.message, flaw.span), better="" if repeats else flaw.better)
