"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.skills.rules.description import description
from uds_lsp.subjects.skills.rules.name import name
from uds_lsp.subjects.skills.rules.value_misread import value_misread

RULES = (description, name, value_misread)
