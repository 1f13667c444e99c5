"""Links and paths that lead from skills, standards, variants and graph documents to other files."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.links.facts import AnchorFacts, LinkFacts, LinkOutline
from uds_lsp.workspace.roles import Role

_ROLES = (Role.CANONICAL, Role.VARIANT, Role.INSTALLED, Role.OTHER)

SUBJECT = Subject(
    "Links",
    readers=[
        Reader(LinkOutline, f"{__name__}.read:read_outline", _ROLES),
        # These two take a full parse, which most files never need.
        Reader(LinkFacts, f"{__name__}.read:read_links", _ROLES, on_demand=_ROLES),
        Reader(AnchorFacts, f"{__name__}.read:read_anchors", on_demand=tuple(Role)),
    ],
    rules=f"{__name__}.rules:RULES",
    judges=_ROLES,
    features=f"{__name__}.features:FEATURES",
)
