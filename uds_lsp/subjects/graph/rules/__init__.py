"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.graph.rules.confidence_range import confidence_range
from uds_lsp.subjects.graph.rules.duplicate_id import duplicate_id
from uds_lsp.subjects.graph.rules.superseded_reference import superseded_reference
from uds_lsp.subjects.graph.rules.supersedes_cycle import supersedes_cycle
from uds_lsp.subjects.graph.rules.unknown_requirement import unknown_requirement
from uds_lsp.subjects.graph.rules.unknown_standard import unknown_standard
from uds_lsp.subjects.graph.rules.unresolved_reference import unresolved_reference
from uds_lsp.subjects.graph.rules.wrong_target_kind import wrong_target_kind

RULES = (
    unresolved_reference,
    duplicate_id,
    wrong_target_kind,
    supersedes_cycle,
    superseded_reference,
    confidence_range,
    unknown_standard,
    unknown_requirement,
)
