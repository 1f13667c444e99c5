"""Secrets that only their place shows: after a label, in an address, in a command or in a key's block.

The patterns run on the text in lower case, which is much quicker than ignoring case.
"""

import re
from collections.abc import Iterator

from uds_lsp.subjects.memory.entries.credentials import values
from uds_lsp.subjects.memory.entries.facts import Named
from uds_lsp.syntax.text import Span

_PASSWORD_LABEL = (
    "pass(?:wor[dt]|wd|phrase|code)?|pwd?|psk|masterauth|密[碼码]|口令|パスワード|비밀번호"
    "|kennwort|wachtwoord|contraseña|senha|mot de passe|hasło|пароль"
)
_KEY_LABEL = (
    "secret|token|key|auth(?:orization)?|cred(?:ential)?s?|sig(?:nature)?|sess(?:ion)?_?(?:id)?|bearer|basic"
    "|_pat|sid(?==)|salt|授[權权][碼码]|[金密秘私][鑰钥]|令牌|權杖|憑證|凭证"
)
# How those start. Looking for each as plain text is ten times quicker than one search for the patterns.
_STEMS = (
    *("pass", "pw", "psk", "secret", "token", "key", "auth", "cred", "sig", "sess", "bearer", "basic"),
    *("salt", "_pat", "sid=", "masterauth", "kennwort", "wachtwoord", "contraseña", "senha", "mot de"),
    *("hasło", "пароль", *"密口パ비金秘私令權憑凭授"),
)
_LETTERS = r"\u00c0-\u04ff"  # Latin, Greek and Cyrillic. Other scripts follow a value with no space.
_BARE = rf"(?:(?!&\w+=|</)[!#-&(-+\--:<-_a-~{_LETTERS}])"  # No space, quote, comma or semicolon.
# One of those marks is part of a value if more of it follows, and not the next setting.
_UNBROKEN = rf"(?:{_BARE}|(?:[,;]|'{{1,2}})(?![\w -]{{1,30}}=)(?=[A-Za-z\d]))"
_CLOSERS = ".:?)]}>\\"  # At the end of a value, these belong to the text around it.
_JUDGED = 100  # The start of a longer value is enough to judge it by.
_VALUE = (
    r"""(?:(?P<quote>["'`]{1,2}|[“‘「]|(?<=pwd=)\{)(?P<quoted>[ -~\u00c0-\u04ff]{4,200}?)"""
    r"""(?:(?P=quote)|[”’」]|\}(?=;))(?!\w)"""
    rf"""|["'`]{{0,2}}(?P<bare>{_BARE}{{4,{_JUDGED}}}))"""
)
_GAP = r"(?:[ \t]{0,40}\r?\n[ \t])?[ \t]{0,40}"  # YAML may fold a line at any space.
_STAGE = r"(?:[.-]?(?:prod(?:uction)?|staging|dev|test|live|admin|db|old|new|value))?"  # `passwordProd`
_TYPE = r":? ?&?(?:str|string)\??|\[\d{0,4}\]"
# What a language puts between the sign and the text: a tag, a block's header or a string's prefix.
_OPENER = r"""(?:!!str |[|>][+-]?\r?\n\s{1,80}|[bru@](?=["']))?"""
_LABELLED = (
    rf"""(?:(?P<password>{_PASSWORD_LABEL})|(?P<key>{_KEY_LABEL})){_STAGE}(?![a-z])"""
    rf"""(?P<suffix>(?:_[a-z\d]{{1,12}}){{1,2}}|\d)?"""
    rf"""(?:(?:["'`\]*]{{1,3}}|{_TYPE}| ?\([\w -]{{1,20}}\))?[ \t]{{0,40}}"""
    rf"""(?P<sign>[:?]=|[=-]>|=(?!=)|:(?!:)|[：＝]|(?:\|\||\?\?)(?= ?["']))(?:\*\*)?{_GAP}{_OPENER}"""
    r"""|(?P<markup>>(?:<!\[cdata\[)?|\*{0,2} ?\| """
    r"""|["']?,?\s{1,40}"?value"?[=:] ?|["'], ?(?=["'])|\((?=["']))"""
    rf"""|(?P<verb>(?: (?:for|of|on) [\w .@-]{{1,40}}?)?\s{{1,40}}(?:is|was|to)(?: now| still| set to)?:?\s"""
    rf"""|[^\x00-\x7f]{{0,4}}?[是為为成][:：]?){_GAP}"""
    rf"""|(?:(?=\s)|(?<![ -~])){_GAP})(?:(?:token|bearer|basic|bot|key|apikey) )?{_VALUE}"""
)
# With these around it, a label names something public, or something about the secret.
_OTHER_BEFORE = (
    r"(?:by|com|sur|tres|mon|hot|(?:cache|idempotency|primary|foreign|public|partition|page)[ _-]?)$"
)
_OTHER_SUFFIX = (
    r"_(?:id|file|path|dir|ur[il]|name|hash|type|field|length|policy|pattern|regex|count|rate)s?\b"
)
_LINE = r"(?:[^\n]|(?<=\\)\n){0,200}?"
_ACCOUNT = r"(?: (?:as|with|is|are))?[:： ]{1,2}[\w.@-]{2,60}(?: / |[/:](?!/))"
# The words of which the text must hold one, what stands before the password, and whether only one can.
_COMMANDS = (
    (
        ("curl",),
        r"""curl\b[\s\S]{0,300}?\s(?:-[a-z]{0,5}u|--(?:proxy-)?user)[ =]?["']{0,2}[\w.@+/${}-]*:""",
        True,
    ),
    (("mysql", "mariadb"), rf"(?:mysql|mariadb){_LINE} -p", True),
    (("sshpass",), r"sshpass -p ?", True),
    (("login", "mongo", "sqlcmd", "zip"), rf"(?:login|mongo|sqlcmd|zip){_LINE} -p ", False),
    (("7z", "rar "), rf"(?:7za?|rar) {_LINE}-p", False),
    (("http ", "https "), rf"https? {_LINE}(?:-a|--auth)[ =][\w.@-]+:", False),
    (("lftp",), rf"lftp{_LINE} -u [\w.@-]+,", True),
    (("/user:",), r"/user:\S{1,80} ", False),
    ((":5432:",), r":5432:[\w*-]+:[\w.@-]+:", True),
    (("redis-cli",), rf"redis-cli{_LINE} -a ", True),
    (("ldap",), rf"ldap{_LINE} -w ", False),
    (("htpasswd",), r"htpasswd -\w*b\w* \S+ \S+ ", False),
    (("smbclient",), rf"smbclient{_LINE} -u ?[\w\\/.-]+%", True),
    (
        ("login", "log in", "cred", "帳", "账"),
        rf"(?:log ?in|credentials?|creds|[帳账][號号密]){_ACCOUNT}",
        False,
    ),
    (("identified",), r"identified (?:with \w+ )?by (?=['\"])", True),
    (("identified",), r"identified by ", False),
    # A setting that has its name in one place and its value in another, as in Terraform or a cloud's store.
    (
        ("default", "value", "-string"),
        r"""(?:password|passwd|secret)"""
        r"""(?:["']{1,2}(?: ?\{)?[^{}]{0,200}?\s(?:value|default) {0,40}= ?(?=["'])"""
        rf"""|["']?(?= ){_LINE}--(?:value|secret-string)[ =])""",
        False,
    ),
    (("user ", "role "), rf"(?:create|alter) (?:user|role) {_LINE} password (?=')", True),
    (
        ("login(", "credential", "connect"),
        r"""(?:login|credentials?|connect(?:ion)?)\([^()\n]{0,200}?["'][\w.@-]+["']{1,2}, ?(?=["'])""",
        False,
    ),
    (("auth",), r"""auth ?[=(] ?[(\[]?["']{1,2}[\w.@-]+["']{1,2}, ?(?=["'])""", True),
    (
        ("| sudo -s", "-stdin", "chpasswd"),
        r"echo (?:-n )?(?=\S+ \| (?:sudo -s|chpasswd|.{0,80}-stdin))",
        False,
    ),
)
_IN_ADDRESS = (
    r"://(?P<user>[^\s:/@]{0,200})(?::(?P<password>[^\s/]{1,200}|(?!\d*/)[\w+=/]{8,200}))?@(?=[\w\[$<{])"
)
# Without a scheme: the data sources of Go's MySQL driver and of Oracle, a host and port, and curl's user.
_BARE_PAIRS = (
    ("@tcp(", r"\w:([^\s:]{4,100})@tcp\("),
    ("@", r":(?<=\w:)([^\s:/@]{6,100})@[a-z\d][\w.-]{0,100}:\d{2,5}\b"),
    ("sqlplus", r"sqlplus (?:-\w )?\w+/([^\s@]{4,100})"),
    ("jdbc:oracle", r"jdbc:oracle:\w+:\w+/([^\s@]{4,100})@"),
    ("curl", r"""\s(?:-u|--user) ["']?([\w-]{20,200}):(?:[\s"']|x\b|$)"""),
)
# On a line with one of these, a word needs no label if its look and its quotes or place leave little doubt.
_CUES = ("password", "passwd", "credential", "login", "securestring", "user:", " -a ", "密碼", "密码")
_NEAR_CUE = (
    r"""(?<![^\s"'(,:：])(?=\S{0,40}[a-z])(?=\S{0,40}\d)(?:[A-Z][A-Za-z\d]{3,30}(?![@#]\d+\b)[!@#$%^&*][\w!@#$%^&*]{0,20}"""
    r"""|(?<=["'])[A-Z][a-z]{3,20}\d{2,8}(?=["'])|\w{8,40}(?= (?:as|is) (?:the|my|our|a) password))"""
    r"""(?![^\s"'),;.，。])"""
)
_CUE_REACH = 80
# After a variable's name and a tight `=`, all up to the closing quote or the next space is its value.
_VARIABLE_ENDS = ("PASSWORD=", "PASSWD=", "PASSPHRASE=", "_PASS=", "_PWD=", "_SECRET=")
_VARIABLE = (
    f"(?:{'|'.join(_VARIABLE_ENDS)})"
    rf"""(?:(?P<quote>["']{{1,2}})(?P<quoted>\w[ !#-&(-~{_LETTERS}]{{7,200}})(?P=quote)(?!\w)"""
    rf"|(?P<bare>{_UNBROKEN}{{8,{_JUDGED}}}))"
)
_BASIC = r"(?i:basic) ([A-Za-z\d+/]{8,200}={0,2})"
_WEBHOOK = r"(?:hooks\.[a-z.]+/[a-z]+|/webhooks?|/hook)/([\w/-]{20,300})"
_PRIVATE_KEY = (
    r"-----begin [a-z\d ]{0,30}private key(?: block)?-----(?:\s+[a-z-]+: [^\n]*)*"
    r"""(?:[\s"',]*[a-z\d+/]{16,}=*)+(?:(?:\s+[a-z\d+/=]+){0,2}\s*-----end [a-z\d ]{0,50}-----)?"""
)


def placed_in(text: str) -> Iterator[Named]:
    lower = text.replace("İ", "I").lower()  # That one letter would become two, and shift the offsets.
    if "private key" in lower:
        yield from (Named("a private key", Span(*found.span())) for found in re.finditer(_PRIVATE_KEY, lower))
    if "://" in lower:
        yield from _in_addresses(text, lower)
    for word, pattern in _BARE_PAIRS:
        for found in re.finditer(pattern, lower) if word in lower else ():
            if values.is_password(text[found.start(1) : found.end(1)]):
                yield Named("a password", Span(*found.span(1)))
    for words, pattern, certain in _COMMANDS:
        for found in re.finditer(pattern + _VALUE, lower) if any(word in lower for word in words) else ():
            span, value = _value_of(text, found)
            if values.could_be_password(value, 4) if certain else values.is_password(value):
                yield Named("a password", _whole(text, span))
    yield from _after_labels(text, lower)
    yield from _near_cues(text, lower)
    for found in re.finditer(_VARIABLE, text) if any(end in text for end in _VARIABLE_ENDS) else ():
        span, value = _value_of(text, found)
        if values.is_set_password(found["bare"] or value):
            yield Named("a password", _whole(text, span))
    for found in re.finditer(_BASIC, text) if "basic " in lower else ():
        if values.is_encoded_login(found[1]):
            yield Named("a password", Span(*found.span(1)))


def _near_cues(text: str, lower: str) -> Iterator[Named]:
    reached = 0
    for at in sorted(found for cue in _CUES for found in _places(lower, cue)):
        start = max(reached, at - _CUE_REACH, text.rfind("\n", max(0, at - _CUE_REACH), at) + 1)
        line_end = text.find("\n", at, at + 2 * _CUE_REACH)
        end = line_end if line_end >= 0 else at + 2 * _CUE_REACH
        for found in re.compile(_NEAR_CUE).finditer(text, start, end):
            if found.start() <= at + _CUE_REACH and values.is_password(found[0]):
                reached = found.end()
                yield Named("a password", Span(*found.span()))


def _after_labels(text: str, lower: str) -> Iterator[Named]:
    """One label's value may hold the next, as in `auth: password=...`, so each is tried by itself."""
    starts = sorted(found for stem in _STEMS for found in _places(lower, stem))
    if not starts:
        return
    labelled, reached = re.compile(_LABELLED), 0
    for start in starts:
        if start >= reached and (found := labelled.match(lower, start)):
            span, value = _value_of(text, found)
            if _is_secret(text, found, found["password"] or found["key"], value):
                span = _whole(text, span)
                reached = span.end
                yield Named("a password" if found["password"] else "a key or token", span)


def _places(text: str, word: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        yield at


def _value_of(text: str, found: re.Match[str]) -> tuple[Span, str]:
    start, end = found.span("quoted" if found["quoted"] else "bare")
    value = text[start:end] if found["quoted"] else text[start:end].rstrip(_CLOSERS)
    return Span(start, start + len(value)), value


def _whole(text: str, judged: Span) -> Span:
    """Return a secret's span with the rest of it, since a value is judged by its start."""
    rest = re.compile(_UNBROKEN + "+").match(text, judged.end)
    return Span(judged.start, judged.end + len(rest[0].rstrip(_CLOSERS) if rest else ""))


def _is_secret(text: str, found: re.Match[str], label: str, value: str) -> bool:
    before = found.string[max(0, found.start() - 20) : found.start()]
    if re.search(_OTHER_BEFORE, before) or re.search(_OTHER_SUFFIX, found["suffix"] or ""):
        return False
    if re.fullmatch(r"[\w-]+:", found["bare"] or "") and "\n" in found[0]:
        return False  # The next key of a YAML map.
    if " " in value:
        return label == "passphrase" and bool(found["sign"]) and not values.is_placeholder(value)
    stated = bool(found["sign"] or found["markup"] or found["verb"])
    literal = _is_literal(text, found)
    if found["password"]:
        if literal and len(label) > 2 and (label != "pass" or before.endswith("_")):
            return values.could_be_password(value, 8)
        if found["sign"] and len(label) > 4 and values.is_words_and_number(value):
            return True
        return values.is_password(value) or (stated and value.isdigit() and len(value) >= 6)
    if values.stands_for_one(value):
        return False
    is_named_key = label == "key" and re.search(r"(?:api|access|secret|private|master|app)[ _-]?$", before)
    if stated and (is_named_key or label in ("secret", "token") or not label.isascii()):
        if label == "secret" and literal and before.endswith("_"):
            return values.could_be_password(value, 12)
        return len(value) >= 8 and values.is_password(value)
    if stated and label.startswith("cred"):
        return values.is_password(value)
    return values.is_random(value, 16) and bool(re.fullmatch(r"[\w+/=%.~:-]+", value))


def _is_literal(text: str, found: re.Match[str]) -> bool:
    """Say whether the syntax rules out prose and code, as in a string or in `NAME=value`."""
    if found["suffix"] or not found["sign"]:
        return False
    if found["quote"]:
        return found["quote"] not in "`{"
    is_tight = found["sign"] == "=" and " " not in found[0]
    around = text[max(0, found.start() - 2) : found.start()] + text[found.end() : found.end() + 1]
    return is_tight and (text[found.start() : found.start() + 3].isupper() or ";" in around or "--" in around)


def _in_addresses(text: str, lower: str) -> Iterator[Named]:
    for found in re.finditer(_IN_ADDRESS, lower):
        user, password = (Span(*found.span(name)) for name in ("user", "password"))
        if found["password"] and values.could_be_password(text[password.start : password.end], 4):
            yield Named("a password in an address", password)
        if values.is_random(name := text[user.start : user.end], 20) and not values.stands_for_one(name):
            yield Named("a token in an address", user)
    for found in re.finditer(_WEBHOOK, lower) if "hook" in lower else ():
        path = text[found.start(1) : found.end(1)]
        if values.is_random(path.rpartition("/")[2], 20) and not values.is_placeholder(path):
            yield Named("a webhook's secret address", Span(*found.span(1)))
