"""Root instruction files, such as CLAUDE.md, that keep universal rules apart from the project's own."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.instructions.facts import UniversalFacts
from uds_lsp.workspace.roles import Role

SUBJECT = Subject(
    "Root instruction files",
    readers=[Reader(UniversalFacts, f"{__name__}.read:read_universal", (Role.ROOT_INSTRUCTIONS,))],
    rules=f"{__name__}.rules:RULES",
    judges=(Role.ROOT_INSTRUCTIONS,),
)
