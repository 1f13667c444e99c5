"""Giving a file a whole new text."""

import msgspec

from uds_lsp.syntax.text import edits_between, with_line_ending
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.document import Document


def replaced(doc: Document, text: str) -> Change:
    """Return the change that gives a file this text in its own line ends. It is empty if nothing differs."""
    text = with_line_ending(text, doc.newline)
    return (
        [] if with_line_ending(doc.text, doc.newline) == text else edited(doc, edits_between(doc.text, text))
    )


def json_text(data: object) -> str:
    return msgspec.json.format(msgspec.json.encode(data), indent=2).decode()
