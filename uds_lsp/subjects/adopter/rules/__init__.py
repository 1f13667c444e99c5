from uds_lsp.index.rules import Rule
from uds_lsp.subjects.adopter.rules.installed_locale import installed_locale

RULES: tuple[Rule, ...] = (installed_locale,)
