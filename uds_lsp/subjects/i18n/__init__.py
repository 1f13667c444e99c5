"""The i18n standard: canonical files, their locale variants, chimeras and drift."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.i18n.facts import LanguageFacts, SkillLanguage, Stamp, Tracing
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.workspace.roles import Role

_LAYERS = (Role.CANONICAL, Role.VARIANT, Role.ROOT_INSTRUCTIONS)
_DESK = [f"translation_{name}" for name in ("diff", "sync", "done", "create")]

SUBJECT = Subject(
    "Languages and translations",
    readers=[
        Reader(LanguageFacts, f"{__name__}.read:read_language", _LAYERS),
        Reader(
            SkillLanguage,
            f"{__name__}.read_prevailing:read_skill_language",
            (Role.CANONICAL,),
            along_with=LanguageFacts,
        ),
        Reader(Tracing, f"{__name__}.read_versions:read_tracing", (Role.VARIANT,)),
        # Any file may have a translation, but few do that are not canonical.
        Reader(
            Stamp,
            f"{__name__}.read_versions:stamp_of",
            on_demand=set(Role) - {Role.CANONICAL},
            along_with=Tracing,
        ),
        Reader(
            Outline,
            f"{__name__}.read_outline:read_outline",
            on_demand=set(Role) - set(_LAYERS),
        ),
    ],
    tables=[f"{__name__}.variants:Variants"],
    rules=f"{__name__}.rules:RULES",
    judges=_LAYERS,
    features=f"{__name__}.features:FEATURES",
    follow_up=f"{__name__}.stamping:restamped",
    operations=[f"{__name__}.operations.{name}" for name in ("coverage", "drift", *_DESK)],
)
