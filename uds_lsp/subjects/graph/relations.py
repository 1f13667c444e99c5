"""The relation fields, and the edges that they stand for."""

from msgspec import Struct

from uds_lsp.subjects.graph.facts import BODY_WIKI, DELTA, WIKI
from uds_lsp.subjects.graph.ids import DECISION, DOCUMENT, SPEC

IMPACTS, SUPERSEDES, IMPLEMENTS = "IMPACTS", "SUPERSEDES", "IMPLEMENTS"
DEPENDS_ON, RELATED = "DEPENDS_ON", "RELATED"
RELATED_STANDARDS = "related_standards"
SUPERSEDING = ("supersedes", "superseded_by")
STATUS_LABELS = ("status", "狀態", "状态")


class Relation(Struct, frozen=True):
    edge: str
    meaning: str
    reverse: bool = False  # The edge runs from the artifact named to the one that names it.
    target: str = ""  # The kind that it must name.


FIELDS = {
    "related": Relation(RELATED, "Artifacts that are loosely tied to this one."),
    "impacts": Relation(IMPACTS, "The specs that this decision changes.", target=SPEC),
    "impacted_by": Relation(IMPACTS, "The decisions that change this spec.", reverse=True, target=DECISION),
    "supersedes": Relation(SUPERSEDES, "The decisions that this one replaces.", target=DECISION),
    "superseded_by": Relation(SUPERSEDES, "The decision that replaces this one.", True, DECISION),
    "implements": Relation(IMPLEMENTS, "The specs that this artifact carries out.", target=SPEC),
    "depends_on": Relation(DEPENDS_ON, "The artifacts that this one needs first."),
    RELATED_STANDARDS: Relation(RELATED, "Other standards, by id or file name."),
}

# How an edge reads from its source and from its target.
WORDING = {
    IMPACTS: ("impacts", "impacted by"),
    SUPERSEDES: ("supersedes", "superseded by"),
    IMPLEMENTS: ("implements", "implemented by"),
    DEPENDS_ON: ("depends on", "needed by"),
    RELATED: ("related to", "related to"),
}

_SPELLINGS = {
    "related": "related specs, related spec, related adrs, related decisions, related to, relates to, "
    "amends, amended by, clarifies, clarified by, refines, refined by, extended by, "
    "相關, 相关, 相關規格, 相关规格, 相關決策, 相关决策",
    "supersedes": "supercedes, 取代",
    "superseded_by": "superceded by, replaced by, 被取代",
    "depends_on": "dependencies, depends, 依賴, 依赖, 前置, 前置規格, 前置规格",
}
_LABELS = {field.replace("_", " "): field for field in FIELDS} | {
    label: field for field, labels in _SPELLINGS.items() for label in labels.split(", ")
}


def field_named(label: str) -> str:
    """Return the field that a frontmatter key or a header line's label stands for, or ""."""
    return _LABELS.get(label.strip().lower().replace("_", " ").replace("-", " "), "")


def relation(field: str, own_kind: str, other_kind: str) -> Relation:
    if field == DELTA or (field == BODY_WIKI and own_kind == DECISION and other_kind == SPEC):
        return FIELDS["impacts"]
    return FIELDS["related" if field in (WIKI, BODY_WIKI) else field]


def accepts(field: str, own_kind: str, other_kind: str) -> bool:
    """Say whether a field may name this kind. A document of unknown kind always passes."""
    if field not in FIELDS or other_kind == DOCUMENT:
        return True
    wanted = FIELDS[field]
    if wanted.edge == SUPERSEDES and own_kind == other_kind:
        return True  # A spec may replace a spec.
    return wanted.target in ("", other_kind)
