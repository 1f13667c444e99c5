"""Whether the result of an asynchronous call is lost. Where it is handed on, another place may await it."""

import re

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.hints.code_text import CodeText
from uds_lsp.subjects.memory.hints.site import Site
from uds_lsp.syntax.text import Span

_TEST = r"\b(?:if|elif|while|assert)\b[\s(!]*(?:not )?"
# What may stand before a call in its statement.
_BARE = compiled(r"\s*[\w.$]*")
_TESTED = compiled(rf"[\s}}]*(?:else )?{_TEST}[\w.$]*")
_KEPT = compiled(r"\s*(?:(?:const|let|var) )?(\w+) ?= ?[\w.$]*")
_HANDED_ON = compiled(r"\bawait\b|\.(?:then|catch|finally)\b")
_GOES_ON = compiled(r"(?:=>?|&&|\|\||[\\?,(\[]|[=(,]\s*\{|\breturn\s*\{)\s*$")  # The line above does.
_DECLARED = compiled(r"\)\s*[:{]")


def is_unawaited(code: CodeText, span: Span) -> bool:
    """Say whether a call's result is dropped, or is tested as it is."""
    site, start = Site(code, span), code.statement(span).start
    lead = code.bare[start : span.start]
    if _HANDED_ON.search(site.statement) or _GOES_ON.search(code.bare[max(0, start - 200) : start]):
        return False
    if kept := _KEPT.fullmatch(lead):
        uses = re.findall(rf"({_TEST})?\b{kept[1]}\b(?![.(])|\b{kept[1]}\b", site.later)
        return bool(uses) and all(uses)
    return bool(_TESTED.fullmatch(lead) or (_BARE.fullmatch(lead) and not _DECLARED.search(site.statement)))
