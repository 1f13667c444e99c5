"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.links.rules.broken import broken
from uds_lsp.subjects.links.rules.broken_anchor import broken_anchor

RULES = (broken, broken_anchor)
