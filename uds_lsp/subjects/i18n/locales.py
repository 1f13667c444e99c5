"""Reading a BCP 47 language tag."""

from functools import lru_cache

SIMPLIFIED, TRADITIONAL = "Simplified", "Traditional"


def subtags(locale: str) -> list[str]:
    return locale.lower().replace("_", "-").split("-")


@lru_cache
def chinese_script(locale: str) -> str:
    """Return SIMPLIFIED or TRADITIONAL, or "" for other languages and for plain `zh`."""
    language, *rest = subtags(locale)
    if language != "zh" or not rest:
        return ""
    return SIMPLIFIED if rest[0] in ("hans", "cn", "sg", "my") else TRADITIONAL
