"""The knowledge-graph standard: artifact ids, the edges between them, and code that implements them."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.graph.facts import GraphFacts
from uds_lsp.subjects.graph.requirements.facts import RequirementFacts
from uds_lsp.workspace.roles import Role

SUBJECT = Subject(
    "Graph",
    readers=[
        Reader(
            GraphFacts,
            f"{__name__}.read:read_graph",
            set(Role) - {Role.SETTINGS},
            salvage=f"{__name__}.read:read_unreadable",
        ),
        Reader(
            RequirementFacts, f"{__name__}.requirements.read:read_requirements", (Role.CANONICAL, Role.OTHER)
        ),
    ],
    tables=[f"{__name__}.graph:Graph"],
    rules=f"{__name__}.rules:RULES",
    judges=(Role.CANONICAL, Role.ROOT_INSTRUCTIONS, Role.OTHER),
    features=f"{__name__}.features:FEATURES",
    operations=[f"{__name__}.operations.search"],
)
