"""Skills that AI tools must be able to load and choose."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.workspace.roles import Role

SUBJECT = Subject(
    "Skills",
    readers=[
        Reader(SkillFacts, f"{__name__}.read:read_skill", (Role.CANONICAL, Role.VARIANT, Role.INSTALLED))
    ],
    rules=f"{__name__}.rules:RULES",
)
