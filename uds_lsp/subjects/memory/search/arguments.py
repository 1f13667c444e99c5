"""What the bad example hands to its trigger, and whether a match hands it the same kind of thing."""

import re

from uds_lsp.subjects.memory.search.code_text import CodeText
from uds_lsp.subjects.memory.store.triggers import tokens_of
from uds_lsp.syntax.text import Span

_FIXED = re.compile(
    r'[rbu]?"+|-?[\d.]+|(?i:true|false|none|null|nil|undefined)|\{\s*\}'
    r"|\[(?!\s*(?:\.\.\.|\*)|[\s\S]*\bfor\b)[\s\S]*\]"
)
_NAMED, _COMPARISON = re.compile(r"\w+\s*=(?![=>])"), re.compile(r"[=!]=|\s[<>]=?\s")
_REQUEST = re.compile(r"\breq(?:uest)?\.")
_OUTSIDE = re.compile(r"(?i)\breq\b|request|respon|\bres\b|param|query|header|body|input|form\b|argv|payload")
_OF_INPUT = re.compile(r"(?i)\b(?:input|request|query|param|user|untrusted|malformed)|[输輸]入|[请請]求")
_SQL = re.compile(r"(?i)\b(?:select|insert into|update \w+ set|delete from|where|order by|drop)\b")


class Arguments:
    def __init__(
        self, trigger: str, bad: CodeText, shown: Span | None, mended: list[str] | None, insight: str
    ) -> None:
        """`shown` is a trigger's place in the bad example, and `mended` has its arguments in the good one."""
        given = [one for one in (shown and bad.arguments(shown)) or () if not _NAMED.match(one)]
        self._count, first = len(given), given[0] if given else ""
        if shown and tokens_of(trigger) != tokens_of(bad.text[shown.start : shown.end]):
            self._count = min(1, self._count)  # Another trigger's function may take fewer.
        # Where the good example hands over the same, the fault is not in what that is.
        is_blamed = bool(first) and not (mended and mended[0] == first)
        self._needs_variable = is_blamed and not _FIXED.fullmatch(first)
        self._needs_comparison = is_blamed and bool(_COMPARISON.search(first)) and "=>" not in first
        self._needs_input = bool(_OF_INPUT.search(insight)) and any(map(_REQUEST.search, given))
        self._needs_sql = "SQL" in insight and bool(_SQL.search(bad.text)) and '"' in first

    def fit(self, code: CodeText, span: Span) -> bool:
        """Say whether the arguments at a match may have the fault."""
        if not self._count or (given := code.arguments(span)) is None:
            return True
        if len(given) < self._count and not any(one.startswith(("*", "...")) for one in given):
            return False  # It is another function of that name: `router.replace(path)`.
        if self._needs_variable and _FIXED.fullmatch(given[0]):
            return False
        if self._needs_comparison and not _COMPARISON.search(given[0]):
            return False
        if (
            self._needs_sql
            and '"' in given[0]
            and not _SQL.search(code.text, span.start, code.statement(span).end)
        ):
            return False
        return not self._needs_input or any(_is_from_outside(code, span, one) for one in given)


def _is_from_outside(code: CodeText, span: Span, argument: str) -> bool:
    """Say whether an argument names a request or the like, or was just set from one."""
    name = re.match(r"\w+", argument)
    return any(map(_OUTSIDE.search, [argument, *(code.values_of(name[0], span) if name else ())]))
