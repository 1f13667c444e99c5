"""Tell a secret value from a placeholder, a name in code and an ordinary word."""

import re
from binascii import a2b_base64

from uds_lsp.base.patterns import compiled

_PLACEHOLDER = compiled(
    r"""(?ix) x{4} | \*{3} | \.{3} | your[-_ ]?[a-z]{2} | [-_]here$ | change[-_]?(?:me|it|this)
    | replace[-_]?me | redacted | placeholder | (?:^|[-_])(?:example|dummy|sample|fake)(?:[-_]|$) | example$
    | ^[<{\[(] | ^\$[{(] | ^[#$%]\{ | ^%\w+%$ | ^%\( | ^(.)\1*$"""
)
# A variable, a constant, a path, an address or an option.
_REFERENCE = compiled(
    r"""(?x) [$@:](?:env:)?(?:[A-Z_]+\d*|[a-z_][a-zA-Z_]*\d?)(?:[._/]\w+)* | [A-Z][A-Z\d]*(?:_[A-Z\d]+)+
    | (?:~|\.\.?|[A-Z]:)?[/\\][a-z.][a-z_-]+(?:[/\\].*)? | [a-z]+://.* | --?[a-z][a-z-]*(?:=.*)?
    | (?:arn|env|file|vault):.* | [\w.+-]+@[a-z][\w-]*(?:\.[a-z]+)+ | [\d.]+:[\d:.]+
    | \d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?"""
)
_CODE = compiled(r"[!&*]?([A-Za-z_$][\w$]*)(?:[(\[<]|(?:[?!]?\.|::|->)[A-Za-z_])")
# What manuals put in a password's place, and what forms and schemas say about one.
_USUAL = compiled(
    r"""(?ix) [a-z_-]*(?:pass(?:w(?:or)?d)?|pwd|secret|token|key)s?(?:[_-][a-z_-]*)?
    | postgres(?:ql)? | mysql | redis | root | guest | admin | user(?:name)? | test(?:ing)?
    | required(?:\|.*)? | optional | string | hashed | encrypted | undefined | incorrect
    | anything | something | whatever | \w*(?:passwort|kennwort|contraseña|senha|пароль)"""
)
_TERM = compiled(
    r"""(?ix) (?:sha|md|aes|rsa|base|utf|oauth|argon|pbkdf|[hrep]s|ed|[xp]|rfc|pkcs|tls|ipv|u?int|float|ssh
    | https?|fido|ntlmv|varchar|cve|iso|log|python|win|ec|bip)[-_#]?\d+(?:id|[a-z]\b)?
    | (?<![a-z\d])(?:[a-z]\d+[a-z]?|2fa|\d+[a-z]{1,5})(?![a-z\d]) | (?-i:V\d)"""
)
_PART = compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_UNSPEAKABLE = compiled(r"(?i)^[^aeiouy]*$|[^aeiouy]{5}|^[^aeiouy]{4}|q[^ul]|[jvxz]{2}")


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value))


def stands_for_one(value: str) -> bool:
    """Say whether a value is a placeholder, or code or a name that leads to the secret."""
    code = _CODE.match(value)
    is_code = code is not None and (len(code[1]) < 4 or not is_random(code[1])) and not is_random(value, 16)
    return is_code or is_placeholder(value) or bool(_REFERENCE.fullmatch(value))


def is_random(value: str, shortest: int = 0) -> bool:
    """Say whether a machine drew this value: it changes between cases and digits, and has few words."""
    parts = _PART.findall(value)
    size = sum(map(len, parts))
    if len(value) < shortest or not size or all(map(str.isdigit, parts)):
        return False
    in_words = sum(
        len(one) for one in parts if len(one) > 2 and one.isalpha() and not _UNSPEAKABLE.search(one)
    )
    changes = len(parts) - len(re.findall(r"[A-Za-z\d]+", value))  # Those at a hyphen do not count.
    has_few_words = in_words < size * 0.7 or sum(map(str.isdigit, parts)) > 3
    return changes * 7 >= size and changes > 1 and has_few_words


def is_password(value: str) -> bool:
    """Say whether a value has the look of a password, which is enough where prose might stand too."""
    if len(value) < 6 or stands_for_one(value):
        return False
    if is_random(value, 10):
        return True
    words = re.split(r"[-_/.:=|+]", _TERM.sub("", value))
    if len(words) > 1 and all(word.isalpha() or word.isdigit() or not word for word in words):
        return False  # Such as `TASK-0042` or `min-8-chars`.
    rest = "".join(words)
    return bool(re.search("[A-Za-z]", rest) and re.search(r"\d|\w[!@#$%^&*]+\w", rest))


def could_be_password(value: str, shortest: int) -> bool:
    """Say whether a value is no stand-in, which is enough where only a password can stand."""
    if is_password(value):
        return True
    return (
        len(value) >= (max(shortest, 6) if value.isdigit() else shortest)
        and not (stands_for_one(value) or _USUAL.fullmatch(value) or _TERM.fullmatch(value))
        and not re.fullmatch(r"[A-Z_]+|[\W_]+", value)
    )


def is_words_and_number(value: str) -> bool:
    """Say whether a value is like `blue-tiger-42`, which is a password where a label says so."""
    has_form = re.fullmatch(r"(?:[A-Za-z][a-z]{2,20}[-_]){1,6}\d{2,8}[!#]?", value)
    return bool(has_form) and not (is_placeholder(value) or _TERM.fullmatch(value))


def is_set_password(value: str) -> bool:
    """Say whether the whole value of a variable such as `DB_PASSWORD` is one. Any mark may be part of it."""
    if " " in value:  # A phrase that speaks of a password stands for one.
        return not any(stands_for_one(word) or _USUAL.fullmatch(word) for word in (value, *value.split()))
    if not re.search(r"[)\]}>]", value):  # A bracket that never closes makes no placeholder.
        value = value.lstrip("([{<")
    if re.fullmatch(r"[A-Z][a-z]+(?:\.[A-Za-z]+)+\d{2,}\W?", value):  # No name in code ends like this.
        return not is_placeholder(value)
    return could_be_password(value.rstrip(".:?)]}\\"), 8)


def is_encoded_login(value: str) -> bool:
    """Say whether a value is `user:password` in Base64, as HTTP's Basic scheme sends it."""
    try:
        login = re.fullmatch(r"[\w.@+-]+:([!-~]+)", a2b_base64(value + "==").decode())
    except ValueError:
        return False
    return login is not None and could_be_password(login[1], 4)
