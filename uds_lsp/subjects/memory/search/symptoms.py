"""What makes a lesson's bad example bad, besides its trigger, and whether the code at a match has that."""

import re

from uds_lsp.subjects.memory.search.code_text import CodeText
from uds_lsp.subjects.memory.store.triggers import Matcher, tokens_of
from uds_lsp.syntax.text import Span

_COMPOSED = re.compile(r'"\$?\{|"\s*[+%]|\+\s*"|"\.format\b|\bf"|\b(?:Sprintf|format!?)\(')
_SWITCH = re.compile(r"""(?i)["']?\s*(?::|=(?!=))\s*(true|false|none|null|nil|0)\b""")
_OPENING = re.compile(r"""\s*(?:(?P<text>[a-z]{0,2}["'`])|(?P<pattern>/[^/*])|(?P<map>\{)|(?P<list>\[))""")
_PIECE = re.compile(r"[%\\][A-Za-z]|\b[A-Z]{2,}\b")
_ASYNCHRONOUS = frozenset(["async", "await"])
_FOR_SECRETS = re.compile(r"(?i)\bfor (?:\w+,? ){0,2}(?:token|password|secret|key|signature|security|crypto)")
_SECRETS = re.compile(r"(?i)token|passw|secret|api_?key|sign|nonce|salt|session|auth|otp|hmac")
_WARNING = re.compile(r"(?i)^(?:never|avoid|do not|don.t|\w+ing)\b|\b(?:blocks|slow|causes)\b|不要|避免|慢")
_INSIDE = r"(?i)(?<!not )\b(?:in|inside|within) (?:an? |the )?(?:\w+ )?"
# The blocks that a lesson may confine its harm to: how it says so, and how such a block begins.
_BLOCKS = (
    (
        rf"{_INSIDE}loops?\b(?<!event loop)|[循迴回][环環圈][中里裡内內]",
        r"(?i)\b(?:for|foreach|while|loop|do|until)\b|\.(?:each\w*|\w*map|times)\b",
    ),
    (rf"{_INSIDE}(?:async|coroutine)", r"\b(?:async|suspend)\b"),
    (rf"{_INSIDE}functions?\b", r"\b(?:def|func|function|fn|fun)\b|=>"),
    (r"(?i)\b(?:in|on) (?:an? )?(?:instance )?methods?\b", r"\bclass\b|\bimpl\b"),
    (rf"{_INSIDE}transactions?\b|(?:交易|事[务務])[中里裡内內]", r"(?i)transaction|atomic|\bbegin|\btr?x\b"),
)
_REACH = 300


class Symptoms:
    def __init__(
        self, trigger: str, triggers: tuple[str, ...], bad: CodeText, good: CodeText, prose: str
    ) -> None:
        own = first_in(bad, (trigger,))
        switch = _SWITCH.match(bad.text, own.end) if own else None
        self._switch = switch[1].lower() if switch else ""
        self._needs_secrets = bool(_FOR_SECRETS.search(prose))
        insight = prose.partition("\n")[0]
        self._blocks = [
            opening
            for saying, opening in _BLOCKS
            if re.search(saying, insight) and _is_harm_inside(opening, insight, bad)
        ]
        # A lesson has one example for all its triggers, so another one's call stands for this one's.
        shown = own or first_in(bad, triggers)
        arguments = (bad.arguments(shown) if shown else None) or []
        # The harm of `run(f"git {x}")` lies in how the text is put together.
        self._is_composed = bool(arguments and _COMPOSED.search(arguments[0]))
        # Of `run(x, shell=True, check=True)`, the fault is the option that the insight names.
        kept, blamed = _options(good.bare), set(tokens_of(insight))
        self._options = {one for one in _options(" ".join(arguments)) - kept if own and one[0] in blamed}
        self._literal = _first_literal(bad, own) if own and arguments else ""
        # The examples may differ only within a string, as `%v` does from `%w`.
        self._texts = set[str]()
        if own and not self._is_composed and (mended := first_in(good, (trigger,))):
            dropped = _quoted(bad, bad.statement(own)) - _quoted(good, good.statement(mended))
            self._texts = dropped.intersection(_PIECE.findall(insight)) if self._literal == "text" else set()
        said = not _ASYNCHRONOUS.isdisjoint(tokens_of(f"{prose} {good.bare}"))
        self._is_asynchronous = said and _is_asynchronous(arguments)

    def show(self, code: CodeText, span: Span) -> bool:
        """Say whether the code at a match may have the bad example's fault."""
        if self._switch and (switch := _SWITCH.match(code.text, span.end)):
            return switch[1].lower() == self._switch
        if self._needs_secrets and not _SECRETS.search(
            code.text, max(0, span.start - _REACH), code.statement(span).end
        ):
            return False
        around = "\n".join(code.enclosing_lines(code.statement(span))) if self._blocks else ""
        if not all(re.search(opening, around) for opening in self._blocks):
            return False
        if (arguments := code.arguments(span)) is None:
            return True
        if not arguments:
            return not self._literal and not self._options
        if self._options and self._options.isdisjoint(_options(" ".join(arguments))):
            return False
        if self._is_composed and not _is_composed(code, span, arguments[0]):
            return False
        if (
            self._texts
            and _first_literal(code, span)
            and self._texts.isdisjoint(_quoted(code, code.statement(span)))
        ):
            return False
        if self._literal and _first_literal(code, span) not in ("", self._literal):
            return False
        return not self._is_asynchronous or _is_asynchronous(arguments)


def _is_composed(code: CodeText, span: Span, argument: str) -> bool:
    """Say whether an argument is a text that is put together, there or where its variable is set."""
    if re.fullmatch(r"\w+", argument):
        return any(_COMPOSED.search(one) or one.startswith("+=") for one in code.values_of(argument, span))
    return bool(_COMPOSED.search(argument)) and not re.fullmatch(r'(?:[rbuRL@]{0,2}"++[\s+]*+)+', argument)


def _is_harm_inside(opening: str, insight: str, bad: CodeText) -> bool:
    """Say whether a block that a lesson names is where the harm is. In "do it in a loop" it is the remedy."""
    return bool(re.search(opening, bad.bare) or _WARNING.search(insight))


def first_in(example: CodeText, triggers: tuple[str, ...]) -> Span | None:
    """Return the first place in an example's code that has one of these triggers."""
    spans = (span for own in Matcher(frozenset(triggers)).matches(example.text).values() for span in own)
    return min((span for span in spans if example.part_at(span.start) == "code"), default=None)


def _first_literal(code: CodeText, span: Span) -> str:
    """Return the kind of literal that a call's first argument is, or "" if it is none."""
    found = _OPENING.match(code.text, code.bare.find("(", span.start) + 1)
    return found.lastgroup or "" if found else ""


def _quoted(code: CodeText, statement: Span) -> set[str]:
    """Return the placeholders and the words in capitals that a statement's strings hold."""
    pieces = _PIECE.finditer(code.text, statement.start, statement.end)
    return {found[0] for found in pieces if code.part_at(found.start()) == "string"}


def _options(code: str) -> set[tuple[str, ...]]:
    """Return the names and values of the options that some code turns on or off."""
    return set(re.findall(r"(\w++)\s*[:=]\s*(true|false)\b", code.lower()))


def _is_asynchronous(arguments: list[str]) -> bool:
    return any(re.match(r"(?:\([^()]*\)\s*=>\s*|\w+\s*=>\s*)?(?:async|await)\b", one) for one in arguments)
