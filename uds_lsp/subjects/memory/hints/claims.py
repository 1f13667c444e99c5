"""What a lesson's words claim: that any use of a name is wrong, or that the harm has a condition."""

import re
from itertools import islice, pairwise

from uds_lsp.base.patterns import compiled
from uds_lsp.index.search.words import folded
from uds_lsp.subjects.memory.entries.facts import Entry
from uds_lsp.subjects.memory.hints.breadth import COMMON, names_in
from uds_lsp.subjects.memory.hints.faults import Files, as_read

# What stands before and behind a name that the lesson rules out.
_BAN_BEFORE = compiled(
    r"(?:\b(?:replaced?|instead of|rather than|avoid|use\b.* before|prefer\b.*\b(?:to|over))"
    r"|\b(?:use|through|via)\b.*, (?:not|never)(?: raw| bare| plain)?|\bnever (?:raw|bare|plain)"
    r"|\b(?:never|not|don.t|stop|no longer) (?:us|call|import|add)\w*"
    r"|(?:(?:^|: )no(?: bare)?|(?:^|[.;:] )no (?:new|more))(?: \S+ or)?"
    r"|(?:^|[，：。；]|代码|一律)(?:禁[止用]|不[要用许准]|避免|别再?))"
    r"\s*(?:using|calling|使?用|调用)?[\s`]*[a-z_.$@\[{]*$"
)
_BAN_BEHIND = compiled(
    r"[()`]*(?: (?:and|or) \S+)? (?:is|are|was|has been) (?:deprecated|legacy|obsolete|banned|forbidden)\b"
    r"|[()` ]*已?经?被?(?:弃用|废弃|过时)"
)
# The ban in "no floats in billing" holds for the files whose path has that word.
_PLACE = compiled(r"[()`]*(?: \w+ly| anywhere)? (?:in|inside|under|from) (?:the |our |an? )?`?([a-z]{3,})")
# In "avoid useEffect chains" and "never call get without a key", the name is only part of what is ruled out.
_PART_OF_MORE = compiled(
    r"-|[()`]* (?!(?:and|or|because|since|so|directly|here|anywhere|any ?more|it|by|with|imports?)\b)[a-z]"
)
# How a team's rule begins, or says which way is the right one.
_RULE = compiled(
    r"^(?:(?:team|house|project) \w+:? |convention: |all )?"
    r"(?:we (?:now |only |always )?(?:use|prefer|settled on|standardi[sz]ed? on|picked|chose|switched|moved)"
    r"|our [\w -]{1,30} use|(?:always )?use|prefer|stick to|standardi[sz]e on|stop (?:using|adding))\b"
    r"|\b(?:go(?:es)?|logs?) through\b|(?:一律|统一)[使用走]"
)
_RULE_TAGS = frozenset(["convention", "conventions", "style", "team-rule", "团队约定", "团队规范"])
_VIEWS = ("component", "page", ".jsx", ".tsx", ".vue", ".svelte")
# A rule for one part of a program, by the word for that part and by the paths of its files.
_PARTS = {
    r"\b(?:server|back-?end) code|^services?\b|服务端|后端": ("server", "backend", "service", "api/"),
    r"^components?\b|our (?:backend|api)|\bapi calls|页面|组件|元件": _VIEWS,
    r"front-?end|前端": ("frontend", "front-end", "client/", "web/", "ui/", "static/", *_VIEWS),
    r"^domain\b": ("domain",),
    r"^librar(?:y|ies)\b": ("lib",),
}
_REASON = compiled(r"[;:,.] |\.$|\b(?:because|since|so|as)\b|[，。；]")
# A language or a framework, as in "Never use it in React", is no place in a project.
_IN_A_PRODUCT = compiled(r" in [A-Z][a-z]+\w*(?:\.js)?\b")
# These name no place that a path would show. Tests and scripts are told by `files`.
_ANYWHERE = compiled(
    r" (?:in|for) (?:(?:all )?(?:new|our|this|the) (?:\w+ )?(?:code\w*|project|repo\w*|handling|work)"
    r"|(?:[\w-]+ )?tests|(?:library|production|application)(?: code)?|favou?r of|(?:[\w.]+ )?v?\d)\b"
)
_CONDITION = compiled(
    r"\b(?:when\w*|if|unless|where|which|that|once|only|in|inside|(?<!settled )on|for|from|after|every)\b"
    r"|\bany\w+"
)
_IN_LOOP = compiled(
    r"^(?!(?:always|retry|use|do|run|wrap|put|keep|call|poll|check)\b(?! not))"
    r".*(?:(?<!not )\b(?:in|inside|within) (?:an? |the )?(?:for )?loops?\b|[循回][环圈][中里内])"
)
_UNAWAITED = compiled(
    r"\b(?:without|forg[eo]t\w*|missing|must|always|(?<!never )(?<!not )(?<!n.t )(?<!no )needs?)"
    r"(?: to)?(?: an?| the| be)? `?await"
    r"|(?:忘[记了]?|必须|一定要)[加写]? ?await"
)
_LACKING = compiled(r"\b(?:without|omit\w*|forg[eo]t\w*|needs|requires|must|always|every)\b|必须|一定要|一律")
_OF_TESTS = compiled(r"\b(?:(?:py|vi|unit)?tests?|testing|mocks?|fixtures?|flaky|jest|e2e)\b|测试")
_NOT_OF_SCRIPTS = compiled(r"\b(?:library|production|server|application) code\b|\bin production\b")
# How an insight says what goes wrong in an argument.
_SAYINGS_OF_CONTENTS = {
    "composed": r"interpolat|concatenat|f-string|string format|injectable|xss|拼接|注入"
    r"|(?<!constructor )(?<!dependency )injection",
    "request": r"\buser.?(?:s )?(?:input|supplied|controlled|provided)|untrusted|(?:用户|使用者)输入",
}
# "Casting Prisma input to any" is about the files that use Prisma, and not about every cast.
_SUBJECT = compiled(
    r"(?<!use )(?<!not )(?<!or )\b(csv|prisma|mongoose|sequelize|typeorm|drizzle|redis|nest(?=js|'s| ))"
    r"(?:s|js)?\b"
)
_MAX_MENTIONS = 5


class Claim:
    """What a lesson says of one of its triggers."""

    def __init__(self, trigger: str, entry: Entry, *, is_replaced: bool) -> None:
        """`is_replaced` says that the bad example has the trigger, and the good one does without."""
        insight, tags = as_read(entry.insight), set(map(folded, entry.tags))
        *owners, last = names_in(trigger) or [trigger]
        names = {one.removesuffix("s") for one in (*owners, last) if one == last or one not in COMMON}
        names |= {name for owner, name in pairwise(owners) if f"{owner}.{name}" in insight}
        said = _ANYWHERE.sub("", as_read(_IN_A_PRODUCT.sub("", entry.insight)))
        demand = _REASON.split(re.sub(r"^[\w ]{1,20}: ", "", said))[0]
        banned_in = [place for one in _mentions(names, said) if (place := _banned_in(*one)) is not None]
        self.bans = bool(banned_in)
        is_decided = entry.category == "decision-rationale"
        is_convention = is_decided or entry.category == "pattern" or not tags.isdisjoint(_RULE_TAGS)
        # A rule that names the right way has the wrong way for its trigger.
        self.prescribes_another = (
            bool((is_convention and _RULE.search(insight)) or (is_decided and is_replaced))
            and not _CONDITION.search(demand)
            and not _mentions(names, f"{insight} {entry.resolution.lower()}")
        )
        parts = (paths for saying, paths in _PARTS.items() if re.search(saying, demand))
        # The ban or the rule holds for the files whose path has one of these, or for all if there is none.
        self.paths = next(parts, tuple(filter(None, banned_in[:1])))
        self.subjects = set(_SUBJECT.findall(_REASON.split(insight)[0]))
        self.is_in_loop = bool(_IN_LOOP.match(insight))
        self.wants_a_try = bool(re.search(r"\b(?:without|outside) (?:an? |any )?`?try\b", insight))
        self.wants_await = "await" in insight and bool(_UNAWAITED.search(insight))
        self.blames_a_lack = bool(_LACKING.search(insight) or entry.resolution.startswith("Always"))
        self.contents = {kind for kind, saying in _SAYINGS_OF_CONTENTS.items() if re.search(saying, insight)}
        self.files: Files = "library" if _NOT_OF_SCRIPTS.search(insight) else "product"
        if _OF_TESTS.search(_REASON.split(insight)[0]):
            self.files = "tests"
        elif _OF_TESTS.search(" ".join(tags)):
            self.files = "all"


def _mentions(names: set[str], text: str) -> list[tuple[str, str]]:
    """Return what stands before and behind each of a text's first mentions of these names."""
    found = (one for one in re.finditer(r"(?a)\w+", text) if one[0].removesuffix("s") in names)
    return [(text[: one.start()], text[one.end() :]) for one in islice(found, _MAX_MENTIONS)]


def _banned_in(before: str, behind: str) -> str | None:
    """Return where the words around a name rule it out: "" for everywhere, and None for nowhere."""
    if verdict := _BAN_BEHIND.match(behind):
        if "deprecated" in verdict[0]:
            return ""  # What follows "deprecated in" is a version or a library.
        behind = behind[verdict.end() :]
    elif not _BAN_BEFORE.search(before[-120:]):
        return None
    if place := _PLACE.match(behind):
        return None if place[1].startswith("loop") else re.sub(r"(?<=...)(?:ie)?s$", "", place[1])
    return None if not verdict and _PART_OF_MORE.match(behind) else ""
