"""The developer-memory standard: the store in `.memory/`."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.workspace.roles import Role

_OPERATIONS = ("add", "edit", "query", "surface", "feedback", "dismiss", "review", "merge", "retire")
_FOR_GIT = ("unite", "reconcile")

SUBJECT = Subject(
    "Memory",
    readers=[
        Reader(MemoryFacts, f"{__name__}.reading.read:read_memory", (Role.MEMORY,)),
        Reader(GraphFacts, f"{__name__}.reading.read:read_memory_graph", (Role.MEMORY,)),
    ],
    tables=[f"{__name__}.store.stores:Stores"],
    rules=f"{__name__}.rules:RULES",
    features=f"{__name__}.editor.features:FEATURES",
    operations=[f"{__name__}.operations.memory_{name}" for name in (*_OPERATIONS, *_FOR_GIT)]
    + [f"{__name__}.operations.model"],
)
