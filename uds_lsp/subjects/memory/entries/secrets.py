"""Text that looks like a credential. Lessons are shared and committed, so none may hold one."""

import re
from collections.abc import Iterator

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.facts import Named
from uds_lsp.syntax.text import Span, with_line_ending

# Each starts with a literal, which the regex engine finds quickly in a large store.
_ISSUED = [
    (kind, re.compile(pattern, re.ASCII))
    for kind, pattern in (
        ("an AWS access key", r"A[KS]IA[A-Z0-9]{16}\b"),
        ("a GitHub token", r"gh[pousr]_[A-Za-z0-9]{30,}"),
        ("a GitHub token", r"github_pat_\w{30,}"),
        ("a GitLab token", r"glpat-[\w-]{20,}"),
        ("a Slack token", r"xox[abeprs]-\d[A-Za-z0-9-]{10,}"),
        ("a Slack webhook", r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}"),
        ("a Google API key", r"AIza[\w-]{35}"),
        ("a Stripe key", r"sk_(?:live|test)_[A-Za-z0-9]{16,}"),
        ("an API key", r"sk-(?=[\w-]{0,200}[A-Za-z0-9]{20})[\w-]{20,}"),
        ("an npm token", r"npm_[A-Za-z0-9]{36}"),
        ("a PyPI token", r"pypi-AgE[\w-]{40,}"),
        ("a Basic credential", r"Authorization: Basic [A-Za-z0-9+/]{16,}={0,2}"),
        ("an Azure storage key", r"AccountKey=[A-Za-z0-9+/]{40,}={0,2}"),
        ("a Hugging Face token", r"hf_[A-Za-z0-9]{34}"),
        ("a JSON Web Token", r"eyJ[\w-]{8,500}\.eyJ[\w-]{8,4000}\.[\w-]{16,}"),
        ("a private key", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?=[\s\\nr]{0,40}[\w+/]{16})"),
    )
]
_IN_URL = re.compile(r"://[^\s:/@]{1,100}:([^\s:/@]{4,200})@")
_ASSIGNED = re.compile(
    r"""(?:passw(?:or)?d|密碼|密码|secret|token|(?:api|access|private|secret)[_ -]?key)"""
    r"""\\?["']? {0,4}(?:[:=：]>?| is) {0,4}"""
    r"""\\?["']?([\w+/=!@#%^&~-]{8,200})(?![\w(\[]|\.\w)|bearer ([\w+/=.~-]{20,})"""
    r"""|mysql[^\n]{0,80} -p([\w+/=!@#%^&~-]{8,200})""",
    re.ASCII | re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"xxxx|\*\*\*|\.\.\.|your[-_]|changeme|redacted|placeholder|^[$<{%\[]", re.IGNORECASE
)
_USUAL = re.compile(r"(?i)(?:my|db)?[-_]?(?:pass(?:w(?:or)?d)?|secret|token|postgres|root|guest|admin|test)")


def secrets_in(text: str) -> list[Named]:
    found = {secret.span.end: secret for secret in (*_guessed(text), *_issued(text))}
    return sorted(found.values(), key=lambda secret: secret.span)


def storable(field: str, text: str) -> str:
    """A user's text as it will be saved, unless it must not be."""
    if found := secrets_in(text):
        raise UserError(
            f"`{field}` holds what looks like {found[0].name}, so nothing was saved. Take it out."
        )
    if re.search(r"[\ud800-\udfff]", text):
        raise UserError(f"`{field}` is not valid UTF-8, so nothing was saved.")
    return with_line_ending(text).strip()


def _issued(text: str) -> Iterator[Named]:
    for kind, pattern in _ISSUED:
        for found in pattern.finditer(text):
            before = text[max(0, found.start() - 2) : found.start()]
            starts_word = not (before[-1:].isascii() and before[-1:].isalnum()) or before[0] == "\\"
            if starts_word and not _PLACEHOLDER.search(found[0]):
                yield Named(kind, Span(*found.span()))


def _guessed(text: str) -> Iterator[Named]:
    for found in _IN_URL.finditer(text):
        if not (
            _PLACEHOLDER.search(found[1]) or _USUAL.fullmatch(found[1]) or re.fullmatch("[A-Z_]+", found[1])
        ):
            yield Named("a password in an address", Span(*found.span(1)))
    for found in _ASSIGNED.finditer(text):
        value = found[found.lastindex or 0]
        # A name such as `base64Token` or `OAUTH2_SECRET` has one run of digits. A random value has more.
        if len(re.findall(r"\d+|[!@#%^&]", value)) > 1 and re.search("[A-Za-z]", value):
            in_words = all(len(part) < 8 for part in re.split("[-_/]", value)) and len(value) < 32
            if not in_words and not _PLACEHOLDER.search(value):
                yield Named("a password or token", Span(*found.span(found.lastindex or 0)))
