"""Reading a BCP 47 language tag."""

SIMPLIFIED, TRADITIONAL = "Simplified", "Traditional"


def subtags(locale: str) -> list[str]:
    return locale.lower().replace("_", "-").split("-")


def chinese_script(locale: str) -> str:
    """SIMPLIFIED or TRADITIONAL; "" for other languages and for plain `zh`."""
    language, *rest = subtags(locale)
    if language != "zh" or not rest:
        return ""
    return SIMPLIFIED if rest[0] in ("hans", "cn", "sg", "my") else TRADITIONAL
