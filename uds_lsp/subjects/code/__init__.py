"""Source code: its definitions, imports and calls, and what ties it to specs."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.code.calls.facts import CodeFacts
from uds_lsp.subjects.code.ties.facts import PathFacts, RemarkFacts, SymbolFacts
from uds_lsp.workspace.roles import Role

_DOCUMENTS = (Role.CANONICAL, Role.ROOT_INSTRUCTIONS, Role.OTHER)

SUBJECT = Subject(
    "Code",
    readers=[
        Reader(CodeFacts, f"{__name__}.calls.read:read_code"),
        Reader(RemarkFacts, f"{__name__}.ties.read_code:read_remarks", along_with=CodeFacts),
        Reader(PathFacts, f"{__name__}.ties.read_documents:read_paths", _DOCUMENTS),
        Reader(SymbolFacts, f"{__name__}.ties.read_documents:read_symbols", _DOCUMENTS),
    ],
    rules=f"{__name__}.rules:RULES",
    judges=(Role.CANONICAL, Role.OTHER),
    features=f"{__name__}.features:FEATURES",
    operations=[
        f"{__name__}.operations.{name}"
        for name in ("lookup", "impact", "trace", "graph", "feedback", "worklists")
    ],
)
