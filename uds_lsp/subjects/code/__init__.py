"""Source code: its definitions, imports and calls, and what ties it to specs."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.code.calls.facts import CodeFacts

SUBJECT = Subject(
    "Code",
    readers=[Reader(CodeFacts, f"{__name__}.calls.read:read_code")],
    operations=[f"{__name__}.operations.{name}" for name in ("graph",)],
)
