"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.files.rules.invalid_yaml import invalid_yaml
from uds_lsp.subjects.files.rules.settings import settings
from uds_lsp.subjects.files.rules.too_many import too_many
from uds_lsp.subjects.files.rules.unportable_yaml import unportable_yaml
from uds_lsp.subjects.files.rules.unreadable import unreadable

RULES = (invalid_yaml, unportable_yaml, unreadable, settings, too_many)
