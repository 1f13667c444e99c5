"""Skills that AI tools must be able to load and choose."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.workspace.roles import Role

_ROLES = (Role.CANONICAL, Role.VARIANT, Role.INSTALLED)

SUBJECT = Subject(
    "Skills",
    readers=[Reader(SkillFacts, f"{__name__}.read:read_skill", _ROLES)],
    rules=f"{__name__}.rules:RULES",
    judges=_ROLES,
)
