"""One file per rule. A check's docstring is its page in `explain` and docs/rules.md."""

from uds_lsp.subjects.i18n.rules.behind_canonical import behind_canonical
from uds_lsp.subjects.i18n.rules.body_english import body_must_be_english
from uds_lsp.subjects.i18n.rules.canonical_templates import canonical_templates
from uds_lsp.subjects.i18n.rules.code_matches import code_must_match
from uds_lsp.subjects.i18n.rules.content_drift import content_drift
from uds_lsp.subjects.i18n.rules.description_ascii import description_must_be_ascii
from uds_lsp.subjects.i18n.rules.description_language import description_must_match_language
from uds_lsp.subjects.i18n.rules.hash_missing import hash_missing
from uds_lsp.subjects.i18n.rules.hint_language import hint_must_match_language
from uds_lsp.subjects.i18n.rules.keys_match import keys_must_match_canonical
from uds_lsp.subjects.i18n.rules.locale_templates import locale_templates
from uds_lsp.subjects.i18n.rules.metadata_english import metadata_must_be_english
from uds_lsp.subjects.i18n.rules.missing_section import missing_section
from uds_lsp.subjects.i18n.rules.name_matches import name_must_match_canonical
from uds_lsp.subjects.i18n.rules.script_matches import script_must_match
from uds_lsp.subjects.i18n.rules.source_canonical import source_must_be_canonical
from uds_lsp.subjects.i18n.rules.source_frontmatter import must_have_source_frontmatter
from uds_lsp.subjects.i18n.rules.term import term
from uds_lsp.subjects.i18n.rules.untranslated import untranslated
from uds_lsp.subjects.i18n.rules.version_drift import version_drift
from uds_lsp.subjects.i18n.rules.version_line import canonical_version_line, variant_version_line

RULES = (
    description_must_be_ascii,
    canonical_templates,
    metadata_must_be_english,
    body_must_be_english,
    canonical_version_line,
    description_must_match_language,
    hint_must_match_language,
    must_have_source_frontmatter,
    source_must_be_canonical,
    locale_templates,
    script_must_match,
    term,
    name_must_match_canonical,
    keys_must_match_canonical,
    variant_version_line,
    version_drift,
    content_drift,
    hash_missing,
    missing_section,
    code_must_match,
    behind_canonical,
    untranslated,
)
