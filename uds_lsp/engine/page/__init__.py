"""The page of `uds-lsp report`: what it holds, what it must not show, and its HTML."""
