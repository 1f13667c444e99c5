"""What a lesson's words claim: that any use of a name is wrong, or that the harm has a condition."""

import re
from collections.abc import Iterator

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.hints import traits
from uds_lsp.subjects.memory.hints.breadth import COMMON
from uds_lsp.subjects.memory.hints.traits import Sign

# The trigger of such a lesson may as well be the right way.
_ADVICE_ONLY = ("pattern", "mental-model", "debugging-strategy", "tool-usage")
# What stands before and behind a name that the lesson rules out.
_REPLACE = r"replaced?|instead of|rather than"
_BAN_BEFORE = compiled(
    rf"(?:\b(?P<replace>{_REPLACE})|\bavoid|\b(?:never|not|don.t|stop|no longer) (?:us|call|import)\w*"
    r"|禁[止用]|不要|避免|[别別])\s*(?:using|calling|使?用|[调調]用)?[\s`]*[a-z_.$]*$"
)
_BAN_BEHIND = compiled(
    r"[()`]*(?: (?:and|or) \S+)? (?:(?:is|are|was|gives?|returns?) (?:an? )?|has been )"
    r"(?:deprecated|legacy|obsolete|removed|banned|forbidden|unsafe|insecure|broken|naive)\b"
    r"|[()` ]*已?[经經]?被?(?:[弃棄]用|[废廢][弃棄]|[过過][时時]|不安全)"
)
# In "avoid useEffect chains" and "never call get without a key", the name is only part of what is ruled out.
_PART_OF_MORE = compiled(
    r"[()`]* (?!(?:and|or|because|since|so|directly|here|it|by|with|for|on|in|to|from|as)\b)[a-z]"
)
_MAX_MENTIONS = 5
_FIRST_WORDS = compiled(r"(?:using |calling |leaving )?`?[\w.]*")
_PREPOSITION = r"(?:for|on|in|inside|within|with|from|of|over|to|into|as)"
# A phrase right behind the name says which uses are meant, as in "`panic` in a goroutine".
_ATTACHED = compiled(
    rf"[^\s,;:]* (?:calls? |\w+(?:ing|ed) |left |is \w+ )?(?:{_PREPOSITION}|when|before|after|while) "
    rf"(?!new code|\w* ?\d)((?:[^\s,;:]+ ?){{1,3}})"
)
_EMPTY_WORDS = traits.stems(f"{' '.join(COMMON)} every each that this their your code")
_SIZE = compiled(rf"(?:^|\b{_PREPOSITION} )(?:an? |very )*(?:large|huge|big|unbounded|many|hot)\b|大量")
_LACKING = compiled(
    r"(?m)\b(?:without|(?:has|have|with) no|omit\w*|forg[eo]t\w*|unless|needs|requires)\b"
    r"|(?:^|; )(?:always|missing|no)\b|[没沒未][有设設传傳加指]|不[带帶设設传傳加]|必[须須]"
)
_ADVISING = compiled(r"(?m)(?:^|[;:,] |\bor |\bwe )(?:always )?(?:use|prefer|call|add) `?([\w.]*\w)")
_INSIDE = r"(?<!not )\b(?:in|inside|within|on) (?:an? |the )?(?:\w+ )?"
# How an insight says that the harm is inside a block.
_BLOCKS = {
    "loop": rf"{_INSIDE}loops?\b(?<!event loop)|n\+1|[循迴回][环環圈][中里裡内內]",
    "async": rf"{_INSIDE}(?:async|coroutine)",
    "transaction": rf"{_INSIDE}transactions?\b|(?:交易|事[务務])[中里裡内內]",
    "function": rf"{_INSIDE}functions?\b",
    "method": rf"{_INSIDE}methods?\b",
    "request": rf"{_INSIDE}(?:handlers?|views?|routes?|endpoints?|request (?:path|code))\b",
    "component": r"\b(?:un)?mount|^(?=.*\bleak).*\b(?:effect|component)",
}
_TELLING_BLOCKS = ("loop", "async", "transaction")  # Most code is in one of the others.
_IMPERATIVE = compiled(r"(?:always|retry|use|do|run|wrap|put|keep|call|poll|check)\b(?! not)")
_SUBJECTS = {
    "secret": r"\b(?:token|password|secret|signature|api key)s?\b|\bfor security|crypto"
    r"|密[码碼钥鑰]|令牌|金鑰",
    "money": r"\b(?:money|monetary|prices?|currency|cents?|invoices?)\b|金[额額]|[价價]格",
}
# How an insight, with its trigger on a line below, names a well-known fault.
_KNOWN = {
    r"(?:\bbare `?|裸.{0,3})except|except:.*\nexcept$": Sign(traits.shapes, {"bare"}),
    r"shell ?= ?true": Sign(traits.options, {"shell=true"}),
    r"(?:async|await|异步|非同步).*\n\.?foreach": Sign(traits.contents, {"callback"}),
    r"default (?:arg|param)|mutable default|[預预默][設设认認][參参引]"
    r"|default.*\ndef\b|\n= ?(?:\[\]|\{\})": Sign(traits.shapes, {"mutable"}),
}
# How an insight says what a bad example would show. The first that fits counts.
_FAULTS = {
    r"\basync (?:callback|function)s?\b|(?:异|非同)步回[调呼]": Sign(traits.contents, {"callback"}),
    r"interpolat|concatenat|f-string|string format|inject|xss|拼接|注入": Sign(
        traits.contents, {"composed", "request"}
    ),
    r"\buser.?(?:s )?(?:input|supplied|controlled|provided)|untrusted|\b(?:request|query) (?:body|data|param)"
    r"|from the (?:user|request|client)|(?:用[户戶]|使用者)[输輸]入": Sign(traits.contents, {"request"}),
}
_SWITCH = compiled(r"(?<!without )(?<!pass )(?<!set )(?<!needs )(?<!use )\b(\w+) ?[=:] ?(true|false)\b")
_SWALLOWING = compiled(r"^(?!.*\bbare\b).*(?:swallow|\bhid|silen|\bempty|吞|\bexception\W*$)")
ONLY_OF_TESTS = compiled(r"\b(?:makes?|in) (?:\w+ )?tests\b|^tests\b|\bflaky tests?\b|[测測][试試][中里裡]")
NOT_OF_SCRIPTS = compiled(r"\b(?:library|production|server|application) code\b|\bin production\b")


class Claim:
    """What a lesson says of one of its triggers."""

    def __init__(self, trigger: str, entry: Entry) -> None:
        self._trigger, self._insight = trigger.lower(), entry.insight.lower()
        fault = f"{self._insight}\n{entry.anti_pattern.lower()}"
        *owners, name = re.findall(r"[^\W\d]\w*", self._trigger) or [self._trigger]
        names = {one.removesuffix("s") for one in (*owners, name) if one == name or one not in COMMON}
        named = [one.span() for one in re.finditer(r"(?a)\w+", fault) if one[0].removesuffix("s") in names]
        mentions = [(fault[:start], fault[end:]) for start, end in named[:_MAX_MENTIONS]]
        bans = [one for one in mentions if _is_ban(*one)]
        before, behind = [*bans, *mentions, ("\n", "")][0]
        ban, attached = _BAN_BEFORE.search(before[-80:]), _ATTACHED.match(behind)
        self.bans = bool(bans)
        self.frowns = entry.category == "anti-pattern" and bool(_FIRST_WORDS.fullmatch(before))
        self.frowns &= not behind.lstrip("()` ").startswith("without")
        self.warns = self.bans or bool(entry.bad or entry.anti_pattern) or entry.category not in _ADVICE_ONLY
        # The words of a condition that we have no name for, or None if there is no condition.
        self.condition = (
            traits.stems(attached[1]) - traits.stems(trigger) - _EMPTY_WORDS
            if attached and not (ban and ban["replace"])
            else None
        )
        self.is_about_size = bool(_SIZE.search(self._insight))
        self.names_files = bool(ONLY_OF_TESTS.search(self._insight) or NOT_OF_SCRIPTS.search(self._insight))
        prose = f"{fault}\n{entry.resolution.lower()}"
        self.blames_a_lack = bool(_LACKING.search(fault) or entry.resolution.startswith("Always"))
        advised = [one.rpartition(".")[2] for one in _ADVISING.findall(prose)]
        self.advises_it = name in advised and not self.bans
        self.advises_another = bool(advised) or "改用" in prose
        # `NewRequestWithContext` is made to take the place of `NewRequest`.
        self.has_successor = any(name in one and name != one for one in advised)

    def settings(self, shown: set[str]) -> Iterator[Sign]:
        """Yield the blocks and subjects that the harm depends on. `shown` is the bad example's blocks."""
        for block, saying in _BLOCKS.items():
            # In "retry in a loop" the block is the remedy.
            if re.search(saying, self._insight) and (block in shown or not _IMPERATIVE.match(self._insight)):
                is_head = re.match(traits.BLOCKS[block], self._trigger)  # A loop in a loop is not the fault.
                yield Sign(traits.blocks, {block}, block in _TELLING_BLOCKS and not is_head)
        for subject, saying in _SUBJECTS.items():
            if re.search(saying, self._insight):  # A trigger such as `price` shows nothing by being there.
                is_itself = re.fullmatch(traits.SUBJECTS[subject], self._trigger)
                yield Sign(traits.subjects, set() if is_itself else {subject}, is_telling=False)

    def known(self) -> list[Sign]:
        """Return the sign of the well-known fault that the lesson is about, if it is."""
        said = f"{self._insight}\n{self._trigger}"
        return [sign for saying, sign in _KNOWN.items() if re.search(saying, said)][:1]

    def signs(self) -> list[Sign]:
        """Return the sign of the fault that the insight spells out, if it does."""
        if switches := {"=".join(one) for one in _SWITCH.findall(self._insight)}:
            return [Sign(traits.options, switches)]
        if traits.HANDLER.match(self._trigger) and _SWALLOWING.match(f"{self._insight} {self._trigger}"):
            return [Sign(traits.idleness, {"idle"})]
        return [sign for saying, sign in _FAULTS.items() if re.search(saying, self._insight)][:1]


def _is_ban(before: str, behind: str) -> bool:
    """Say whether the words around a name rule it out."""
    return bool(
        _BAN_BEHIND.match(behind) or (_BAN_BEFORE.search(before[-80:]) and not _PART_OF_MORE.match(behind))
    )
