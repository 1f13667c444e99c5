from uds_lsp.subjects.code.rules.path_gone import path_gone

RULES = [path_gone]
