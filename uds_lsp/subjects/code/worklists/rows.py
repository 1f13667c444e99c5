"""The shape that every worklist has."""

from typing import Literal

from msgspec import Struct

from uds_lsp.subjects.code.ties.evidence import Evidence


class Row(Struct, frozen=True, kw_only=True):
    kind: Literal["document", "stub", "requirement", "code", "test", "evidence"]
    label: str
    title: str = ""
    reason: str = ""  # What the row rests on.
    path: str | None = None  # None where there is no file to open.
    line: int = 1
    rows: "list[Row]" = []


class Section(Struct, frozen=True):
    label: str
    rows: list[Row]


class Worklist(Struct, frozen=True):
    summary: str  # What was found or, if nothing was, what was looked at.
    sections: list[Section] = []
    notes: list[str] = []


def filled(sections: dict[str, list[Row]]) -> list[Section]:
    return [Section(label, rows) for label, rows in sections.items() if rows]


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def in_words(evidence: Evidence) -> str:
    """Return the evidence with its file's name alone, since a side bar has no room for the folders."""
    return f"{evidence.wording} at {evidence.place.replace(evidence.path, file_name(evidence.path), 1)}"
