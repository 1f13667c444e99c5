"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.skills.rules.description import description
from uds_lsp.subjects.skills.rules.description_tag import description_tag
from uds_lsp.subjects.skills.rules.duplicate_name import duplicate_name
from uds_lsp.subjects.skills.rules.file_name import file_name
from uds_lsp.subjects.skills.rules.frontmatter import frontmatter
from uds_lsp.subjects.skills.rules.invalid_value import invalid_value
from uds_lsp.subjects.skills.rules.mistyped_key import mistyped_key
from uds_lsp.subjects.skills.rules.name import name
from uds_lsp.subjects.skills.rules.name_unlike_folder import name_unlike_folder
from uds_lsp.subjects.skills.rules.positional_argument import positional_argument
from uds_lsp.subjects.skills.rules.value_misread import value_misread

RULES = (
    frontmatter,
    file_name,
    description,
    description_tag,
    name,
    name_unlike_folder,
    duplicate_name,
    mistyped_key,
    invalid_value,
    value_misread,
    positional_argument,
)
