"""Which names of folders and files stand for a locale, where no `locales/` says that they do."""

import re
from functools import lru_cache

_LANGUAGES = (
    "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it ja "
    "jv ka kk km kn ko ku ky lo lt lv mk ml mn mr ms my nb ne nl nn no pa pl ps pt ro ru si sk sl sq sr sv "
    "sw ta te tg th tk tl tr tt ug uk ur uz vi yo zh zu ckb fil yue "
    "bo fy ha ig lb mg mt oc om rw sa sd ti xh ceb kab kok pcm"
)
_SCRIPTS = ("hans", "hant", "latn", "cyrl", "arab")
# People often write a country, or a shorthand of their own, for its language.
_NICKNAMES = {
    **dict.fromkeys(("cn", "chs", "zhcn", "zh-chs"), "zh-CN"),
    **dict.fromkeys(("tw", "cht", "zhtw", "zh-cht"), "zh-TW"),
    **dict.fromkeys(("br", "ptbr"), "pt-BR"),
    "jp": "ja",
    "kr": "ko",
    "vn": "vi",
    "ua": "uk",
    "cz": "cs",
    "gr": "el",
}
# These also name programming languages, markets, teams and parts of a system.
_DOUBTFUL = frozenset(
    re.findall(
        r"\S+",
        "af am ar az be bg br bs ca cn cs cy cz da el es et eu fa fi ga gl gr hi hr id is it jp kr ky lo lt "
        "lv mk ml mn mr ms my nb ne nn no pa pl ps pt si sk sl sq sr sv sw ta te tg tk tl tt tw ua ug uk vn "
        "bo fy ha ig lb mg mt oc om rw sa sd ti",
    )
)


@lru_cache(maxsize=4096)
def locale_named(name: str) -> str:
    """Return the BCP 47 tag that a name stands for, as `zh-CN` for `zh_cn` and `CN`, or ""."""
    lower = name.lower().replace("_", "-")
    language, *rest = lower.split("-")
    if len(language) in (2, 3) and language.isalpha() and f" {language} " in f" {_LANGUAGES} ":
        script = [rest.pop(0).title()] if rest and rest[0] in _SCRIPTS else []
        if not rest or (len(rest) == 1 and re.fullmatch("[a-z]{2}|419", rest[0])):
            return "-".join((language, *script, *map(str.upper, rest)))
    return _NICKNAMES.get(lower, "")


def language_of(locale: str) -> str:
    return locale.lower().replace("_", "-").partition("-")[0]


def has_other_meanings(name: str) -> bool:
    """Say whether a locale's name is often something else, as `id`, `it` and `cs` are."""
    return name.lower() in _DOUBTFUL


def is_unmistakable(name: str) -> bool:
    """Say whether a locale's name is hardly ever anything else, as `zh`, `ja` and `pt-BR` are."""
    is_well_formed = len(name) > 3 and name.replace("_", "-") == locale_named(name)
    return is_well_formed or language_of(name) in ("zh", "ja")


def spellings(locale: str) -> list[str]:
    """Return the names that a folder or a suffix for a locale is likely to have."""
    language = language_of(locale)
    tags = [locale, language, *(("en-US", "en-GB") if language == "en" else ())]
    names = (name for tag in tags for one in (tag, tag.lower()) for name in (one, one.replace("-", "_")))
    return list(dict.fromkeys(names))


def spelled_like(locale: str, model: str) -> str:
    """Return a tag in the letter case, and with the separator, of another locale's name."""
    if "_" in model:
        locale = locale.replace("-", "_")
    if model.isupper():
        return locale.upper()
    return locale.lower() if model.islower() and not model.isalpha() else locale
