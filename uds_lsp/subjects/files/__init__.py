"""Files that can be read at all: UTF-8, valid YAML, usable settings."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.files.facts import SyntaxFacts

SUBJECT = Subject(
    "Files",
    readers=[Reader(SyntaxFacts, f"{__name__}.read:read_syntax")],
    rules=f"{__name__}.rules:RULES",
)
