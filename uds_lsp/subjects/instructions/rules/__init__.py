"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.instructions.rules.project_detail import project_detail

RULES = (project_detail,)
