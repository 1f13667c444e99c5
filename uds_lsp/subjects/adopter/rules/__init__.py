from uds_lsp.index.rules import Rule
from uds_lsp.subjects.adopter.rules.installed_locale import installed_locale
from uds_lsp.subjects.adopter.rules.overlay_applied import overlay_applied

RULES: tuple[Rule, ...] = (installed_locale, overlay_applied)
