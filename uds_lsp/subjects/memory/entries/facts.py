"""What the index keeps of a file in a memory store. Dates are YYYY-MM-DD, or "" where there is none."""

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.tree import Problem


class Verdict(Struct, frozen=True, array_like=True, gc=False):
    date: str = ""
    result: str = ""
    note: str = ""


class Entry(Struct, frozen=True, array_like=True, gc=False, eq=False):
    """The standard's fields, with those of its nested maps laid flat."""

    path: str
    store: str  # The `.memory` folder that it is in.
    line: int  # From 1.
    span: Span
    id_span: Span  # The first key, if there is no id.
    archived: bool
    faulty: tuple[str, ...]  # Fields whose value could not be read, and so have their default here.
    id: str = ""
    insight: str = ""
    category: str = ""
    confidence: float = 0.5
    created_at: str = ""
    context: str = ""
    anti_pattern: str = ""
    resolution: str = ""
    bad: str = ""
    good: str = ""
    tags: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    frameworks: tuple[str, ...] = ()
    universal: bool = False
    exclusions: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    type: str = ""
    version_bound: str = ""
    expires_at: str = ""
    times_surfaced: int = 0
    times_useful: int = 0
    times_not_useful: int = 0
    last_surfaced: str = ""
    last_counted: str = ""
    feedback: tuple[Verdict, ...] = ()
    revised_at: str = ""
    retired_at: str = ""
    merged_from: tuple[str, ...] = ()
    renumbered_from: str = ""
    not_here: tuple[str, ...] = ()
    every_use: bool = False


class Flaw(Struct, frozen=True, array_like=True, gc=False):
    """A breach of the schema."""

    span: Span
    message: str
    better: str = ""  # Source text to put there instead.
    certain: bool = False  # Whether that says the same.
    missing: str = ""  # The required field that the entry at this place lacks.


class Named(Struct, frozen=True, array_like=True, gc=False):
    name: str
    span: Span


class Claim(Struct, frozen=True, array_like=True, gc=False):
    """One value of `_index.yaml`: a scalar's text, or a list of ids."""

    span: Span
    value: str | tuple[str, ...]


class IndexFacts(Struct, frozen=True, array_like=True, gc=False):
    last_id: Claim | None = None
    total_entries: Claim | None = None
    by_category: Span | None = None  # Of the key.
    categories: dict[str, Claim] = {}


class MemoryFacts(Facts, frozen=True):
    entries: tuple[Entry, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    related: tuple[Named, ...] = ()
    secrets: tuple[Named, ...] = ()  # Each with the kind of secret that it looks like.
    broken: Problem | None = None  # The first syntax error.
    index: IndexFacts | None = None
