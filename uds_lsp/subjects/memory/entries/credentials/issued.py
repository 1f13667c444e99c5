"""Tokens that show what they are by their own shape. `tools/generate_secret_rules.py` writes the table."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import msgspec
import regex

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.credentials.values import is_placeholder, is_random
from uds_lsp.subjects.memory.entries.facts import Named
from uds_lsp.syntax.text import Span

_LABEL_REACH = 80  # How far before a token a rule may look for its issuer's name.
_SHORTEST_UNKNOWN = 26  # The public ids of objects and requests have up to 24 random characters.
_UNKNOWN = "an API key"
_RUN = compiled(r"(?:\d{6,12}:)?[\w+/~.-]{18,}(?::[\da-f]{32})?(?:=[A-Z\d]{8}\b|={0,2})", re.ASCII)
_PIECE = compiled(r"[A-Za-z\d]{16,}")
_MIXED = compiled(r"(?=[^a-z]*[a-z])(?=[^A-Z]*[A-Z])\D*\d")
# What stands before a digest, a public key or encoded data.
_HARMLESS = compiled(
    r"(?i)(?:base64,|(?:sha-?\d+|md5|h1|hash|digest|checksum|integrity|nonce|etag|(?<![a-z])id|(?-i:Id)|cursor|fingerprint)\W{0,4}"
    r"|(?:ssh|ecdsa)-[\w-]+ |public[ _-]?key\W{0,4}|\$2[aby]\$\d\d\$|://\S*#!?)$"
)


class _Rule(msgspec.Struct, frozen=True):
    name: str
    keywords: list[str]
    pattern: str
    entropy: float
    allowed: list[str]


class _Table(msgspec.Struct, frozen=True):
    rules: list[_Rule]


def issued_in(text: str, around: Span) -> Iterator[Named]:
    """Yield the tokens at one stretch of text that has no spaces."""
    base = max(0, around.start - _LABEL_REACH)
    window = text[base : around.end + 1]
    for keyword in dict.fromkeys(_keywords().findall(window.lower(), overlapped=True)):
        for rule in _rules_for(keyword):
            for found in _compiled(rule.pattern).finditer(window):
                start, end = _secret_of(found)
                if base + end > around.start and _accepts(rule, window[start:end]):
                    yield Named(rule.name, Span(base + start, base + end))
    for run in _RUN.finditer(text, around.start, around.end):
        token = run[0].rstrip(".")
        before = text[max(0, run.start() - _LABEL_REACH) : run.start()]
        if (kind := _kind_of(token, before)) and not is_placeholder(token):
            yield Named(kind, Span(run.start(), run.start() + len(token)))


def _kind_of(run: str, before: str) -> str:
    """Return what a token that fits no rule seems to be, or "". Formats change, and new ones come."""
    if re.match(r"sha\d+-|0x|//|[\w.-]+\.[a-z]{2,6}/", run) or re.fullmatch(r"[\da-f:]+", run):
        return ""  # A digest, an address or a commit.
    start = _keywords().match(run.lower())
    if start and any(_is_drawn(piece, start[0]) for piece in _PIECE.findall(run, len(start[0]))):
        return _rules_for(start[0])[0].name if len(start[0]) > 3 else _UNKNOWN
    if _HARMLESS.search(before):
        return ""
    if re.fullmatch(r"(?!commit|sha|rev|git|msg|resp)(?:[a-z\d]{2,8}_)+[\da-f_]{40,}|[a-z\d]{40,80}", run):
        return _UNKNOWN if is_random(run) else ""
    body = re.sub(r"^(?:[a-z]+[_-])+", "", run)
    drawn = any(_MIXED.match(one) and is_random(one, _SHORTEST_UNKNOWN) for one in body.split("."))
    return _UNKNOWN if drawn else ""


def _is_drawn(piece: str, keyword: str) -> bool:
    """AWS's ids, all in capitals, have too few changes of case to tell by."""
    return is_random(piece) or (
        len(keyword) == 4 and len(piece) == 16 and piece.isupper() and not piece.isalpha()
    )


def _secret_of(found: regex.Match[str]) -> tuple[int, int]:
    """Return the first group that took part, as gitleaks does, unless it is a mere fragment."""
    spans = (found.span(number) for number in range(1, len(found.groups()) + 1))
    return next((span for span in spans if span[1] - span[0] > 12), found.span())


def _accepts(rule: _Rule, secret: str) -> bool:
    shares = (number / len(secret) for number in Counter(secret).values())
    return (
        -sum(share * math.log2(share) for share in shares) > rule.entropy
        and not is_placeholder(secret)
        and not re.fullmatch(r"[a-z]{1,15}(?:[-_.][a-z]{1,15})+|[A-Z]{1,15}(?:_[A-Z]{1,15})+", secret)
        and not any(_compiled(pattern).search(secret) for pattern in rule.allowed)
    )


@cache
def _rules() -> list[_Rule]:
    with open(os.path.join(os.path.dirname(__file__), "gitleaks.json"), "rb") as file:
        return msgspec.json.decode(file.read(), type=_Table).rules


@cache
def _keywords() -> regex.Pattern[str]:
    return regex.compile(r"\L<words>", words={word for rule in _rules() for word in rule.keywords})


@cache
def _rules_for(keyword: str) -> list[_Rule]:
    """A search gives only the longest keyword at a place, so the shorter ones in it count too."""
    return [rule for rule in _rules() if keyword.startswith(tuple(rule.keywords))]


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    """`regex` reads Go's flags in mid-pattern and its POSIX classes, which `re` does not."""
    return regex.compile(pattern, regex.ASCII)
