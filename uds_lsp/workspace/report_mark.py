"""How a page of `uds-lsp report` is known: it may be replaced, and what it quotes is no part of a project."""

REPORT_START = "<!doctype html><!-- Written by uds-lsp report -->\n"


def is_report(text: str) -> bool:
    return text.startswith(REPORT_START.rstrip())
