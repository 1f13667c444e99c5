"""The fields of an entry. Checking, reading and completion all follow this one table."""

import re
from typing import Literal

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.patterns import compiled

ID = compiled(r"MEM-([0-9]{4})-([0-9]{4,9})")
PERSONAL_PREFIX = "MY-"  # In place of `MEM-`, wherever a lesson of the personal store is shown.
NEW_CONFIDENCE = 0.5
INDEX_FILES = ("_index.yaml", "_index.yml")
ARCHIVE = "archive"
HINT_RULE = "memory:hint"

CATEGORIES = {
    "pitfall": "A trap that is easy to fall into.",
    "pattern": "A solution that has worked.",
    "anti-pattern": "A practice to stay away from.",
    "mental-model": "A way to think about something.",
    "workaround": "A stopgap for a known fault.",
    "performance": "What makes something fast or slow.",
    "debugging-strategy": "A way to find the cause of a fault.",
    "tool-usage": "A tip for a tool or library.",
    "decision-rationale": "The reason for a choice.",
}
VALID, INVALID, NEEDS_REVISION = "valid", "invalid", "needs-revision"
RESULTS = {VALID: "It helped.", INVALID: "It was wrong or no help.", NEEDS_REVISION: "It needs an update."}
VALIDITIES = {
    "evergreen": "Does not age.",
    "versioned": "Holds for the versions in `version_bound`.",
    "temporal": "Holds until `expires_at`.",
}


class Field(Struct, frozen=True):
    kind: Literal["id", "text", "choice", "fraction", "count", "flag", "date", "list", "map", "log"]
    meaning: str
    required: bool = False
    choices: dict[str, str] = {}
    fields: dict[str, "Field"] = {}  # Of a map, or of each item of a log.


ENTRY = {
    "id": Field("id", "MEM-YYYY-NNNN. The number starts again each year.", required=True),
    "insight": Field("text", "The lesson, in one sentence.", required=True),
    "category": Field("choice", "The kind of lesson.", required=True, choices=CATEGORIES),
    "confidence": Field("fraction", "From 0 to 1. It starts at 0.5, and feedback moves it.", required=True),
    "created_at": Field("date", "The day it was recorded.", required=True),
    "context": Field("text", "When the lesson applies."),
    "anti_pattern": Field("text", "The mistake."),
    "resolution": Field("text", "What to do instead."),
    "example": Field(
        "map",
        "The wrong way and the right way.",
        fields={"bad": Field("text", "The wrong way."), "good": Field("text", "The right way.")},
    ),
    "tags": Field("list", "Words to find it by."),
    "applicability": Field(
        "map",
        "The languages and frameworks that it holds for.",
        fields={
            "languages": Field("list", "Only these languages. Empty means all."),
            "frameworks": Field("list", "Only these frameworks. Empty means any."),
            "universal": Field("flag", "True if it holds in every language."),
            "exclusions": Field("list", "Languages that it does not hold for."),
        },
    ),
    "triggers": Field("list", "Literal text that brings it up, in any letter case."),
    "related": Field("list", "The ids of related entries."),
    "validity": Field(
        "map",
        "How it ages.",
        fields={
            "type": Field("choice", "What makes it stale.", choices=VALIDITIES),
            "version_bound": Field("text", "The versions that it holds for, such as `react >= 18`."),
            "expires_at": Field("date", "The last day on which it holds."),
        },
    ),
    "stats": Field(
        "map",
        "Counts that surfacing and feedback keep.",
        fields={
            "times_surfaced": Field("count", "How often it was pushed."),
            "times_useful": Field("count", "How often it was `valid`."),
            "times_not_useful": Field("count", "How often it was `invalid`."),
            "last_surfaced": Field("date", "The day of the last push."),
            "last_counted": Field("date", "Pushes up to this day started only their reader's cooldown."),
        },
    ),
    "feedback": Field(
        "log",
        "Every verdict on it.",
        fields={
            "date": Field("date", "The day of the verdict.", required=True),
            "result": Field("choice", "The verdict.", required=True, choices=RESULTS),
            "note": Field("text", "A remark."),
        },
    ),
    # Ours. The standard has nowhere to keep these.
    "revised_at": Field("date", "Feedback up to this day no longer asks for a revision."),
    "retired_at": Field("date", "The day it was archived."),
    "merged_from": Field("list", "The ids of the entries that were merged into it."),
    "renumbered_from": Field("text", "What it was before a git merge gave it another id."),
    "not_here": Field("list", "The lines at which its hint stays quiet."),
    "every_use": Field("flag", "Hint wherever a trigger is used."),
}


# Every field by name, those of the nested maps too.
FIELDS = ENTRY | {name: field for outer in ENTRY.values() for name, field in outer.fields.items()}


def plain_word(text: str) -> str:
    """Return a choice as the standard spells it, from `Anti Pattern` or `needs_revision`."""
    return re.sub(r"[\s_]+", "-", text.strip().lower())


def number_of(id: str) -> tuple[int, int]:
    """Return an id's year and sequence number, or zeros if it is malformed."""
    found = ID.fullmatch(id.upper())
    return (int(found[1]), int(found[2])) if found else (0, 0)


def category_of_file(name: str) -> tuple[str, str]:
    """Return the category and the topic that a path within the store is named after, or "" for each."""
    stem = re.sub(r"\.\w+$", "", name.lower().removeprefix(f"{ARCHIVE}/")).replace("_", "-")
    found = re.fullmatch(rf"({'|'.join(CATEGORIES)})s?(?:[-./](.+))?", stem)
    return (found[1], found[2] or "") if found else ("", "")


def choice(name: str, written: str, choices: dict[str, str]) -> str:
    if plain_word(written) not in choices:
        raise UserError(f"The {name} must be one of {', '.join(choices)}.")
    return plain_word(written)
