"""The i18n standard: canonical files, their locale variants, chimeras and drift."""

from uds_lsp.index.subject import Reader, Subject
from uds_lsp.subjects.i18n.facts import (
    EnglishTemplates,
    ForeignBody,
    ForeignTemplates,
    LanguageFacts,
    RegionalTerms,
    SkillLanguage,
    Stamp,
    Tracing,
    VersionClash,
    WrongScript,
)
from uds_lsp.subjects.i18n.outline import Outline
from uds_lsp.workspace.roles import Role

_TRANSLATED = (Role.CANONICAL, Role.VARIANT)
_LAYERS = (*_TRANSLATED, Role.ROOT_INSTRUCTIONS)
_DESK = [f"translation_{name}" for name in ("diff", "sync", "done", "create")]

SUBJECT = Subject(
    "Languages and translations",
    readers=[
        Reader(LanguageFacts, f"{__name__}.read:read_language", _TRANSLATED),
        Reader(VersionClash, f"{__name__}.read_versions:version_clash", _TRANSLATED),
        Reader(ForeignBody, f"{__name__}.read_body:read_foreign_body", (Role.CANONICAL,)),
        Reader(
            ForeignTemplates,
            f"{__name__}.templates:read_foreign_templates",
            (Role.CANONICAL, Role.ROOT_INSTRUCTIONS),
        ),
        Reader(EnglishTemplates, f"{__name__}.templates:read_english_templates", (Role.VARIANT,)),
        Reader(WrongScript, f"{__name__}.chinese:wrong_script", (Role.VARIANT,)),
        Reader(RegionalTerms, f"{__name__}.terms:read_regional_terms", (Role.VARIANT,)),
        Reader(
            SkillLanguage,
            f"{__name__}.read_prevailing:read_skill_language",
            (Role.CANONICAL,),
            along_with=LanguageFacts,
        ),
        Reader(Tracing, f"{__name__}.read_versions:read_tracing", (Role.VARIANT,)),
        # Any file may have a translation, but most have none.
        Reader(
            Stamp,
            f"{__name__}.read_versions:stamp_of",
            on_demand=tuple(Role),
            if_translated=True,
            along_with=Tracing,
        ),
        Reader(
            Outline,
            f"{__name__}.read_outline:read_outline",
            on_demand=set(Role) - {Role.VARIANT, Role.ROOT_INSTRUCTIONS},
            if_translated=True,
        ),
    ],
    tables=[f"{__name__}.variants:Variants"],
    rules=f"{__name__}.rules:RULES",
    judges=_LAYERS,
    features=f"{__name__}.features:FEATURES",
    follow_up=f"{__name__}.stamping:restamped",
    operations=[f"{__name__}.operations.{name}" for name in ("coverage", "drift", "desk", *_DESK)],
)
